// Builds a matrix from entries in any order: a stable sort by position, and a sum over each position's entries.
// So duplicates are added in an order that depends on the input alone.
#pragma once
#include <heddle/sort.hpp>
#include <heddle/sparse/csr_matrix.hpp>

namespace heddle::sparse {
namespace detail {

template <class T, class Queue>
View<T*, Queue> uninitialised(const Queue& queue, const char* label, Index length) {
  return View<T*, Queue>(heddle::view_alloc(queue, WithoutInitializing, label), length);
}

/// Entries, each with its place in the matrix read row by row.
template <class Queue, class T>
struct Entries {
  Index columns = 0;
  View<Index*, Queue> places;
  View<T*, Queue> values;

  Entries() = default;
  Entries(const Queue& queue, Index rows, Index column_count, Index count)
      : columns(column_count),
        places(detail::uninitialised<Index>(queue, "sparse places", count)),
        values(detail::uninitialised<T>(queue, "sparse values", count)) {
    if (Index area = 0; rows < 0 || columns < 0 || __builtin_mul_overflow(rows, columns, &area))
      fail("sparse: a matrix cannot be %lld x %lld.", static_cast<long long>(rows), static_cast<long long>(columns));
  }

  Index size() const { return static_cast<Index>(places.size()); }
  HEDDLE_FORCEINLINE_FUNCTION void set(Index k, Index row, Index column, const T& value) const {
    places(k) = row * columns + column;
    values(k) = value;
  }
};

struct CountDistinct {
  const Index* sorted;

  HEDDLE_FUNCTION void operator()(Index k, Index& count) const {
    count += k == 0 || sorted[k] != sorted[k - 1] ? 1 : 0;
  }
};

/// Sorts the entries, and returns one for each place.
template <class Queue, class T>
Entries<Queue, T> merge_duplicates(const Queue& queue, const Entries<Queue, T>& given) {
  heddle::sort_by_key(queue, given.places, given.values);
  Index count = 0;
  heddle::parallel_reduce("heddle::sparse::assemble", RangePolicy<Queue>(queue, 0, given.size()),
                          CountDistinct{given.places.data()}, count);
  if (count == given.size()) return given;
  const Entries<Queue, T> merged(queue, 0, given.columns, count);
  algorithms::reduce_by_key(queue, given.places, given.values, merged.places, merged.values);
  return merged;
}

template <class Queue, class Offset, class Column>
struct SplitPlaces {
  View<Index*, Queue> places;
  Index columns;
  View<Offset*, Queue> offsets;
  View<Column*, Queue> indices;

  HEDDLE_FUNCTION void operator()(Index i) const {
    if (i < static_cast<Index>(indices.size())) indices(i) = static_cast<Column>(places(i) % columns);
    if (i < static_cast<Index>(offsets.size()))
      offsets(i) = static_cast<Offset>(heddle::detail::bisect(0, static_cast<Index>(places.size()),
                                                              [&](Index k) { return places(k) < i * columns; }));
  }
};

/// From entries that are sorted and distinct.
template <class Matrix, class Queue>
Matrix compress(const Queue& queue, Index rows,
                const Entries<Queue, std::remove_const_t<typename Matrix::value_type>>& sorted) {
  using Offset = typename Matrix::offset_type;
  using Column = typename Matrix::column_type;
  static_assert(std::is_same_v<typename Matrix::memory_space, typename Queue::memory_space>,
                "A matrix is built in its queue's own memory.");
  if (!std::in_range<Offset>(sorted.size()) || !std::in_range<Column>(heddle::max<Index>(sorted.columns - 1, 0)))
    fail(
        "sparse: %lld entries in %lld columns are too many for this matrix's types. Give it 64-bit offsets or indices.",
        static_cast<long long>(sorted.size()), static_cast<long long>(sorted.columns));
  const SplitPlaces<Queue, Offset, Column> split{sorted.places, sorted.columns,
                                                 detail::uninitialised<Offset>(queue, "sparse offsets", rows + 1),
                                                 detail::uninitialised<Column>(queue, "sparse indices", sorted.size())};
  heddle::parallel_for("heddle::sparse::assemble", RangePolicy<Queue>(queue, 0, heddle::max(rows + 1, sorted.size())),
                       split);
  return {unchecked, rows, sorted.columns, split.offsets, split.indices, sorted.values};
}

template <class Queue, class T, class Rows, class Columns, class Values>
struct FromTriplets {
  Entries<Queue, T> entries;
  Rows rows;
  Columns columns;
  Values values;

  HEDDLE_FUNCTION void operator()(Index k) const {
    entries.set(k, static_cast<Index>(rows(k)), static_cast<Index>(columns(k)), values(k));
  }
};

}  // namespace detail

/// The matrix in which values(k) is added at (row_indices(k), column_indices(k)). Its rows are sorted.
template <class Offset = int, class Column = int, ExecutionSpace Queue, AnyView Rows, AnyView Columns, AnyView Values>
CsrMatrix<typename Values::non_const_value_type, Queue, Offset, Column> from_triplets(const Queue& queue, Index rows,
                                                                                      Index columns,
                                                                                      const Rows& row_indices,
                                                                                      const Columns& column_indices,
                                                                                      const Values& values) {
  using T = typename Values::non_const_value_type;
  const operands::Require require("from_triplets", "sparse");
  require.same_shape({"the rows", row_indices}, {"the values", values});
  require.same_shape({"the columns", column_indices}, {"the values", values});
  const detail::Entries<Queue, T> entries(queue, rows, columns, static_cast<Index>(values.size()));
  detail::require_within(queue, "row", row_indices, rows);
  detail::require_within(queue, "column", column_indices, columns);
  heddle::parallel_for(
      "heddle::sparse::assemble", operands::indices_of(queue, values),
      detail::FromTriplets<Queue, T, Rows, Columns, Values>{entries, row_indices, column_indices, values});
  return detail::compress<CsrMatrix<T, Queue, Offset, Column>>(queue, rows, detail::merge_duplicates(queue, entries));
}

template <class Offset = int, class Column = int, AnyView Rows, AnyView Columns, AnyView Values>
auto from_triplets(Index rows, Index columns, const Rows& row_indices, const Columns& column_indices,
                   const Values& values) {
  return sparse::from_triplets<Offset, Column>(
      operands::queue_among<typename Values::execution_space>(values, row_indices, column_indices), rows, columns,
      row_indices, column_indices, values);
}

}  // namespace heddle::sparse
