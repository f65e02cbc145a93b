// Loops on CPU threads: each takes a contiguous block, and the innermost loop is left for the compiler to vectorise.
#pragma once
#include <heddle/host/partition.hpp>
#include <heddle/launch/box.hpp>

namespace heddle::host {

/// Steps through a box in iteration order, a piece of a row at a time.
template <class Box>
struct RowWalker {
  const Box& box;
  typename Box::Point point;

  RowWalker(const Box& walked, Index flat) : box(walked), point(walked.point_at(flat)) {}

  auto fastest() const { return static_cast<typename Box::counter_type>(point[0]); }
  /// How many of the next `wanted` points lie in this row.
  Index in_row(Index wanted) const { return Box::rank == 1 ? wanted : heddle::min(wanted, box.end[0] - point[0]); }

  void skip(Index count) {
    point[0] += count;
    for (int d = 0; d + 1 < Box::rank && point[d] == box.end[d]; ++d) {
      point[d] = box.begin[d];
      ++point[d + 1];
    }
  }
};

/// The longest run of points from `flat`, at most `most`, that is itself a box. Sets its corners and returns its size.
Index leading_box(int rank, const Index* begin, const Index* end, Index flat, Index most, Index* first, Index* last);

/// A plain nest of loops, from which the compiler can hoist whatever a thin row would repeat.
template <int D, class Box, class Body, class... Extra>
[[gnu::always_inline]] inline void loop_over(const Box& box, Array<typename Box::outer_type, Box::rank>& point,
                                             const Body& body, Extra&... extra) {
  using Counter = std::conditional_t<D == 0, typename Box::counter_type, typename Box::outer_type>;
  const auto stop = static_cast<Counter>(box.end[D]);
  for (auto i = static_cast<Counter>(box.begin[D]); i < stop; ++i) {
    if constexpr (D == 0) {
      Box::call_in_row(body, point, i, extra...);
    } else {
      point[D] = i;
      host::loop_over<D - 1>(box, point, body, extra...);
    }
  }
}

/// Calls `body(indices..., extra...)` at each of the box's `points`, in order.
template <class Box, class Body, class... Extra>
[[gnu::always_inline]] inline void walk(const Box& box, detail::Interval points, const Body& body, Extra&... extra) {
  while (points.begin < points.end) {
    Box part;
    if constexpr (Box::rank == 1) {
      part = {{box.begin[0] + points.begin}, {box.begin[0] + points.end}};
      points.begin = points.end;
    } else {
      const Box whole = box;
      Box found;
      points.begin += host::leading_box(Box::rank, whole.begin.data(), whole.end.data(), points.begin,
                                        points.end - points.begin, found.begin.data(), found.end.data());
      part = found;  // The compiler must assume that any store might change what a call has seen.
    }
    Array<typename Box::outer_type, Box::rank> point{};
    host::loop_over<Box::rank - 1>(part, point, body, extra...);
  }
}

template <class Box>
bool is_tiled(const Box& box) {
  return Box::rank > 1 && box.tile[0] != 0;
}

template <class Box>
Index tile_count(const Box& box) {
  Index tiles = 1;
  for (int d = 0; d < Box::rank; ++d) tiles *= detail::ceil_div(box.extent(d), box.tile[d]);
  return tiles;
}

template <class Box>
Box tile_at(Box box, Index tile) {
  for (int d = 0; d < Box::rank; ++d) {
    const Index across = detail::ceil_div(box.extent(d), box.tile[d]);
    box.begin[d] += tile % across * box.tile[d];
    box.end[d] = box.begin[d] + heddle::min(box.tile[d], box.extent(d));
    tile /= across;
  }
  return box;
}

template <class Box>
struct ForEach {
  Partition units;  // Tiles if the box has them, else points.
  Box box;

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, Worker worker) const {
    // One call of `walk` for both cases, so that the body is compiled once and always inlined.
    ChunkIterator chunks(units, worker);
    for (detail::Interval share = chunks.first(); share.begin < share.end;) {
      const bool tiled = host::is_tiled(box);
      const Box piece = tiled ? host::tile_at(box, share.begin) : box;
      host::walk(piece, tiled ? detail::Interval{0, piece.size()} : share, body);
      if (!tiled || ++share.begin == share.end) share = chunks.another();
    }
  }
};

template <class Queue, class Box, class Body>
void for_each(const Queue& queue, const Box& box, const Body& body) {
  const Index units = host::is_tiled(box) ? host::tile_count(box) : box.size();
  const int workers = host::workers_for(queue, units, box.size(), box.grain);
  const PartitionPlan plan(units, workers, box.dynamic, Box::rank == 1 ? box.tile[0] : 0);
  queue.fork(workers, Task::of(ForEach<Box>{plan.partition(), box}, body));
}

}  // namespace heddle::host
