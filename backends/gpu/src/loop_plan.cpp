#include <heddle/gpu/loop_plan.hpp>
#include <heddle/gpu/queue.hpp>

#include <algorithm>

namespace heddle::gpu {

int items_per_thread_in_bulk(Index count, int most) {
  // Two rounds of resident blocks at least, so that a ragged last round costs little.
  const Properties& device = properties();
  const Index two_rounds = Index{2} * device.processors * device.threads_per_processor;
  return count < 2 * two_rounds ? 1 : static_cast<int>(std::min<Index>(count / two_rounds, most));
}

void shape_block(int rank, const Index* extents, const Index* tile, int* threads) {
  constexpr Index row = 64;
  // A tile at most 64 wide has neighbouring rows to share in cache, if the other dimensions can supply them.
  Index others = 1;
  for (int d = 1; d < rank; ++d) others *= extents[d];
  const Index widest = std::max(row, detail::ceil_div(block_size, others));

  Index room = block_size;
  for (int d = 0; d < rank; ++d) {
    const Index wish = tile[0] != 0 ? tile[d] : d == 0 ? widest : room;
    Index count = std::min({wish, room, extents[d]});
    // Even out the tiles where a ragged last one would leave over an eighth of the threads idle.
    const Index tiles = detail::ceil_div(extents[d], count);
    if (tile[0] == 0 && tiles * count - extents[d] > extents[d] / 8) count = detail::ceil_div(extents[d], tiles);
    threads[d] = static_cast<int>(count);
    room /= count;
  }
}

}  // namespace heddle::gpu
