// Kokkos Kernels' dense solver, over heddle::lapack.
#pragma once
#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>
#include <heddle/lapack.hpp>

namespace KokkosLapack {
namespace Impl {

template <class Pivots>
struct CountFromOne {
  Pivots pivots;

  HEDDLE_FUNCTION void operator()(heddle::Index k) const { ++pivots(k); }
};

}  // namespace Impl

/// Replaces b by inverse(a) * b and a by its factors. The `pivots` count from 1, and may be empty or on the host.
/// Throws if a is singular or not finite.
template <heddle::ExecutionSpace Queue, class A, class B, class Pivots>
void gesv(const Queue& queue, const A& a, const B& b, const Pivots& pivots) {
  const heddle::operands::Require require("gesv", "lapack");
  require.square({"A", a});
  require.fit({"A", a}, {"B", b}, a.extent(0) == b.extent(0));
  if (pivots.size() != 0) require.length({"the pivots", pivots}, a.extent(0));

  using Rows = heddle::View<typename Pivots::value_type*, Queue>;
  const Rows rows(heddle::view_alloc(queue, heddle::WithoutInitializing, "gesv's pivots"), a.extent(0));
  heddle::lapack::lu(queue, a, rows);
  heddle::lapack::lu_solve(queue, a, rows, b);
  if (pivots.size() == 0) return;
  heddle::parallel_for("KokkosLapack::gesv", heddle::RangePolicy<Queue>(queue, 0, rows.size()),
                       Impl::CountFromOne<Rows>{rows});
  heddle::deep_copy(queue, pivots, rows);
  queue.fence();
}

HEDDLE_ON_DEFAULT_QUEUE(gesv)

}  // namespace KokkosLapack
