// One thread's gemm: the loops that pack blocks for the caches and walk a micro-kernel over them.
//
// The micro-kernels are real. A complex c is a real one of twice the rows, so a's elements are packed as the blocks
// [re, -im; im, re] and b's as the columns [re; im]. 16-bit elements are widened as they are packed.
#pragma once
#include "tiles.hpp"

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

  static int tile_rows() { return micro_kernels<Real>().rows() / parts; }
  /// In Reals, a whole number of cache lines.
  Index workspace_size() const { return a_size() + ceil_div(block_columns_ * depth_ * parts, 16) * 16; }

  void run(const Product<A>& p, Real* workspace) const {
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
        const bool packs_b = !std::is_same_v<A, Real> || is_worth_packing_b(b, p.c.rows);
        if (packs_b) pack_b(b.transposed(), has_real_alpha ? nullptr : &p.alpha, packed_b);
        for (Index top = 0; top < p.c.rows; top += block_rows_) {
          const Index rows = heddle::min(block_rows_, p.c.rows - top);
          const Matrix<const A> a = p.a.block(top, front, rows, b.rows);
          const bool packs_a = !std::is_same_v<A, Real> || is_worth_packing_a(a, columns);
          if (packs_a) pack_a(a, packed_a);
          const Block<Real> factors{{alpha,
                                     in_reals(a, packs_a ? packed_a : nullptr, rows * parts, b.rows * parts),
                                     in_reals(b, packs_b ? packed_b : nullptr, b.rows * parts, columns),
                                     0,
                                     {}},
                                    packs_a,
                                    packs_b};
          multiply_block(factors, front == 0 ? p.beta : T(1), p.c.block(top, left, rows, columns));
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

  static Matrix<const Real> in_reals(const Matrix<const A>& given, const Real* packed, Index rows, Index columns) {
    return {packed != nullptr ? packed : reinterpret_cast<const Real*>(given.data), rows, columns, given.row_stride,
            given.column_stride};
  }

  /// Not if it is as good as packed already, or is read only once and in few enough streams for the hardware to follow.
  bool is_worth_packing_a(const Matrix<const A>& a, Index columns) const {
    if (!a.has(Unit::down)) return true;
    return a.column_stride > 2 * tile_rows_ && (columns > tile_columns || a.columns > 16);
  }

  /// Not if it is small enough to stay in the nearest cache, or is read once and along its columns, or has short rows.
  bool is_worth_packing_b(const Matrix<const A>& b, Index rows) const {
    const Index span = (b.rows - 1) * b.row_stride + (b.columns - 1) * b.column_stride;
    return span * sizeof(A) > 32768 && (b.row_stride == 1 ? rows > block_rows_ : b.row_stride > 64);
  }

  /// The last panel is as high as its whole vectors, and the rest of them is never read.
  void pack_a(const Matrix<const A>& a, Real* to) const {
    Index top = 0;
    if constexpr (std::is_same_v<A, Real>) {
      top = a.rows / tile_rows_ * tile_rows_;
      kernels_.pack_a(a.some_rows(0, top), to);
      to += top * a.columns;
      if (top != a.rows && a.row_stride != 1)
        return kernels_.pack_panel(a.some_rows(top, a.rows - top), to,
                                   kernels_.vectors_for(a.rows - top) * kernels_.lanes());
    }
    for (; top < a.rows; top += tile_rows_) {
      const Index rows = heddle::min<Index>(tile_rows_, a.rows - top);
      const int width = kernels_.vectors_for(rows * parts) * kernels_.lanes();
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

  /// A c that the micro-kernels cannot update in place goes through a copy, a tile at a time.
  void multiply_block(Block<Real> block, const T& beta, const Matrix<T>& c) const {
    const auto multiply = [&](const Matrix<T>& part, Real real_beta) {
      block.product.beta = real_beta;
      block.product.c = {reinterpret_cast<Real*>(part.data), part.rows * parts, part.columns, 1,
                         part.column_stride * parts};
      cpu::multiply_tiles(kernels_, block);
    };
    const bool has_real_beta = is_real(beta);
    const Matrix<const Real> a = block.product.a, b = block.product.b;
    const bool is_direct = c.has(Unit::down) && has_real_beta;
    const Index height = is_direct ? c.rows : tile_rows_, width = is_direct ? c.columns : tile_columns;
    alignas(64) Real storage[Kernels::most_rows * tile_columns];
    for (Index left = 0; left < c.columns; left += width) {
      block.product.b.data = b.data + left * (block.is_b_packed ? b.rows : b.column_stride);
      for (Index top = 0; top < c.rows; top += height) {
        block.product.a.data = a.data + top * parts * (block.is_a_packed ? a.columns : 1);
        const Matrix<T> part =
            c.block(top, left, heddle::min(height, c.rows - top), heddle::min(width, c.columns - left));
        const Matrix<T> copy =
            is_direct ? part : Matrix<T>::packed(reinterpret_cast<T*>(storage), part.rows, part.columns);
        for (Index j = 0; !is_direct && beta != T() && j < part.columns; ++j)
          for (Index i = 0; i < part.rows; ++i) copy(i, j) = has_real_beta ? part(i, j) : beta * part(i, j);
        multiply(copy, has_real_beta ? real_part(beta) : 1);
        for (Index j = 0; !is_direct && j < part.columns; ++j)
          for (Index i = 0; i < part.rows; ++i) part(i, j) = copy(i, j);
      }
    }
  }

  const Kernels& kernels_ = micro_kernels<Real>();
  int tile_rows_ = tile_rows();
  Index depth_;
  Index block_rows_;
  Index block_columns_;
};

}  // namespace heddle::blas::detail::cpu
