#pragma once
#include <heddle/algorithms.hpp>
#include <heddle/base/bisect.hpp>

namespace heddle::sparse {

/// The type of the tag `unchecked`.
inline constexpr struct Unchecked {
} unchecked;  ///< As a `CsrMatrix` constructor's first argument, skips the check of the offsets and indices.

namespace detail {

using heddle::detail::fail, heddle::detail::ceil_div, heddle::detail::runs_on_host;

template <class Offsets>
struct FirstBadOffset {
  Offsets offsets;
  Index entries;

  HEDDLE_FUNCTION void operator()(Index row, Index& first) const {
    const auto offset = static_cast<Index>(offsets(row));
    const bool is_valid = (row == 0 ? offset == 0 : offset >= static_cast<Index>(offsets(row - 1))) &&
                          (row + 1 == static_cast<Index>(offsets.extent(0)) ? offset == entries : offset <= entries);
    if (!is_valid) first = heddle::min(first, row);
  }
};

struct IsOutside {
  Index count;

  template <class I>
  HEDDLE_FUNCTION bool operator()(I index) const {
    return static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(count);
  }
};

/// Where a call that names no queue works on a matrix.
template <class M>
typename M::execution_space queue_for(const M& matrix) {
  return heddle::detail::queue_at<typename M::execution_space>(matrix.offsets().data());
}

template <class Queue, class M>
void require_on_device(const Queue& queue, const M& matrix) {
  static_assert(heddle::detail::reaches<Queue, typename M::memory_space>,
                "The matrix must be in memory that the queue can reach.");
  heddle::detail::require_on_device(queue, matrix.values(), matrix.indices(), matrix.offsets());
}

/// Throws unless every index is below `count`.
template <class Queue, class V>
void require_within(const Queue& queue, const char* what, const V& indices, Index count) {
  const Index bad = algorithms::find_if(queue, indices, IsOutside{count});
  if (bad != static_cast<Index>(indices.extent(0)))
    detail::fail("sparse: entry %lld of view \"%s\" is in %s %lld, and the matrix has %lld %ss, counted from 0.",
                 static_cast<long long>(bad), indices.allocation().label(), what,
                 operands::element_at(queue, indices, bad), static_cast<long long>(count), what);
}

}  // namespace detail

namespace lowered {

/// Holds what a GPU's product with the transpose has worked out about the pattern, for the next such product.
using CacheHandle = heddle::detail::Allocation;
CacheHandle make_transposition_cache();

}  // namespace lowered

/// A sparse matrix in compressed sparse row (CSR) form. The entries of row r are those from `offsets()(r)` up to
/// `offsets()(r + 1)`. A row may be empty or unsorted, and two entries in one place add up. Like a view, it is a
/// handle: copies share the arrays, and kernels can capture it.
///
/// To make one, call `from_triplets`, `pattern_of_elements` or `matrix_market::read_sparse`, or give the constructor
/// three views of your own.
template <class T, class Space = DefaultExecutionSpace, class Offset = int, class Column = int>
class CsrMatrix {
 public:
  /// The type of a value, a row offset or a column index.
  ///@{
  using value_type = T;
  using offset_type = Offset;
  using column_type = Column;
  ///@}
  /// Where the matrix's routines run by default, and where its arrays are.
  ///@{
  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  ///@}
  /// The type of the view that `offsets()`, `indices()` or `values()` returns.
  ///@{
  using offsets_type = View<const Offset*, Space>;
  using indices_type = View<const Column*, Space>;
  using values_type = View<T*, Space>;
  ///@}

