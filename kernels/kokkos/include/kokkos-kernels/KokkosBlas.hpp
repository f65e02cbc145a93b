// Kokkos Kernels' BLAS names, for the routines that Heddle has.
#pragma once
#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>
#include <heddle/blas/extensions.hpp>
#include <heddle_kokkos_kernels/blas_in_kernel.hpp>

namespace KokkosBlas {

using heddle::blas::axpby, heddle::blas::axpy, heddle::blas::fill, heddle::blas::rot, heddle::blas::rotg,
    heddle::blas::rotm, heddle::blas::rotmg, heddle::blas::swap;

template <heddle::ExecutionSpace Queue, class R, class Alpha, class X>
void scal(const Queue& queue, const R& result, const Alpha& alpha, const X& x) {
  heddle::blas::axpby(queue, alpha, x, 0, result);
}

template <heddle::ExecutionSpace Queue, class R, class X>
void abs(const Queue& queue, const R& result, const X& x) {
  heddle::blas::extensions::elementwise("abs", queue, Impl::Absolute(), result, x, x);
}

template <heddle::ExecutionSpace Queue, class R, class X>
void reciprocal(const Queue& queue, const R& result, const X& x) {
  heddle::blas::extensions::elementwise("reciprocal", queue, Impl::Reciprocal(), result, x, x);
}

/// y(i, j) = gamma * y(i, j) + alpha * a(i) * x(i, j).
template <heddle::ExecutionSpace Queue, class Gamma, class Y, class Alpha, class A, class X>
void mult(const Queue& queue, const Gamma& gamma, const Y& y, const Alpha& alpha, const A& a, const X& x) {
  heddle::blas::extensions::elementwise("mult", queue, Impl::Multiply<Alpha, Gamma>{alpha, gamma}, y, x, a);
}

/// z = alpha * x + beta * y + gamma * z.
template <heddle::ExecutionSpace Queue, class Alpha, class X, class Beta, class Y, class Gamma, class Z>
void update(const Queue& queue, const Alpha& alpha, const X& x, const Beta& beta, const Y& y, const Gamma& gamma,
            const Z& z) {
  static_assert(Y::rank() == Z::rank(), "update takes views of one rank.");
  heddle::blas::extensions::elementwise("update", queue, Impl::Update<Alpha, Beta, Gamma>{alpha, beta, gamma}, z, x, y);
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
  if constexpr (std::is_integral_v<typename R::value_type>)
    heddle::blas::extensions::reduce<Impl::RootOf<Impl::SumOfSquares>>("nrm2", queue, x, x, result);
  else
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
  if constexpr (std::is_integral_v<typename R::value_type>)
    heddle::blas::extensions::reduce<Impl::SumOfMagnitudes>("nrm1", queue, x, x, result);
  else
    heddle::blas::asum(queue, x, result);
}

template <heddle::ExecutionSpace Queue, class X>
auto sum(const Queue& queue, const X& x) {
  return heddle::blas::extensions::reduce<Impl::Sum>("sum", queue, x, x);
}
template <heddle::ExecutionSpace Queue, class R, class X>
void sum(const Queue& queue, const R& result, const X& x) {
  heddle::blas::extensions::reduce<Impl::Sum>("sum", queue, x, x, result);
}

template <heddle::ExecutionSpace Queue, class X>
auto nrminf(const Queue& queue, const X& x) {
  return heddle::blas::extensions::reduce<Impl::GreatestMagnitude>("nrminf", queue, x, x);
}
template <heddle::ExecutionSpace Queue, class R, class X>
void nrminf(const Queue& queue, const R& result, const X& x) {
  heddle::blas::extensions::reduce<Impl::GreatestMagnitude>("nrminf", queue, x, x, result);
}

/// Each element is divided by its weight.
template <heddle::ExecutionSpace Queue, class X, class W>
auto nrm2w(const Queue& queue, const X& x, const W& weights) {
  return heddle::blas::extensions::reduce<Impl::RootOf<Impl::SumOfWeightedSquares>>("nrm2w", queue, x, weights);
}
template <heddle::ExecutionSpace Queue, class R, class X, class W>
void nrm2w(const Queue& queue, const R& result, const X& x, const W& weights) {
  heddle::blas::extensions::reduce<Impl::RootOf<Impl::SumOfWeightedSquares>>("nrm2w", queue, x, weights, result);
}

template <heddle::ExecutionSpace Queue, class X, class W>
auto nrm2w_squared(const Queue& queue, const X& x, const W& weights) {
  return heddle::blas::extensions::reduce<Impl::SumOfWeightedSquares>("nrm2w_squared", queue, x, weights);
}
template <heddle::ExecutionSpace Queue, class R, class X, class W>
void nrm2w_squared(const Queue& queue, const R& result, const X& x, const W& weights) {
  heddle::blas::extensions::reduce<Impl::SumOfWeightedSquares>("nrm2w_squared", queue, x, weights, result);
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

template <heddle::ExecutionSpace Queue, class X, class Y, class A>
void syr2(const Queue& queue, const char* transpose, const char* triangle, const typename A::value_type& alpha,
          const X& x, const Y& y, const A& a) {
  if (heddle::operands::letter_among(transpose, "TH", "transpose") == 0)
    return heddle::blas::syr2(queue, heddle::blas::triangle_named(triangle), alpha, x, y, a);
  heddle::blas::her2(queue, heddle::blas::triangle_named(triangle), alpha, x, y, a);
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
HEDDLE_ON_DEFAULT_QUEUE(abs)
HEDDLE_ON_DEFAULT_QUEUE(reciprocal)
HEDDLE_ON_DEFAULT_QUEUE(mult)
HEDDLE_ON_DEFAULT_QUEUE(update)
HEDDLE_ON_DEFAULT_QUEUE(dot)
HEDDLE_ON_DEFAULT_QUEUE(nrm2)
HEDDLE_ON_DEFAULT_QUEUE(nrm2_squared)
HEDDLE_ON_DEFAULT_QUEUE(nrm1)
HEDDLE_ON_DEFAULT_QUEUE(sum)
HEDDLE_ON_DEFAULT_QUEUE(nrminf)
HEDDLE_ON_DEFAULT_QUEUE(nrm2w)
HEDDLE_ON_DEFAULT_QUEUE(nrm2w_squared)
HEDDLE_ON_DEFAULT_QUEUE(iamax)
HEDDLE_ON_DEFAULT_QUEUE(gemv)
HEDDLE_ON_DEFAULT_QUEUE(ger)
HEDDLE_ON_DEFAULT_QUEUE(syr)
HEDDLE_ON_DEFAULT_QUEUE(syr2)
HEDDLE_ON_DEFAULT_QUEUE(gemm)
HEDDLE_ON_DEFAULT_QUEUE(trmm)
HEDDLE_ON_DEFAULT_QUEUE(trsm)

}  // namespace KokkosBlas
