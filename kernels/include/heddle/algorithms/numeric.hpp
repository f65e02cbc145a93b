// Reductions and scans under any associative operation. A reduction's must be commutative too.
#pragma once
#include <heddle/algorithms/sequence.hpp>

namespace heddle::algorithms {
namespace detail {

/// What has been folded so far. An operation brings no identity, so this knows whether it is empty.
template <class T, class Op>
struct Folded {
  T value;
  bool has_value;

  HEDDLE_FORCEINLINE_FUNCTION static Folded of(const T& first) { return {first, true}; }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void add(const Op& op, const Folded& later) {
    if (later.has_value) *this = {has_value ? static_cast<T>(op(value, later.value)) : later.value, true};
  }
};

/// A sum of numbers starts from zero.
template <class T>
  requires std::is_arithmetic_v<T>
struct Folded<T, Plus> {
  T value;

  HEDDLE_FORCEINLINE_FUNCTION static Folded of(const T& first) { return {first}; }
  HEDDLE_FORCEINLINE_FUNCTION void add(const Plus& /*op*/, const Folded& later) { value += later.value; }
};

template <class T, class Op, class Term>
struct Fold {
  using value_type = Folded<T, Op>;

  Op op;
  Term term;

  HEDDLE_FUNCTION void join(value_type& into, const value_type& later) const { into.add(op, later); }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, value_type& running) const {
    running.add(op, value_type::of(static_cast<T>(term(i))));
  }
};

template <class T, class Op, class Term, class Out, bool IsInclusive>
struct Scan {
  using value_type = Folded<T, Op>;
  static constexpr bool any_order = std::is_integral_v<T> && std::is_same_v<Op, Plus>;

  Op op;
  Term term;
  Out out;
  value_type start;

  HEDDLE_FUNCTION void join(value_type& into, const value_type& later) const { into.add(op, later); }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, value_type& running, bool is_final) const {
    const value_type before = running;
    running.add(op, value_type::of(static_cast<T>(term(i))));
    if (!is_final) return;
    value_type result = start;
    result.add(op, IsInclusive ? running : before);
    out(i) = result.value;
  }
};

/// An inclusive sum of integers as an exclusive one written a place earlier, whose final calls then wait for no load.
/// It takes the last element twice, and is unsigned so that this cannot overflow.
template <class In, class Out, class T = value_of<Out>>
struct ShiftedSum {
  using Unsigned = std::make_unsigned_t<T>;

  In in;
  Out out;
  T start;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, Unsigned& running, bool is_final) const {
    if (is_final && i > 0) out(i - 1) = static_cast<T>(start + running);
    running += static_cast<T>(in(heddle::min<Index>(i, in.extent(0) - 1)));
  }
};

template <class T, class Term>
struct AddTerms {
  Term term;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, T& sum) const { sum += static_cast<T>(term(i)); }
};

template <class In, class Out, class Op>
struct Difference {
  In in;
  Out out;
  Op op;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const {
    if (i == 0)
      out(i) = in(i);
    else
      out(i) = op(in(i), in(i - 1));
  }
};

HEDDLE_CALLS_USER_CODE
template <class Exec, class T, class Op, class Term>
HEDDLE_FUNCTION T fold(const Exec& exec, Index count, const T& start, const Op& op, const Term& term) {
  constexpr const char* label = "heddle::algorithms::reduce";
  Folded<T, Op> total{};
  if constexpr (std::is_arithmetic_v<T> && std::is_same_v<Op, Plus>)
    detail::reduce_indices(label, exec, count, AddTerms<T, Term>{term}, total.value);
  else
    detail::reduce_indices(label, exec, count, Fold<T, Op, Term>{op, term}, total);
  auto result = Folded<T, Op>::of(start);
  result.add(op, total);
  return result.value;
}

/// Scans the terms, which read `in`, after a `start` if there is one.
HEDDLE_CALLS_USER_CODE
template <bool IsInclusive, class Exec, class In, class Term, class Out, class Op, class... Start>
HEDDLE_FUNCTION void scan(const Exec& exec, const In& in, const Term& term, const Out& out, const Op& op,
                          const Start&... start) {
  using T = value_of<Out>;
  constexpr const char* label =
      IsInclusive ? "heddle::algorithms::inclusive_scan" : "heddle::algorithms::exclusive_scan";
  detail::require_matching<Exec>(IsInclusive ? "inclusive_scan" : "exclusive_scan", in, out);
  const Index length = detail::checked_length(exec, in, out);
  Scan<T, Op, Term, Out, IsInclusive> body{op, term, out, {}};
  ((body.start = Folded<T, Op>::of(static_cast<T>(start))), ...);
  if constexpr (IsInclusive && ExecutionSpace<Exec> && AnyView<Term> && std::is_integral_v<T> &&
                !std::is_same_v<T, bool> && std::is_same_v<Op, Plus>)
    if (length != 0 && static_cast<const void*>(in.data()) != out.data())
      return detail::scan_indices(label, exec, length + 1, ShiftedSum<In, Out>{in, out, body.start.value});
  detail::scan_indices(label, exec, length, body);
}

}  // namespace detail

/// Returns `start` combined with every `f(view(i))` by `op`, in the type of `start`. `op` must be associative and
/// commutative, and needs no identity. On a queue, the host calls `op` too.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T, class Op, class F>
  requires(!AnyView<T>)
HEDDLE_FUNCTION T transform_reduce(const Exec& exec, const V& view, const T& start, const Op& op, const F& f) {
  return detail::fold(exec, detail::checked_length(exec, view), start, op, detail::Applied<F, V>{f, view});
}

