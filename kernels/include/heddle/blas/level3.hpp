// Level 3: matrices. Inputs are given, and zero coefficients are treated, as at level 2.
#pragma once
#include <heddle/blas/detail/checked_products.hpp>

namespace heddle::blas {

/// c = alpha * a * b + beta * c. Products of half_t or bhalf_t are summed in float.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void gemm(const Queue& queue, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
          const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_gemm(detail::Require("gemm"), queue, alpha, a, b, beta, c);
}

/// c = alpha * a * b + beta * c, or with b * a on the right, for a symmetric a of which only `triangle` is read.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void symm(const Queue& queue, Side side, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const B& b, const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_symm(detail::Require("symm"), false, queue, side, triangle, alpha, a, b, beta, c);
}

/// The same for a Hermitian a, whose diagonal is taken as real.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void hemm(const Queue& queue, Side side, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const B& b, const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_symm(detail::Require("hemm"), true, queue, side, triangle, alpha, a, b, beta, c);
}

/// c = alpha * a * a^T + beta * c, in one triangle.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView C>
void syrk(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a,
          const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_syrk(detail::Require("syrk"), false, queue, triangle, alpha, a, beta, c);
}

/// c = alpha * a * a^H + beta * c, in one triangle. The diagonal comes out real.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView C>
void herk(const Queue& queue, Triangle triangle, detail::real_of<detail::value_of<C>> alpha, const A& a,
          detail::real_of<detail::value_of<C>> beta, const C& c) {
  detail::checked_syrk(detail::Require("herk"), true, queue, triangle, alpha, a, beta, c);
}

/// c = alpha * (a * b^T + b * a^T) + beta * c, in one triangle.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void syr2k(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
           const detail::coefficient_of<C>& beta, const C& c) {
  detail::checked_syr2k(detail::Require("syr2k"), false, queue, triangle, alpha, a, b, beta, c);
}

/// c = alpha * a * b^H + conj(alpha) * b * a^H + beta * c, in one triangle. The diagonal comes out real.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixInput B, detail::MatrixView C>
void her2k(const Queue& queue, Triangle triangle, const detail::coefficient_of<C>& alpha, const A& a, const B& b,
           detail::real_of<detail::value_of<C>> beta, const C& c) {
  detail::checked_syr2k(detail::Require("her2k"), true, queue, triangle, alpha, a, b, beta, c);
}

/// b = alpha * a * b, or alpha * b * a on the right, for a triangular a.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::MatrixView B>
void trmm(const Queue& queue, Side side, Triangle triangle, Diagonal diagonal, const detail::coefficient_of<B>& alpha,
          const A& a, const B& b) {
  detail::checked_triangular(detail::Require("trmm"), false, queue, side, triangle, diagonal, alpha, a, b);
}

/// The same with inverse(a).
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
