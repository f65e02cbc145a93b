// Picks a back end's own form of each algorithm, or the derived one. Only reductions see empty ranges.
#pragma once
#include <heddle/launch/derived.hpp>

namespace heddle {

/// Whether a back end has its own `for_each(box, body)` for these types. Otherwise the loop is built on `launch_teams`.
template <class Queue, class Box, class Body>
concept OwnsForEach = requires(const Queue& queue, const Box& box, const Body& body) { queue.for_each(box, body); };

/// Whether a back end has its own `reduce(box, body, reducer, destination)` for these types. Otherwise the reduction is
/// built on `launch_teams`. Its own must follow the ReductionTree, and may get an empty box.
template <class Queue, class Box, class Body, class R>
concept OwnsReduce = requires(const Queue& queue, const Box& box, const Body& body, const R& reducer) {
  queue.reduce(box, body, reducer, Destination<typename R::value_type>());
};

/// Whether a back end has its own `scan(range, body, reducer, total)` for these types. Otherwise the scan is built on
/// `launch_teams`. Its own must follow the ScanTree. `total` is a NoTotal, or a pointer that its kernels can write.
template <class Queue, class Range, class Body, class R>
concept OwnsScan = requires(const Queue& queue, const Range& range, const Body& body, const R& reducer) {
  queue.scan(range, body, reducer, NoTotal());
};

namespace detail {

struct ProbeReducer {
  using value_type = double;
  void init(double& value) const;
  void join(double& into, const double& other) const;
};

/// A scan's total never passes through `final`.
template <class R>
struct WithoutFinal {
  using value_type = typename R::value_type;
  R reducer;

  HEDDLE_FUNCTION void init(value_type& value) const { reducer.init(value); }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& other) const { reducer.join(into, other); }
};

}  // namespace detail

/// A Backend with its own `for_each`, `reduce` and `scan`. Assert it, as a misspelt signature would otherwise fall back
/// to the slower form in silence.
///
/// ```cpp
/// static_assert(heddle::TunedBackend<heddle::Serial>);
/// ```
template <class Queue>
concept TunedBackend = Backend<Queue> && OwnsForEach<Queue, IndexBox<1>, detail::AnyBody> &&
                       OwnsForEach<Queue, IndexBox<3>, detail::AnyBody> &&
                       OwnsReduce<Queue, IndexBox<1>, detail::AnyBody, detail::ProbeReducer> &&
                       OwnsReduce<Queue, IndexBox<3>, detail::AnyBody, detail::ProbeReducer> &&
                       OwnsScan<Queue, IndexBox<1>, detail::AnyBody, detail::ProbeReducer>;

namespace dispatch {

template <Backend Queue, class Box, class Body>
void for_each(const Queue& queue, const Box& box, const Body& body) {
  if (box.size() == 0) return;
  if constexpr (OwnsForEach<Queue, Box, Body>)
    queue.for_each(box, body);
  else
    derived::for_each(queue, box, body);
}

template <Backend Queue, class Body>
void teams(const Queue& queue, const TeamShape& shape, const Body& body) {
  if (shape.first < shape.last) queue.launch_teams(shape, body);
}

template <Backend Queue, class Box, class Body, class R, class T>
void reduce(const Queue& queue, const Box& box, const Body& body, const R& reducer, Destination<T> destination) {
  if constexpr (OwnsReduce<Queue, Box, Body, R>)
    queue.reduce(box, body, reducer, destination);
  else
    derived::reduce(queue, box, body, reducer, destination);
}

/// `total` is a NoTotal, or a pointer that the queue's kernels can write.
template <Backend Queue, class Range, class Body, class R, class Total>
void scan_into(const Queue& queue, const Range& range, const Body& body, const R& reducer, Total total) {
  if constexpr (OwnsScan<Queue, Range, Body, R>)
    queue.scan(range, body, reducer, total);
  else
    derived::scan_into(queue, range, body, reducer, total);
}

template <Backend Queue, class Range, class Body, class R>
void scan(const Queue& queue, const Range& range, const Body& body, const R& reducer, NoTotal none) {
  if (range.size() != 0) dispatch::scan_into(queue, range, body, reducer, none);
}

template <Backend Queue, class Range, class Body, class R, class T>
void scan(const Queue& queue, const Range& range, const Body& body, const R& reducer, Destination<T> destination) {
  if (range.size() == 0) {
    using Unfinished = std::conditional_t<requires(T& value) { reducer.final(value); }, detail::WithoutFinal<R>, R>;
    return dispatch::reduce(queue, range_of(0), detail::AnyBody(), Unfinished{reducer}, destination);
  }
  const derived::ResultSlot total(queue, destination);
  dispatch::scan_into(queue, range, body, reducer, total.data());
  total.deliver();
}

}  // namespace dispatch
}  // namespace heddle
