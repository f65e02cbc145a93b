// Kokkos Kernels' sparse matrix and its product, as names for heddle::sparse.
#pragma once
#include <KokkosBlas.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <heddle/sparse.hpp>

namespace KokkosSparse {

using heddle::StaticCrsGraph;

template <class Scalar, class Ordinal, class Device, class Traits = void, class Offset = int>
class CrsMatrix {
 public:
  using value_type = Scalar;
  using const_value_type = const Scalar;
  using non_const_value_type = std::remove_const_t<Scalar>;
  using ordinal_type = Ordinal;
  using non_const_ordinal_type = std::remove_const_t<Ordinal>;
  using size_type = Offset;
  using non_const_size_type = std::remove_const_t<Offset>;
  using execution_space = typename Device::execution_space;
  using memory_space = typename Device::memory_space;
  using device_type = heddle::Device<execution_space, memory_space>;
  using StaticCrsGraphType = StaticCrsGraph<Ordinal, heddle::LayoutLeft, device_type, Traits, Offset>;
  using staticcrsgraph_type = StaticCrsGraphType;
  using index_type = typename StaticCrsGraphType::entries_type;
  using row_map_type = typename StaticCrsGraphType::row_map_type;
  using values_type = heddle::View<Scalar*, heddle::LayoutRight, device_type, Traits>;
  using host_mirror_type = CrsMatrix<Scalar, Ordinal, typename values_type::host_mirror_space, Traits, Offset>;
  using HostMirror = host_mirror_type;

  struct Row : StaticCrsGraphType::Row {
    Scalar* values;

    HEDDLE_FUNCTION Scalar& value(heddle::Index k) const { return values[k]; }
  };

  StaticCrsGraphType graph;
  values_type values;

  CrsMatrix() = default;
  CrsMatrix(const std::string& /*label*/, Ordinal columns, const values_type& given,
            const StaticCrsGraphType& structure)
      : graph(structure), values(given), columns_(columns) {}
  CrsMatrix(const std::string& label, Ordinal rows, Ordinal columns, Offset /*entries*/, const values_type& given,
            const row_map_type& offsets, const index_type& indices)
      : CrsMatrix(label, columns, given, StaticCrsGraphType(indices, offsets)) {
    as_heddle(rows);
  }

  HEDDLE_FUNCTION Ordinal numRows() const { return static_cast<Ordinal>(graph.numRows()); }
  HEDDLE_FUNCTION Ordinal numCols() const { return columns_; }
  HEDDLE_FUNCTION Offset nnz() const { return static_cast<Offset>(graph.entries.size()); }
  HEDDLE_FUNCTION Row row(heddle::Index r) const { return {graph.rowConst(r), values.data() + graph.row_map(r)}; }
  HEDDLE_FUNCTION Row rowConst(heddle::Index r) const { return row(r); }

  /// The same arrays.
  auto as_heddle() const { return as_heddle(numRows()); }

 private:
  heddle::sparse::CsrMatrix<Scalar, device_type, non_const_size_type, non_const_ordinal_type> as_heddle(
      Ordinal rows) const {
    return {heddle::sparse::unchecked,
            static_cast<heddle::Index>(rows),
            static_cast<heddle::Index>(columns_),
            graph.row_map,
            graph.entries,
            values};
  }

  non_const_ordinal_type columns_ = 0;
};

/// The mode is "N", "T", "C" for the conjugate, or "H" for the conjugate transpose.
template <heddle::ExecutionSpace Queue, class Alpha, class A, class X, class Beta, class Y>
void spmv(const Queue& queue, const char* mode, const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y) {
  const int choice = heddle::operands::letter_among(mode, "NTCH", "mode");
  const heddle::sparse::Adjusted<decltype(a.as_heddle())> adjusted{a.as_heddle(), choice % 2 == 1, choice >= 2};
  if constexpr (Y::rank == 1)
    heddle::sparse::spmv(queue, alpha, adjusted, x, beta, y);
  else
    heddle::sparse::spmm(queue, alpha, adjusted, x, beta, y);
}

HEDDLE_ON_DEFAULT_QUEUE(spmv)

}  // namespace KokkosSparse
