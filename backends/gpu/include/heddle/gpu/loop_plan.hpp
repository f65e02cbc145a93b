// How a loop is laid over a GPU.
#pragma once
#include <heddle/base/utility.hpp>
#include <heddle/gpu/queue.hpp>
#include <heddle/gpu/tuning.hpp>

namespace heddle::gpu {

// Scalars, which device code can use where it could not use a member of the table.
inline constexpr int range_items = tuning.range_items;
inline constexpr int box_items = tuning.box_items;

/// One grid over the start of a range. Its first blocks give each thread several items, as blocks are costly to start.
/// Its last ones give each thread one, so that processors finish together.
struct RangePlan {
  unsigned count;  // How many indices this grid covers.
  unsigned threads;
  unsigned long_blocks = 0;
  unsigned items = 1;    // For each thread of a long block.
  unsigned surplus = 0;  // How many more indices a long block has than a short one.

  RangePlan(const Queue& queue, KernelSlot& kernel, Index indices, int most_items);

  HEDDLE_FUNCTION unsigned start_of(unsigned block) const {
    return block * threads + heddle::min(block, long_blocks) * surplus;
  }
  Grid grid() const {
    return {static_cast<int>((count - long_blocks * surplus + threads - 1) / threads), static_cast<int>(threads)};
  }
};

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
BoxPlan plan_box(const Queue& queue, KernelSlot& kernel, int rank, const Index* begin, const Index* end,
                 const Index* tile, BoxDimension* dimensions);

}  // namespace heddle::gpu
