// How a loop is laid over a GPU.
#pragma once
#include <heddle/base/utility.hpp>
#include <heddle/gpu/queue.hpp>
#include <heddle/gpu/tuning.hpp>

namespace heddle::gpu {

// Scalars, which device code can use where it could not use a member of the table.
inline constexpr int range_items = tuning.range_items;
inline constexpr int box_items = tuning.box_items;

/// One for a count that would not otherwise fill the device, so that a costly body gets every thread.
int items_per_thread_in_bulk(const Queue& queue, Index count, int most);
inline int items_per_thread(const Queue& queue, Index count, int most) {
  return count <= tuning.small_loop ? 1 : items_per_thread_in_bulk(queue, count, most);
}

/// Few iterations go in small blocks, so that a costly body reaches many processors. Each thread then has one item.
inline int range_threads(Index count) {
  return count <= tuning.small_loop / 2 ? 64 : count <= tuning.small_loop ? 128 : block_size;
}

struct BoxDimension {
  Index begin;
  unsigned extent;
  detail::FastDivisor threads;
  detail::FastDivisor blocks;
  unsigned per_block;
};

/// A thread's items lie along the slowest dimension, or along the fastest if that one is too short.
struct BoxPlan {
  Grid grid;
  bool items_share_a_row;
  unsigned lead;        // Idle threads before the first index of the fastest dimension.
  unsigned per_thread;  // From one thread to the next in the slowest dimension.
  unsigned step;        // From one of a thread's items to the next.
  unsigned reach;       // From its first item to beyond its last.
  int too_long;         // If there are too many blocks for one grid, a dimension to cut in two. Else -1.
};

/// Also fills `dimensions`. `tile` is the user's wish for a block's threads, or zeros.
BoxPlan plan_box(const Queue& queue, int rank, const Index* begin, const Index* end, const Index* tile,
                 BoxDimension* dimensions);

}  // namespace heddle::gpu
