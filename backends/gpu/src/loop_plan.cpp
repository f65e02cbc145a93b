#include <heddle/gpu/loop_plan.hpp>
#include <heddle/gpu/queue.hpp>

#include <algorithm>
#include <cstdlib>

namespace heddle::gpu {

static Index tune(const char* name, Index value) { const char* t = std::getenv(name); return t ? std::atol(t) : value; }

int items_per_thread(Index count) {
  static const Index most_items = tune("T_ITEMS", 4);
  // Two rounds of resident blocks at least, so that a ragged last round costs little.
  const Index two_rounds = Index{2} * properties().processors * properties().threads_per_processor;
  return static_cast<int>(std::clamp<Index>(count / two_rounds, 1, most_items));
}

void shape_block(int rank, const Index* extents, const Index* tile, int* threads) {
  static const Index row = tune("T_ROW", 64);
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
