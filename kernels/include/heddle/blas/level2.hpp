// Level 2: a matrix and vectors. An input matrix is a view, `transposed(view)`, `conjugated(view)` or
// `conjugate_transposed(view)`. With beta zero the output is never read, and with alpha zero the inputs are not.
#pragma once
#include <heddle/blas/detail/checked_products.hpp>

namespace heddle::blas {

/// y = alpha * a * x + beta * y.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void gemv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_gemm(detail::Require("gemv"), queue, alpha, a, x, beta, y);
}

/// The same for a symmetric a, of which only `triangle` is read.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void symv(const Queue& queue, Triangle triangle, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_symm(detail::Require("symv"), false, queue, Side::left, triangle, alpha, a, x, beta, y);
}

/// The same for a Hermitian a, whose diagonal is taken as real.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X, detail::VectorView Y>
void hemv(const Queue& queue, Triangle triangle, const detail::coefficient_of<Y>& alpha, const A& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_symm(detail::Require("hemv"), true, queue, Side::left, triangle, alpha, a, x, beta, y);
}

/// a += alpha * x * y^T.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void ger(const Queue& queue, const detail::coefficient_of<A>& alpha, const X& x, const Y& y, const A& a) {
  detail::checked_outer_product(detail::Require("ger"), {false}, queue, alpha, x, y, a);
}

/// a += alpha * x * y^H.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void gerc(const Queue& queue, const detail::coefficient_of<A>& alpha, const X& x, const Y& y, const A& a) {
  detail::checked_outer_product(detail::Require("gerc"), {true}, queue, alpha, x, y, a);
}

/// a += alpha * x * x^T, in one triangle.
template <ExecutionSpace Queue, detail::VectorView X, detail::MatrixView A>
void syr(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const A& a) {
  detail::checked_outer_product(detail::Require("syr"), {false, detail::Band::of(triangle)}, queue, alpha, x, x, a);
}

/// a += alpha * x * x^H, in one triangle. The diagonal comes out real.
template <ExecutionSpace Queue, detail::VectorView X, detail::MatrixView A>
void her(const Queue& queue, Triangle triangle, detail::real_of<detail::value_of<A>> alpha, const X& x, const A& a) {
  detail::checked_outer_product(detail::Require("her"), {true, detail::Band::of(triangle)}, queue, alpha, x, x, a);
}

/// a += alpha * (x * y^T + y * x^T), in one triangle.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void syr2(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const Y& y,
          const A& a) {
  detail::checked_outer_product(detail::Require("syr2"), {false, detail::Band::of(triangle), true}, queue, alpha, x, y,
                                a);
}

/// a += alpha * x * y^H + conj(alpha) * y * x^H, in one triangle. The diagonal comes out real.
template <ExecutionSpace Queue, detail::VectorView X, detail::VectorView Y, detail::MatrixView A>
void her2(const Queue& queue, Triangle triangle, const detail::coefficient_of<A>& alpha, const X& x, const Y& y,
          const A& a) {
  detail::checked_outer_product(detail::Require("her2"), {true, detail::Band::of(triangle), true}, queue, alpha, x, y,
                                a);
}

/// x = a * x, for a triangular a.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::VectorView X>
void trmv(const Queue& queue, Triangle triangle, Diagonal diagonal, const A& a, const X& x) {
  detail::checked_triangular(detail::Require("trmv"), false, queue, Side::left, triangle, diagonal, 1, a, x);
}

/// x = inverse(a) * x, for a triangular a.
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
