#pragma once
#include <heddle/blas/gemv_kernels.hpp>

namespace heddle::blas {
namespace detail {

template <class V>
const V& view_of(const V& matrix) {
  return matrix;
}
template <class V>
const V& view_of(const Conjugated<V>& matrix) {
  return matrix.view;
}

}  // namespace detail

/// y = alpha * a * x + beta * y, where `a` is a view, `transposed(view)` or `conjugate_transposed(view)`.
/// With beta zero y is never read, and with alpha zero neither are a and x.
template <ExecutionSpace Queue, class A, AnyView X, AnyView Y>
void gemv(const Queue& queue, const typename Y::value_type& alpha, const A& a, const X& x,
          const typename Y::value_type& beta, const Y& y) {
  const auto& view = detail::view_of(a);
  const detail::Operand matrix("the matrix", view);
  const detail::Operand input("x", x);
  const detail::Operand output("y", y);
  detail::require_length("gemv", input, matrix, 1);
  detail::require_length("gemv", output, matrix, 0);
  detail::require_apart("gemv", output, input, false);
  detail::require_apart("gemv", output, matrix, false);
  const detail::Lowered<Queue, Y, 1> result(queue, y);
  detail::gemv(queue, alpha,
               detail::Lowered<Queue, std::remove_cvref_t<decltype(view)>, 2>(queue, view).matrix(!AnyView<A>),
               detail::Lowered<Queue, X, 1>(queue, x).input(), beta, result.output());
  result.write_back();
}

template <class A, AnyView X, AnyView Y>
void gemv(const typename Y::value_type& alpha, const A& a, const X& x, const typename Y::value_type& beta, const Y& y) {
  blas::gemv(typename Y::execution_space(), alpha, a, x, beta, y);
}

}  // namespace heddle::blas

#define HEDDLE_BLAS_DECLARE(Queue) HEDDLE_BLAS_GEMV(extern, Queue, float) HEDDLE_BLAS_GEMV(extern, Queue, double)
HEDDLE_FOR_EACH_SPACE(HEDDLE_BLAS_DECLARE)
#undef HEDDLE_BLAS_DECLARE
