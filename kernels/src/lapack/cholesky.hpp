// Cholesky's factorisation of a lower triangle, by halves.
#pragma once
#include "blocks.hpp"

namespace heddle::lapack::detail {

/// A pivot that is not positive stays on the diagonal, where it will be found. What follows it is of no use.
template <class T>
struct FactorSmallTriangle {
  Matrix<T> a;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const auto order = static_cast<int>(a.rows);
    for (int k = 0; k < order; ++k) {
      const real_of<T> pivot = operands::real_part(a(k, k));
      const real_of<T> root = pivot > 0 ? heddle::sqrt(pivot) : pivot, reciprocal = pivot > 0 ? 1 / root : 0;
      team.team_barrier();
      heddle::parallel_for(TeamThreadRange(team, k, order),
                           [&](int i) { a(i, k) = i == k ? T(root) : a(i, k) * reciprocal; });
      team.team_barrier();
      heddle::parallel_for(TeamThreadRange(team, k + 1, order), [&](int j) {
        const T factor = operands::conjugate_if(true, a(j, k));
        for (int i = j; i < order; ++i) a(i, j) -= a(i, k) * factor;
      });
      team.team_barrier();
    }
  }
};

template <class Queue, class T>
void factor_cholesky(const Queue& queue, Matrix<T> a) {
  if (a.rows <= 2 * panel_columns)
    return in_one_team("heddle::lapack::cholesky", queue, a.rows, FactorSmallTriangle<T>{a});
  const Index half = first_half(a.rows), rest = a.rows - half;
  const Matrix<T> top = a.block(0, 0, half, half), lower = a.block(half, 0, rest, half);
  const Matrix<T> corner = a.block(half, half, rest, rest);
  factor_cholesky(queue, top);
  divide(queue, Triangle::lower, Diagonal::stored, top.input().conjugated(), lower.transposed());
  syrk(queue, RankUpdate<T>{Triangle::lower, true, T(-1), lower.input(), T(1), corner});
  factor_cholesky(queue, corner);
}

}  // namespace heddle::lapack::detail
