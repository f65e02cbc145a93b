#include <heddle/blas/detail/precompiled.hpp>
#include <heddle/blas/strided_gemm.hpp>

#include "blocked_product.hpp"

namespace heddle::blas::extensions {
namespace {

/// Takes each tile through several problems in one call, as a small one costs less than a call does.
template <class T>
void multiply_in_step(detail::cpu::MicroTile<T> tile, const operands::Matrix<T>& c, Index count) {
  const auto& kernels = detail::cpu::micro_kernels<T>();
  const Index panels = operands::ceil_div(c.columns, kernels.columns), width = operands::ceil_div(c.columns, panels);
  // A batch beyond the caches is fetched ahead, since a tile's few loads leave the memory idle.
  const bool is_long = count * c.size() > 1 << 17 && heddle::max({tile.a_step, tile.b_step, tile.c_step}) <= 1024;
  const Index together = heddle::clamp<Index>((is_long ? 128 : 1024) / c.size(), 1, 8);
  const Index lead = operands::ceil_div(512, c.size());
  const auto fetch = [&](const T* first, Index step) {
    for (Index at = 0; at < together * step; at += 64 / sizeof(T)) __builtin_prefetch(first + at, 0, 2);
  };
  const auto [a, b] = std::pair(tile.a, tile.b);
  for (Index n = 0; n < count; n += together) {
    tile.count = heddle::min(together, count - n);
    if (is_long && n + lead + together < count) {
      fetch(a + (n + lead) * tile.a_step, tile.a_step);
      fetch(b + (n + lead) * tile.b_step, tile.b_step);
      fetch(c.data + (n + lead) * tile.c_step, tile.c_step);
    }
    for (Index left = 0; left < c.columns; left += width) {
      for (Index top = 0; top < c.rows; top += kernels.rows()) {
        tile.a = a + n * tile.a_step + top;
        tile.b = b + n * tile.b_step + left * tile.b_column_stride;
        tile.c = &c(top, left) + n * tile.c_step;
        kernels.run(tile, heddle::min<Index>(kernels.rows(), c.rows - top), heddle::min(width, c.columns - left));
      }
    }
  }
}

}  // namespace

template <class T>
void strided_gemm(std::string_view label, const host::AnyQueue& queue, Index count, T alpha, const Strided<const T>& a,
                  const Strided<const T>& b, T beta, const Strided<T>& c) {
  // The micro-kernels store down the columns.
  const bool runs_down = c.first.runs_down();
  const Strided<const T> left = runs_down ? a : b.transposed();
  const Strided<const T> right = runs_down ? b : a.transposed();
  const Strided<T> result = runs_down ? c : c.transposed();
  const detail::cpu::BlockedProduct<T> blocked(result.first.rows, result.first.columns, left.first.columns);
  const Index workers = host::workers_for(queue, count);
  const Workspace<host::AnyQueue, operands::real_of<T>> workspace(queue, workers * blocked.workspace_size());
  parallel_for(label, RangePolicy<host::AnyQueue>(queue, 0, workers), [&](Index worker) {
    const auto [first, stop] = heddle::detail::share_of(count, worker, workers);
    if constexpr (std::is_floating_point_v<T>) {
      if (const detail::Product<T> p{alpha, left[first], right[first], beta, result[first]};
          detail::cpu::is_small(p) && p.a.has(operands::Unit::down))
        return multiply_in_step<T>(
            {p.depth(), p.a.data, p.a.column_stride, p.b.data, p.b.row_stride, p.b.column_stride, alpha, beta, p.c.data,
             p.c.column_stride, 0, 1, left.stride, right.stride, result.stride},
            p.c, stop - first);
    }
    for (Index n = first; n < stop; ++n) {
      const detail::Product<T> p{alpha, left[n], right[n], beta, result[n]};
      if constexpr (std::is_floating_point_v<T>) {
        if (detail::cpu::is_small(p)) {
          detail::cpu::multiply_small(detail::cpu::micro_kernels<T>(), p);
          continue;
        }
      }
      blocked.run(p, workspace.data() + worker * blocked.workspace_size());
    }
  });
}

#define HEDDLE_STRIDED_GEMM(Queue, T)                                                           \
  template void strided_gemm(std::string_view, const Queue&, Index, T, const Strided<const T>&, \
                             const Strided<const T>&, T, const Strided<T>&);
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_STRIDED_GEMM, host::AnyQueue)

}  // namespace heddle::blas::extensions