  /// Makes a matrix with no rows and no columns.
  CsrMatrix() = default;
  /// Makes a matrix that shares the three views. `offsets` has `rows + 1` elements, and `indices` has the column of
  /// each value, from 0. It waits for all queues, and then throws if the lengths do not fit or `validate` finds a
  /// fault.
  CsrMatrix(Index rows, Index columns, const offsets_type& offsets, const indices_type& indices,
            const values_type& values)
      : CsrMatrix(unchecked, rows, columns, offsets, indices, values) {
    heddle::fence();
    validate();
  }
  /// Makes a matrix that shares the three views, and checks only their lengths. It does not read them, so they may be
  /// filled later.
  CsrMatrix(Unchecked /*tag*/, Index rows, Index columns, const offsets_type& offsets, const indices_type& indices,
            const values_type& values)
      : rows_(rows), columns_(columns), offsets_(offsets), indices_(indices), values_(values) {
    if constexpr (!detail::runs_on_host<execution_space>) cache_ = lowered::make_transposition_cache();
    const bool has_offsets =
        static_cast<Index>(offsets.size()) == rows + 1 || (rows == 0 && offsets.size() == 0 && values.size() == 0);
    if (rows < 0 || columns < 0 || !has_offsets || indices.size() != values.size())
      detail::fail(
          "sparse: a matrix of %lld x %lld needs an offset for each row and one more, and an index for each value. "
          "\"%s\" has %zu offsets, "
          "\"%s\" %zu indices and \"%s\" %zu values.",
          static_cast<long long>(rows), static_cast<long long>(columns), offsets.allocation().label(), offsets.size(),
          indices.allocation().label(), indices.size(), values.allocation().label(), values.size());
  }

  /// The number of rows.
  HEDDLE_FUNCTION Index rows() const { return rows_; }
  /// The number of columns.
  HEDDLE_FUNCTION Index columns() const { return columns_; }
  /// The number of stored entries.
  HEDDLE_FUNCTION Index entries() const { return static_cast<Index>(values_.size()); }
  /// Where each row's entries start, and then the number of entries.
  HEDDLE_FUNCTION const offsets_type& offsets() const { return offsets_; }
  /// Each entry's column.
  HEDDLE_FUNCTION const indices_type& indices() const { return indices_; }
  /// Each entry's value. The values may be changed in place.
  HEDDLE_FUNCTION const values_type& values() const { return values_; }

  /// For a face that keeps a matrix's arrays apart: its products with the transpose then share what they work out.
  const lowered::CacheHandle& impl_cache() const { return cache_; }
  void impl_share_cache(const lowered::CacheHandle& cache) { cache_ = cache; }

  /// Throws an `Error` that names the first offset or index that is wrong. The offsets must start at 0, never fall, and
  /// end at `entries()`. Each index must be a column of the matrix. It waits.
  void validate() const { validate(detail::queue_for(*this)); }
  /// Checks the offsets and indices as `validate()` does, on `queue`.
  template <ExecutionSpace Queue = execution_space>
  void validate(const Queue& queue) const {
    detail::require_on_device(queue, *this);
    Index bad = 0;
    heddle::parallel_reduce("heddle::sparse::validate", RangePolicy<Queue>(queue, 0, offsets_.size()),
                            detail::FirstBadOffset<offsets_type>{offsets_, entries()}, Min<Index>(bad));
    if (bad <= rows_)
      detail::fail(
          "sparse: offset %lld of view \"%s\" is %lld. The offsets must start at 0, never fall, and end at the number "
          "of entries, %lld.",
          static_cast<long long>(bad), offsets_.allocation().label(), operands::element_at(queue, offsets_, bad),
          static_cast<long long>(entries()));
    detail::require_within(queue, "column", indices_, columns_);
  }

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  offsets_type offsets_;
  indices_type indices_;
  values_type values_;
  lowered::CacheHandle cache_;
};

/// A `CsrMatrix` with any template arguments.
template <class M>
concept AnyCsrMatrix = requires(const M& matrix) {
  typename M::offset_type;
  matrix.indices();
};

}  // namespace heddle::sparse

/// Lets a routine that takes a queue and then a matrix be called without the queue.
#define HEDDLE_ON_MATRIX_QUEUE(routine)                                                                    \
  /** Calls the overload that takes a queue first, with the default queue of the device that holds `a`. */ \
  template <::heddle::sparse::AnyCsrMatrix M, class... Rest>                                               \
  auto routine(const M& a, const Rest&... rest) {                                                          \
    return (routine)(::heddle::sparse::detail::queue_for(a), a, rest...);                                  \
  }

/// For the deduction guide of a class that takes its matrix's types.
#define HEDDLE_TYPES_OF_MATRIX(Name, M)                                                                   \
  Name<std::remove_const_t<typename M::value_type>, typename M::execution_space, typename M::offset_type, \
       typename M::column_type>
