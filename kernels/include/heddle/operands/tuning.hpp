// The numbers that fit the dense, batched and sparse kernels to a family of GPUs. Many of them decide how a sum is cut
// up, so changing one changes the last bits of that family's results.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::operands {

/// A shape of gemm's main loop, and the multiply-adds a cycle that one processor reaches with it. For 16-bit types,
/// the depth and the rate count packets of eight.
struct GemmTile {
  int rows;
  int columns;
  int depth;
  int wave_rows;
  int stages;
  int blocks_per_processor;
  int rate;
  /// For float, on a GPU whose matrix instructions for double are as fast as its plain ones for float.
  bool sums_in_double = false;
  /// The least number of layers of waves that share out the depth, so that each wave has a larger part of the tile.
  int layers = 1;
};

/// Of NVIDIA's architectures.
constexpr bool has_fast_double(int architecture) { return architecture == 80 || architecture == 90; }

/// For 16-bit types on Hopper, as blas/half/square shows them.
inline constexpr GemmTile warpgroup_tiles[] = {{128, 256, 8, 2, 4, 1, 190}, {128, 64, 8, 2, 8, 1, 128}};

/// Squares for large and for medium products, a tall tile for few columns, and a deep one for few rows as well.
struct GemmTiles {
  int count;
  GemmTile each[10];
};

struct GpuTuning {
  GemmTiles sgemm, dgemm, cgemm, zgemm, half_gemm;

  struct Gemm {
    /// What the cost model charges for a launch, for a block's start and for each slab.
    double launch_cycles, start_cycles, slab_cycles;
    /// How fast one processor adds up slices.
    double bytes_a_cycle;
    /// A product no deeper than this is never sliced.
    Index shallow;
    /// One with a side no longer than this takes its long side as the rows.
    Index skinny;
    /// One with no more columns or depth than this needs no tiles.
    int streamed;
    /// A triangle of c with no more tiles than this for each processor gets no idle blocks, and its most slices.
    Index few_rounds, most_banded_slices;
  } gemm;

  /// With no more columns than this, trsm gives each a thread of its own.
  Index trsm_single_columns;
  /// Within both of these, trmm is one launch and needs no gemm.
  Index small_trmm_order, small_trmm_columns;

  struct RowSums {
    /// A table within both of these stays in cache.
    Index cached_terms, cached_columns;
    /// The longest row that a thread takes alone, where columns are contiguous and where rows are.
    Index short_strided_row, short_contiguous_row;
    /// How many threads, or teams, fill the device.
    Index filling_threads, filling_teams;
    /// The least and the most columns in a thread's slab, and in a team's.
    Index thread_slab[2], team_slab[2];
    /// The terms for each of a team's threads, in cache and beyond it.
    Index cached_terms_each, terms_each;
  } row_sums;

  /// The largest calls for which Heddle's kernels beat the vendor's library.
  struct Crossovers {
    double gemm_products;
    Index gemm_short_side, gemm_long_side;
    Index gemv_short_side;
    Index syrk_order, syr2k_order;
    Index outer_product_elements;
    Index triangle_order, trsv_order;
    /// The second is for few columns.
    Index trsm_order, narrow_trsm_order;
    /// Beyond these, Heddle's win again.
    Index trmv_order, trmm_order, tbmv_order, sbmv_order;
  } crossovers;

  struct Batched {
    /// The teams of gemm that a processor is to hold, for elements of up to 8 bytes and for wider ones.
    int gemm_teams, wide_gemm_teams;
    /// The rows that a thread takes of a problem, which then share the cost of the team's collectives.
    int rows_per_thread;
  } batched;

  struct Sparse {
    /// The entries that a thread loads together, for sums of up to 8 bytes and for wider ones.
    int loads, wide_loads;
    int blocks_per_processor;
    /// A team shares a row that is longer than this.
    int long_row;
  } sparse;
};

