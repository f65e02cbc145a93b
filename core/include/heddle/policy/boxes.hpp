// Short ways to name a box of indices. Each takes an optional queue first, and returns an MDRangePolicy.
#pragma once
#include <heddle/policy/view_points.hpp>

namespace heddle {

///@{

/// An MDRangePolicy over the indices from `begin` up to `end`, on `queue` or else on the default queue.
///
/// ```cpp
/// heddle::parallel_for("part", heddle::box({1, 0}, {n, 2}), HEDDLE_LAMBDA(int i, int j) { v(i, j) = 1; });
/// ```
template <ExecutionSpace Queue, std::size_t N>
MDRangePolicy<Queue, Rank<N>> box(const Queue& queue, const detail::AnyBound (&begin)[N],
                                  const detail::AnyBound (&end)[N]) {
  return {queue, begin, end};
}
template <std::size_t N, class Queue = DefaultExecutionSpace>
auto box(const detail::AnyBound (&begin)[N], const detail::AnyBound (&end)[N]) {
  return heddle::box(Queue(), begin, end);
}
///@}

///@{

/// An MDRangePolicy over the indices from zero up to each extent, on `queue` or else on the default queue.
template <ExecutionSpace Queue, detail::Number... Sizes>
MDRangePolicy<Queue, Rank<sizeof...(Sizes)>> box(const Queue& queue, Sizes... extents) {
  return {queue, {}, Array<Index, sizeof...(Sizes)>{{static_cast<Index>(extents)...}}};
}
template <detail::Number... Sizes>
auto box(Sizes... extents) {
  return heddle::box(typename detail::DefaultSpace<Sizes...>::type(), extents...);
}
///@}

///@{

/// An MDRangePolicy over a view's indices, less `margin` at each end of each dimension. It follows the order of the
/// view's layout, and runs on `queue` or else on the view's default queue. Throws Error if `margin` is negative.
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
///@}

///@{

/// An MDRangePolicy over all of a view's indices, in the order of its layout. It runs on `queue` or else on the view's
/// default queue. Passing the view itself as a policy means `indices(view)`.
template <ExecutionSpace Queue, AnyView V>
auto indices(const Queue& queue, const V& view) {
  return detail::points_of(queue, view);
}
template <AnyView V>
auto indices(const V& view) {
  return heddle::indices(detail::queue_for(view), view);
}
///@}

}  // namespace heddle
