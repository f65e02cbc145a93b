// Loops on a GPU. A thread takes several items, in a plain loop: blocks are costly to start, and the body stays single.
#pragma once
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/loop_plan.hpp>
#include <heddle/launch/box.hpp>

namespace heddle::gpu {

/// The compiler lifts much of a large body out of a loop and holds it in registers, so such a body gets no loop.
/// A device may see a closure as smaller than the host does, and never as larger.
template <class Body>
concept LargeBody = sizeof(Body) > tuning.large_body;

template <class Counter>
struct ForRange {
  Counter begin;
  RangePlan plan;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    if constexpr (LargeBody<Body>) {
      const unsigned offset = vendor::block_index() * plan.threads + vendor::thread_index();
      if (offset < plan.count) body(begin + static_cast<Counter>(offset));
    } else {
      const unsigned offset = plan.start_of(vendor::block_index()) + vendor::thread_index();
      if (offset >= plan.count) return;  // Only a short block can be ragged.
      // The index alone differs between threads, so the loop takes only one register from the body.
      auto index = static_cast<std::make_unsigned_t<Counter>>(begin) + offset;
      HEDDLE_UNROLL(1)
      for (unsigned done = 0;; index += plan.threads) {
        body(static_cast<Counter>(index));
        if (++done == plan.items || static_cast<unsigned>(vendor::block_index()) >= plan.long_blocks) return;
      }
    }
  }
};

/// A block covers a tile of the box, whose shape the host fits to the extents. Block and thread numbers are
/// mixed-radix, so one kernel serves every rank and shape.
template <class Box>
struct ForBox {
  using Outer = typename Box::outer_type;
  static constexpr int slowest = Box::rank - 1;

  BoxDimension dimensions[Box::rank];
  BoxPlan plan;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    auto thread = static_cast<unsigned>(vendor::thread_index());
    auto block = static_cast<unsigned>(vendor::block_index());
    Outer point[Box::rank];
    unsigned offsets[Box::rank];
    HEDDLE_UNROLL(Box::rank)
    for (int d = 0; d <= slowest; ++d) {
      const BoxDimension& along = dimensions[d];
      offsets[d] = d == slowest ? block * along.per_block + thread * plan.per_thread
                                : along.blocks.take_digit(block) * along.per_block + along.threads.take_digit(thread) -
                                      (d == 0 ? plan.lead : 0);
      if (offsets[d] >= along.extent) return;
      point[d] = static_cast<Outer>(along.begin) + static_cast<Outer>(offsets[d]);
    }
    const Outer first_column = point[0], first_plane = point[slowest];
    const auto call_at = [&](unsigned columns, unsigned planes) {
      point[slowest] = first_plane + static_cast<Outer>(planes);
      Box::call_in_row(body, point,
                       static_cast<typename Box::counter_type>(first_column + static_cast<Outer>(columns)));
    };
    const unsigned planes_left = dimensions[slowest].extent - offsets[slowest];
    // Unrolled, neighbouring planes share their address arithmetic. A body with many captures is too long for that.
    if constexpr (sizeof(Body) <= heddle::max<std::size_t>(256, 64 * Box::rank)) {
      if (plan.per_thread == box_items && planes_left >= box_items) {
        HEDDLE_UNROLL(box_items)
        for (unsigned item = 0; item < box_items; ++item) call_at(0, item);
        return;
      }
    }
    const unsigned left =
        heddle::min(plan.items_share_a_row ? dimensions[0].extent - offsets[0] : planes_left, plan.reach);
    HEDDLE_UNROLL(1)
    for (unsigned distance = 0; distance < left; distance += plan.step)
      call_at(plan.items_share_a_row ? distance : 0, plan.items_share_a_row ? 0 : distance);
  }
};

/// A body that is known to move many bytes needs fewer items to be worth a block, and short blocks finish more evenly.
template <class Body>
constexpr int most_range_items() {
  if constexpr (!LargeBody<Body> && requires { Body::bytes_per_call::value; })
    return heddle::min((tuning.bytes_per_thread - 1) / Body::bytes_per_call::value + 1, range_items);
  else
    return LargeBody<Body> ? 1 : range_items;
}

template <class Range, class Body>
  requires(Range::rank == 1)
void for_each(const Queue& queue, const Range& range, const Body& body) {
  using Counter = typename Range::counter_type;
  using Loop = BlockKernel<ForRange<Counter>, Body>;
  for (Index begin = range.begin[0]; begin < range.end[0];) {
    const RangePlan plan(queue, Loop::slot, range.end[0] - begin, gpu::most_range_items<Body>());
    Loop::launch(queue, plan.grid(), {static_cast<Counter>(begin), plan}, body);
    begin += plan.count;
  }
}

template <class Box, class Body>
  requires(Box::rank > 1)
void for_each(const Queue& queue, const Box& box, const Body& body) {
  using Loop = BlockKernel<ForBox<Box>, Body>;
  ForBox<Box> algorithm{};
  algorithm.plan = gpu::plan_box(queue, Loop::slot, Box::rank, box.begin.data(), box.end.data(), box.tile.data(),
                                 algorithm.dimensions);
  const int cut = algorithm.plan.too_long;
  if (cut < 0) return Loop::launch(queue, algorithm.plan.grid, algorithm, body);
  Box low = box;
  Box high = box;
  low.end[cut] = high.begin[cut] = box.begin[cut] + box.extent(cut) / 2;
  gpu::for_each(queue, low, body);
  gpu::for_each(queue, high, body);
}

}  // namespace heddle::gpu
