// Factorisations and solves of one small problem, inside a kernel. A right-hand side is a vector or a matrix, and is
// replaced by the solution.
#pragma once
#include <heddle/batched/elimination.hpp>
#include <heddle/batched/products.hpp>
#include <heddle/batched/tridiagonal.hpp>

namespace heddle::batched {
namespace detail {

template <class ThreadGroup, class A, class B>
HEDDLE_FORCEINLINE_FUNCTION Status substitute_back(const ThreadGroup& thread_group, const A& factors, const B& b) {
  detail::substitute(thread_group, Triangle::upper, Diagonal::stored, [&](int i, int k) { return factors(i, k); }, b);
  return detail::check_finite(thread_group, b);
}

}  // namespace detail

namespace one {

/// Replaces the square matrix `a` by its LU factors. L lies below the diagonal, and its own diagonal of ones is not
/// stored. Step k exchanged rows k and `pivots(k)`.
template <class ThreadGroup, class A, class Pivots>
HEDDLE_FUNCTION Status lu(const ThreadGroup& thread_group, const A& a, const Pivots& pivots) {
  detail::expect_fit(pivots.extent_int(0) == a.extent_int(0));
  detail::expect_disjoint("lu", a);
  detail::expect_disjoint("lu", pivots, a);
  const auto record = [&](int k, int row) {
    detail::share(thread_group, 0, 1, [&](int /*only*/) { pivots(k) = row; });
  };
  return detail::eliminate<true>(thread_group, a, record, [](int /*i*/, const auto& /*factor*/, int /*k*/) {});
}

/// Solves in place in `b`, from the `factors` and `pivots` that a successful `lu` made.
template <class ThreadGroup, class A, class Pivots, class B>
HEDDLE_FUNCTION Status lu_solve(const ThreadGroup& thread_group, const A& factors, const Pivots& pivots, const B& b) {
  const int order = factors.extent_int(0);
  detail::expect_fit(factors.extent_int(1) == order && pivots.extent_int(0) == order && b.extent_int(0) == order);
  detail::expect_disjoint("lu_solve", b, factors, pivots);
  // A factorisation that failed has not written all its pivots.
  const Status status = detail::worst(thread_group, order, [&](int k) {
    return pivots(k) < k || pivots(k) >= order || factors(k, k) == detail::element_of<A>() ? Status::singular
                                                                                           : Status::success;
  });
  if (status != Status::success) return status;
  detail::share(thread_group, 0, b.extent_int(1), [&](int j) {
    for (int k = 0; k < order; ++k) detail::swap_in_column(b, j, k, pivots(k));
  });
  detail::barrier(thread_group);
  detail::substitute(thread_group, Triangle::lower, Diagonal::unit, [&](int i, int k) { return factors(i, k); }, b);
  return detail::substitute_back(thread_group, factors, b);
}

/// Computes `b = inverse(a) * b`, by elimination with row exchanges. It overwrites `a`, and needs no room for pivots.
template <class ThreadGroup, class A, class B>
HEDDLE_FUNCTION Status solve(const ThreadGroup& thread_group, const A& a, const B& b) {
  detail::expect_fit(b.extent_int(0) == a.extent_int(0));
  detail::expect_disjoint("solve", a);
  detail::expect_disjoint("solve", b, a);
  const auto exchange = [&](int k, int row) {
    if (row != k) detail::share(thread_group, 0, b.extent_int(1), [&](int j) { detail::swap_in_column(b, j, k, row); });
  };
  const auto subtract = [&](int i, const auto& factor, int k) {
    detail::for_each_column(b, [&](int j) { detail::at(b, i, j) -= factor * detail::at(b, k, j); });
  };
  const Status status = detail::eliminate<false>(thread_group, a, exchange, subtract);
  return status == Status::success ? detail::substitute_back(thread_group, a, b) : status;
}

/// Replaces the lower triangle of the Hermitian matrix `a` by L, where `a = L * L^H`. The rest is never touched.
template <class ThreadGroup, class A>
HEDDLE_FUNCTION Status cholesky(const ThreadGroup& thread_group, const A& a) {
  using T = detail::element_of<A>;
  using Real = detail::real_of<T>;
  const int order = a.extent_int(0);
  detail::expect_fit(order == a.extent_int(1));
  detail::expect_disjoint("cholesky", a);
  for (int k = 0; k < order; ++k) {
    const Real given = detail::real_part(a(k, k));
    Real subtracted = 0;
    for (int j = 0; j < k; ++j) subtracted += detail::real_part(a(k, j) * detail::conjugate_if<T>(true, a(k, j)));
    detail::barrier(thread_group);
    if (!detail::is_finite(given - subtracted)) return Status::not_finite;
    if (detail::is_rounding_error<T>(given - subtracted, subtracted, order)) return Status::not_positive_definite;
    const Real root = heddle::sqrt(given - subtracted);
    detail::share(thread_group, k, order, [&](int i) {
      detail::widened<T> sum = a(i, k);
      for (int j = 0; j < k; ++j) sum -= a(i, j) * detail::conjugate_if<T>(true, a(k, j));
      a(i, k) = i == k ? T(root) : T(sum / root);
    });
    detail::barrier(thread_group);
  }
  return Status::success;
}

/// Solves in place in `b`, from the `factor` that a successful `cholesky` made.
template <class ThreadGroup, class A, class B>
HEDDLE_FUNCTION Status cholesky_solve(const ThreadGroup& thread_group, const A& factor, const B& b) {
  detail::expect_fit(factor.extent_int(0) == factor.extent_int(1) && b.extent_int(0) == factor.extent_int(0));
  detail::expect_disjoint("cholesky_solve", b, factor);
  detail::substitute(thread_group, Triangle::lower, Diagonal::stored, [&](int i, int k) { return factor(i, k); }, b);
  detail::substitute(
      thread_group, Triangle::upper, Diagonal::stored,
      [&](int i, int k) { return detail::conjugate_if<detail::element_of<A>>(true, factor(k, i)); }, b);
  return detail::check_finite(thread_group, b);
}

/// Solves a tridiagonal system in place in `b`, with row exchanges. `middle` is the main diagonal. `lower` and `upper`
/// are those beside it, and are one element shorter. All three are overwritten. In a team, one thread does the work.
template <class ThreadGroup, class Lower, class Middle, class Upper, class B>
HEDDLE_FUNCTION Status solve_tridiagonal(const ThreadGroup& thread_group, const Lower& lower, const Middle& middle,
                                         const Upper& upper, const B& b) {
  const int shorter = heddle::max(middle.extent_int(0) - 1, 0);
  detail::expect_fit(lower.extent_int(0) == shorter && upper.extent_int(0) == shorter &&
                     b.extent_int(0) == middle.extent_int(0));
  detail::expect_disjoint("solve_tridiagonal", lower);
  detail::expect_disjoint("solve_tridiagonal", middle, lower);
  detail::expect_disjoint("solve_tridiagonal", upper, lower, middle);
  detail::expect_disjoint("solve_tridiagonal", b, lower, middle, upper);
  return detail::worst(thread_group, 1, [&](int /*only*/) {
    return detail::Tridiagonal<Lower, Middle, Upper, B>{lower, middle, upper, b}.solve();
  });
}

}  // namespace one
}  // namespace heddle::batched