// clang-format off
/// Measured on an H200. Beside each number is the case of tests/benchmarks that shows it.
inline constexpr GpuTuning nvidia_tuning{
    .sgemm = {10, {{128, 128, 16, 2, 3, 2,  98},            // blas/sgemm/sweep
                   {128,  64, 16, 2, 3, 2,  85},            // blas/sgemm/sweep
                   { 64,  32, 32, 2, 3, 3,  64},            // blas/sgemm/sweep
                   {256,  16, 16, 8, 3, 3,  45},            // blas/sgemm/skinny
                   {256,  16,  8, 8, 2, 5,  32},            // blas/sgemm/skinny
                   { 16,  16, 64, 1, 4, 3,  26},            // blas/sgemm/skinny
                   {128,  64, 16, 4, 4, 2, 118, true},      // blas/sgemm/sweep
                   { 64,  64, 32, 2, 4, 2, 116, true, 2},   // blas/sgemm/sweep
                   { 64,  32, 32, 2, 4, 2, 104, true},      // blas/sgemm/sweep
                   {128,  32, 16, 8, 3, 3,  90, true}}},    // blas/sgemm/skinny
    .dgemm = {8, {{128,  64, 16, 4, 3, 2, 120},             // blas/dgemm/sweep
                  {128, 128,  8, 2, 2, 1,  60},             // blas/dgemm/sweep, for GPUs with little shared memory
                  { 64,  64, 32, 2, 3, 2, 113, false, 2},   // blas/dgemm/sweep
                  { 64,  32, 32, 2, 4, 2,  98, false, 4},   // blas/dgemm/sweep
                  { 32,  32, 32, 2, 3, 3,  72},             // blas/dgemm/sweep
                  {128,  32, 16, 8, 3, 3,  85},             // blas/dgemm/skinny
                  {128,  16, 16, 8, 2, 4,  45},             // blas/dgemm/skinny
                  { 16,  16, 64, 1, 3, 3,  20}}},           // blas/dgemm/skinny
    .cgemm = {3, {{ 64,  64, 16, 2, 3, 2,  22},       // blas/cgemm/square
                  {128,  16, 16, 8, 2, 2,  16},       // blas/cgemm/square
                  { 16,  16, 64, 1, 3, 2,  12}}},     // blas/cgemm/square
    .zgemm = {4, {{128,  64,  8, 4, 4, 1,  28},       // blas/zgemm/square
                  { 32,  32, 16, 2, 2, 2,  23},       // blas/z/herk
                  {128,  16, 16, 8, 2, 2,  16},       // blas/zgemm/skinny
                  { 16,  16, 32, 1, 3, 2,  10}}},     // blas/zgemm/skinny
    .half_gemm = {2, {{128, 128, 8, 2, 4, 1,  85},    // blas/half/square
                      { 64,  64, 8, 2, 2, 2,  50}}},  // blas/half/square
    .gemm = {.launch_cycles = 4000, .start_cycles = 2000, .slab_cycles = 150,    // blas/dgemm/sweep
             .bytes_a_cycle = 12, .shallow = 64, .skinny = 64, .streamed = 8,    // blas/dgemm/skinny
             .few_rounds = 16, .most_banded_slices = 8},                         // blas/d/herk
    .trsm_single_columns = 2048,                                                 // blas/d/trsm
    .small_trmm_order = 96, .small_trmm_columns = 256,                           // blas/d/trmm
    .row_sums = {.cached_terms = 1 << 19, .cached_columns = 32768,               // blas/dgemm/sweep, in adding up slices
                 .short_strided_row = 32, .short_contiguous_row = 8,             // blas/gemv
                 .filling_threads = 270'000, .filling_teams = 2048,              // blas/gemv
                 .thread_slab = {32, 1024}, .team_slab = {4096, 32768},          // blas/gemv
                 .cached_terms_each = 4, .terms_each = 48},                      // blas/gemv
    .crossovers = {.gemm_products = 1 << 24,                                     // blas/dgemm/sweep
                   .gemm_short_side = 16, .gemm_long_side = 32,                  // blas/dgemm/skinny
                   .gemv_short_side = 4095,                                      // blas/gemv
                   .syrk_order = 256, .syr2k_order = 128,                        // blas/d/herk, blas/z/her2k
                   .outer_product_elements = 1 << 16,                            // blas/d/gerc
                   .triangle_order = 32, .trsv_order = 128,                      // blas/d/trmv, blas/c/trsv
                   .trsm_order = 16, .narrow_trsm_order = 256,                   // blas/d/trsm
                   .trmv_order = 255, .trmm_order = 255,                         // blas/d/trmv, blas/d/trmm
                   .tbmv_order = 2048, .sbmv_order = 8192},                      // blas/d/tbmv, blas/d/hbmv
    .batched = {.gemm_teams = 10, .wide_gemm_teams = 6,                          // batched/gemm
                .rows_per_thread = 2},                                           // batched/solve
    .sparse = {.loads = 8, .wide_loads = 4, .blocks_per_processor = 8,           // spmv/stencil
               .long_row = 64}};                                                 // spmv/power_law
// clang-format on

/// Not measured. A tile's rate is a guess: the peak of a CDNA 2 processor's matrix instructions, less a share for loads
/// that shrinks as the tile reuses each element more. The shapes and all else are NVIDIA's.
inline constexpr GpuTuning amd_tuning = [] {
  const auto guess_rates = [](GemmTiles& tiles, int peak) {
    for (int k = 0; k < tiles.count; ++k) {
      GemmTile& tile = tiles.each[k];
      const int reuse = tile.rows * tile.columns / (tile.rows + tile.columns);
      tile.rate = peak * reuse / (reuse + 16);
    }
  };
  GpuTuning amd = nvidia_tuning;
  // Unlike NVIDIA's, these instructions take float too, and are no faster for it than for double.
  amd.sgemm.count = 6;  // Without the tiles that sum in double.
  guess_rates(amd.sgemm, 128);
  guess_rates(amd.dgemm, 128);
  guess_rates(amd.cgemm, 32);
  guess_rates(amd.zgemm, 32);
  guess_rates(amd.half_gemm, 64);
  return amd;
}();

#if defined(HEDDLE_ENABLE_HIP) && !defined(__HIP_PLATFORM_NVIDIA__)
inline constexpr GpuTuning gpu_tuning = amd_tuning;
#else
inline constexpr GpuTuning gpu_tuning = nvidia_tuning;
#endif

}  // namespace heddle::operands
