// Kokkos Kernels' BLAS names, for the routines that Heddle has.
#pragma once
#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>
#include <heddle/blas/extensions.hpp>

namespace KokkosBlas {

using heddle::blas::axpby, heddle::blas::axpy, heddle::blas::fill, heddle::blas::rot, heddle::blas::rotg,
    heddle::blas::swap;

template <heddle::ExecutionSpace Queue, class R, class Alpha, class X>
void scal(const Queue& queue, const R& result, const Alpha& alpha, const X& x) {
  heddle::blas::axpby(queue, alpha, x, 0, result);
}

// A result that goes to a view comes first here.

template <heddle::ExecutionSpace Queue, class X, class Y>
auto dot(const Queue& queue, const X& x, const Y& y) {
  return heddle::blas::dot(queue, x, y);
}
template <heddle::ExecutionSpace Queue, class R, class X, class Y>
void dot(const Queue& queue, const R& result, const X& x, const Y& y) {
  heddle::blas::dot(queue, x, y, result);
}

template <heddle::ExecutionSpace Queue, class X>
auto nrm2(const Queue& queue, const X& x) {
  return heddle::blas::nrm2(queue, x);
}
template <heddle::ExecutionSpace Queue, class R, class X>
void nrm2(const Queue& queue, const R& result, const X& x) {
  heddle::blas::nrm2(queue, x, result);
}

template <heddle::ExecutionSpace Queue, class X>
auto nrm2_squared(const Queue& queue, const X& x) {
  return heddle::operands::real_part(heddle::blas::dot(queue, x, x));
}

template <heddle::ExecutionSpace Queue, class R, class X>
void nrm2_squared(const Queue& queue, const R& result, const X& x) {
  if constexpr (heddle::operands::Complex<typename X::value_type>)
    heddle::blas::extensions::nrm2_squared(queue, x, result);
  else
    heddle::blas::dot(queue, x, x, result);
}

template <heddle::ExecutionSpace Queue, class X>
auto nrm1(const Queue& queue, const X& x) {
  return heddle::blas::asum(queue, x);
}
template <heddle::ExecutionSpace Queue, class R, class X>
void nrm1(const Queue& queue, const R& result, const X& x) {
  heddle::blas::asum(queue, x, result);
}

/// Counts from one, as Fortran does.
template <heddle::ExecutionSpace Queue, class X>
typename X::size_type iamax(const Queue& queue, const X& x) {
  return heddle::blas::iamax(queue, x) + 1;
}
template <heddle::ExecutionSpace Queue, class R, class X>
void iamax(const Queue& queue, const R& result, const X& x) {
  heddle::blas::extensions::iamax_from(queue, 1, x, result);
}

template <heddle::ExecutionSpace Queue, class Alpha, class A, class X, class Beta, class Y>
void gemv(const Queue& queue, const char* transpose, const Alpha& alpha, const A& a, const X& x, const Beta& beta,
          const Y& y) {
  heddle::blas::gemv(queue, alpha, heddle::blas::adjusted(transpose, a), x, beta, y);
}

template <heddle::ExecutionSpace Queue, class Alpha, class X, class Y, class A>
void ger(const Queue& queue, const char* transpose, const Alpha& alpha, const X& x, const Y& y, const A& a) {
  if (heddle::operands::letter_among(transpose, "TH", "transpose") == 0)
    return heddle::blas::ger(queue, alpha, x, y, a);
  heddle::blas::gerc(queue, alpha, x, y, a);
}

template <heddle::ExecutionSpace Queue, class X, class A>
void syr(const Queue& queue, const char* transpose, const char* triangle, const typename A::value_type& alpha,
         const X& x, const A& a) {
  const bool conjugates = heddle::operands::letter_among(transpose, "TH", "transpose") == 1;
  heddle::blas::extensions::syr(queue, conjugates, heddle::blas::triangle_named(triangle), alpha, x, a);
}

template <heddle::ExecutionSpace Queue, class Alpha, class A, class B, class Beta, class C>
void gemm(const Queue& queue, const char* transpose_a, const char* transpose_b, const Alpha& alpha, const A& a,
          const B& b, const Beta& beta, const C& c) {
  heddle::blas::gemm(queue, alpha, heddle::blas::adjusted(transpose_a, a), heddle::blas::adjusted(transpose_b, b), beta,
                     c);
}

template <heddle::ExecutionSpace Queue, class Alpha, class A, class B>
void trmm(const Queue& queue, const char* side, const char* triangle, const char* transpose, const char* diagonal,
          const Alpha& alpha, const A& a, const B& b) {
  using namespace heddle::blas;
  heddle::blas::trmm(queue, side_named(side), triangle_named(triangle, transpose), diagonal_named(diagonal), alpha,
                     heddle::blas::adjusted(transpose, a), b);
}

template <heddle::ExecutionSpace Queue, class Alpha, class A, class B>
void trsm(const Queue& queue, const char* side, const char* triangle, const char* transpose, const char* diagonal,
          const Alpha& alpha, const A& a, const B& b) {
  using namespace heddle::blas;
  heddle::blas::trsm(queue, side_named(side), triangle_named(triangle, transpose), diagonal_named(diagonal), alpha,
                     heddle::blas::adjusted(transpose, a), b);
}

HEDDLE_ON_DEFAULT_QUEUE(scal)
HEDDLE_ON_DEFAULT_QUEUE(dot)
HEDDLE_ON_DEFAULT_QUEUE(nrm2)
HEDDLE_ON_DEFAULT_QUEUE(nrm2_squared)
HEDDLE_ON_DEFAULT_QUEUE(nrm1)
HEDDLE_ON_DEFAULT_QUEUE(iamax)
HEDDLE_ON_DEFAULT_QUEUE(gemv)
HEDDLE_ON_DEFAULT_QUEUE(ger)
HEDDLE_ON_DEFAULT_QUEUE(syr)
HEDDLE_ON_DEFAULT_QUEUE(gemm)
HEDDLE_ON_DEFAULT_QUEUE(trmm)
HEDDLE_ON_DEFAULT_QUEUE(trsm)

}  // namespace KokkosBlas
