// Splits a product's depth, so that a small c has work for everyone and no chain of additions grows long.
#pragma once
#include <heddle/blas/detail/precompiled.hpp>

namespace heddle::blas::detail {

/// Calls `multiply(product, slice_stride)`, which is to leave each slice's result that far after the one before in
/// `product.c`, and then adds the slices up.
template <class Queue, class A, class Multiply>
void in_slices(const Queue& queue, const Product<A>& p, Index slices, const Multiply& multiply) {
  using T = widened<A>;
  if (slices == 1) return multiply(p, 0);
  const Workspace<Queue, T> sums(queue, slices * p.c.size());
  multiply(Product<A>{T(1), p.a, p.b, T(), Matrix<T>::packed(sums.data(), p.c.rows, p.c.columns)}, p.c.size());
  sum_rows("heddle::blas::gemm", queue, Elements<T>{Matrix<const T>::packed(sums.data(), p.c.size(), slices)},
           p.c.size(), slices,
           SumsInto<T>{p.c.is_packed() ? Matrix<T>::packed(p.c.data, p.c.size()) : p.c, p.alpha, p.beta}, {});
}

}  // namespace heddle::blas::detail

#define HEDDLE_BLAS_TUNED_GEMM(Queue, A) template void tuned_gemm(const Queue&, const Product<A>&);
