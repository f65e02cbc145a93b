// Kokkos Kernels' sparse matrix and its product, as names for heddle::sparse.
#pragma once
#include <KokkosBlas.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <heddle/sparse.hpp>

namespace KokkosSparse {

using heddle::StaticCrsGraph;

/// One row of a matrix. Its values and columns can be written unless their types are const.
template <class Matrix, class Value = typename Matrix::value_type, class Ordinal = typename Matrix::ordinal_type>
struct SparseRowView {
  using value_type = Value;
  using ordinal_type = Ordinal;

  const ordinal_type length;

  HEDDLE_FUNCTION SparseRowView(Value* values, Ordinal* columns, Ordinal stride, Ordinal count)
      : length(count), values_(values), columns_(columns), stride_(stride) {}
  HEDDLE_FUNCTION SparseRowView(const typename Matrix::values_type& values, const typename Matrix::index_type& columns,
                                Ordinal stride, Ordinal count, heddle::Index first)
      : SparseRowView(values.data() + first, columns.data() + first, stride, count) {}

  HEDDLE_FUNCTION Value& value(heddle::Index k) const { return values_[k * stride_]; }
  HEDDLE_FUNCTION Ordinal& colidx(heddle::Index k) const { return columns_[k * stride_]; }

 private:
  Value* values_;
  Ordinal* columns_;
  heddle::Index stride_;
};

template <class Matrix>
using SparseRowViewConst =
    SparseRowView<Matrix, const typename Matrix::value_type, const typename Matrix::ordinal_type>;

template <class Scalar, class Ordinal, class Device, class Traits = void, class Offset = int>
class CrsMatrix {
 public:
  using value_type = Scalar;
  using const_value_type = const Scalar;
  using non_const_value_type = std::remove_const_t<Scalar>;
  using ordinal_type = Ordinal;
  using const_ordinal_type = const Ordinal;
  using non_const_ordinal_type = std::remove_const_t<Ordinal>;
  using size_type = Offset;
  using const_size_type = const Offset;
  using non_const_size_type = std::remove_const_t<Offset>;
  using memory_traits = Traits;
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
  using const_type = CrsMatrix<const Scalar, Ordinal, Device, Traits, Offset>;

  StaticCrsGraphType graph;
  values_type values;

  CrsMatrix() = default;
  CrsMatrix(const std::string& /*label*/, Ordinal columns, const values_type& given,
            const StaticCrsGraphType& structure)
      : graph(structure),
        values(given),
        columns_(columns),
        cache_(heddle::sparse::lowered::make_transposition_cache()) {}
  CrsMatrix(const std::string& label, Ordinal rows, Ordinal columns, Offset /*entries*/, const values_type& given,
            const row_map_type& offsets, const index_type& indices)
      : CrsMatrix(label, columns, given, StaticCrsGraphType(indices, offsets)) {
    as_heddle(rows);
  }
  /// Shares the graph. The values are zero.
  template <class... Properties>
  CrsMatrix(const std::string& label, const StaticCrsGraph<Properties...>& structure, Ordinal columns)
      : CrsMatrix(label, columns, values_type(label, structure.entries.extent(0)),
                  StaticCrsGraphType(structure.entries, structure.row_map)) {}
  /// The same, with as many columns as the graph's greatest entry needs.
  template <class... Properties>
  CrsMatrix(const std::string& label, const StaticCrsGraph<Properties...>& structure)
      : CrsMatrix(label, structure, structure.entries.size() == 0 ? 0 : heddle::maximum_entry(structure) + 1) {}
  /// Shares the arrays of one of Heddle's own.
  template <heddle::sparse::AnyCsrMatrix M>
  explicit CrsMatrix(const M& own)
      : graph(index_type(own.indices().allocation(), const_cast<Ordinal*>(own.indices().data()),
                         index_type(const_cast<Ordinal*>(own.indices().data()), own.entries()).mapping()),
              own.offsets()),
        values(own.values()),
        columns_(static_cast<Ordinal>(own.columns())),
        cache_(own.impl_cache()) {}
  /// Copies arrays from the host.
  template <std::integral HostOffset>
  CrsMatrix(const std::string& label, Ordinal rows, Ordinal columns, Offset entries, const Scalar* given,
            const HostOffset* offsets, const Ordinal* indices)
      : CrsMatrix(label, rows, columns, entries, copy_of<values_type>(label, on_host(given, entries)),
                  copy_of<row_map_type>(label, on_host(offsets, rows + heddle::Index{1})),
                  copy_of<index_type>(label, on_host(indices, entries))) {}
  /// Copies a matrix from any space.
  template <class... Other>
  CrsMatrix(const std::string& label, const CrsMatrix<Other...>& other)
      : graph(copy_of<index_type>(label, other.graph.entries), copy_of<row_map_type>(label, other.graph.row_map)),
        values(copy_of<values_type>(label, other.values)),
        columns_(other.numCols()),
        cache_(heddle::sparse::lowered::make_transposition_cache()) {}
  /// Shares the arrays.
  template <class... Other>
    requires std::is_convertible_v<typename CrsMatrix<Other...>::values_type, values_type>
  HEDDLE_FUNCTION CrsMatrix(const CrsMatrix<Other...>& other)
      : graph(other.graph.entries, other.graph.row_map),
        values(other.values),
        columns_(other.numCols()),
        cache_(other.cache_) {}

