// Shares a gemm between a CPU's threads. They cut c along whole micro-tiles, and its depth is sliced by shape alone,
// so each element gets the same operations on any number of threads.
#include <numeric>

#include "../slices.hpp"
#include "blocked_product.hpp"

namespace heddle::blas::detail {
namespace {

using heddle::detail::Interval, heddle::detail::share_of;

constexpr std::string_view label = "heddle::blas::gemm";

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

/// Whether a is a few long rows and b a few long columns, all contiguous, which a tile would have to turn.
template <class Real>
bool is_few_dots(const Product<Real>& p) {
  return p.c.rows <= 8 && p.c.columns <= 8 && p.depth() > 64 && p.a.column_stride == 1 && p.b.row_stride == 1;
}

template <class Real>
void multiply_as_dots(const Product<Real>& p) {
  constexpr Index cached_depth = 4096 / sizeof(Real);
  Real sums[4][4][4] = {};
  for (Index front = 0; front < p.depth(); front += cached_depth) {
    for (Index j = 0; j < p.c.columns; j += 2) {
      for (Index i = 0; i < p.c.rows; i += 2) {
        // A last row or column with no partner is taken twice.
        const Real* const rows[] = {&p.a(i, front), &p.a(heddle::min(i + 1, p.c.rows - 1), front)};
        const Real* const columns[] = {&p.b(front, j), &p.b(front, heddle::min(j + 1, p.c.columns - 1))};
        cpu::micro_kernels<Real>().add_dots(rows, columns, heddle::min(cached_depth, p.depth() - front),
                                            sums[j / 2][i / 2]);
      }
    }
  }
  for (Index j = 0; j < p.c.columns; ++j)
    for (Index i = 0; i < p.c.rows; ++i) update(p.c(i, j), p.alpha, sums[j / 2][i / 2][j % 2 * 2 + i % 2], p.beta);
}

template <class A>
Index workers_for(const host::AnyQueue& queue, const Product<A>& p) {
  constexpr double products_per_thread = 3 << 16;
  const double products =
      static_cast<double>(p.c.size()) * static_cast<double>(p.depth()) * sizeof(p.alpha) / sizeof(double);
  return static_cast<Index>(heddle::clamp<double>(products / products_per_thread, 1, queue.thread_count()));
}

template <class A>
void multiply(const host::AnyQueue& queue, const Product<A>& p, Index slices, Index slice_stride) {
  const Index workers = workers_for(queue, p);
  const auto slice_of = [&](Product<A> part, Index slice) {
    const auto [front, back] = share_of(p.depth(), slice, slices);
    part.a = part.a.some_columns(front, back - front);
    part.b = part.b.some_rows(front, back - front);
    part.c.data += slice * slice_stride;
    return part;
  };
  if constexpr (std::is_floating_point_v<A>)
    if (is_few_dots(p))
      return parallel_for(label, RangePolicy<host::AnyQueue>(workers == 1 ? host::AnyQueue() : queue, 0, slices),
                          [&](Index slice) { multiply_as_dots(slice_of(p, slice)); });
  Cut rows{p.c.rows, cpu::BlockedProduct<A>::tile_rows()};
  Cut columns{p.c.columns, cpu::MicroKernels<real_of<A>>::columns};
  if (slices < 8 * workers) cut_into(workers / std::gcd(workers, slices), rows, columns);

  const cpu::BlockedProduct<A> blocked(rows.longest(), columns.longest(), p.depth());
  const Workspace<host::AnyQueue, real_of<A>> workspace(queue, workers * blocked.workspace_size());
  parallel_for(label, RangePolicy<host::AnyQueue>(queue, 0, workers), [&](Index worker) {
    const Interval tasks = share_of(slices * rows.parts * columns.parts, worker, workers);
    for (Index task = tasks.begin; task < tasks.end; ++task) {
      const auto [top, bottom] = rows.part(task % rows.parts);
      const auto [left, right] = columns.part(task / rows.parts % columns.parts);
      if (top == bottom || left == right) continue;
      const Product<A> part{p.alpha, p.a.some_rows(top, bottom - top), p.b.some_columns(left, right - left), p.beta,
                            p.c.block(top, left, bottom - top, right - left)};
      blocked.run(slice_of(part, task / rows.parts / columns.parts),
                  workspace.data() + worker * blocked.workspace_size());
    }
  });
}

}  // namespace

template <class Queue, class A>
void tuned_gemm(const Queue& queue, const Product<A>& product) {
  const Product<A> turned = product.c.runs_down() ? product : product.transposed();
  if constexpr (std::is_floating_point_v<A>) {
    if (cpu::is_small(turned) && !is_few_dots(turned) && workers_for(queue, turned) == 1) {
      const heddle::detail::Operation operation(heddle::detail::Activity::loop, label, queue);
      return cpu::multiply_small(cpu::micro_kernels<A>(), turned);
    }
  }
  const Index slices = ceil_div(product.depth(), product.c.size() <= 128 * 128 ? 4096 : 65536);
  in_slices(queue, turned, slices,
            [&](const Product<A>& p, Index slice_stride) { multiply(queue, p, slices, slice_stride); });
}

template <class Real>
[[gnu::flatten]] void small_gemm(const Product<Real>& product) {
  cpu::multiply_small(cpu::micro_kernels<Real>(), product);
}

template void small_gemm(const Product<float>&);
template void small_gemm(const Product<double>&);
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_TUNED_GEMM, host::AnyQueue)
HEDDLE_BLAS_TUNED_GEMM(host::AnyQueue, half_t)
HEDDLE_BLAS_TUNED_GEMM(host::AnyQueue, bhalf_t)

}  // namespace heddle::blas::detail
