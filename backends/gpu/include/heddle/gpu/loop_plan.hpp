// How a loop is laid over a GPU.
#pragma once
#include <heddle/base/utility.hpp>
#include <heddle/gpu/runtime.hpp>

namespace heddle::gpu {

// The most items that a thread takes.
inline constexpr int range_items = 8;
inline constexpr int box_items = 4;
/// Enough for memory, and not the starting of blocks, to set a loop's speed.
inline constexpr int bytes_per_thread = 48;
/// The launch of a loop this small is all overhead, so it does not even ask about the device.
inline constexpr Index small_loop = Index{1} << 14;

/// One for a count that would not otherwise fill the device, so that a costly body gets every thread.
int items_per_thread_in_bulk(Index count, int most);
inline int items_per_thread(Index count, int most) {
  return count <= small_loop ? 1 : items_per_thread_in_bulk(count, most);
}

/// Few iterations go in small blocks, so that a costly body reaches many processors. Each thread then has one item.
inline int range_threads(Index count) { return count <= small_loop / 2 ? 64 : count <= small_loop ? 128 : block_size; }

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
BoxPlan plan_box(int rank, const Index* begin, const Index* end, const Index* tile, BoxDimension* dimensions);

}  // namespace heddle::gpu
