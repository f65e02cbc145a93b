// New matrices from old. A result's rows are sorted whatever the operands' are, and an entry whose terms cancel stays
// as a zero. Each routine has a second form, which computes only the values of a result whose pattern is kept.
// All of them wait, and their bits do not depend on the thread count.
#pragma once
#include <heddle/operands/footprint.hpp>
#include <heddle/sparse/sum_on_device.hpp>
#include <heddle/sparse/triplets.hpp>

namespace heddle::sparse {
namespace detail {

template <class Result, class Term>
inline constexpr bool can_take = !std::is_integral_v<Result> || std::is_integral_v<Term>;

struct Shape {
  const char* role;
  Index rows;
  Index columns;
};
[[noreturn]] void fail_shapes(const char* routine, Shape a, Shape b);

template <class A, class B>
void require_fit(const char* routine, const A& a, const B& b, bool holds) {
  if (!holds) detail::fail_shapes(routine, {"A", a.rows(), a.columns()}, {"B", b.rows(), b.columns()});
}

/// For a result whose pattern is kept.
template <class Queue, class C, class... Inputs>
void require_result(const char* routine, const Queue& queue, const C& c, Index rows, Index columns,
                    const Inputs&... inputs) {
  static_assert(!std::is_const_v<typename C::value_type>, "The result's values cannot be const.");
  detail::require_on_device(queue, c);
  if (c.rows() != rows || c.columns() != columns)
    detail::fail_shapes(routine, {"the result", rows, columns}, {"the matrix for it", c.rows(), c.columns()});
  (operands::require_disjoint_from_sparse("sparse", routine, {"the result's values", c.values()}, inputs), ...);
}

/// A matrix's rows, from a sorted copy if `Needed` and they are not sorted.
template <class Queue, class M, bool Needed = true>
struct SortedRows {
  result_of<Queue, M> copy;
  rows_type_of<M> rows;

  SortedRows(const Queue& queue, const M& a) : rows(lowered::rows_of(a)) {
    detail::require_on_device(queue, a);
    if constexpr (Needed)
      if (!lowered::is_sorted(queue, rows)) rows = lowered::rows_of(copy = detail::sort_and_merge(queue, rows));
  }
};
/// Rows that a merge can take as its runs.
template <class Queue, class M>
using RunRows = SortedRows<Queue, M, !runs_on_host<Queue>>;

template <class A, class B, class T, bool HasTerms = true>
struct ProductTerms {
  static constexpr bool has_terms = HasTerms;
  A a;
  B b;

  Index rows() const { return a.count; }
  Index columns() const { return b.columns; }
  double mean_runs() const { return a.mean_length(); }
  double mean_length() const { return b.mean_length(); }
  HEDDLE_FORCEINLINE_FUNCTION Interval runs(Index row) const { return {a.begin(row), a.end(row)}; }
  HEDDLE_FORCEINLINE_FUNCTION ScaledRun<B, typename A::value_type, T> run(Index /*row*/, Index k) const {
    return {b, a.column(k), HasTerms ? a.values[k] : typename A::value_type()};
  }
};

template <class A, class B, class T>
struct SumTerms {
  static constexpr bool has_terms = true;
  A a;
  B b;
  T alpha;
  T beta;

  struct Run {
    const SumTerms& terms;
    bool is_of_a;
    Index first;
    Index length;

    HEDDLE_FORCEINLINE_FUNCTION Index column(Index e) const {
      return is_of_a ? terms.a.column(first + e) : terms.b.column(first + e);
    }
    HEDDLE_FORCEINLINE_FUNCTION T term(Index e) const {
      return is_of_a ? terms.of_a(first + e) : terms.of_b(first + e);
    }
  };

  HEDDLE_FORCEINLINE_FUNCTION static T scaled(T factor, T value) {
    return factor == T(1) ? value : static_cast<T>(factor * value);
  }
  HEDDLE_FORCEINLINE_FUNCTION T of_a(Index entry) const { return scaled(alpha, T(a.values[entry])); }
  HEDDLE_FORCEINLINE_FUNCTION T of_b(Index entry) const { return scaled(beta, T(b.values[entry])); }

