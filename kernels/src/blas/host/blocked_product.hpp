// One thread's gemm: the loops that pack blocks for the caches and walk a micro-kernel over them.
//
// The micro-kernels are real. A complex c is a real one of twice the rows, so a's elements are packed as the blocks
// [re, -im; im, re] and b's as the columns [re; im]. 16-bit elements are widened as they are packed.
#pragma once
#include <algorithm>

#include "micro_kernels.hpp"

namespace heddle::blas::detail::cpu {

template <class A>
class BlockedProduct {
  using T = widened<A>;
  using Real = real_of<A>;
  using Kernels = MicroKernels<Real>;
  static constexpr int parts = Complex<A> ? 2 : 1;
  static constexpr int tile_columns = Kernels::columns;
  /// The same for every instruction set and thread count, as it decides the order of the additions.
  static constexpr Index most_depth = 256 / parts;
  static constexpr Index most_columns = 340 * tile_columns;

 public:
  /// For products of at most these sizes.
  BlockedProduct(Index rows, Index columns, Index depth) : depth_(heddle::min(depth, most_depth)) {
    const Index panel_bytes = tile_rows() * depth_ * parts * parts * sizeof(Real);
    block_rows_ =
        even_piece(rows, heddle::clamp<Index>(kernels_.block_bytes / panel_bytes, 1, 64) * tile_rows(), tile_rows());
    block_columns_ = even_piece(columns, most_columns, tile_columns);
  }

  static int tile_rows() { return micro_kernels<Real>().vectors * micro_kernels<Real>().lanes / parts; }
  /// In Reals, a whole number of cache lines.
  Index workspace_size() const { return a_size() + ceil_div(block_columns_ * depth_ * parts, 16) * 16; }

  void run(const Product<A>& p, Real* workspace) const {
    if constexpr (std::is_same_v<A, Real>)
      if (p.c.rows == tile_rows_ && p.a.is_packed() && p.depth() <= 32)
        return multiply_block(p.a.data, p.b, nullptr, p.alpha, p.beta, p.c);
    Real* const packed_a = workspace;
    Real* const packed_b = workspace + a_size();
    const Index depth = even_piece(p.depth(), most_depth, 1);
    // A complex alpha goes into b, as the micro-kernels take only a real one.
    const bool has_real_alpha = is_real(p.alpha);
    const Real alpha = has_real_alpha ? real_part(p.alpha) : 1;
    for (Index left = 0; left < p.c.columns; left += block_columns_) {
      const Index columns = heddle::min(block_columns_, p.c.columns - left);
      for (Index front = 0; front < p.depth(); front += depth) {
        const Matrix<const A> b = p.b.block(front, left, heddle::min(depth, p.depth() - front), columns);
        const bool packs_b = !std::is_same_v<A, Real> || is_worth_packing(b, p.c.rows);
        if (packs_b) pack_b(b.transposed(), has_real_alpha ? nullptr : &p.alpha, packed_b);
        for (Index top = 0; top < p.c.rows; top += block_rows_) {
          const Index rows = heddle::min(block_rows_, p.c.rows - top);
          pack_a(p.a.block(top, front, rows, b.rows), packed_a);
          multiply_block(packed_a, b, packs_b ? packed_b : nullptr, alpha, front == 0 ? p.beta : T(1),
                         p.c.block(top, left, rows, columns));
        }
      }
    }
  }

 private:
  /// Cuts a length into the fewest pieces of at most `most`, as equal as multiples of `granule` can be.
  static Index even_piece(Index length, Index most, Index granule) {
    return ceil_div(ceil_div(length, ceil_div(length, most)), granule) * granule;
  }

  Index a_size() const { return ceil_div(block_rows_ * depth_ * parts * parts, 16) * 16; }
  int vectors_for(Index rows) const { return static_cast<int>((rows * parts - 1) / kernels_.lanes) + 1; }

  /// Not if it is small enough to stay in the nearest cache, or is read once and along its columns.
  bool is_worth_packing(const Matrix<const A>& b, Index rows) const {
    const Index span = (b.rows - 1) * b.row_stride + (b.columns - 1) * b.column_stride;
    return span * sizeof(A) > 32768 && (b.row_stride != 1 || rows > block_rows_);
  }

