// How a loop is laid over a GPU.
#pragma once
#include <heddle/gpu/runtime.hpp>

namespace heddle::gpu {

// The most items that a thread takes.
inline constexpr int range_items = 8;
inline constexpr int box_items = 4;
/// The launch of a loop this small is all overhead, so it does not even ask about the device.
inline constexpr Index small_loop = Index{1} << 14;

/// One for a count that would not otherwise fill the device, so that a costly body gets every thread.
int items_per_thread_in_bulk(Index count, int most);
inline int items_per_thread(Index count, int most) {
  return count <= small_loop ? 1 : items_per_thread_in_bulk(count, most);
}

/// Few iterations go in small blocks, so that a costly body reaches many processors. Each thread then has one item.
inline int range_threads(Index count) { return count <= small_loop / 2 ? 64 : count <= small_loop ? 128 : block_size; }

/// Chooses a block's threads along each dimension, at most `block_size` in all. `tile` is the user's wish, or zeros.
void shape_block(int rank, const Index* extents, const Index* tile, int* threads);

/// Rows that start at index 1, as a stencil's do, are covered from index 0, so that waves write whole sectors.
inline unsigned lead_for(Index begin, int row_threads) {
  constexpr int alignment = 8;
  return row_threads % (4 * alignment) == 0 ? static_cast<unsigned>(begin & (alignment - 1)) : 0;
}

}  // namespace heddle::gpu
