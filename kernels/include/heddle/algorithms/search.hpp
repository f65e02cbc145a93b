// The algorithms that find a position.
#pragma once
#include <heddle/algorithms/modifying.hpp>
#include <heddle/base/bisect.hpp>
#include <heddle/base/nan.hpp>

namespace heddle::algorithms {
namespace detail {

template <class Sorted, class Compare>
struct LowerBound {
  Sorted sorted;
  Compare less;

  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION Index operator()(const T& value) const {
    return heddle::detail::bisect(0, static_cast<Index>(sorted.extent(0)),
                                  [&](Index i) { return less(sorted(i), value); });
  }
};

template <class Sorted, class Compare, class T>
struct OneLowerBound {
  LowerBound<Sorted, Compare> search;
  T value;

  HEDDLE_FUNCTION void operator()(Index /*only*/, Index& position) const { position += search(value); }
};

template <class V, class Predicate>
struct FirstMatch {
  V view;
  Predicate predicate;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, Index& first) const {
    if (predicate(view(i)) && i < first) first = i;
  }
};

template <class V, class Compare, bool FindsLeast>
struct Extreme {
  struct value_type {
    value_of<V> value;
    Index position = -1;
  };

  V view;
  Compare less;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool beats(const value_of<V>& a, const value_of<V>& b) const {
    return FindsLeast ? less(a, b) : less(b, a);
  }
  /// Nothing would beat such a NaN, so one that became the best would hide the elements after it.
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool is_unordered([[maybe_unused]] const value_of<V>& value) const {
    if constexpr (heddle::detail::Floating<value_of<V>>)
      return heddle::detail::is_nan(value) && !beats(value, 0) && !beats(0, value);
    else
      return false;
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(value_type& best, const value_type& other) const {
    if (other.position < 0) return;
    if (best.position < 0 ||
        (other.position < best.position ? !beats(best.value, other.value) : beats(other.value, best.value)))
      best = other;
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, value_type& best) const {
    const value_of<V> value = view(i);
    if (best.position < 0 ? !is_unordered(value) : beats(value, best.value)) best = {value, i};
  }
};

template <bool FindsLeast, class Queue, class V, class Compare>
Index find_extreme(std::string_view label, const Queue& queue, const V& view, const Compare& less) {
  typename Extreme<V, Compare, FindsLeast>::value_type best{};
  heddle::parallel_reduce(label, operands::indices_of(queue, view), Extreme<V, Compare, FindsLeast>{view, less}, best);
  return heddle::max<Index>(best.position, 0);
}

}  // namespace detail

/// Looks at growing stretches in turn, so that an early match is cheap.
template <ExecutionSpace Queue, detail::Sequence V, class Predicate>
Index find_if(const Queue& queue, const V& view, const Predicate& predicate) {
  const Index length = operands::indices_of(queue, view).end();
  for (Index begin = 0; begin < length;) {
    const Index end = heddle::min(length, 4 * begin + (operands::runs_on_host<Queue> ? 1 << 14 : 1 << 22));
    Index first = length;
    heddle::parallel_reduce("heddle::algorithms::find_if", RangePolicy<Queue>(queue, begin, end),
                            detail::FirstMatch<V, Predicate>{view, predicate}, Min<Index>(first));
    if (first < length) return first;
    begin = end;
  }
  return length;
}

/// The first of the least elements.
template <ExecutionSpace Queue, detail::Sequence V, class Compare = Less>
Index min_element(const Queue& queue, const V& view, const Compare& less = {}) {
  return detail::find_extreme<true>("heddle::algorithms::min_element", queue, view, less);
}

/// The first of the greatest elements.
template <ExecutionSpace Queue, detail::Sequence V, class Compare = Less>
Index max_element(const Queue& queue, const V& view, const Compare& less = {}) {
  return detail::find_extreme<false>("heddle::algorithms::max_element", queue, view, less);
}

/// The first element of a sorted view that is not less than `value`.
template <ExecutionSpace Queue, detail::Sequence Sorted, class T, class Compare = Less>
  requires(!AnyView<T>)
Index lower_bound(const Queue& queue, const Sorted& sorted, const T& value, const Compare& less = {}) {
  Index position = 0;
  heddle::parallel_reduce("heddle::algorithms::lower_bound",
                          RangePolicy<Queue>(operands::indices_of(queue, sorted).space(), 0, 1),
                          detail::OneLowerBound<Sorted, Compare, T>{{sorted, less}, value}, position);
  return position;
}

/// The same for each of many values.
template <ExecutionSpace Queue, detail::Sequence Sorted, detail::Sequence Values, detail::Sequence Out,
          class Compare = Less>
void lower_bound(const Queue& queue, const Sorted& sorted, const Values& values, const Out& positions,
                 const Compare& less = {}) {
  detail::require_matching("lower_bound", values, positions);
  detail::require_apart("lower_bound", sorted, positions);
  if constexpr (std::is_integral_v<detail::value_of<Out>>)
    if (sorted.extent(0) > static_cast<std::size_t>(std::numeric_limits<detail::value_of<Out>>::max()))
      heddle::detail::fail("algorithms::lower_bound: the elements of \"%s\" are too narrow for positions up to %zu.",
                           positions.allocation().label(), sorted.extent(0));
  heddle::parallel_for("heddle::algorithms::lower_bound", operands::indices_of(queue, values, sorted, positions),
                       heddle::detail::TransformPoints<detail::LowerBound<Sorted, Compare>, Out, Values>{
                           {sorted, less}, positions, {{values}}});
}

HEDDLE_ON_DEFAULT_QUEUE(find_if)
HEDDLE_ON_DEFAULT_QUEUE(min_element)
HEDDLE_ON_DEFAULT_QUEUE(max_element)
HEDDLE_ON_DEFAULT_QUEUE(lower_bound)

}  // namespace heddle::algorithms
