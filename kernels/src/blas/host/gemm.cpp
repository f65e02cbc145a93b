// Shares a gemm between a CPU's threads. They cut c along whole micro-tiles, and its depth is sliced by shape alone,
// so each element gets the same operations on any number of threads.
#include <numeric>

#include "../slices.hpp"
#include "blocked_product.hpp"

namespace heddle::blas::detail {
namespace {

using heddle::detail::Interval, heddle::detail::share_of;

/// Rows or columns of c, dealt to `parts` in whole tiles.
struct Cut {
  Index length;
  Index tile;
  Index parts = 1;

  Index longest() const { return heddle::min(ceil_div(ceil_div(length, tile), parts) * tile, length); }
  Interval part(Index which) const {
    const Interval tiles = share_of(ceil_div(length, tile), which, parts);
    return {heddle::min(tiles.begin * tile, length), heddle::min(tiles.end * tile, length)};
  }
};

/// Each part packs its own operands, so that no thread waits for another. The squarer the parts, the less that costs.
void cut_into(Index parts, Cut& rows, Cut& columns) {
  constexpr Index products_per_packed_element = 16;
  const auto cost = [&](Index row_parts) {
    rows.parts = row_parts;
    columns.parts = parts / row_parts;
    return rows.longest() * columns.longest() + products_per_packed_element * (rows.longest() + columns.longest());
  };
  Index best = 1;
  for (Index row_parts = 2; row_parts <= parts; ++row_parts)
    if (cost(row_parts) < cost(best)) best = row_parts;
  rows.parts = best;
  columns.parts = parts / best;
}

template <class A>
void multiply(const host::AnyQueue& queue, const Product<A>& p, Index slices, Index slice_stride) {
  constexpr double products_per_thread = 1 << 16;
  const double products =
      static_cast<double>(p.c.size()) * static_cast<double>(p.depth()) * sizeof(p.alpha) / sizeof(double);
  const auto workers =
      static_cast<Index>(heddle::clamp<double>(products / products_per_thread, 1, queue.thread_count()));
  Cut rows{p.c.rows, cpu::BlockedProduct<A>::tile_rows()};
  Cut columns{p.c.columns, cpu::MicroKernels<real_of<A>>::columns};
  if (slices < 8 * workers) cut_into(workers / std::gcd(workers, slices), rows, columns);

  const cpu::BlockedProduct<A> blocked(rows.longest(), columns.longest(), p.depth());
  const Workspace<host::AnyQueue, real_of<A>> workspace(queue, workers * blocked.workspace_size());
  parallel_for("heddle::blas::gemm", RangePolicy<host::AnyQueue>(queue, 0, workers), [&](Index worker) {
    const Interval tasks = share_of(slices * rows.parts * columns.parts, worker, workers);
    for (Index task = tasks.begin; task < tasks.end; ++task) {
      const auto [top, bottom] = rows.part(task % rows.parts);
      const auto [left, right] = columns.part(task / rows.parts % columns.parts);
      if (top == bottom || left == right) continue;
      const Index slice = task / rows.parts / columns.parts;
      const auto [front, back] = share_of(p.depth(), slice, slices);
      auto c = p.c.block(top, left, bottom - top, right - left);
      c.data += slice * slice_stride;
      blocked.run({p.alpha, p.a.block(top, front, c.rows, back - front),
                   p.b.block(front, left, back - front, c.columns), p.beta, c},
                  workspace.data() + worker * blocked.workspace_size());
    }
  });
}

}  // namespace

template <class Queue, class A>
void tuned_gemm(const Queue& queue, const Product<A>& product) {
  const bool is_small = product.c.size() <= 128 * 128;
  const Index slices = ceil_div(product.depth(), is_small ? 4096 : 65536);
  in_slices(queue, product.c.runs_down() ? product : product.transposed(), slices,
            [&](const Product<A>& p, Index slice_stride) { multiply(queue, p, slices, slice_stride); });
}

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_TUNED_GEMM, host::AnyQueue)
HEDDLE_BLAS_TUNED_GEMM(host::AnyQueue, half_t)
HEDDLE_BLAS_TUNED_GEMM(host::AnyQueue, bhalf_t)

}  // namespace heddle::blas::detail
