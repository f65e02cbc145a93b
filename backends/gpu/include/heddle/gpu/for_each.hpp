// Loops on a GPU. A thread takes several items, in a plain loop: blocks are costly to start, and the body stays single.
#pragma once
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/loop_plan.hpp>
#include <heddle/launch/box.hpp>

namespace heddle::gpu {

template <class Range>
struct ForRange {
  Index begin;
  Index end;
  int items;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    const Index first = begin + Index{vendor::block_index()} * items * block_size + vendor::thread_index();
    const auto count = static_cast<int>(heddle::min<Index>(items, (end - first + block_size - 1) / block_size));
    for (int item = 0; item < count; ++item) body(static_cast<typename Range::counter_type>(first + Index{item} * block_size));
  }
};

/// A block covers a tile of the box, whose shape the host fits to the extents, and repeats it `items` times along
/// the slowest dimension. Block and thread numbers are mixed-radix, so one kernel serves every rank and shape.
template <class Box>
struct ForBox {
  static constexpr int slowest = Box::rank - 1;

  typename Box::Point begin;
  typename Box::Point end;
  detail::FastDivisor threads[Box::rank];
  detail::FastDivisor blocks[Box::rank];
  int items;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    auto thread = static_cast<unsigned>(vendor::thread_index());
    auto block = static_cast<unsigned>(vendor::block_index());
    typename Box::Point point;
    for (int d = 0; d < slowest; ++d) {
      point[d] = begin[d] + (blocks[d].take_digit(block) * threads[d].divisor() + threads[d].take_digit(thread));
      if (point[d] >= end[d]) return;
    }
    const unsigned step = threads[slowest].divisor();
    point[slowest] = begin[slowest] + (block * step * items + thread);
    HEDDLE_UNROLL(1)
    for (int item = 0; item < items && point[slowest] < end[slowest]; ++item, point[slowest] += step) Box::call(body, point);
  }
};

template <class Range, class Body>
  requires(Range::rank == 1)
void for_each(const Queue& queue, const Range& range, const Body& body) {
  const int items = items_per_thread(range.size());
  const Index per_block = Index{items} * block_size;
  for (Index begin = range.begin[0]; begin < range.end[0];) {
    const Index count = heddle::min(range.end[0] - begin, Grid::most_blocks * per_block);
    gpu::launch(queue, {static_cast<int>(detail::ceil_div(count, per_block)), block_size}, ForRange<Range>{begin, begin + count, items}, body);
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

  ForBox<Box> algorithm{box.begin, box.end, {}, {}, items_per_thread(box.size())};
  Index block_count = 1;
  int thread_count = 1;
  for (int d = 0; d < rank; ++d) {
    const Index blocks = detail::ceil_div(extents[d], Index{threads[d]} * (d == rank - 1 ? algorithm.items : 1));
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
    algorithm.threads[d] = detail::FastDivisor(threads[d]);
    algorithm.blocks[d] = detail::FastDivisor(blocks);
  }
  gpu::launch(queue, {static_cast<int>(block_count), thread_count}, algorithm, body);
}

}  // namespace heddle::gpu
