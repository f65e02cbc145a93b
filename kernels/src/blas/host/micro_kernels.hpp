// All that gemm knows of a CPU: a table of micro-kernels and block sizes for each instruction set.
#pragma once
#include <heddle/blas/detail/problems.hpp>

namespace heddle::blas::detail::cpu {

/// c = alpha * a * b + beta * c, for a tile of c that fits in registers. With beta zero c is never read.
template <class Real>
struct MicroTile {
  Index depth;
  const Real* a;  // Its rows are adjacent, as c's are.
  Index a_column_stride;
  const Real* b;
  Index b_row_stride;
  Index b_column_stride;
  Real alpha;
  Real beta;
  Real* c;
  Index c_column_stride;
  int last_lanes;  // The rows in the last vector of a column.
  /// How many such tiles there are, and how far each operand's next one lies.
  Index count = 1;
  Index a_step = 0, b_step = 0, c_step = 0;
};

template <class Real>
struct MicroKernels {
  using Multiply = void (*)(const MicroTile<Real>&);
  using Pack = void (*)(const Matrix<const Real>&, Real*);

  static constexpr int most_vectors = 4;
  static constexpr int most_rows = most_vectors * 64 / sizeof(Real);
  static constexpr int columns = 6;

  int lane_shift;
  int vectors;  // In a column of the largest tile.
  /// Of a packed block of a, which is to stay in the level-2 cache.
  Index block_bytes;
  Multiply multiply_largest;
  /// By the tile's vectors and columns, each less one.
  Multiply multiply[most_vectors][columns];
  /// Each packs whole panels of the largest tile's rows, or of its columns, which are given as rows.
  Pack pack_a;
  Pack pack_b;
  /// Copies one panel of any height into columns that are `pitch` apart.
  void (*pack_panel)(const Matrix<const Real>&, Real*, Index pitch);
  /// Adds the products of two of a's rows with two of b's columns to four sums. Each of those runs is contiguous.
  void (*add_dots)(const Real* const* rows, const Real* const* columns, Index depth, Real* sums);

  int lanes() const { return 1 << lane_shift; }
  int rows() const { return vectors << lane_shift; }
  int vectors_for(Index height) const { return static_cast<int>((height - 1) >> lane_shift) + 1; }

  /// Multiplies as `tile` says, for tiles of this shape.
  void run(MicroTile<Real>& tile, Index height, Index width) const {
    tile.last_lanes = static_cast<int>((height - 1) & (lanes() - 1)) + 1;
    (height == rows() && width == columns ? multiply_largest : multiply[vectors_for(height) - 1][width - 1])(tile);
  }
};

/// Those of the best instruction set that this CPU has, or of the one that HEDDLE_BLAS_ISA names.
template <class Real>
const MicroKernels<Real>& micro_kernels();

}  // namespace heddle::blas::detail::cpu
