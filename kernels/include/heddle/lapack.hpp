// Dense linear systems and least squares, in float, double and their complex forms.
//
// A right-hand side `b` is a vector, or a matrix with one in each column, and is replaced by the solution. A call that
// can find a pivot at fault waits to learn whether it has, and then throws an Error that names it and leaves `b` alone.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/lapack/checked.hpp>

/// @details Include `<heddle/lapack.hpp>` and link `Heddle::kernels`. Most programs need only `solve` and
/// `least_squares`.
///
/// **Rules for every routine**
///
/// - The host calls it, with an optional queue first. Without one it uses the default queue of its operands.
/// - Elements are `float`, `double` or their complex forms. A call's matrices share one element type, and may have any
///   layout or strides. No side of a matrix may exceed 2^31 - 1.
/// - The right-hand side `b` is a vector, or a matrix with one in each column. The solution replaces it.
/// - It waits until it has checked the pivots, so a graph cannot record it. `apply_q` and `apply_q_adjoint` do not
///   wait.
/// - A bad pivot throws a `heddle::Error` that names the first one, counting from 0, and leaves `b` as it was. A pivot
///   is bad if it is not finite, is zero, or is no larger than the rounding error of what was subtracted from it.
/// - Shapes that do not fit throw too, and so does an output that shares an element with another operand.
/// - With Heddle's own kernels, the bits do not depend on the thread count. With `HEDDLE_VENDOR_BLAS` on, a call may go
///   to cuSOLVER or to a LAPACK.
namespace heddle::lapack {

using blas::Triangle;

/// Solves a square system in place: `b = inverse(a) * b`. It uses LU with pivoting on a copy of `a`, which may be
/// `blas::transposed` or `blas::conjugated`. It throws if `a` is singular or not finite. Where a pivot is nearly bad,
/// it also estimates the condition number, and throws if `a` is singular to working precision. The rules of
/// @ref heddle::lapack apply.
///
/// ```cpp
/// lapack::solve(a, b);  // b now holds x, where a x = b
/// ```
template <ExecutionSpace Queue, detail::MatrixInput A, detail::Vectors B>
void solve(const Queue& queue, const A& a, const B& b) {
  const detail::LoweredMatrix matrix("solve", queue, a);
  const detail::Lowered result(queue, "B", b);
  matrix.require.square(matrix);
  matrix.require_fit(result);
  decltype(matrix)::Run::solve(matrix.caller, operands::lower(queue), matrix.input(), result.output());
  result.write_back();
}

/// Finds the x that brings `a * x` nearest to `b`, by QR on a copy of `a`. If `a` is wide, it finds the shortest x that
/// reaches `b`. `b` has as many rows as the longer side of `a`. Its first rows give the right-hand side, and its first
/// rows get x. It throws if `a` does not have full rank or is not finite. The rules of @ref heddle::lapack apply.
///
/// ```cpp
/// lapack::least_squares(design, values);  // the best fit is in the first rows of values
/// ```
template <ExecutionSpace Queue, detail::MatrixInput A, detail::Vectors B>
void least_squares(const Queue& queue, const A& a, const B& b) {
  const detail::LoweredMatrix matrix("least_squares", queue, a);
  const detail::Lowered result(queue, "B", b);
  detail::require_room_for_solution(matrix.caller, matrix, result);
  matrix.require_alike(result);
  decltype(matrix)::Run::least_squares(matrix.caller, operands::lower(queue), matrix.input(), result.output());
  result.write_back();
}

/// Replaces `a`, of any shape, by its LU factors, with row exchanges. L lies below the diagonal, and its own diagonal
/// of ones is not stored. `pivots` is a view of `int` or a wider integer, as long as the shorter side of `a`. Step k
/// exchanged rows k and `pivots(k)`, counting from 0. It throws if `a` is not finite. It also throws if `a` is
/// singular, and the factors are then still complete. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots>
void lu(const Queue& queue, const A& a, const Pivots& pivots) {
  const detail::LoweredMatrix matrix("lu", queue, a);
  matrix.require_one_for_each_step({"the pivots", pivots});
  const detail::LoweredPivots rows(queue, pivots);
  detail::then_write_back(
      [&] { decltype(matrix)::Run::lu(matrix.caller, operands::lower(queue), matrix.output(), rows.data()); }, matrix,
      rows);
}

/// Computes `b = inverse(A) * b`, from the `factors` and `pivots` that `lu` made of a square matrix A. It throws if the
/// factors are singular, or a pivot index is one that `lu` cannot have written. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots, detail::Vectors B>
void lu_solve(const Queue& queue, const A& factors, const Pivots& pivots, const B& b) {
  detail::checked_lu_solve("lu_solve", false, queue, factors, pivots, b);
}

/// Computes `b = inverse(A^H) * b`, from the `factors` and `pivots` that `lu` made of a square matrix A. `A^H` is the
/// conjugate transpose. It throws if the factors are singular, or a pivot index is one that `lu` cannot have written.
/// The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots, detail::Vectors B>
void lu_solve_adjoint(const Queue& queue, const A& factors, const Pivots& pivots, const B& b) {
  detail::checked_lu_solve("lu_solve_adjoint", true, queue, factors, pivots, b);
}

/// Replaces `triangle` of the Hermitian matrix `a` by its Cholesky factor. The lower one becomes L, where
/// `a = L * L^H`, and the upper one becomes U, where `a = U^H * U`. The other triangle is never touched. It throws if
/// `a` is not positive definite or not finite. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A>
void cholesky(const Queue& queue, Triangle triangle, const A& a) {
  const detail::LoweredMatrix matrix("cholesky", queue, a);
  matrix.require.square(matrix);
  // The transpose of U is the L of a's conjugate, which is what a's transpose holds.
  decltype(matrix)::Run::cholesky(matrix.caller, operands::lower(queue),
                                  triangle == Triangle::lower ? matrix.output() : matrix.output().transposed());
  matrix.write_back();
}
/// Replaces the lower triangle of `a` by its Cholesky factor, as `cholesky(queue, Triangle::lower, a)` does.
template <ExecutionSpace Queue, detail::MatrixView A>
void cholesky(const Queue& queue, const A& a) {
  lapack::cholesky(queue, Triangle::lower, a);
}

/// Computes `b = inverse(A) * b`, from the `factor` that `cholesky` made of A. `triangle` is the one that `cholesky`
/// was given. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::Vectors B>
void cholesky_solve(const Queue& queue, Triangle triangle, const A& factor, const B& b) {
  const detail::LoweredMatrix matrix("cholesky_solve", queue, factor);
  const detail::Lowered result(queue, "B", b);
  matrix.require.square(matrix);
  matrix.require_fit(result);
  decltype(matrix)::Run::cholesky_solve(
      matrix.caller, operands::lower(queue),
      triangle == Triangle::lower ? matrix.input() : matrix.input().transposed().conjugated(), result.output());
  result.write_back();
}
/// Computes `b = inverse(A) * b`, from the `factor` that `cholesky` left in the lower triangle. The rules of
/// @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::Vectors B>
void cholesky_solve(const Queue& queue, const A& factor, const B& b) {
  lapack::cholesky_solve(queue, Triangle::lower, factor, b);
}

/// Replaces `a`, of any shape and rank, by its QR factors, as LAPACK's `geqrf` does. R lies on and above the diagonal,
/// and Q is a product of Householder reflectors. Reflector k is `I - tau(k) * v * v^H`, where v is 1 at k and then
/// column k of `a` below the diagonal. `tau` is as long as the shorter side of `a`. It throws if `a` is not finite. The
/// rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau>
void qr(const Queue& queue, const A& a, const Tau& tau) {
  const detail::LoweredMatrix matrix("qr", queue, a);
  const detail::Lowered scales(queue, "tau", tau);
  matrix.require_alike(scales);
  matrix.require_one_for_each_step(scales);
  decltype(matrix)::Run::qr(matrix.caller, operands::lower(queue), matrix.output(), scales.output());
  matrix.write_back();
  scales.write_back();
}

/// Computes `b = Q * b`, from the `factors` and `tau` that `qr` made. `b` has as many rows as `factors`. On the first
/// columns of the identity it gives those of Q. It does not wait. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau, detail::Vectors B>
void apply_q(const Queue& queue, const A& factors, const Tau& tau, const B& b) {
  HEDDLE_RECORDABLE(queue, lapack::apply_q(queue, factors, tau, b));
  detail::checked_apply_q("apply_q", false, queue, factors, tau, b);
}

/// Computes `b = Q^H * b`, from the `factors` and `tau` that `qr` made. `b` has as many rows as `factors`. It does not
/// wait. The rules of @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau, detail::Vectors B>
void apply_q_adjoint(const Queue& queue, const A& factors, const Tau& tau, const B& b) {
  HEDDLE_RECORDABLE(queue, lapack::apply_q_adjoint(queue, factors, tau, b));
  detail::checked_apply_q("apply_q_adjoint", true, queue, factors, tau, b);
}

/// Finds the x that brings `A * x` nearest to `b`, from the `factors` and `tau` that `qr` made of A. `b` has as many
/// rows as A, and its first rows get x. It throws if A is wide or does not have full rank. The rules of
/// @ref heddle::lapack apply.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau, detail::Vectors B>
void qr_solve(const Queue& queue, const A& factors, const Tau& tau, const B& b) {
  detail::with_reflectors("qr_solve", queue, factors, tau, b, [&]<class M>(const M& matrix, auto scales, auto result) {
    detail::require_tall(matrix.caller, matrix);
    M::Run::qr_solve(matrix.caller, operands::lower(queue), matrix.input(), scales, result);
  });
}

HEDDLE_ON_DEFAULT_QUEUE(solve)
HEDDLE_ON_DEFAULT_QUEUE(least_squares)
HEDDLE_ON_DEFAULT_QUEUE(lu)
HEDDLE_ON_DEFAULT_QUEUE(lu_solve)
HEDDLE_ON_DEFAULT_QUEUE(lu_solve_adjoint)
HEDDLE_ON_DEFAULT_QUEUE(cholesky)
HEDDLE_ON_DEFAULT_QUEUE(cholesky_solve)
HEDDLE_ON_DEFAULT_QUEUE(qr)
HEDDLE_ON_DEFAULT_QUEUE(apply_q)
HEDDLE_ON_DEFAULT_QUEUE(apply_q_adjoint)
HEDDLE_ON_DEFAULT_QUEUE(qr_solve)

}  // namespace heddle::lapack
