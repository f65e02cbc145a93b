// The tile shapes that each element type is built with, and a model of how long each would take.
#pragma once
#include <heddle/operands/tuning.hpp>

#include "main_loop.hpp"

namespace heddle::blas::detail::gpu_gemm {

template <class Element>
inline constexpr GemmTiles tiles_for = std::is_same_v<Element, float>             ? gpu_tuning.sgemm
                                       : std::is_same_v<Element, double>          ? gpu_tuning.dgemm
                                       : std::is_same_v<Element, complex<float>>  ? gpu_tuning.cgemm
                                       : std::is_same_v<Element, complex<double>> ? gpu_tuning.zgemm
                                                                                  : gpu_tuning.half_gemm;

template <class Element, int Number>
struct ShapeOf {
  static constexpr GemmTile tile = tiles_for<Element>.each[Number];
  using type = Shape<tile.rows, tile.columns, tile.depth, tile.wave_rows, tile.stages, tile.blocks_per_processor,
                     tile.sums_in_double, tile.layers>;
};
template <class Element, int Number>
using shape_of = typename ShapeOf<Element, Number>::type;

struct Estimate {
  double cycles = std::numeric_limits<double>::infinity();
  Index slice_depth = 0;
};

inline constexpr Index longest_chain = 16384;

/// The best way to slice a product with this tile. One with a triangle for an operand has half the work. If that is
/// a factor it has one slice, and if it is c, only a few.
inline Estimate estimate(const GemmTile& tile, Index rows, Index columns, Index depth, const Bands& bands,
                         std::size_t sum_bytes, int processors) {
  constexpr GpuTuning::Gemm costs = gpu_tuning.gemm;
  const Index down = ceil_div(rows, tile.rows), across = ceil_div(columns, tile.columns);
  const Index tiles = bands.is_whole() ? down * across : (down * across + heddle::max(down, across)) / 2;
  const Index slabs = ceil_div(depth, tile.depth);
  const Index fewest_slices = heddle::min(ceil_div(depth, longest_chain), gpu::Grid::most_blocks);
  const Index sums = rows * columns / (bands.c.is_whole() ? 1 : 2);
  Estimate best;
  for (const Index blocks_each : {0, 1, 2, 3, 4, 6, 9, 12}) {
    const Index slice_slabs = ceil_div(slabs, heddle::max(fewest_slices, blocks_each * processors / tiles));
    const Index slices = ceil_div(slabs, slice_slabs);
    if (!bands.is_whole() && slices > costs.most_banded_slices) break;
    const Index busiest = ceil_div(tiles * slices, processors);
    // Blocks that share a processor add up their arithmetic, but hide each other's waits.
    const double arithmetic =
        static_cast<double>(busiest * slice_slabs * tile.depth * tile.rows * tile.columns) / tile.rate;
    const double waits = static_cast<double>(ceil_div(busiest, tile.blocks_per_processor)) *
                         (costs.start_cycles + costs.slab_cycles * slice_slabs);
    const double adding_up = slices == 1
                                 ? 0
                                 : costs.launch_cycles * (bands.c.is_whole() ? 1 : 2) +
                                       static_cast<double>(slices * sums * heddle::max(sum_bytes, sizeof(double))) /
                                           costs.bytes_a_cycle / processors;
    if (const double cycles = arithmetic + waits + adding_up; cycles < best.cycles)
      best = {cycles, slice_slabs * tile.depth};
    if (depth <= costs.shallow || !bands.a.is_whole() || !bands.b.is_whole()) break;
  }
  return best;
}

}  // namespace heddle::blas::detail::gpu_gemm