/// Returns `start` combined with every `f(first(i), second(i))` by `op`, in the type of `start`. By default that is an
/// inner product. `op` must be associative and commutative, and needs no identity. On a queue, the host calls `op` too.
/// Throws Error if the lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence First, detail::Sequence Second, class T, class Op = Plus, class F = Times>
HEDDLE_FUNCTION T transform_reduce(const Exec& exec, const First& first, const Second& second, const T& start,
                                   const Op& op = {}, const F& f = {}) {
  detail::require_same_length("transform_reduce", first, second, "the second input");
  return detail::fold(exec, detail::checked_length(exec, first, second), start, op,
                      detail::AppliedToPair<F, First, Second>{f, first, second});
}

/// Returns `start` combined with every element by `op`, in the type of `start`.
///
/// By default that is the sum. `op` must be associative and commutative, and needs no identity. On a queue, the host
/// calls `op` too.
///
/// ```cpp
/// const double total = algorithms::reduce(x, 0.0);
/// ```
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T = detail::value_of<V>, class Op = Plus>
HEDDLE_FUNCTION T reduce(const Exec& exec, const V& view, const T& start = {}, const Op& op = {}) {
  return detail::fold(exec, detail::checked_length(exec, view), start, op, view);
}

/// Returns how many elements satisfy `predicate`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION Index count_if(const Exec& exec, const V& view, const Predicate& predicate) {
  return detail::fold(exec, detail::checked_length(exec, view), Index{0}, Plus(),
                      detail::Satisfies<Predicate, V>{predicate, view});
}

/// Returns how many elements equal `value`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T>
HEDDLE_FUNCTION Index count(const Exec& exec, const V& view, const T& value) {
  return algorithms::count_if(exec, view, detail::ComparedWith<T>{value, {}});
}

/// Sets `out(i)` to `in(0)` to `in(i)` combined by `op`, after `start` if that is given. It works in the type of the
/// elements of `out`. `op` must be associative, and needs no identity. `out` may be `in`. Throws Error if they overlap
/// in any other way, or their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Op = Plus, class... Start>
  requires(sizeof...(Start) <= 1)
HEDDLE_FUNCTION void inclusive_scan(const Exec& exec, const In& in, const Out& out, const Op& op = {},
                                    const Start&... start) {
  detail::scan<true>(exec, in, in, out, op, start...);
}

/// Sets `out(i)` to `start` and `in(0)` to `in(i - 1)` combined by `op`.
///
/// It works in the type of the elements of `out`. `op` must be associative, and needs no identity. `out` may be `in`.
/// Throws Error if they overlap in any other way, or their lengths differ.
///
/// ```cpp
/// algorithms::exclusive_scan(counts, offsets);  // {3, 1, 2} gives {0, 3, 4}.
/// ```
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Op = Plus>
HEDDLE_FUNCTION void exclusive_scan(const Exec& exec, const In& in, const Out& out,
                                    const detail::value_of<Out>& start = {}, const Op& op = {}) {
  detail::scan<false>(exec, in, in, out, op, start);
}

/// Sets `out(i)` to `f(in(0))` to `f(in(i))` combined by `op`, after `start` if that is given. It works in the type of
/// the elements of `out`. `op` must be associative, and needs no identity. `out` may be `in`. Throws Error if they
/// overlap in any other way, or their lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Op, class F, class... Start>
  requires(sizeof...(Start) <= 1)
HEDDLE_FUNCTION void transform_inclusive_scan(const Exec& exec, const In& in, const Out& out, const Op& op, const F& f,
                                              const Start&... start) {
  detail::scan<true>(exec, in, detail::Applied<F, In>{f, in}, out, op, start...);
}

/// Sets `out(i)` to `start` and `f(in(0))` to `f(in(i - 1))` combined by `op`. It works in the type of the elements of
/// `out`. `op` must be associative, and needs no identity. `out` may be `in`. Throws Error if they overlap in any other
/// way, or their lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Op, class F>
HEDDLE_FUNCTION void transform_exclusive_scan(const Exec& exec, const In& in, const Out& out,
                                              const detail::value_of<Out>& start, const Op& op, const F& f) {
  detail::scan<false>(exec, in, detail::Applied<F, In>{f, in}, out, op, start);
}

/// Sets `out(0) = in(0)`, and then `out(i) = op(in(i), in(i - 1))`. Throws Error if the views overlap, or their lengths
/// differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Op = Minus>
HEDDLE_FUNCTION void adjacent_difference(const Exec& exec, const In& in, const Out& out, const Op& op = {}) {
  detail::require_same_length("adjacent_difference", in, out);
  detail::require_disjoint<Exec>("adjacent_difference", in, out);
  detail::for_indices("heddle::algorithms::adjacent_difference", exec, detail::checked_length(exec, in, out),
                      detail::Difference<In, Out, Op>{in, out, op});
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(transform_reduce)
HEDDLE_ON_DEFAULT_QUEUE(reduce)
HEDDLE_ON_DEFAULT_QUEUE(count_if)
HEDDLE_ON_DEFAULT_QUEUE(count)
HEDDLE_ON_DEFAULT_QUEUE(inclusive_scan)
HEDDLE_ON_DEFAULT_QUEUE(exclusive_scan)
HEDDLE_ON_DEFAULT_QUEUE(transform_inclusive_scan)
HEDDLE_ON_DEFAULT_QUEUE(transform_exclusive_scan)
HEDDLE_ON_DEFAULT_QUEUE(adjacent_difference)
///@}

}  // namespace heddle::algorithms
