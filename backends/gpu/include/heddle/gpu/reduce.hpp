// The reduction tree on a GPU, in one launch: a block reduces a tile, and the last block to finish joins the tiles.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/wave.hpp>

namespace heddle::gpu {

static_assert(block_size == ReductionTree::lanes);

template <class R>
concept FitsReduce = sizeof(typename R::value_type) <= PinnedResult::capacity;

/// How many of a block's values shared memory holds at once.
template <class T>
inline constexpr int shared_lanes = detail::LargeValue<T> ? ReductionTree::strip_lanes : block_size;

/// Joins the block's values by halving. The result is in thread 0.
template <class T, class R>
HEDDLE_DEVICE void halve_block(T& value, const R& reducer) {
  constexpr int width = ReductionTree::strip_lanes;
  T* const lanes = reinterpret_cast<T*>(vendor::shared_memory());
  const int lane = vendor::thread_index();
  new (lanes + lane) T(value);
  vendor::sync_block();
  if (lane >= width) return;
  if constexpr (detail::JoinsSerially<R>) {
    HEDDLE_UNROLL(1)
    for (int other = lane + width; other < block_size; other += width) reducer.join(value, lanes[other]);
  } else {
    value = detail::join_strips(reducer, lanes + lane);
  }
  WaveGroup(0, width).halve(value, reducer);
}

/// The same joins, a strip at a time, so that a thread never holds a second value.
template <detail::LargeValue T, class R>
HEDDLE_DEVICE void halve_block(T& value, const R& reducer) {
  constexpr int width = shared_lanes<T>;
  const int lane = vendor::thread_index();
  T* const slots = reinterpret_cast<T*>(vendor::shared_memory());
  HEDDLE_UNROLL(1)
  for (int half = block_size / 2; half > 0; half /= 2) {
    HEDDLE_UNROLL(1)
    for (int first = 0; first < half; first += width) {
      const int count = heddle::min(half, width), chunks = lane - first, giver = chunks - half;
      if (0 <= giver && giver < count) new (slots + giver) T(value);
      vendor::sync_block();
      if (0 <= chunks && chunks < count) reducer.join(value, slots[chunks]);
      vendor::sync_block();
    }
  }
}

template <class Box, class R, class T = typename R::value_type>
struct Reduce {
  ReductionTree tree;
  Box box;
  typename Box::Point step;
  R reducer;
  T* tile_results;
  unsigned* finished_tiles;
  T* result;
  unsigned* is_delivered;  // Null unless the host is watching.

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    const int lane = vendor::thread_index();
    T value = detail::identity(reducer);
    detail::accumulate_lane(tree, box, step, body, vendor::block_index(), lane, value);
    gpu::halve_block(value, reducer);
    if (tree.tiles > 1) {
      if (!vendor::sync_block_any(lane == 0 && hand_in(value))) return;
      value = detail::identity(reducer);
      detail::accumulate_tiles(reducer, tile_results, tree.tiles, lane, value);
      gpu::halve_block(value, reducer);
    }
    if (lane == 0) deliver(value);
  }

 private:
  // When the host sees the flag, it also sees all that the body wrote, in any block. Each link of that chain is a
  // release and an acquire whose scope holds both ends, and both vendors' memory models make such chains transitive:
  // a block's barrier, then the fences around the count of tiles, another barrier, and the fence before the flag.

  /// Returns whether this tile was the last.
  HEDDLE_DEVICE bool hand_in(const T& value) const {
    new (tile_results + vendor::block_index()) T(value);
    vendor::fence_device();
    if (atomic_fetch_inc(finished_tiles) + 1 != tree.tiles) return false;
    *finished_tiles = 0;
    vendor::fence_device();
    return true;
  }

  HEDDLE_DEVICE void deliver(T& value) const {
    detail::finish(reducer, value);
    new (result) T(value);
    if (is_delivered == nullptr) return;
    vendor::fence_system();
    *static_cast<volatile unsigned*>(is_delivered) = 1;
  }
};

template <class Box, class Body, class R, class T>
void reduce(const Queue& queue, const Box& box, const Body& body, const R& reducer, Destination<T> destination) {
  static_assert(!std::is_polymorphic_v<T>,
                "A GPU copies a reduction's value as bytes, so it cannot have virtual functions.");
  const ReductionTree tree(box.size(), sizeof(T));
  const Workspace<Queue, T> tile_results(queue, tree.tiles > 1 ? tree.tiles : 0);
  PinnedResult* const result_slot = destination.on_host ? &queue.empty_result_slot() : nullptr;
  const Reduce<Box, R> algorithm{
      tree,
      box,
      box.offset_of(ReductionTree::strip_lanes),
      reducer,
      tile_results.data(),
      queue.counter(),
      result_slot != nullptr ? reinterpret_cast<T*>(result_slot->contents) : destination.data,
      result_slot != nullptr ? &result_slot->is_full : nullptr};
  gpu::launch(queue, {static_cast<int>(tree.tiles), block_size, shared_lanes<T> * sizeof(T)}, algorithm, body);
  if (result_slot == nullptr) return;
  queue.await(*result_slot);
  __builtin_memcpy(static_cast<void*>(destination.data), result_slot->contents, sizeof(T));
}

}  // namespace heddle::gpu