  Index rows() const { return a.count; }
  Index columns() const { return a.columns; }
  static double mean_runs() { return 2; }
  double mean_length() const { return (a.mean_length() + b.mean_length()) / 2; }
  HEDDLE_FORCEINLINE_FUNCTION static Interval runs(Index /*row*/) { return {0, 2}; }
  HEDDLE_FORCEINLINE_FUNCTION Run run(Index row, Index k) const {
    if (k == 0) return {*this, true, a.begin(row), a.end(row) - a.begin(row)};
    return {*this, false, b.begin(row), b.end(row) - b.begin(row)};
  }
};

template <class A, class B, class T>
void require_product(const char* routine, const A& a, const B& b) {
  static_assert(can_take<T, operands::product_of<element_of<A>, element_of<B>>>,
                "The product has elements of integers, which would drop the fractions of its terms.");
  detail::require_fit(routine, a, b, a.columns() == b.rows());
}

template <class A, class B, class T>
void require_sum(const A& a, const B& b) {
  static_assert(can_take<T, element_of<A>> && can_take<T, element_of<B>>,
                "The sum has elements of integers, which would drop the fractions of its terms.");
  detail::require_fit("add", a, b, a.rows() == b.rows() && a.columns() == b.columns());
}

template <class A, class T>
struct StoreTransposed {
  A a;
  T turned;
  typename T::value_type* values;