  /// The last panel is filled out to whole vectors with zeros.
  void pack_a(const Matrix<const A>& a, Real* to) const {
    Index top = 0;
    if constexpr (std::is_same_v<A, Real>) {
      top = a.rows / tile_rows_ * tile_rows_;
      kernels_.pack_a(a.some_rows(0, top), to);
      to += top * a.columns;
    }
    for (; top < a.rows; top += tile_rows_) {
      const Index rows = heddle::min<Index>(tile_rows_, a.rows - top);
      const int width = vectors_for(rows) * kernels_.lanes;
      if (rows * parts < width) std::fill_n(to, a.columns * parts * width, Real());
      const auto pack = [&](Index i, Index k) {
        const T value = a.read(top + i, k);
        Real* const place = to + parts * (k * width + i);
        place[0] = real_part(value);
        if constexpr (Complex<A>) {
          place[1] = value.imag();
          place[width] = -value.imag();
          place[width + 1] = value.real();
        }
      };
      if (a.row_stride == 1 && rows >= 4)
        for (Index k = 0; k < a.columns; ++k)
          for (Index i = 0; i < rows; ++i) pack(i, k);
      else
        for (Index i = 0; i < rows; ++i)
          for (Index k = 0; k < a.columns; ++k) pack(i, k);
      to += a.columns * parts * width;
    }
  }

  /// Takes b transposed. The last panel is only as wide as its columns.
  void pack_b(const Matrix<const A>& b, const T* factor, Real* to) const {
    Index left = 0;
    if constexpr (std::is_same_v<A, Real>) {
      left = b.rows / tile_columns * tile_columns;
      kernels_.pack_b(b.some_rows(0, left), to);
      to += left * b.columns;
    }
    for (; left < b.rows; left += tile_columns) {
      const Index width = heddle::min<Index>(tile_columns, b.rows - left);
      for (Index k = 0; k < b.columns; ++k, to += parts * width) {
        for (Index j = 0; j < width; ++j) {
          const T value = factor == nullptr ? T(b.read(left + j, k)) : *factor * b.read(left + j, k);
          to[j] = real_part(value);
          if constexpr (Complex<A>) to[width + j] = value.imag();
        }
      }
    }
  }

  /// `b` is read where it lies if `packed_b` is null.
  void multiply_block(const Real* packed_a, const Matrix<const A>& b, const Real* packed_b, Real alpha, const T& beta,
                      const Matrix<T>& c) const {
    const bool is_direct = c.row_stride == 1 && is_real(beta);
    MicroTile<Real> tile{b.rows * parts, nullptr,         nullptr, b.row_stride,           b.column_stride,
                         alpha,          real_part(beta), nullptr, c.column_stride * parts};
    for (Index left = 0; left < c.columns; left += tile_columns) {
      const Index columns = heddle::min<Index>(tile_columns, c.columns - left);
      if (packed_b == nullptr) {
        tile.b = reinterpret_cast<const Real*>(&b(0, left));
      } else {
        tile.b = packed_b + left * tile.depth;
        tile.b_row_stride = columns;
        tile.b_column_stride = 1;
      }
      const auto multiply = kernels_.multiply[kernels_.vectors - 1][columns - 1];
      for (Index top = 0; top < c.rows; top += tile_rows_) {
        tile.a = packed_a + top * parts * tile.depth;
        tile.c = reinterpret_cast<Real*>(&c(top, left));
        if (is_direct && top + tile_rows_ <= c.rows)
          multiply(tile);
        else
          multiply_edge(tile, is_direct, beta,
                        c.block(top, left, heddle::min<Index>(tile_rows_, c.rows - top), columns));
      }
    }
  }

  /// A tile that is short, or that the micro-kernel cannot update in place, and which then goes through a copy.
  void multiply_edge(MicroTile<Real> tile, bool is_direct, const T& beta, const Matrix<T>& c) const {
    const int vectors = vectors_for(c.rows);
    const auto multiply = kernels_.multiply[vectors - 1][c.columns - 1];
    const int height = vectors * kernels_.lanes / parts;
    if (is_direct && height == c.rows) return multiply(tile);

    alignas(64) Real storage[Kernels::most_rows * tile_columns];
    const auto copy = Matrix<T>::packed(reinterpret_cast<T*>(storage), height, c.columns);
    const bool has_real_beta = is_real(beta);
    if (beta != T())
      for (Index j = 0; j < c.columns; ++j)
        for (Index i = 0; i < height; ++i) copy(i, j) = i >= c.rows ? T() : has_real_beta ? c(i, j) : beta * c(i, j);
    if (!has_real_beta) tile.beta = 1;
    tile.c = storage;
    tile.c_column_stride = height * parts;
    multiply(tile);
    for (Index j = 0; j < c.columns; ++j)
      for (Index i = 0; i < c.rows; ++i) c(i, j) = copy(i, j);
  }

  const Kernels& kernels_ = micro_kernels<Real>();
  int tile_rows_ = tile_rows();
  Index depth_;
  Index block_rows_;
  Index block_columns_;
};

}  // namespace heddle::blas::detail::cpu
