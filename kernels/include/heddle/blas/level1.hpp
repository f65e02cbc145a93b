#pragma once
#include <heddle/blas/level1_kernels.hpp>

namespace heddle::blas {

/// The sum of conj(x(i)) * y(i).
template <ExecutionSpace Queue, AnyView X, AnyView Y>
auto dot(const Queue& queue, const X& x, const Y& y) {
  detail::require_length("dot", {"y", y}, {"x", x}, 0);
  return detail::dot(queue, detail::Lowered<Queue, X, 1>(queue, x).input(),
                     detail::Lowered<Queue, Y, 1>(queue, y).input());
}

/// y += alpha * x.
template <ExecutionSpace Queue, AnyView X, AnyView Y>
void axpy(const Queue& queue, const typename Y::value_type& alpha, const X& x, const Y& y) {
  const detail::Operand input("x", x);
  const detail::Operand output("y", y);
  detail::require_length("axpy", output, input, 0);
  detail::require_apart("axpy", output, input, true);
  const detail::Lowered<Queue, Y, 1> result(queue, y);
  detail::axpy(queue, alpha, detail::Lowered<Queue, X, 1>(queue, x).input(), result.output());
  result.write_back();
}

/// The Euclidean norm, right even where the squares would overflow or underflow.
template <ExecutionSpace Queue, AnyView X>
auto nrm2(const Queue& queue, const X& x) {
  return detail::nrm2(queue, detail::Lowered<Queue, X, 1>(queue, x).input());
}

template <AnyView X, AnyView Y>
auto dot(const X& x, const Y& y) {
  return blas::dot(typename X::execution_space(), x, y);
}
template <AnyView X, AnyView Y>
void axpy(const typename Y::value_type& alpha, const X& x, const Y& y) {
  blas::axpy(typename Y::execution_space(), alpha, x, y);
}
template <AnyView X>
auto nrm2(const X& x) {
  return blas::nrm2(typename X::execution_space(), x);
}

}  // namespace heddle::blas

#define HEDDLE_BLAS_DECLARE(Queue) HEDDLE_BLAS_LEVEL1(extern, Queue, float) HEDDLE_BLAS_LEVEL1(extern, Queue, double)
HEDDLE_FOR_EACH_SPACE(HEDDLE_BLAS_DECLARE)
#undef HEDDLE_BLAS_DECLARE
