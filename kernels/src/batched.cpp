// The parts of the batched routines that are compiled once: their messages, and gemm on a CPU.
#include <heddle/batched.hpp>
#include <heddle/blas/detail/precompiled.hpp>

#include "blas/host/blocked_product.hpp"

namespace heddle::batched::detail {
namespace {

std::string describe(const Shape& shape) {
  return shape.role + (" (view \"" + std::string(shape.label) + "\", ") + std::to_string(shape.count) +
         " problems of " + std::to_string(shape.rows) + " x " + std::to_string(shape.columns) + ")";
}

template <class T>
blas::detail::Matrix<T> as_matrix(const Small<T>& m) {
  return {m.data, m.rows, m.columns, m.row_stride, m.column_stride};
}

}  // namespace

void fail_shapes(const char* routine, const Shape& a, const Shape& b) {
  if (&a == &b) heddle::detail::fail("batched::%s: %s must be square.", routine, describe(a).c_str());
  heddle::detail::fail("batched::%s: the shapes of %s and %s do not fit.", routine, describe(a).c_str(),
                       describe(b).c_str());
}

template <class T>
void tuned_batch_gemm(const host::AnyQueue& queue, const Products<T, T, T>& given) {
  const Products<T, T, T> p = as_matrix(given.c.first).runs_down() ? given : given.transposed();
  const blas::detail::cpu::BlockedProduct<T> blocked(p.c.first.rows, p.c.first.columns, p.a.first.columns);
  const Index workers = host::workers_for(queue, p.count);
  const Workspace<host::AnyQueue, real_of<T>> workspace(queue, workers * blocked.workspace_size());
  parallel_for("heddle::batched::gemm", RangePolicy<host::AnyQueue>(queue, 0, workers), [&](Index worker) {
    const auto [first, stop] = heddle::detail::share_of(p.count, worker, workers);
    for (Index n = first; n < stop; ++n)
      blocked.run({p.alpha, as_matrix(p.a[n]), as_matrix(p.b[n]), p.beta, as_matrix(p.c[n])},
                  workspace.data() + worker * blocked.workspace_size());
  });
}

#define HEDDLE_BATCH_GEMM(Queue, T) template void tuned_batch_gemm(const Queue&, const Products<T, T, T>&);
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BATCH_GEMM, host::AnyQueue)

}  // namespace heddle::batched::detail
