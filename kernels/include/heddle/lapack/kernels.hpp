// The factorisations and solves on plain matrices, which the library holds compiled.
#pragma once
#include <heddle/blas/options.hpp>
#include <heddle/operands/checks.hpp>
#include <heddle/operands/matrix.hpp>

namespace heddle::lapack::detail {

using namespace operands;

/// What an error names: the routine, and the view that holds the matrix.
struct Caller {
  const char* routine;
  const char* label;
};

/// Throws unless `b` has a row for each of a's rows and for each of its columns, and no more.
void require_room_for_solution(Caller caller, const Operand& a, const Operand& b);
void require_tall(Caller caller, const Operand& a);
/// Pivots and the vendors' libraries count in 32 bits.
void require_countable(Caller caller, const Operand& a);

/// Each call that takes a Caller waits, and throws if a pivot is at fault.
template <class Queue, class T>
struct Kernels {
  static_assert(BlasScalar<T>, "lapack takes float, double and their complex forms.");

  static void lu(Caller caller, const Queue& queue, Matrix<T> a, int* pivots);
  static void lu_solve(Caller caller, const Queue& queue, Matrix<const T> factors, const int* pivots, Matrix<T> b,
                       bool is_adjoint);
  /// Of the lower triangle.
  static void cholesky(Caller caller, const Queue& queue, Matrix<T> a);
  static void cholesky_solve(Caller caller, const Queue& queue, Matrix<const T> factor, Matrix<T> b);
  static void qr(Caller caller, const Queue& queue, Matrix<T> a, Matrix<T> tau);
  static void apply_q(const Queue& queue, Matrix<const T> factors, Matrix<const T> tau, Matrix<T> b, bool is_adjoint);
  static void qr_solve(Caller caller, const Queue& queue, Matrix<const T> factors, Matrix<const T> tau, Matrix<T> b);
  static void solve(Caller caller, const Queue& queue, Matrix<const T> a, Matrix<T> b);
  static void least_squares(Caller caller, const Queue& queue, Matrix<const T> a, Matrix<T> b);
};

}  // namespace heddle::lapack::detail
