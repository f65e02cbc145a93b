// What a GPU's solves with a lower triangle share. Each is a chain of dependent steps, so all else is loaded ahead.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/operands/divisor.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/nested.hpp>

namespace heddle::blas::detail {

/// An element below the diagonal, or zero for any other.
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION A below_diagonal(const Triangular<A, T>& t, Index row, Index column) {
  return column < row && row < t.a.rows && row - column <= t.reach ? t.a.read(row, column) : A();
}

HEDDLE_CALLS_USER_CODE
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION Divisor<A> diagonal_of(const Triangular<A, T>& t, Index row) {
  return Divisor<A>(t.diagonal == Diagonal::unit || row >= t.a.rows ? A(1) : t.a.read(row, row));
}

template <class Shared, class Team>
HEDDLE_FORCEINLINE_FUNCTION Shared& scratch_of(const Team& team) {
  return *static_cast<Shared*>(team.team_scratch(0).get_shmem_aligned(sizeof(Shared), alignof(Shared)));
}

/// The rows of a block on the diagonal, which a thread's vector lanes hold one each.
inline constexpr int strip_rows = 32;

/// Solves for a strip's first `rows` rows, in each column of `x`. Every lane is given each row's unknowns in turn, and
/// calls `subtract(row, unknowns)` to take them off its `x`. What that does to a row already solved does not matter.
template <class Team, class A, class T, int Columns, class Subtract>
HEDDLE_FORCEINLINE_FUNCTION void substitute_across_lanes(const Team& team, Diagonal diagonal, const Divisor<A>& own,
                                                         int rows, T (&x)[Columns], const Subtract& subtract) {
  const int lane = team.template rank<Across::lanes>();
  T solved[Columns] = {};
  // Two loops, as a branch at each row would keep its loads from starting early.
  const auto sweep = [&](const auto& unknown_of) {
    constexpr int together = 8;
    HEDDLE_UNROLL(1)
    for (int first = 0; first < rows; first += together) {
      HEDDLE_UNROLL(together)
      for (int k = 0; k < together; ++k) {
        T unknowns[Columns];
        HEDDLE_UNROLL(Columns)
        for (int j = 0; j < Columns; ++j) {
          unknowns[j] = team.template read_lane<strip_rows>(unknown_of(x[j]), first + k);
          if (lane - first == k) solved[j] = unknowns[j];
        }
        subtract(first + k, unknowns);
      }
    }
  };
  if (diagonal == Diagonal::unit)
    sweep([](const T& sum) { return sum; });
  else
    sweep([&](const T& sum) { return own.divide(sum); });
  HEDDLE_UNROLL(Columns)
  for (int j = 0; j < Columns; ++j) x[j] = solved[j];
}

}  // namespace heddle::blas::detail
