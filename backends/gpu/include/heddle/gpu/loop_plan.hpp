// How a loop is laid over a GPU.
#pragma once
#include <heddle/gpu/runtime.hpp>

namespace heddle::gpu {

/// One for a count that would not otherwise fill the device, so that a costly body gets every thread.
int items_per_thread(Index count);

/// Chooses a block's threads along each dimension, at most `block_size` in all. `tile` is the user's wish, or zeros.
void shape_block(int rank, const Index* extents, const Index* tile, int* threads);

}  // namespace heddle::gpu
