// Loops on a GPU. A thread takes several items, in a plain loop: blocks are costly to start, and the body stays single.
#pragma once
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/loop_plan.hpp>
#include <heddle/launch/box.hpp>

namespace heddle::gpu {

// Offsets within one grid fit in an int.
static_assert(Grid::most_blocks * block_size * range_items <= Index{1} << 31);

template <class Counter>
struct ForRange {
  Counter begin;
  unsigned count;
  int items;
  int per_block;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    const int offset = vendor::block_index() * per_block + vendor::thread_index();
    if (static_cast<unsigned>(offset) >= count) return;
    const int mine = heddle::min<int>(items, (count - offset - 1) / block_size + 1);
    const Counter first = begin + static_cast<Counter>(offset);
    for (int item = 0; item < mine; ++item) body(first + static_cast<Counter>(item * block_size));
  }
};

/// A block covers a tile of the box, whose shape the host fits to the extents, and is `items` times as long in
/// the slowest dimension. Block and thread numbers are mixed-radix, so one kernel serves every rank and shape.
template <class Box>
struct ForBox {
  using Outer = typename Box::outer_type;
  static constexpr int slowest = Box::rank - 1;

  struct Dimension {
    Index begin;
    unsigned extent;
    detail::FastDivisor threads;
    detail::FastDivisor blocks;
  };
  Dimension dimensions[Box::rank];
  unsigned lead;  // Idle threads before the first index of the fastest dimension.
  int items;
  bool is_consecutive = false;  // Whether a thread's items are neighbours, rather than a tile apart.

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    auto thread = static_cast<unsigned>(vendor::thread_index());
    auto block = static_cast<unsigned>(vendor::block_index());
    Outer point[Box::rank];
    for (int d = 0; d < slowest; ++d) {
      const Dimension& along = dimensions[d];
      const unsigned offset = along.blocks.take_digit(block) * along.threads.divisor() +
                              along.threads.take_digit(thread) - (d == 0 ? lead : 0);
      if (offset >= along.extent) return;
      point[d] = static_cast<Outer>(along.begin) + static_cast<Outer>(offset);
    }
    const Dimension& along = dimensions[slowest];
    const unsigned threads = along.threads.divisor();
    const unsigned offset = block * threads * items + thread * (is_consecutive ? items : 1);
    if (offset >= along.extent) return;
    const unsigned left = along.extent - offset;
    const Outer first = static_cast<Outer>(along.begin) + static_cast<Outer>(offset);
    const auto call_at = [&](unsigned distance) {
      point[slowest] = first + static_cast<Outer>(distance);
      Box::call_in_row(body, point, static_cast<typename Box::counter_type>(point[0]));
    };
    // Unrolled, neighbouring planes share their address arithmetic. A body with many captures is too long for that.
    if constexpr (sizeof(Body) <= 256) {
      if (is_consecutive && items == box_items && left >= box_items) {
        HEDDLE_UNROLL(box_items)
        for (unsigned item = 0; item < box_items; ++item) call_at(item);
        return;
      }
    }
    const unsigned step = is_consecutive ? 1 : threads;
    HEDDLE_UNROLL(1)
    for (unsigned distance = 0; distance < heddle::min(left, step * items); distance += step) call_at(distance);
  }
};

template <class Range, class Body>
  requires(Range::rank == 1)
void for_each(const Queue& queue, const Range& range, const Body& body) {
  using Counter = typename Range::counter_type;
  const int items = items_per_thread(range.size(), range_items);
  const int threads = range_threads(range.size());
  const int per_block = items * threads;
  for (Index begin = range.begin[0]; begin < range.end[0];) {
    const Index count = heddle::min(range.end[0] - begin, Grid::most_blocks * per_block);
    gpu::launch(queue, {static_cast<int>(detail::ceil_div(count, per_block)), threads},
                ForRange<Counter>{static_cast<Counter>(begin), static_cast<unsigned>(count), items, per_block}, body);
    begin += count;
  }
}

template <class Box, class Body>
  requires(Box::rank > 1)
void for_each(const Queue& queue, const Box& box, const Body& body) {
  constexpr int rank = Box::rank;
  Index extents[rank];
  int threads[rank];
  for (int d = 0; d < rank; ++d) extents[d] = box.extent(d);
  shape_block(rank, extents, box.tile.data(), threads);

  ForBox<Box> algorithm{{}, lead_for(box.begin[0], threads[0]), items_per_thread(box.size(), box_items)};
  Index block_count = 1;
  int thread_count = 1;
  for (int d = 0; d < rank; ++d) {
    const Index blocks = detail::ceil_div(extents[d] + (d == 0 ? algorithm.lead : 0),
                                          Index{threads[d]} * (d == rank - 1 ? algorithm.items : 1));
    block_count *= blocks;
    thread_count *= threads[d];
    if (block_count > Grid::most_blocks) {
      // Too many for one grid: cut the box in two along this dimension, which has at least two blocks.
      Box low = box;
      Box high = box;
      low.end[d] = high.begin[d] = box.begin[d] + extents[d] / 2;
      gpu::for_each(queue, low, body);
      return gpu::for_each(queue, high, body);
    }
    algorithm.dimensions[d] = {box.begin[d], static_cast<unsigned>(extents[d]), detail::FastDivisor(threads[d]),
                               detail::FastDivisor(blocks)};
  }
  // In a thin box the slowest dimension is the one that accesses coalesce along.
  algorithm.is_consecutive = thread_count / threads[rank - 1] >= block_size / 8;
  gpu::launch(queue, {static_cast<int>(block_count), thread_count}, algorithm, body);
}

}  // namespace heddle::gpu
