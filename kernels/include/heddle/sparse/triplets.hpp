// Builds a matrix from entries in any order. Duplicates are added in an order that depends on the input alone.
#pragma once
#include <heddle/sparse/grouping.hpp>
#include <heddle/sparse/merge.hpp>

namespace heddle::sparse {
namespace detail {

inline constexpr std::string_view triplets_label = "heddle::sparse::from_triplets";

template <class Rows, class Columns, class Values>
struct Triplets {
  Rows rows;
  Columns columns;
  Values values;

  HEDDLE_FORCEINLINE_FUNCTION Index row(Index k) const { return static_cast<Index>(rows(k)); }
  HEDDLE_FORCEINLINE_FUNCTION Index column(Index k) const { return static_cast<Index>(columns(k)); }
  HEDDLE_FORCEINLINE_FUNCTION auto value(Index k) const { return values(k); }
};

template <class R>
struct TripletsOfRows {
  R a;

  HEDDLE_FORCEINLINE_FUNCTION Index row(Index k) const { return a.row_of(k, 0); }
  HEDDLE_FORCEINLINE_FUNCTION Index column(Index k) const { return a.column(k); }
  HEDDLE_FORCEINLINE_FUNCTION auto value(Index k) const { return a.values[k]; }
};

/// For a CPU: groups the entries by row, and merges each row.
template <class T, class Offset, class Column, class Queue, class Given>
CsrMatrix<T, Queue, Offset, Column> assemble_by_rows(const Queue& queue, Index rows, Index columns, Index count,
                                                     const Given& given) {
  Builder<T, Queue, Index, Column> grouped(queue, rows, columns);
  grouped.allocate(queue, count);
  lowered::group_by_key(
      triplets_label, queue, count, rows, [=](Index k) { return given.row(k); }, grouped.offsets.data(),
      [=, indices = grouped.indices.data(), values = grouped.values.data()](Index k, Index position) {
        indices[position] = static_cast<Column>(given.column(k));
        values[position] = given.value(k);
      });
  return detail::merge<T, Offset, Column>(triplets_label, queue,
                                          OwnTerms<Rows<T, Index, Column>>{lowered::rows_of(grouped.matrix())});
}

/// For a GPU: sorts the entries by their places in the matrix read row by row, and sums each place's.
template <class T, class Offset, class Column, class Queue, class Given>
CsrMatrix<T, Queue, Offset, Column> assemble_by_sorting(const Queue& queue, Index rows, Index columns, Index count,
                                                        const Given& given) {
  Builder<T, Queue, Offset, Column> result(queue, rows, columns);
  const int shift = heddle::bit_width(static_cast<std::uint64_t>(columns));
  if (heddle::bit_width(static_cast<std::uint64_t>(rows)) + shift > 63)
    fail("sparse: a matrix cannot be %lld x %lld.", static_cast<long long>(rows), static_cast<long long>(columns));
  const Workspace<Queue, Index> place_storage(queue, count);
  const Workspace<Queue, T> term_storage(queue, count);
  const View<Index*, Queue> listed(place_storage.data(), count);
  const View<T*, Queue> terms(term_storage.data(), count);
  heddle::parallel_for(
      triplets_label, RangePolicy<Queue>(queue, 0, count), HEDDLE_LAMBDA(Index k) {
        listed(k) = given.row(k) << shift | given.column(k);
        terms(k) = given.value(k);
      });
  heddle::sort_by_key(queue, listed, terms);
  Index entries = 0;
  heddle::parallel_reduce(
      triplets_label, RangePolicy<Queue>(queue, 0, count),
      HEDDLE_LAMBDA(Index k, Index & distinct) { distinct += k == 0 || listed(k) != listed(k - 1) ? 1 : 0; }, entries);
  result.allocate(queue, entries);
  const Workspace<Queue, Index> distinct_storage(queue, entries);
  const View<Index*, Queue> places(distinct_storage.data(), entries);
  algorithms::reduce_by_key(queue, listed, terms, places, result.values);
  Offset* const offsets = result.offsets.data();
  Column* const indices = result.indices.data();
  heddle::parallel_for(
      triplets_label, RangePolicy<Queue>(queue, 0, heddle::max(rows + 1, entries)), HEDDLE_LAMBDA(Index i) {
        if (i < entries) indices[i] = static_cast<Column>(places(i) & ((Index{1} << shift) - 1));
        if (i <= rows)
          offsets[i] =
              static_cast<Offset>(heddle::detail::bisect(0, entries, [&](Index k) { return places(k) < i << shift; }));
      });
  return result.matrix();
}

/// The same matrix with sorted rows and no duplicates.
template <class Queue, class T, class Offset, class Column>
CsrMatrix<T, Queue, Offset, Column> sort_and_merge(const Queue& queue, const Rows<T, Offset, Column>& a) {
  using R = Rows<T, Offset, Column>;
  if constexpr (runs_on_host<Queue>)
    return detail::merge<T, Offset, Column>("heddle::sparse::sorted", queue, OwnTerms<R>{a});
  else
    return detail::assemble_by_sorting<T, Offset, Column>(queue, a.count, a.columns, a.entries, TripletsOfRows<R>{a});
}

}  // namespace detail

/// Returns the matrix in which values(k) is added at (row_indices(k), column_indices(k)). Its rows are sorted.
/// Waits, and throws if an index is out of range. The bits do not depend on the thread count.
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
  const Index count = operands::indices_of(queue, values).end();
  detail::require_within(queue, "row", row_indices, rows);
  detail::require_within(queue, "column", column_indices, columns);
  const detail::Triplets<Rows, Columns, Values> given{row_indices, column_indices, values};
  if constexpr (operands::runs_on_host<Queue>)
    return detail::assemble_by_rows<T, Offset, Column>(queue, rows, columns, count, given);
  else
    return detail::assemble_by_sorting<T, Offset, Column>(queue, rows, columns, count, given);
}

/// Builds a matrix from triplets, on the default queue of the device that holds the views.
///
/// ```cpp
/// const auto a = sparse::from_triplets(rows, rows, i, j, values);
/// ```
template <class Offset = int, class Column = int, AnyView Rows, AnyView Columns, AnyView Values>
auto from_triplets(Index rows, Index columns, const Rows& row_indices, const Columns& column_indices,
                   const Values& values) {
  return sparse::from_triplets<Offset, Column>(
      operands::queue_among<typename Values::execution_space>(values, row_indices, column_indices), rows, columns,
      row_indices, column_indices, values);
}

}  // namespace heddle::sparse