  HEDDLE_FUNCTION Ordinal numRows() const { return static_cast<Ordinal>(graph.numRows()); }
  HEDDLE_FUNCTION Ordinal numCols() const { return columns_; }
  HEDDLE_FUNCTION Ordinal numPointRows() const { return numRows(); }
  HEDDLE_FUNCTION Ordinal numPointCols() const { return numCols(); }
  HEDDLE_FUNCTION Offset nnz() const { return static_cast<Offset>(graph.entries.size()); }
  void setNumCols(Ordinal columns) { columns_ = columns; }

  HEDDLE_FUNCTION SparseRowView<CrsMatrix> row(heddle::Index r) const {
    return {values, graph.entries, 1, length_of(r), static_cast<heddle::Index>(graph.row_map(r))};
  }
  HEDDLE_FUNCTION SparseRowViewConst<CrsMatrix> rowConst(heddle::Index r) const {
    return {values, graph.entries, 1, length_of(r), static_cast<heddle::Index>(graph.row_map(r))};
  }

  /// Adds terms[k] to the entry in column columns[k] of row r, if there is one. Returns how many there were.
  HEDDLE_FUNCTION Ordinal sumIntoValues(Ordinal r, const Ordinal columns[], Ordinal count, const Scalar terms[],
                                        bool is_sorted = false, bool is_atomic = false) const {
    return for_each_entry(r, columns, count, is_sorted, [&](Scalar& value, heddle::Index k) {
      if (is_atomic)
        heddle::atomic_add(&value, terms[k]);
      else
        value += terms[k];
    });
  }
  /// Like `sumIntoValues`, but it overwrites the entries.
  HEDDLE_FUNCTION Ordinal replaceValues(Ordinal r, const Ordinal columns[], Ordinal count, const Scalar given[],
                                        bool is_sorted = false, bool is_atomic = false) const {
    return for_each_entry(r, columns, count, is_sorted, [&](Scalar& value, heddle::Index k) {
      if (is_atomic)
        heddle::atomic_store(&value, given[k]);
      else
        value = given[k];
    });
  }

  /// The same arrays.
  auto as_heddle() const { return as_heddle(numRows()); }

 private:
  template <class, class, class, class, class>
  friend class CrsMatrix;

  HEDDLE_FUNCTION Ordinal length_of(heddle::Index r) const {
    return static_cast<Ordinal>(graph.row_map(r + 1) - graph.row_map(r));
  }

  template <class T>
  static heddle::View<const T*, heddle::HostSpace> on_host(const T* data, heddle::Index count) {
    return heddle::View<const T*, heddle::HostSpace>(data, count);
  }

  template <class To, class From>
  static To copy_of(const std::string& label, const From& from) {
    const typename To::non_const_type to(heddle::view_alloc(label, heddle::WithoutInitializing), from.extent(0));
    heddle::deep_copy(to, from);
    return to;
  }

  /// Calls `update(value, k)` on the entry of row r in each columns[k] that has one, and counts them.
  template <class Update>
  HEDDLE_FUNCTION Ordinal for_each_entry(Ordinal r, const Ordinal columns[], Ordinal count, bool is_sorted,
                                         const Update& update) const {
    const SparseRowView<CrsMatrix> entries = row(r);
    const auto length = static_cast<heddle::Index>(entries.length);
    non_const_ordinal_type found = 0;
    heddle::Index place = -1;
    for (heddle::Index k = 0; k < static_cast<heddle::Index>(count); ++k) {
      // Columns often come in the row's own order, so the next entry is tried first.
      ++place;
      if (place >= length || entries.colidx(place) != columns[k]) {
        place = is_sorted
                    ? heddle::detail::bisect(0, length, [&](heddle::Index e) { return entries.colidx(e) < columns[k]; })
                    : 0;
        while (!is_sorted && place < length && entries.colidx(place) != columns[k]) ++place;
      }
      if (place == length || entries.colidx(place) != columns[k]) continue;
      update(entries.value(place), k);
      ++found;
    }
    return found;
  }

  heddle::sparse::CsrMatrix<Scalar, device_type, non_const_size_type, non_const_ordinal_type> as_heddle(
      Ordinal rows) const {
    heddle::sparse::CsrMatrix<Scalar, device_type, non_const_size_type, non_const_ordinal_type> own(
        heddle::sparse::unchecked, rows, columns_, graph.row_map, graph.entries, values);
    if (cache_) own.impl_share_cache(cache_);
    return own;
  }

  non_const_ordinal_type columns_ = 0;
  heddle::sparse::lowered::CacheHandle cache_;
};

template <class T>
inline constexpr bool is_crs_matrix_v = false;
template <class... Properties>
inline constexpr bool is_crs_matrix_v<CrsMatrix<Properties...>> = true;
template <class T>
inline constexpr bool is_crs_matrix_v<const T> = is_crs_matrix_v<T>;
template <class T>
struct is_crs_matrix : std::bool_constant<is_crs_matrix_v<T>> {};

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
