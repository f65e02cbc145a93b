// The tile shapes that each element type is built with, and a model of how long each would take.
#pragma once
#include "main_loop.hpp"

namespace heddle::blas::detail::gpu_gemm {

/// `Rate` is the multiply-adds a cycle that one of an H200's processors reaches with this shape.
template <class S, int Rate>
struct Option {};
template <class... Options>
struct Choice {};

// Squares for large and for medium products, a tall tile for few columns, and a deep one for few rows as well.
template <class Element>
struct Tuning;
// clang-format off
template <>
struct Tuning<float> : Choice<Option<Shape<128, 128,  16, 2, 3, 2>,  98>,
                              Option<Shape<128,  64,  16, 2, 3, 2>,  85>,
                              Option<Shape< 64,  32,  32, 2, 3, 3>,  64>,
                              Option<Shape<256,  16,  16, 8, 3, 3>,  45>,
                              Option<Shape< 16,  16,  64, 1, 4, 3>,  26>> {};
template <>
struct Tuning<double> : Choice<Option<Shape<128, 128, 16, 2, 4, 1>, 125>,
                               Option<Shape<128,  64, 16, 4, 3, 2>, 115>,
                               Option<Shape<128, 128,  8, 2, 2, 1>,  60>,  // For GPUs with little shared memory.
                               Option<Shape< 64,  32, 32, 2, 3, 2>,  92>,
                               Option<Shape< 32,  32, 32, 2, 3, 3>,  72>,
                               Option<Shape<128,  16, 16, 8, 2, 4>,  45>,
                               Option<Shape< 16,  16, 64, 1, 3, 3>,  20>> {};
template <>
struct Tuning<complex<float>> : Choice<Option<Shape< 64, 64, 16, 2, 3, 2>, 22>,
                                       Option<Shape<128, 16, 16, 8, 2, 2>, 16>,
                                       Option<Shape< 16, 16, 64, 1, 3, 2>, 12>> {};
template <>
struct Tuning<complex<double>> : Choice<Option<Shape<128, 64,  8, 4, 4, 1>, 28>,
                                        Option<Shape< 32, 32, 16, 2, 2, 2>, 20>,
                                        Option<Shape<128, 16, 16, 8, 2, 2>, 16>,
                                        Option<Shape< 16, 16, 32, 1, 3, 2>, 10>> {};
template <class Half>
struct Tuning<Packet<Half>> : Choice<Option<Shape<128, 128, 8, 2, 4, 1>, 130>,
                                     Option<Shape< 64,  64, 8, 2, 2, 2>,  70>> {};
// clang-format on

/// A shape's numbers, at run time.
struct Tile {
  int rows;
  int columns;
  int depth;
  int blocks_per_processor;
  int rate;
};

inline constexpr double launch_cycles = 4000;

struct Estimate {
  double cycles = std::numeric_limits<double>::infinity();
  Index slice_depth = 0;
};

/// The best way to slice a product with this tile.
inline Estimate estimate(const Tile& tile, Index rows, Index columns, Index depth, std::size_t sum_bytes,
                         int processors) {
  constexpr Index longest_chain = 16384;
  constexpr double start_cycles = 2000, slab_cycles = 150, bytes_a_cycle = 12;
  const Index tiles = ceil_div(rows, tile.rows) * ceil_div(columns, tile.columns);
  const Index slabs = ceil_div(depth, tile.depth);
  const Index fewest_slices = heddle::min(ceil_div(depth, longest_chain), gpu::Grid::most_blocks);
  Estimate best;
  for (const Index blocks_each : {0, 1, 2, 3, 4, 6, 9, 12}) {
    const Index slice_slabs = ceil_div(slabs, heddle::max(fewest_slices, blocks_each * processors / tiles));
    const Index slices = ceil_div(slabs, slice_slabs);
    const Index busiest = ceil_div(tiles * slices, processors);
    // Blocks that share a processor add up their arithmetic, but hide each other's waits.
    const double arithmetic =
        static_cast<double>(busiest * slice_slabs * tile.depth * tile.rows * tile.columns) / tile.rate;
    const double waits =
        static_cast<double>(ceil_div(busiest, tile.blocks_per_processor)) * (start_cycles + slab_cycles * slice_slabs);
    const double adding_up = slices == 1 ? 0
                                         : launch_cycles + static_cast<double>(slices * rows * columns * sum_bytes) /
                                                               bytes_a_cycle / processors;
    if (const double cycles = arithmetic + waits + adding_up; cycles < best.cycles)
      best = {cycles, slice_slabs * tile.depth};
    if (depth <= 64) break;
  }
  return best;
}

}  // namespace heddle::blas::detail::gpu_gemm
