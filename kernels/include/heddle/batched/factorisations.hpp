// Factorisations and solves of one small problem, inside a kernel. A right-hand side is a vector or a matrix, and is
// replaced by the solution.
#pragma once
#include <heddle/batched/products.hpp>

namespace heddle::batched {
namespace detail {

/// Whether a pivot could be nothing but the error in subtracting `count` terms whose sizes add up to `subtracted`.
template <class Real>
HEDDLE_FORCEINLINE_FUNCTION bool is_rounding_error(Real pivot, Real subtracted, int count) {
  return pivot <= static_cast<Real>(4 * count) * epsilon_v<Real> * subtracted;
}

template <class M>
HEDDLE_FORCEINLINE_FUNCTION void swap_in_column(const M& matrix, int column, int row, int other_row) {
  swap_values(at(matrix, row, column), at(matrix, other_row, column));
}

/// Right of the diagonal of `pivot_row`. A few elements are read before any is written, so that the loads overlap.
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION void subtract_row(const A& a, int row, const T& factor, int pivot_row) {
  constexpr int together = 4;
  int j = pivot_row + 1;
  HEDDLE_UNROLL(1)
  for (; j + together <= a.extent_int(1); j += together) {
    T results[together];
    for (int n = 0; n < together; ++n) results[n] = a(row, j + n) - factor * a(pivot_row, j + n);
    for (int n = 0; n < together; ++n) a(row, j + n) = results[n];
  }
  HEDDLE_UNROLL(1)
  for (; j < a.extent_int(1); ++j) a(row, j) -= factor * a(pivot_row, j);
}

/// LU with partial pivoting. Each step's exchange goes to `exchange(k, pivot_row)`, which everyone calls, and
/// each multiple of row k that is taken from row i to `subtract(i, factor, k)`.
template <class Crew, class A, class Exchange, class Subtract>
HEDDLE_FUNCTION Status eliminate(const Crew& crew, const A& a, const Exchange& exchange, const Subtract& subtract) {
  using T = element_of<A>;
  using Real = real_of<T>;
  const int order = a.extent_int(0);
  expect_fit(order == a.extent_int(1));
  for (int k = 0; k < order; ++k) {
    const auto best =
        gather(crew, k, order, combine::Extreme<Real, int, false>(), [&](int i, ValLocScalar<Real, int>& largest) {
          const Real size = is_finite(a(i, k)) ? magnitude(a(i, k)) : infinity_v<Real>;
          if (size > largest.val) largest = {size, i};
        });
    if (!is_finite(best.val)) return Status::not_finite;
    if (best.val == 0) return Status::singular;
    if (best.loc != k) share(crew, 0, order, [&](int j) { swap_in_column(a, j, k, best.loc); });
    exchange(k, best.loc);
    barrier(crew);
    share(crew, k + 1, order, [&](int i) {
      const T factor = a(i, k) / a(k, k);
      a(i, k) = factor;
      subtract_row(a, i, factor, k);
      subtract(i, factor, k);
    });
    barrier(crew);
  }
  return worst(crew, order, [&](int k) {
    Real subtracted = 0;
    for (int j = 0; j < k; ++j) subtracted += magnitude(a(k, j)) * magnitude(a(j, k));
    return is_rounding_error(magnitude(a(k, k)), subtracted, order) ? Status::singular : Status::success;
  });
}

template <class Crew, class A, class B>
HEDDLE_FUNCTION Status substitute_back(const Crew& crew, const A& factors, const B& b) {
  substitute(crew, Triangle::upper, Diagonal::stored, [&](int i, int k) { return factors(i, k); }, b);
  return check_finite(crew, b);
}

/// Elimination with partial pivoting, which leaves a second upper diagonal in `lower`.
template <class Lower, class Middle, class Upper, class B>
HEDDLE_FUNCTION Status solve_tridiagonal(const Lower& lower, const Middle& middle, const Upper& upper, const B& b) {
  using T = element_of<Middle>;
  const int order = middle.extent_int(0);
  const int columns = b.extent_int(1);
  // The sizes that were subtracted from the next pivot.
  real_of<T> subtracted = 0;
  for (int k = 0; k < order; ++k) {
    const bool is_last = k + 1 == order;
    const bool exchanges = !is_last && magnitude(lower(k)) > magnitude(middle(k));
    if (!is_finite(middle(k)) || !(is_last || is_finite(lower(k)))) return Status::not_finite;
    if (!exchanges && is_rounding_error(magnitude(middle(k)), subtracted, 1)) return Status::singular;
    if (is_last) break;
    T beyond{};
    if (exchanges) {
      swap_values(middle(k), lower(k));
      swap_values(upper(k), middle(k + 1));
      if (k + 2 < order) swap_values(beyond, upper(k + 1));
      for (int j = 0; j < columns; ++j) swap_in_column(b, j, k, k + 1);
    }
    const T factor = lower(k) / middle(k);
    subtracted = magnitude(factor * upper(k));
    middle(k + 1) -= factor * upper(k);
    if (exchanges && k + 2 < order) upper(k + 1) = -factor * beyond;
    lower(k) = beyond;
    for (int j = 0; j < columns; ++j) at(b, k + 1, j) -= factor * at(b, k, j);
  }
  bool is_sound = true;
  for (int k = order - 1; k >= 0; --k) {
    for (int j = 0; j < columns; ++j) {
      element_of<B> x = at(b, k, j);
      if (k + 1 < order) x -= upper(k) * at(b, k + 1, j);
      if (k + 2 < order) x -= lower(k) * at(b, k + 2, j);
      x /= middle(k);
      is_sound = is_sound && is_finite(x);
      at(b, k, j) = x;
    }
  }
  return is_sound ? Status::success : Status::not_finite;
}

}  // namespace detail

namespace one {

/// Replaces a by its factors: a unit L below the diagonal, and U. Step k exchanged rows k and pivots(k).
template <class Crew, class A, class Pivots>
HEDDLE_FUNCTION Status lu(const Crew& crew, const A& a, const Pivots& pivots) {
  detail::expect_fit(pivots.extent_int(0) == a.extent_int(0));
  const auto record = [&](int k, int row) { detail::share(crew, 0, 1, [&](int /*only*/) { pivots(k) = row; }); };
  return detail::eliminate(crew, a, record, [](int /*i*/, const detail::element_of<A>& /*factor*/, int /*k*/) {});
}

/// Solves with what a successful `lu` left.
template <class Crew, class A, class Pivots, class B>
HEDDLE_FUNCTION Status lu_solve(const Crew& crew, const A& factors, const Pivots& pivots, const B& b) {
  const int order = factors.extent_int(0);
  detail::expect_fit(factors.extent_int(1) == order && pivots.extent_int(0) == order && b.extent_int(0) == order);
  // A factorisation that failed has not written all its pivots.
  const Status status = detail::worst(crew, order, [&](int k) {
    return pivots(k) < k || pivots(k) >= order || factors(k, k) == detail::element_of<A>() ? Status::singular
                                                                                           : Status::success;
  });
  if (status != Status::success) return status;
  detail::share(crew, 0, b.extent_int(1), [&](int j) {
    for (int k = 0; k < order; ++k) detail::swap_in_column(b, j, k, pivots(k));
  });
  detail::barrier(crew);
  detail::substitute(crew, Triangle::lower, Diagonal::unit, [&](int i, int k) { return factors(i, k); }, b);
  return detail::substitute_back(crew, factors, b);
}

/// `lu` and `lu_solve` in one, with no need to store the pivots.
template <class Crew, class A, class B>
HEDDLE_FUNCTION Status solve(const Crew& crew, const A& a, const B& b) {
  detail::expect_fit(b.extent_int(0) == a.extent_int(0));
  const auto exchange = [&](int k, int row) {
    if (row != k) detail::share(crew, 0, b.extent_int(1), [&](int j) { detail::swap_in_column(b, j, k, row); });
  };
  const auto subtract = [&](int i, const detail::element_of<A>& factor, int k) {
    HEDDLE_UNROLL(1)
    for (int j = 0; j < b.extent_int(1); ++j) detail::at(b, i, j) -= factor * detail::at(b, k, j);
  };
  const Status status = detail::eliminate(crew, a, exchange, subtract);
  return status == Status::success ? detail::substitute_back(crew, a, b) : status;
}

/// Replaces the lower triangle of a Hermitian a by L, where a = L * L^H. The rest is never touched.
template <class Crew, class A>
HEDDLE_FUNCTION Status cholesky(const Crew& crew, const A& a) {
  using T = detail::element_of<A>;
  using Real = detail::real_of<T>;
  const int order = a.extent_int(0);
  detail::expect_fit(order == a.extent_int(1));
  for (int k = 0; k < order; ++k) {
    const Real given = detail::real_part(a(k, k));
    Real subtracted = 0;
    for (int j = 0; j < k; ++j) subtracted += detail::real_part(a(k, j) * detail::conjugate_if<T>(true, a(k, j)));
    detail::barrier(crew);
    if (!detail::is_finite(given - subtracted)) return Status::not_finite;
    if (detail::is_rounding_error(given - subtracted, subtracted, order)) return Status::not_positive_definite;
    const Real root = sqrt(given - subtracted);
    detail::share(crew, k, order, [&](int i) {
      T sum = a(i, k);
      for (int j = 0; j < k; ++j) sum -= a(i, j) * detail::conjugate_if<T>(true, a(k, j));
      a(i, k) = i == k ? T(root) : sum / root;
    });
    detail::barrier(crew);
  }
  return Status::success;
}

/// Solves with what a successful `cholesky` left.
template <class Crew, class A, class B>
HEDDLE_FUNCTION Status cholesky_solve(const Crew& crew, const A& factor, const B& b) {
  detail::expect_fit(factor.extent_int(0) == factor.extent_int(1) && b.extent_int(0) == factor.extent_int(0));
  detail::substitute(crew, Triangle::lower, Diagonal::stored, [&](int i, int k) { return factor(i, k); }, b);
  detail::substitute(
      crew, Triangle::upper, Diagonal::stored,
      [&](int i, int k) { return detail::conjugate_if<detail::element_of<A>>(true, factor(k, i)); }, b);
  return detail::check_finite(crew, b);
}

/// `lower` and `upper` are one shorter than `middle`, and all three are overwritten. One of a team does the work.
template <class Crew, class Lower, class Middle, class Upper, class B>
HEDDLE_FUNCTION Status solve_tridiagonal(const Crew& crew, const Lower& lower, const Middle& middle, const Upper& upper,
                                         const B& b) {
  const int shorter = heddle::max(middle.extent_int(0) - 1, 0);
  detail::expect_fit(lower.extent_int(0) == shorter && upper.extent_int(0) == shorter &&
                     b.extent_int(0) == middle.extent_int(0));
  return detail::worst(crew, 1, [&](int /*only*/) { return detail::solve_tridiagonal(lower, middle, upper, b); });
}

}  // namespace one
}  // namespace heddle::batched
