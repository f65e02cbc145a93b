// All that gemm knows of a CPU: a table of micro-kernels and block sizes for each instruction set.
#pragma once
#include <heddle/blas/detail/problems.hpp>

namespace heddle::blas::detail::cpu {

/// c = alpha * a * b + beta * c, for a tile of c that fits in registers. With beta zero c is never read.
template <class Real>
struct MicroTile {
  Index depth;
  const Real* a;  // Packed.
  const Real* b;
  Index b_row_stride;
  Index b_column_stride;
  Real alpha;
  Real beta;
  Real* c;  // Its rows are adjacent.
  Index c_column_stride;
};

template <class Real>
struct MicroKernels {
  static constexpr int most_vectors = 4;
  static constexpr int most_rows = most_vectors * 64 / sizeof(Real);
  static constexpr int columns = 6;

  int lanes;
  int vectors;  // In a column of the largest tile.
  /// Of a packed block of a, which is to stay in the level-2 cache.
  Index block_bytes;
  /// By the tile's vectors and columns, each less one.
  void (*multiply[most_vectors][columns])(const MicroTile<Real>&);
  /// Each packs whole panels of the largest tile's rows, or of its columns, which are given as rows.
  void (*pack_a)(const Matrix<const Real>&, Real*);
  void (*pack_b)(const Matrix<const Real>&, Real*);
};

/// Those of the best instruction set that this CPU has, or of the one that HEDDLE_BLAS_ISA names.
template <class Real>
const MicroKernels<Real>& micro_kernels();

}  // namespace heddle::blas::detail::cpu
