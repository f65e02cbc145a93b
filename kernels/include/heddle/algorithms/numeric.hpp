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

template <class T, class Op, class In, class Out, bool IsInclusive>
struct Scan {
  using value_type = Folded<T, Op>;

  Op op;
  In in;
  Out out;
  value_type start;

  HEDDLE_FUNCTION void join(value_type& into, const value_type& later) const { into.add(op, later); }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, value_type& running, bool is_final) const {
    const value_type before = running;
    running.add(op, value_type::of(static_cast<T>(in(i))));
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

template <class F, class V>
struct Applied {
  F f;
  V view;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION auto operator()(Index i) const { return f(view(i)); }
};

template <class F, class First, class Second>
struct AppliedToPair {
  F f;
  First first;
  Second second;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION auto operator()(Index i) const { return f(first(i), second(i)); }
};

template <class T, class Term>
struct AddTerms {
  Term term;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, T& sum) const { sum += static_cast<T>(term(i)); }
};

template <class Queue, class T, class Op, class Term>
T fold(const RangePolicy<Queue>& range, const T& start, const Op& op, const Term& term) {
  constexpr std::string_view label = "heddle::algorithms::reduce";
  Folded<T, Op> total{};
  if constexpr (std::is_arithmetic_v<T> && std::is_same_v<Op, Plus>)
    heddle::parallel_reduce(label, range, AddTerms<T, Term>{term}, total.value);
  else
    heddle::parallel_reduce(label, range, Fold<T, Op, Term>{op, term}, total);
  auto result = Folded<T, Op>::of(start);
  result.add(op, total);
  return result.value;
}

template <class Predicate>
struct Truth {
  Predicate predicate;

  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(const T& value) const {
    return static_cast<bool>(predicate(value));
  }
};

}  // namespace detail

/// Folds f(view(i)) into `start`, whose type is that of the result. The host must be able to call `op` too.
template <ExecutionSpace Queue, detail::Sequence V, class T, class Op, class F>
  requires(!AnyView<T>)
T transform_reduce(const Queue& queue, const V& view, const T& start, const Op& op, const F& f) {
  return detail::fold(operands::indices_of(queue, view), start, op, detail::Applied<F, V>{f, view});
}

/// Folds f(first(i), second(i)), by default as an inner product.
template <ExecutionSpace Queue, detail::Sequence First, detail::Sequence Second, class T, class Op = Plus,
          class F = Times>
T transform_reduce(const Queue& queue, const First& first, const Second& second, const T& start, const Op& op = {},
                   const F& f = {}) {
  operands::Require("transform_reduce", "algorithms").same_shape({"the first input", first}, {"the second", second});
  return detail::fold(operands::indices_of(queue, first, second), start, op,
                      detail::AppliedToPair<F, First, Second>{f, first, second});
}

template <ExecutionSpace Queue, detail::Sequence V, class T = detail::value_of<V>, class Op = Plus>
T reduce(const Queue& queue, const V& view, const T& start = {}, const Op& op = {}) {
  return algorithms::transform_reduce(queue, view, start, op, Identity());
}

template <ExecutionSpace Queue, detail::Sequence V, class Predicate>
Index count_if(const Queue& queue, const V& view, const Predicate& predicate) {
  return algorithms::transform_reduce(queue, view, Index{0}, Plus(), detail::Truth<Predicate>{predicate});
}

/// out(i) folds in(0) to in(i), after any `start`, in the type of out's elements.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Op = Plus, class... Start>
  requires(sizeof...(Start) <= 1)
void inclusive_scan(const Queue& queue, const In& in, const Out& out, const Op& op = {}, const Start&... start) {
  using T = detail::value_of<Out>;
  detail::require_matching("inclusive_scan", in, out);
  const auto range = operands::indices_of(queue, in, out);
  detail::Scan<T, Op, In, Out, true> scan{op, in, out, {}};
  ((scan.start = detail::Folded<T, Op>::of(static_cast<T>(start))), ...);
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && std::is_same_v<Op, Plus>)
    if (in.size() != 0 && static_cast<const void*>(in.data()) != out.data())
      return heddle::parallel_scan("heddle::algorithms::inclusive_scan", RangePolicy<Queue>(queue, 0, in.size() + 1),
                                   detail::ShiftedSum<In, Out>{in, out, scan.start.value});
  heddle::parallel_scan("heddle::algorithms::inclusive_scan", range, scan);
}

/// out(i) folds `start` and in(0) to in(i - 1).
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Op = Plus>
void exclusive_scan(const Queue& queue, const In& in, const Out& out, const detail::value_of<Out>& start = {},
                    const Op& op = {}) {
  using T = detail::value_of<Out>;
  detail::require_matching("exclusive_scan", in, out);
  heddle::parallel_scan("heddle::algorithms::exclusive_scan", operands::indices_of(queue, in, out),
                        detail::Scan<T, Op, In, Out, false>{op, in, out, detail::Folded<T, Op>::of(start)});
}

HEDDLE_ON_DEFAULT_QUEUE(transform_reduce)
HEDDLE_ON_DEFAULT_QUEUE(reduce)
HEDDLE_ON_DEFAULT_QUEUE(count_if)
HEDDLE_ON_DEFAULT_QUEUE(inclusive_scan)
HEDDLE_ON_DEFAULT_QUEUE(exclusive_scan)

}  // namespace heddle::algorithms
