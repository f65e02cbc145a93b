#include <heddle/gpu/loop_plan.hpp>

#include <algorithm>

namespace heddle::gpu {
namespace {

/// A copy of rank-8 views of structs has one dimension more.
constexpr int most_dimensions = 9;

/// Chooses a block's threads along each dimension, at most `room` in all.
void shape_block(int rank, const Index* extents, const Index* tile, Index room, int* threads) {
  // A row is wider only if the other dimensions cannot fill the block.
  Index others = 1;
  for (int d = 1; d < rank; ++d) others *= extents[d];
  const Index widest = std::max(tuning.box_row, detail::ceil_div(room, others));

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

/// Rows that start at index 1, as a stencil's do, are covered from index 0, so that waves write whole sectors.
unsigned lead_for(Index begin, int row_threads) {
  constexpr int alignment = 8;
  return row_threads % (4 * alignment) == 0 ? static_cast<unsigned>(begin & (alignment - 1)) : 0;
}

/// Half blocks fill a processor more closely where the body needs many registers, and spread more evenly where there is
/// only one round of them.
int threads_for(const Queue& queue, const KernelLimits& kernel, Index count) {
  const Properties& device = queue.properties();
  const bool has_many_registers = 4 * kernel.resident_threads < 3 * device.threads_per_processor;
  return has_many_registers || count <= Index{kernel.resident_threads} * device.processors ? block_size / 2
                                                                                           : block_size;
}

/// One for a count that would not otherwise fill the device, so that a costly body gets every thread.
int items_per_thread(const Queue& queue, Index count, int most) {
  if (count <= tuning.small_loop) return 1;
  // Two rounds of resident blocks at least, so that a ragged last round costs little.
  const Properties& device = queue.properties();
  const Index two_rounds = Index{2} * device.processors * device.threads_per_processor;
  return static_cast<int>(std::clamp<Index>(count / two_rounds, 1, most));
}

// Offsets within one grid fit in an int.
static_assert(Grid::most_blocks * block_size * range_items <= Index{1} << 31);

}  // namespace

RangePlan::RangePlan(const Queue& queue, KernelSlot& kernel, Index indices, int most_items)
    : count(static_cast<unsigned>(indices)), threads(indices <= tuning.small_loop / 2 ? 64 : 128) {
  // Few iterations go in small blocks, so that a costly body reaches many processors.
  if (indices <= tuning.small_loop) return;
  const KernelLimits& limits = queue.prepare(kernel);
  threads = threads_for(queue, limits, indices);
  items = items_per_thread(queue, indices, most_items);
  surplus = (items - 1) * threads;
  const Index per_long_block = threads + surplus;
  indices = std::min(indices, Grid::most_blocks * per_long_block);
  count = static_cast<unsigned>(indices);
  // When the last long block starts, the others are about half done. Short ones fill most of the gap that they leave.
  const Index resident = Index{limits.resident_threads} * queue.properties().processors;
  const Index in_short_blocks = resident * items * 3 / 8;
  long_blocks = static_cast<unsigned>(std::max<Index>(indices - in_short_blocks, 0) / per_long_block);
  if (grid().blocks > Grid::most_blocks) count = start_of(Grid::most_blocks);
}

BoxPlan plan_box(const Queue& queue, KernelSlot& kernel, int rank, const Index* begin, const Index* end,
                 const Index* tile, BoxDimension* dimensions) {
  Index extents[most_dimensions] = {};
  Index points = 1;
  for (int d = 0; d < rank; ++d) points *= extents[d] = end[d] - begin[d];
  int threads[most_dimensions] = {};
  const bool fits_kernel = points > tuning.small_loop && tile[0] == 0;
  shape_block(rank, extents, tile, fits_kernel ? threads_for(queue, queue.prepare(kernel), points) : block_size,
              threads);
  const auto tiles = [&](int d) { return detail::ceil_div(extents[d], threads[d]); };

  BoxPlan plan{};
  plan.grid = {1, 1};
  plan.too_long = -1;
  int items = items_per_thread(queue, points, box_items);
  plan.items_share_a_row = tiles(rank - 1) < items && tiles(0) >= range_items;
  if (plan.items_share_a_row) items = items_per_thread(queue, points, range_items);
  plan.lead = plan.items_share_a_row ? 0 : lead_for(begin[0], threads[0]);
  const int along = plan.items_share_a_row ? 0 : rank - 1;
  for (int d = 0; d < rank; ++d) {
    const auto per_block = static_cast<unsigned>(threads[d] * (d == along ? items : 1));
    const Index blocks = detail::ceil_div(extents[d] + (d == 0 ? plan.lead : 0), per_block);
    if (blocks > Grid::most_blocks / plan.grid.blocks) {
      plan.too_long = d;
      return plan;
    }
    dimensions[d] = {begin[d], static_cast<unsigned>(extents[d]), detail::FastDivisor(threads[d]),
                     detail::FastDivisor(blocks), per_block};
    plan.grid.blocks *= static_cast<int>(blocks);
    plan.grid.threads *= threads[d];
  }
  // A thread's items are neighbours, unless accesses coalesce along their dimension, as they do in a thin box.
  const bool are_neighbours = along != 0 && plan.grid.threads / threads[along] >= block_size / 8;
  plan.per_thread = are_neighbours ? items : 1;
  plan.step = are_neighbours ? 1 : threads[along];
  plan.reach = plan.step * items;
  return plan;
}

}  // namespace heddle::gpu
