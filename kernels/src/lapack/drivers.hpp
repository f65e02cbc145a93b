// Each call from start to finish: it factors, by Heddle's kernels or by the vendor's, checks the pivots, and solves.
#pragma once
#include "cholesky.hpp"
#include "condition.hpp"
#include "lu.hpp"
#include "pivot_checks.hpp"
#include "qr.hpp"
#include "vendor.hpp"

namespace heddle::lapack::detail {

/// Of a column that depends on those before it, this many roundings of its sum may be left as its pivot.
inline constexpr int roundings_in_elimination = 4, roundings_in_qr = 8;

/// Factors a matrix that is not empty, and returns the first pivot that is within so many roundings of zero.
template <class Queue, class T>
Index factor_and_judge(const Queue& queue, Matrix<T> a, int* pivots, Index roundings) {
  const Workspace<Queue, Index> finding(queue, 1);
  const bool is_vendors = Vendor<Queue, T>::lu(queue, a, pivots, finding.data());
  if (!is_vendors) factor_lu(queue, a, pivots);
  const Index steps = heddle::min(a.rows, a.columns);
  const Matrix<const T> square = a.block(0, 0, steps, steps).input();
  return check_pivots(queue, CheckPivots<T>{{},
                                            square,
                                            square,
                                            Fault::singular,
                                            roundings * epsilon_v<real_of<T>>,
                                            is_vendors ? finding.data() : nullptr});
}

template <class Queue, class T>
void Kernels<Queue, T>::lu(Caller caller, const Queue& queue, Matrix<T> a, int* pivots) {
  if (a.size() == 0) return;
  PivotFault::report(caller, factor_and_judge(queue, a, pivots, roundings_in_elimination));
  judge_overhang(caller, queue, a.input());
}

template <class Queue, class T>
void Kernels<Queue, T>::lu_solve(Caller caller, const Queue& queue, Matrix<const T> factors, const int* pivots,
                                 Matrix<T> b, bool is_adjoint) {
  check_diagonal(caller, queue, factors.rows, JudgeDiagonal<T>{{}, factors, pivots, Fault::singular});
  solve_with_lu(queue, factors, pivots, b, is_adjoint);
}

template <class Queue, class T>
void Kernels<Queue, T>::solve(Caller caller, const Queue& queue, Matrix<const T> a, Matrix<T> b) {
  if (a.rows == 0) return;
  const Copy<Queue, T> factors(queue, a, !runs_on_host<Queue> || a.runs_down());
  const Workspace<Queue, int> pivots(queue, a.rows);
  // Later steps magnify the rounding error in a dependent column, the more so the more there are.
  const Index growth = heddle::clamp<Index>(a.rows / 4, 1, 64);
  const Index suspect = factor_and_judge(queue, factors.matrix, pivots.data(), growth * roundings_in_elimination);
  if (suspect != PivotFault::none) {
    // A large row's rounding error may have been chosen over a small row's true element.
    factors.copy(queue, factors.matrix, a);
    balance_rows(queue, a, factors.matrix);
    const Workspace<Queue, real_of<T>> column_norms(queue, a.rows);
    norms(queue, factors.matrix.input(), Matrix<real_of<T>>::packed(column_norms.data(), a.rows), false);
    lu(caller, queue, factors.matrix, pivots.data());
    if (least_singular_value(queue, factors.matrix.input(), pivots.data(), column_norms.data()) <=
        roundings_in_elimination * epsilon_v<real_of<T>>)
      PivotFault::report(caller, suspect);
    balance_rows(queue, a, b);
  }
  solve_with_lu(queue, factors.matrix.input(), pivots.data(), b, false);
}

template <class Queue, class T>
void Kernels<Queue, T>::cholesky(Caller caller, const Queue& queue, Matrix<T> a) {
  if (a.rows == 0) return;
  const Workspace<Queue, int> failed_step(queue, 1);
  const Workspace<Queue, T> diagonal(queue, a.rows);
  assign(queue, Matrix<T>::packed(diagonal.data(), a.rows), a.diagonal().input());
  const bool is_vendors = Vendor<Queue, T>::cholesky(queue, a, failed_step.data());
  if (!is_vendors) factor_cholesky(queue, a);
  constexpr int roundings = roundings_in_elimination * (Complex<T> ? 2 : 1);
  check_diagonal(caller, queue, a.rows,
                 JudgeRoots<T>{{},
                               a.input(),
                               diagonal.data(),
                               roundings * epsilon_v<real_of<T>>,
                               is_vendors ? failed_step.data() : nullptr});
}

template <class Queue, class T>
void Kernels<Queue, T>::cholesky_solve(Caller caller, const Queue& queue, Matrix<const T> factor, Matrix<T> b) {
  check_diagonal(caller, queue, factor.rows, JudgeDiagonal<T>{{}, factor, nullptr, Fault::indefinite});
  divide(queue, Triangle::lower, Diagonal::stored, factor, b);
  divide(queue, Triangle::upper, Diagonal::stored, adjoint(factor), b);
}

template <class Queue, class T>
void reflect_columns(const Queue& queue, Matrix<T> a, Matrix<T> tau) {
  if (tau.rows != 0 && !Vendor<Queue, T>::qr(queue, a, tau)) factor_qr(queue, a, tau);
}

/// A NaN or an infinity anywhere in a column reaches R.
template <class Queue, class T>
void judge_r(Caller caller, const Queue& queue, Matrix<const T> factors, Fault fault) {
  const Index steps = heddle::min(factors.rows, factors.columns);
  if (steps == 0) return;
  const Matrix<const T> r = factors.block(0, 0, steps, steps);
  PivotFault::report(caller,
                     check_pivots(queue, CheckPivots<T>{{}, {}, r, fault, roundings_in_qr * epsilon_v<real_of<T>>}));
  judge_overhang(caller, queue, factors.some_rows(0, steps));
}

template <class Queue, class T>
void Kernels<Queue, T>::qr(Caller caller, const Queue& queue, Matrix<T> a, Matrix<T> tau) {
  reflect_columns(queue, a, tau);
  judge_r(caller, queue, a.input(), Fault::not_finite);
}

template <class Queue, class T>
void Kernels<Queue, T>::apply_q(const Queue& queue, Matrix<const T> factors, Matrix<const T> tau, Matrix<T> b,
                                bool is_adjoint) {
  reflect_all(queue, factors, tau, b, is_adjoint);
}

template <class Queue, class T>
void Kernels<Queue, T>::qr_solve(Caller caller, const Queue& queue, Matrix<const T> factors, Matrix<const T> tau,
                                 Matrix<T> b) {
  judge_r(caller, queue, factors, Fault::rank_deficient);
  reflect_all(queue, factors, tau, b, true);
  divide(queue, Triangle::upper, Diagonal::stored, factors.some_rows(0, tau.rows), b.some_rows(0, tau.rows));
}

/// A wide matrix is R^H * Q^H, where Q * R is its adjoint.
template <class Queue, class T>
void Kernels<Queue, T>::least_squares(Caller caller, const Queue& queue, Matrix<const T> a, Matrix<T> b) {
  const bool is_wide = a.rows < a.columns;
  const Copy<Queue, T> copy(queue, is_wide ? adjoint(a) : a, true);
  const Matrix<const T> factors = copy.matrix.input();
  const Index steps = factors.columns;
  const Workspace<Queue, T> storage(queue, steps);
  const auto tau = Matrix<T>::packed(storage.data(), steps);
  reflect_columns(queue, copy.matrix, tau);
  if (!is_wide) return qr_solve(caller, queue, factors, tau.input(), b);
  judge_r(caller, queue, factors, Fault::rank_deficient);
  divide(queue, Triangle::lower, Diagonal::stored, adjoint(factors.some_rows(0, steps)), b.some_rows(0, steps));
  axpby(queue, Axpby<T>{{}, {}, {}, b.some_rows(steps, b.rows - steps)});
  reflect_all(queue, factors, tau.input(), b, false);
}

}  // namespace heddle::lapack::detail

#define HEDDLE_LAPACK_KERNELS(Queue, T) template struct Kernels<Queue, T>;
