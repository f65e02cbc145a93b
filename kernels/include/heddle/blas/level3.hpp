// Level 3: matrices. Inputs are given, and zero coefficients are treated, as at level 2.
#pragma once
#include <heddle/blas/detail/checked_products.hpp>

namespace heddle::blas {

/// Computes `c = alpha * a * b + beta * c`. `a` is m x k, `b` is k x n and `c` is m x n. Products of `half_t` or
/// `bhalf_t` are summed in `float`, and a 16-bit `c` is rounded once. The rules of @ref heddle::blas apply.
///
/// ```cpp
/// blas::gemm(1.0, blas::transposed(basis), basis, 0.0, gram);
/// ```
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void gemm(const Queue& queue, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
          const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_gemm(detail::Require("gemm"), queue, alpha, a, b, beta, c);
}

/// Computes `c = alpha * a * b + beta * c` for a symmetric matrix `a`. With `Side::right` the product is `b * a`. Only
/// `triangle` of `a` is read. `b` and `c` have one shape. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void symm(const Queue& queue, Side side, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const B& b, const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_symm(detail::Require("symm"), false, queue, side, triangle, alpha, a, b, beta, c);
}

/// Computes `c = alpha * a * b + beta * c` for a Hermitian matrix `a`. With `Side::right` the product is `b * a`. Only
/// `triangle` of `a` is read, and its diagonal is taken as real. `b` and `c` have one shape. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void hemm(const Queue& queue, Side side, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const B& b, const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_symm(detail::Require("hemm"), true, queue, side, triangle, alpha, a, b, beta, c);
}

/// Computes `c = alpha * a * a^T + beta * c` in `triangle` of the symmetric matrix `c`. `a` is n x k and `c` is n x n.
/// For `a^T * a`, pass `transposed(a)`. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView C>
void syrk(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_syrk(detail::Require("syrk"), false, queue, triangle, alpha, a, beta, c);
}

/// Computes `c = alpha * a * a^H + beta * c` in `triangle` of the Hermitian matrix `c`. `a` is n x k and `c` is n x n.
/// `alpha` and `beta` are real, and the diagonal comes out real. For `a^H * a`, pass `conjugate_transposed(a)`. The
/// rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView C>
void herk(const Queue& queue, Triangle triangle, detail::real_of<detail::value_of<C>> alpha, const A& a,
          detail::real_of<detail::value_of<C>> beta, const C& c) {
  detail::checked_syrk(detail::Require("herk"), true, queue, triangle, alpha, a, beta, c);
}

/// Computes `c = alpha * (a * b^T + b * a^T) + beta * c` in `triangle` of the symmetric matrix `c`. `a` and `b` are n x
/// k, and `c` is n x n. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void syr2k(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
           const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_syr2k(detail::Require("syr2k"), false, queue, triangle, alpha, a, b, beta, c);
}

/// Computes `c = alpha * a * b^H + conj(alpha) * b * a^H + beta * c` in `triangle` of the Hermitian matrix `c`. `a` and
/// `b` are n x k, and `c` is n x n. `beta` is real, and the diagonal comes out real. The rules of @ref heddle::blas
/// apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void her2k(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
           detail::real_of<detail::value_of<C>> beta, const C& c) {
  detail::checked_syr2k(detail::Require("her2k"), true, queue, triangle, alpha, a, b, beta, c);
}

/// Computes `b = alpha * a * b` for a triangular matrix, which is `triangle` of the square `a`. With `Side::right` the
/// product is `b * a`. With `Diagonal::unit` the diagonal is taken as ones. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView B>
void trmm(const Queue& queue, Side side, Triangle triangle, Diagonal diagonal, const detail::coefficient_of<B>& alpha,
          const A& a, const B& b) {
  detail::checked_triangular(detail::Require("trmm"), false, queue, side, triangle, diagonal, alpha, a, b);
}

/// Solves triangular systems in place: `b = alpha * inverse(a) * b`. With `Side::right` it computes
/// `alpha * b * inverse(a)`. The matrix is `triangle` of the square `a`. With `Diagonal::unit` the diagonal is taken as
/// ones. A zero on a stored diagonal does not throw, and leaves infinities or NaN in `b`. The rules of
/// @ref heddle::blas apply.
///
/// ```cpp
/// blas::trsm(queue, blas::Side::right, blas::Triangle::upper, blas::Diagonal::stored, 1.0, r, basis);
/// ```
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView B>
void trsm(const Queue& queue, Side side, Triangle triangle, Diagonal diagonal, const detail::coefficient_of<B>& alpha,
          const A& a, const B& b) {
  detail::checked_triangular(detail::Require("trsm"), true, queue, side, triangle, diagonal, alpha, a, b);
}

HEDDLE_ON_DEFAULT_QUEUE(gemm)
HEDDLE_ON_DEFAULT_QUEUE(symm)
HEDDLE_ON_DEFAULT_QUEUE(hemm)
HEDDLE_ON_DEFAULT_QUEUE(syrk)
HEDDLE_ON_DEFAULT_QUEUE(herk)
HEDDLE_ON_DEFAULT_QUEUE(syr2k)
HEDDLE_ON_DEFAULT_QUEUE(her2k)
HEDDLE_ON_DEFAULT_QUEUE(trmm)
HEDDLE_ON_DEFAULT_QUEUE(trsm)

}  // namespace heddle::blas
