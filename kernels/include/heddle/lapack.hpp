// Dense linear systems and least squares, in float, double and their complex forms.
//
// A right-hand side `b` is a vector, or a matrix with one in each column, and is replaced by the solution. A call that
// can find a pivot at fault waits to learn whether it has, and then throws an Error that names it and leaves `b` alone.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/lapack/checked.hpp>

namespace heddle::lapack {

using blas::Triangle;

/// b = inverse(a) * b, by LU with pivoting on a copy of a. Throws if a is singular or not finite.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::Vectors B>
void solve(const Queue& queue, const A& a, const B& b) {
  const detail::LoweredMatrix matrix("solve", queue, a);
  const detail::Lowered result(queue, "B", b);
  matrix.require.square(matrix);
  matrix.require_fit(result);
  decltype(matrix)::Run::solve(matrix.caller, operands::lower(queue), matrix.input(), result.output());
  result.write_back();
}

/// Finds the x that brings a * x nearest to b, or if a is wide, the shortest x that reaches it, by QR on a copy of a.
/// b has as many rows as a's longer side. It gives the right-hand side in its first rows, and gets x in its first rows.
/// Throws if a is not of full rank or not finite.
template <ExecutionSpace Queue, detail::MatrixInput A, detail::Vectors B>
void least_squares(const Queue& queue, const A& a, const B& b) {
  const detail::LoweredMatrix matrix("least_squares", queue, a);
  const detail::Lowered result(queue, "B", b);
  detail::require_room_for_solution(matrix.caller, matrix, result);
  matrix.require_alike(result);
  decltype(matrix)::Run::least_squares(matrix.caller, operands::lower(queue), matrix.input(), result.output());
  result.write_back();
}

/// Replaces a, of any shape, by a unit L below its diagonal and by U. Step k exchanged rows k and pivots(k), counting
/// from 0. Throws if a is singular, with the factors complete, or if it is not finite.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots>
void lu(const Queue& queue, const A& a, const Pivots& pivots) {
  const detail::LoweredMatrix matrix("lu", queue, a);
  matrix.require_one_for_each_step({"the pivots", pivots});
  const detail::LoweredPivots rows(queue, pivots);
  detail::then_write_back(
      [&] { decltype(matrix)::Run::lu(matrix.caller, operands::lower(queue), matrix.output(), rows.data()); }, matrix,
      rows);
}

/// b = inverse(A) * b, given what `lu` made of a square A.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots, detail::Vectors B>
void lu_solve(const Queue& queue, const A& factors, const Pivots& pivots, const B& b) {
  detail::checked_lu_solve("lu_solve", false, queue, factors, pivots, b);
}

/// The same with the conjugate transpose of A.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Pivots, detail::Vectors B>
void lu_solve_adjoint(const Queue& queue, const A& factors, const Pivots& pivots, const B& b) {
  detail::checked_lu_solve("lu_solve_adjoint", true, queue, factors, pivots, b);
}

/// Replaces a triangle of a Hermitian a by L, where a = L * L^H, or by U, where a = U^H * U. The other is never
/// touched. Throws if a is not positive definite or not finite.
template <ExecutionSpace Queue, detail::MatrixView A>
void cholesky(const Queue& queue, Triangle triangle, const A& a) {
  const detail::LoweredMatrix matrix("cholesky", queue, a);
  matrix.require.square(matrix);
  // The transpose of U is the L of a's conjugate, which is what a's transpose holds.
  decltype(matrix)::Run::cholesky(matrix.caller, operands::lower(queue),
                                  triangle == Triangle::lower ? matrix.output() : matrix.output().transposed());
  matrix.write_back();
}
/// With no triangle, the lower one.
template <ExecutionSpace Queue, detail::MatrixView A>
void cholesky(const Queue& queue, const A& a) {
  lapack::cholesky(queue, Triangle::lower, a);
}

/// b = inverse(A) * b, given what `cholesky` made of A.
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
template <ExecutionSpace Queue, detail::MatrixView A, detail::Vectors B>
void cholesky_solve(const Queue& queue, const A& factor, const B& b) {
  lapack::cholesky_solve(queue, Triangle::lower, factor, b);
}

/// Replaces a, of any shape and rank, by R and by the reflectors whose product is Q, as LAPACK's geqrf does. Reflector
/// k is I - tau(k) * v * v^H, where v is 1 at k and then a's column k below the diagonal. Throws if a is not finite.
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

/// b = Q * b, given what `qr` made. It does not wait. On the first columns of the identity it gives those of Q.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau, detail::Vectors B>
void apply_q(const Queue& queue, const A& factors, const Tau& tau, const B& b) {
  HEDDLE_RECORDABLE(queue, lapack::apply_q(queue, factors, tau, b));
  detail::checked_apply_q("apply_q", false, queue, factors, tau, b);
}

/// b = Q^H * b.
template <ExecutionSpace Queue, detail::MatrixView A, detail::VectorView Tau, detail::Vectors B>
void apply_q_adjoint(const Queue& queue, const A& factors, const Tau& tau, const B& b) {
  HEDDLE_RECORDABLE(queue, lapack::apply_q_adjoint(queue, factors, tau, b));
  detail::checked_apply_q("apply_q_adjoint", true, queue, factors, tau, b);
}

/// `least_squares`, given what `qr` made of an A that is not wide.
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
