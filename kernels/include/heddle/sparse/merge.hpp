// Makes each row of a matrix by merging runs of terms, which is what products, sums and assembly all do. A column's
// terms are added in the order of their runs, so the result depends on the input alone.
//
// A source has `rows()` and `columns()`; `runs(row)`, an interval; and `run(row, k)`, which has a `length`, `column(e)`
// and, if the source `has_terms`, `term(e)`. Its `mean_runs()` and `mean_length()` choose the sizes of a GPU's teams.
#pragma once
#include <heddle/sparse/merge_on_device.hpp>

namespace heddle::sparse::detail {

/// A new matrix with sorted rows. Its values are zero if the source has no terms.
template <class T, class Offset, class Column, class Queue, class Source>
CsrMatrix<T, Queue, Offset, Column> merge(std::string_view label, const Queue& queue, const Source& source) {
  Builder<T, Queue, Offset, Column> result(queue, source.rows(), source.columns());
  if constexpr (runs_on_host<Queue>) {
    detail::merge_on_host(label, queue, source, result);
  } else {
    detail::merge_columns_on_device(label, queue, source, result);
    if constexpr (Source::has_terms)
      detail::merge_into_on_device(label, queue, source, lowered::rows_of(result.matrix()), result.values.data());
  }
  if constexpr (!Source::has_terms) heddle::deep_copy(queue, result.values, T());
  return result.matrix();
}

[[noreturn]] void fail_missing_entry(const char* routine, const char* label, Index row);

/// Overwrites the values of a matrix with sorted rows. Throws if it has no entry for some term.
template <class Queue, class Source, class M>
void merge_into(const char* routine, std::string_view label, const Queue& queue, const Source& source,
                const M& result) {
  Index row = 0;
  if constexpr (runs_on_host<Queue>)
    row = detail::merge_into_on_host(label, queue, source, lowered::rows_of(result), result.values().data());
  else
    row = detail::merge_into_on_device(label, queue, source, lowered::rows_of(result), result.values().data());
  if (row < result.rows()) detail::fail_missing_entry(routine, result.values().allocation().label(), row);
}

/// Entries side by side, each times a factor.
template <class R, class Factor, class T>
struct ScaledRun {
  const typename R::column_type* indices;
  const typename R::value_type* values;
  Index length;
  Factor factor;

  HEDDLE_FORCEINLINE_FUNCTION ScaledRun(const R& a, Index row, const Factor& by)
      : indices(a.indices + a.begin(row)),
        values(a.values + a.begin(row)),
        length(a.end(row) - a.begin(row)),
        factor(by) {}

  HEDDLE_FORCEINLINE_FUNCTION Index column(Index e) const { return static_cast<Index>(indices[e]); }
  HEDDLE_FORCEINLINE_FUNCTION T term(Index e) const { return static_cast<T>(factor * values[e]); }
};

/// A factor that leaves every value as it is, even a complex infinity.
struct One {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION const T& operator*(const T& value) const {
    return value;
  }
};

/// A matrix's own rows.
template <class R>
struct OwnTerms {
  static constexpr bool has_terms = true;
  R a;

  Index rows() const { return a.count; }
  Index columns() const { return a.columns; }
  static double mean_runs() { return 1; }
  double mean_length() const { return a.mean_length(); }
  HEDDLE_FORCEINLINE_FUNCTION static Interval runs(Index /*row*/) { return {0, 1}; }
  HEDDLE_FORCEINLINE_FUNCTION ScaledRun<R, One, typename R::value_type> run(Index row, Index /*k*/) const {
    return {a, row, One()};
  }
};

}  // namespace heddle::sparse::detail
