#include <heddle/blas/detail/precompiled.hpp>
#include <heddle/blas/strided_gemm.hpp>

#include "blocked_product.hpp"

namespace heddle::blas::extensions {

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
    for (Index n = first; n < stop; ++n)
      blocked.run({alpha, left[n], right[n], beta, result[n]}, workspace.data() + worker * blocked.workspace_size());
  });
}

#define HEDDLE_STRIDED_GEMM(Queue, T)                                                           \
  template void strided_gemm(std::string_view, const Queue&, Index, T, const Strided<const T>&, \
                             const Strided<const T>&, T, const Strided<T>&);
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_STRIDED_GEMM, host::AnyQueue)

}  // namespace heddle::blas::extensions
