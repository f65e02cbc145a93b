// Short ways to name a box of indices. Each takes an optional queue first, and returns an MDRangePolicy.
#pragma once
#include <heddle/policy/view_points.hpp>

namespace heddle {

/// From `begin` up to `end`, as in `box({1, 1}, {n - 1, m - 1})`.
template <ExecutionSpace Queue, std::size_t N>
MDRangePolicy<Queue, Rank<N>> box(const Queue& queue, const detail::AnyBound (&begin)[N],
                                  const detail::AnyBound (&end)[N]) {
  return {queue, begin, end};
}
template <std::size_t N, class Queue = DefaultExecutionSpace>
auto box(const detail::AnyBound (&begin)[N], const detail::AnyBound (&end)[N]) {
  return heddle::box(Queue(), begin, end);
}

/// From zero up to each extent.
template <ExecutionSpace Queue, detail::Number... Sizes>
MDRangePolicy<Queue, Rank<sizeof...(Sizes)>> box(const Queue& queue, Sizes... extents) {
  return {queue, {}, Array<Index, sizeof...(Sizes)>{{static_cast<Index>(extents)...}}};
}
template <detail::Number... Sizes>
auto box(Sizes... extents) {
  return heddle::box(typename detail::DefaultSpace<Sizes...>::type(), extents...);
}

/// A view's indices, less `margin` at each end of each dimension, in the order of its layout.
template <ExecutionSpace Queue, AnyView V>
auto interior(const Queue& queue, const V& view, Index margin = 1) {
  if (margin < 0)
    detail::fail("the interior of \"%s\" cannot have the negative margin %ld.", view.allocation().label(),
                 static_cast<long>(margin));
  return detail::points_of(queue, view, margin);
}
template <AnyView V>
auto interior(const V& view, Index margin = 1) {
  return heddle::interior(detail::queue_for(view), view, margin);
}

/// All of a view's indices. The view itself, given as a policy, means the same on its default queue.
template <ExecutionSpace Queue, AnyView V>
auto indices(const Queue& queue, const V& view) {
  return detail::points_of(queue, view);
}
template <AnyView V>
auto indices(const V& view) {
  return heddle::indices(detail::queue_for(view), view);
}

}  // namespace heddle