  HEDDLE_FUNCTION bool operator()(Index row, Index entry) const {
    const Index place = turned.find(a.column(entry), row);
    if (place >= 0) values[place] = a.values[entry];
    return place >= 0;
  }
};

}  // namespace detail

/// Returns a copy of `a` with sorted rows, in which entries in one place have been added up.
template <ExecutionSpace Queue, AnyCsrMatrix M>
lowered::result_of<Queue, M> sorted(const Queue& queue, const M& a) {
  detail::require_on_device(queue, a);
  return detail::sort_and_merge(queue, lowered::rows_of(a));
}

/// Returns the transpose of `a` as a new matrix with sorted rows. It is not conjugated.
template <ExecutionSpace Queue, AnyCsrMatrix M>
lowered::result_of<Queue, M> transpose(const Queue& queue, const M& a) {
  detail::require_on_device(queue, a);
  const auto turned = lowered::group_by_column(queue, lowered::rows_of(a));
  return lowered::is_sorted(queue, lowered::rows_of(turned)) ? turned : sparse::sorted(queue, turned);
}

/// Sets the values of `result` to those of the transpose of `a`, and keeps its pattern. The rows of `result` must be
/// sorted. It may have more entries than are needed, and the call throws if it lacks one.
template <ExecutionSpace Queue, AnyCsrMatrix M, AnyCsrMatrix C>
void transpose(const Queue& queue, const M& a, const C& result) {
  static_assert(detail::can_take<lowered::element_of<C>, lowered::element_of<M>>,
                "The result has elements of integers, which would drop fractions.");
  detail::require_result("transpose", queue, result, a.columns(), a.rows(), a);
  const detail::SortedRows<Queue, M> from(queue, a);
  heddle::deep_copy(queue, result.values(), typename C::value_type());
  const Index missing =
      lowered::first_failing_entry("heddle::sparse::transpose", queue, from.rows,
                                   detail::StoreTransposed<lowered::rows_type_of<M>, lowered::rows_type_of<C>>{
                                       from.rows, lowered::rows_of(result), result.values().data()});
  if (missing < from.rows.entries)
    detail::fail_missing_entry(
        "transpose", result.values().allocation().label(),
        operands::element_at(queue, typename M::indices_type(from.rows.indices, from.rows.entries), missing));
}

/// Returns `alpha * a + beta * b` as a new matrix with the types of `a`. It throws if the shapes differ.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B>
lowered::result_of<Queue, A> add(const Queue& queue, const operands::given_as<lowered::element_of<A>>& alpha,
                                 const A& a, const operands::given_as<lowered::element_of<A>>& beta, const B& b) {
  using T = lowered::element_of<A>;
  detail::require_sum<A, B, T>(a, b);
  detail::require_on_device(queue, a);
  detail::require_on_device(queue, b);
  using Terms = detail::SumTerms<lowered::rows_type_of<A>, lowered::rows_type_of<B>, T>;
  const Terms terms{lowered::rows_of(a), lowered::rows_of(b), alpha, beta};
  constexpr std::string_view label = "heddle::sparse::add";
  if constexpr (detail::runs_on_host<Queue>) {
    return detail::merge<T, typename A::offset_type, typename A::column_type>(label, queue, terms);
  } else {
    lowered::Builder<T, Queue, typename A::offset_type, typename A::column_type> sum(queue, a.rows(), a.columns());
    if (!detail::sum_on_device(label, queue, terms, sum)) {
      const detail::SortedRows<Queue, A> left(queue, a);
      const detail::SortedRows<Queue, B> right(queue, b);
      detail::sum_on_device(label, queue, Terms{left.rows, right.rows, alpha, beta}, sum);
    }
    return sum.matrix();
  }
}

/// Sets the values of `result` to `alpha * a + beta * b`, and keeps its pattern. The rows of `result` must be sorted.
/// It may have more entries than are needed, and the call throws if it lacks one.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B, AnyCsrMatrix C>
void add(const Queue& queue, const operands::given_as<lowered::element_of<C>>& alpha, const A& a,
         const operands::given_as<lowered::element_of<C>>& beta, const B& b, const C& result) {
  using T = lowered::element_of<C>;
  detail::require_sum<A, B, T>(a, b);
  detail::require_result("add", queue, result, a.rows(), a.columns(), a, b);
  const detail::RunRows<Queue, A> left(queue, a);
  const detail::RunRows<Queue, B> right(queue, b);
  detail::merge_into("add", "heddle::sparse::add", queue,
                     detail::SumTerms<decltype(left.rows), decltype(right.rows), T>{left.rows, right.rows, alpha, beta},
                     result);
}

/// Returns a * b, with a's types. It works row by row, in little memory beyond the result's.
///
/// ```cpp
/// const auto square = sparse::spgemm(a, a);
/// heddle::deep_copy(a.values(), 2);
/// sparse::spgemm(a, a, square);  // only the values
/// ```
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B>
lowered::result_of<Queue, A> spgemm(const Queue& queue, const A& a, const B& b) {
  using T = lowered::element_of<A>;
  detail::require_product<A, B, T>("spgemm", a, b);
  detail::require_on_device(queue, a);
  const detail::RunRows<Queue, B> right(queue, b);
  return detail::merge<T, typename A::offset_type, typename A::column_type>(
      "heddle::sparse::spgemm", queue,
      detail::ProductTerms<lowered::rows_type_of<A>, lowered::rows_type_of<B>, T>{lowered::rows_of(a), right.rows});
}

/// Returns the pattern of a * b, with zeros for values. It reads none of the operands' values.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B>
lowered::result_of<Queue, A> spgemm_pattern(const Queue& queue, const A& a, const B& b) {
  using T = lowered::element_of<A>;
  detail::require_product<A, B, T>("spgemm_pattern", a, b);
  detail::require_on_device(queue, a);
  detail::require_on_device(queue, b);
  return detail::merge<T, typename A::offset_type, typename A::column_type>(
      "heddle::sparse::spgemm", queue,
      detail::ProductTerms<lowered::rows_type_of<A>, lowered::rows_type_of<B>, T, false>{lowered::rows_of(a),
                                                                                         lowered::rows_of(b)});
}

/// Sets the values of `result` to `a * b`, and keeps its pattern. The rows of `result` must be sorted. It may have more
/// entries than are needed, and the call throws if it lacks one.
template <ExecutionSpace Queue, AnyCsrMatrix A, AnyCsrMatrix B, AnyCsrMatrix C>
void spgemm(const Queue& queue, const A& a, const B& b, const C& result) {
  using T = lowered::element_of<C>;
  detail::require_product<A, B, T>("spgemm", a, b);
  detail::require_on_device(queue, a);
  detail::require_result("spgemm", queue, result, a.rows(), b.columns(), a, b);
  const detail::RunRows<Queue, B> right(queue, b);
  detail::merge_into(
      "spgemm", "heddle::sparse::spgemm", queue,
      detail::ProductTerms<lowered::rows_type_of<A>, lowered::rows_type_of<B>, T>{lowered::rows_of(a), right.rows},
      result);
}

HEDDLE_ON_MATRIX_QUEUE(sorted)
HEDDLE_ON_MATRIX_QUEUE(transpose)
HEDDLE_ON_MATRIX_QUEUE(spgemm)
HEDDLE_ON_MATRIX_QUEUE(spgemm_pattern)

/// Calls the `add` that takes a queue first, with the default queue of the device that holds `a`.
template <AnyCsrMatrix A, AnyCsrMatrix B, AnyCsrMatrix... Result>
auto add(const operands::given_as<lowered::element_of<A>>& alpha, const A& a,
         const operands::given_as<lowered::element_of<A>>& beta, const B& b, const Result&... result) {
  return sparse::add(detail::queue_for(a), alpha, a, beta, b, result...);
}

}  // namespace heddle::sparse
