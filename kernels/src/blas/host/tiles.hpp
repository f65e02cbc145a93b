// Walks the micro-kernels over a block of c, whose operands are packed or lie where the caller has them.
#pragma once
#include <heddle/base/bits.hpp>

#include "micro_kernels.hpp"

namespace heddle::blas::detail::cpu {

/// c = alpha * a * b + beta * c, where the rows of a and of c are adjacent. A packed operand is panel after panel, and
/// its strides are not read. The last panel of a is as high as its whole vectors, and that of b as wide as its columns.
template <class Real>
struct Block {
  Product<Real> product;
  bool is_a_packed = false;
  bool is_b_packed = false;
};

template <class Real>
[[gnu::always_inline]] inline void multiply_tiles(const MicroKernels<Real>& kernels, const Block<Real>& block) {
  constexpr Index tile_columns = MicroKernels<Real>::columns;
  const auto& [alpha, a, b, beta, c] = block.product;
  const Index tile_rows = kernels.rows(), depth = a.columns, last_rows = ((c.rows - 1) & (tile_rows - 1)) + 1;
  const Index a_step = block.is_a_packed ? tile_rows * depth : tile_rows;
  const Index b_step = block.is_b_packed ? depth : b.column_stride;
  MicroTile<Real> tile{depth, nullptr, 0,       nullptr,         0, block.is_b_packed ? 1 : b.column_stride,
                       alpha, beta,    nullptr, c.column_stride, 0};
  const auto run = [&](Index top, Index left, Index height, Index width, Index count) {
    tile.a = a.data + (block.is_a_packed ? top * depth : top);
    tile.a_column_stride = block.is_a_packed ? kernels.vectors_for(height) << kernels.lane_shift : a.column_stride;
    tile.b = b.data + left * b_step;
    tile.b_row_stride = block.is_b_packed ? width : b.row_stride;
    tile.c = c.data + top + left * c.column_stride;
    tile.count = count;
    kernels.run(tile, height, width);
  };
  // A tile of one or two columns waits for its own additions, so if it can it takes some from its neighbour.
  const Index odd = c.columns % tile_columns;
  const bool evens_out = !block.is_b_packed && c.columns > tile_columns && (odd == 1 || odd == 2);
  const Index whole_columns = c.columns - odd - (evens_out ? tile_columns : 0);
  Index left = 0;
  if (c.rows <= tile_rows && whole_columns != 0) {
    tile.b_step = tile_columns * b_step;
    tile.c_step = tile_columns * c.column_stride;
    run(0, 0, c.rows, tile_columns, whole_columns / tile_columns);
    left = whole_columns;
  }
  tile.a_step = a_step;
  tile.b_step = 0;
  tile.c_step = tile_rows;
  const Index whole_rows = last_rows == tile_rows ? c.rows : c.rows - last_rows;
  for (Index width = 0; left < c.columns; left += width) {
    width = left < whole_columns ? tile_columns : heddle::min(c.columns - left, evens_out ? 4 : tile_columns);
    if (whole_rows != 0) run(0, left, tile_rows, width, whole_rows >> heddle::countr_zero(std::size_t(tile_rows)));
    if (whole_rows != c.rows) run(whole_rows, left, last_rows, width, 1);
  }
}

/// Whether `multiply_small` takes the product. Its operands stay in the nearer caches as they are.
template <class Real>
bool is_small(const Product<Real>& p) {
  return p.c.has(Unit::down) && p.depth() <= 128 && p.c.rows <= 128 && p.c.columns <= 128;
}

/// With no workspace but the stack.
template <class Real>
void multiply_small(const MicroKernels<Real>& kernels, const Product<Real>& p) {
  if (p.a.has(Unit::down) && p.c.rows <= kernels.rows() && p.c.columns <= kernels.columns) {
    MicroTile<Real> tile{p.depth(), p.a.data, p.a.column_stride, p.b.data, p.b.row_stride, p.b.column_stride, p.alpha,
                         p.beta,    p.c.data, p.c.column_stride, 0};
    return kernels.run(tile, p.c.rows, p.c.columns);
  }
  if (p.a.has(Unit::down)) return cpu::multiply_tiles(kernels, Block<Real>{p});
  alignas(64) Real panel[MicroKernels<Real>::most_rows * 128];
  for (Index top = 0; top < p.c.rows; top += kernels.rows()) {
    const Index rows = heddle::min<Index>(kernels.rows(), p.c.rows - top);
    const Index pitch = kernels.vectors_for(rows) << kernels.lane_shift;
    kernels.pack_panel(p.a.some_rows(top, rows), panel, pitch);
    cpu::multiply_tiles(
        kernels, Block<Real>{{p.alpha, {panel, rows, p.depth(), 1, pitch}, p.b, p.beta, p.c.some_rows(top, rows)}});
  }
}

}  // namespace heddle::blas::detail::cpu
