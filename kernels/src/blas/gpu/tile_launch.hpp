// Launches gemm's main loop, with a block for each tile and slice.
#pragma once
#include <heddle/core.hpp>
#include <heddle/operands/tuning.hpp>

#include "main_loop.hpp"

namespace heddle::blas::detail::gpu_gemm {

template <class Element, class S>
void launch(const Gpu& queue, Problem<Element> p) {
  const Index tile_rows = ceil_div(p.c.rows, S::rows);
  const Index tile_columns = ceil_div(p.c.columns, S::columns);
  const Index slices = ceil_div(p.a.columns, p.slice_depth);
  Index blocks = tile_rows * tile_columns * slices;
  if (blocks > gpu::Grid::most_blocks) {
    const Index top = tile_rows >= tile_columns ? tile_rows / 2 * S::rows : 0;
    const Index left = top == 0 ? tile_columns / 2 * S::columns : 0;
    const auto launch_part = [&](Index row, Index column, Index rows, Index columns) {
      launch<Element, S>(
          queue, {p.alpha, p.a.some_rows(row, rows), p.b.some_rows(column, columns), p.beta,
                  p.c.block(row, column, rows, columns), p.slice_stride, p.slice_depth, p.bands.from(row, column)});
    };
    launch_part(0, 0, top == 0 ? p.c.rows : top, left == 0 ? p.c.columns : left);
    return launch_part(top, left, p.c.rows - top, p.c.columns - left);
  }
  p.tile_rows = static_cast<int>(tile_rows);
  p.tile_columns = static_cast<int>(tile_columns);
  // Blocks that end at once would leave the others unevenly spread, which matters if there are few.
  if (!p.bands.c.is_whole() && tile_rows * tile_columns <= gpu_tuning.gemm.few_rounds * queue.properties().processors) {
    for (int row = 0; row < p.tile_rows; ++row) {
      const auto [begin, end] = p.template columns_in_band<S>(row);
      p.tiles_in_band += end - begin;
    }
    blocks = p.tiles_in_band * slices;
  }
  using Kernel = gpu::Kernel<block_size, S::blocks_per_processor, MainLoop<Element, S>, Problem<Element>>;
  Kernel::limits(queue);
  Kernel::launch(queue, {static_cast<int>(blocks), block_size, MainLoop<Element, S>::shared_bytes(p.slice_depth)}, {},
                 p);
}

/// Warpgroup instructions read stages that start on this boundary.
inline constexpr std::size_t warpgroup_alignment = 1024;

constexpr std::size_t warpgroup_shared_bytes(const GemmTile& tile) {
  return sizeof(Packet<half_t>) * tile.stages * (tile.rows + tile.columns) * tile.depth + warpgroup_alignment;
}

/// With one of `warpgroup_tiles`, in a build that defines HEDDLE_WARPGROUPS.
template <class Element, int Number>
void launch_warpgroups(const Gpu& queue, Problem<Element> p);

}  // namespace heddle::blas::detail::gpu_gemm
