// Level 2: a matrix and vectors. An input matrix is a view, `transposed(view)`, `conjugated(view)` or
// `conjugate_transposed(view)`. With beta zero the output is never read, and with alpha zero the inputs are not.
#pragma once
#include <heddle/blas/detail/checked_products.hpp>

namespace heddle::blas {

/// Computes `y = alpha * a * x + beta * y`. For an m x n matrix `a`, `x` has n elements and `y` has m. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void gemv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_gemm(detail::Require("gemv"), queue, alpha, a, x, beta, y);
}

/// Computes `y = alpha * a * x + beta * y` for a symmetric matrix `a`. Only `triangle` of `a` is read. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void symv(const Queue& queue, Triangle triangle, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_symm(detail::Require("symv"), false, queue, Side::left, triangle, alpha, a, x, beta, y);
}

/// Computes `y = alpha * a * x + beta * y` for a Hermitian matrix `a`. Only `triangle` of `a` is read, and its diagonal
/// is taken as real. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void hemv(const Queue& queue, Triangle triangle, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_symm(detail::Require("hemv"), true, queue, Side::left, triangle, alpha, a, x, beta, y);
}

/// Computes the rank-one update `a += alpha * x * y^T`. For an m x n matrix `a`, `x` has m elements and `y` has n. The
/// rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void ger(const Queue& queue, const detail::coefficient_of<A>& alpha, const X& x, const Y& y, const A& a) {
  detail::checked_outer_product(detail::Require("ger"), {false}, queue, alpha, x, y, a);
}

/// Computes the rank-one update `a += alpha * x * y^H`. For an m x n matrix `a`, `x` has m elements and `y` has n. The
/// rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void gerc(const Queue& queue, const detail::coefficient_of<A>& alpha, const X& x, const Y& y, const A& a) {
  detail::checked_outer_product(detail::Require("gerc"), {true}, queue, alpha, x, y, a);
}

/// Computes `a += alpha * x * x^T` in `triangle` of the symmetric matrix `a`. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::MatrixView A>
void syr(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const A& a) {
  detail::checked_outer_product(detail::Require("syr"), {false, detail::Band::of(triangle)}, queue, alpha, x, x, a);
}

/// Computes `a += alpha * x * x^H` in `triangle` of the Hermitian matrix `a`. `alpha` is real, and the diagonal comes
/// out real. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::MatrixView A>
void her(const Queue& queue, Triangle triangle, detail::real_of<detail::value_of<A>> alpha, const X& x, const A& a) {
  detail::checked_outer_product(detail::Require("her"), {true, detail::Band::of(triangle)}, queue, alpha, x, x, a);
}

/// Computes `a += alpha * (x * y^T + y * x^T)` in `triangle` of the symmetric matrix `a`. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void syr2(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const Y& y,
          const A& a) {
  detail::checked_outer_product(detail::Require("syr2"), {false, detail::Band::of(triangle), true}, queue, alpha, x, y,
                                a);
}

/// Computes `a += alpha * x * y^H + conj(alpha) * y * x^H` in `triangle` of the Hermitian matrix `a`. The diagonal
/// comes out real. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void her2(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const Y& y,
          const A& a) {
  detail::checked_outer_product(detail::Require("her2"), {true, detail::Band::of(triangle), true}, queue, alpha, x, y,
                                a);
}

/// Computes `x = a * x` for a triangular matrix, which is `triangle` of the square `a`. With `Diagonal::unit` the
/// diagonal is taken as ones. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X>
void trmv(const Queue& queue, Triangle triangle, Diagonal diagonal, const A& a, const X& x) {
  detail::checked_triangular(detail::Require("trmv"), false, queue, Side::left, triangle, diagonal, 1, a, x);
}

/// Solves a triangular system in place: `x = inverse(a) * x`. The matrix is `triangle` of the square `a`. With
/// `Diagonal::unit` the diagonal is taken as ones. A zero on a stored diagonal does not throw, and leaves infinities or
/// NaN in `x`. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X>
void trsv(const Queue& queue, Triangle triangle, Diagonal diagonal, const A& a, const X& x) {
  detail::checked_triangular(detail::Require("trsv"), true, queue, Side::left, triangle, diagonal, 1, a, x);
}

HEDDLE_ON_DEFAULT_QUEUE(gemv)
HEDDLE_ON_DEFAULT_QUEUE(symv)
HEDDLE_ON_DEFAULT_QUEUE(hemv)
HEDDLE_ON_DEFAULT_QUEUE(ger)
HEDDLE_ON_DEFAULT_QUEUE(gerc)
HEDDLE_ON_DEFAULT_QUEUE(syr)
HEDDLE_ON_DEFAULT_QUEUE(her)
HEDDLE_ON_DEFAULT_QUEUE(syr2)
HEDDLE_ON_DEFAULT_QUEUE(her2)
HEDDLE_ON_DEFAULT_QUEUE(trmv)
HEDDLE_ON_DEFAULT_QUEUE(trsv)

}  // namespace heddle::blas
