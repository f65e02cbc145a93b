// LU with partial pivoting, by Toledo's recursion.
#pragma once
#include <heddle/operands/divisor.hpp>

#include "blocks.hpp"

namespace heddle::lapack::detail {

/// The exchanges of the steps [first, stop). Rows count from the top of the whole matrix.
struct Exchanges {
  const int* pivots;
  int first;
  int stop;
  bool is_undone = false;

  HEDDLE_FUNCTION int step(int turn) const { return is_undone ? stop - 1 - turn : first + turn; }
};

/// A thread makes every exchange within some columns. The matrix starts at the first step's row.
template <class T>
struct ExchangeInColumns {
  Exchanges exchanges;
  Matrix<T> a;
  Index width;

  HEDDLE_FUNCTION void operator()(Index part) const {
    const Index left = part * width, right = heddle::min(left + width, a.columns);
    for (int turn = 0; turn < exchanges.stop - exchanges.first; ++turn) {
      const int step = exchanges.step(turn), row = step - exchanges.first,
                other = exchanges.pivots[step] - exchanges.first;
      if (other != row)
        for (Index j = left; j < right; ++j) heddle::swap_values(a(row, j), a(other, j));
    }
  }
};

/// Follows a row back through the exchanges.
struct TraceRow {
  Exchanges exchanges;
  int* sources;

  HEDDLE_FUNCTION void operator()(int place) const {
    int row = exchanges.first + place;
    for (int turn = exchanges.stop - exchanges.first - 1; turn >= 0; --turn) {
      const int step = exchanges.step(turn), other = exchanges.pivots[step];
      row = row == step ? other : row == other ? step : row;
    }
    sources[place] = row - exchanges.first;
  }
};

template <class T>
struct GatherRows {
  const int* sources;
  Matrix<const T> from;
  Matrix<T> to;

  HEDDLE_FUNCTION void operator()(Index row, Index column) const { to(row, column) = from(sources[row], column); }
};

/// On a GPU a long chain of exchanges would leave each thread waiting for memory, so all rows move at once.
template <class Queue, class T>
void exchange_rows(const Queue& queue, const Exchanges& exchanges, Matrix<T> a) {
  constexpr std::string_view label = "heddle::lapack::exchange_rows";
  const int count = exchanges.stop - exchanges.first;
  if constexpr (!runs_on_host<Queue>) {
    if (count > panel_columns) {
      const Workspace<Queue, int> sources(queue, a.rows);
      const Copy<Queue, T> before(queue, a.input(), a.runs_down());
      heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, a.rows), TraceRow{exchanges, sources.data()});
      return heddle::parallel_for(label, MDRangePolicy<Queue, Rank<2>>(queue, {0, 0}, {a.rows, a.columns}),
                                  GatherRows<T>{sources.data(), before.matrix.input(), a});
    }
  }
  const Index width = !runs_on_host<Queue> ? 1 : a.runs_down() ? 4 : heddle::clamp<Index>(a.columns / 16, 32, 512);
  heddle::parallel_for(label,
                       RangePolicy<Queue>(operands::sized_for(queue, count * a.columns), 0, ceil_div(a.columns, width)),
                       ExchangeInColumns<T>{exchanges, a, width});
}

/// Its columns are contiguous. A zero pivot leaves its column as it is, so that the factors are still complete.
template <class T>
struct EliminatePanel {
  using Largest = MaxLoc<real_of<T>, int>;

  Matrix<T> a;
  int* pivots;
  int first;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const auto rows = static_cast<int>(a.rows), columns = static_cast<int>(a.columns);
    for (int k = 0; k < columns; ++k) {
      T* const __restrict lower = &a(0, k);
      const int chosen = find_pivot(team, lower, k);
      const T pivot = lower[chosen];
      team.team_barrier();
      heddle::parallel_for(TeamThreadRange(team, columns), [&](int j) { heddle::swap_values(a(k, j), a(chosen, j)); });
      heddle::single(PerTeam(team), [&] { pivots[first + k] = first + chosen; });
      team.team_barrier();
      if (pivot == T()) continue;
      // Each loop over these gives a thread the same rows, the next search included, so none needs a barrier.
      const auto below = TeamThreadRange(team, k + 1, rows);
      const Divisor<T> divisor(pivot);
      heddle::parallel_for(below, [&](int i) { lower[i] = divisor.divide(lower[i]); });
      for (int j = k + 1; j < columns; ++j) {
        T* const __restrict column = &a(0, j);
        const T upper = column[k];
        heddle::parallel_for(below, [&](int i) { column[i] -= lower[i] * upper; });
      }
    }
  }

  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION int find_pivot(const Team& team, const T* column, int k) const {
    typename Largest::value_type largest;
    heddle::parallel_reduce(
        TeamThreadRange(team, k, static_cast<int>(a.rows)),
        [&](int i, typename Largest::value_type& so_far) {
          if (const real_of<T> size = operands::magnitude(column[i]); size > so_far.val) [[unlikely]]
            so_far = {size, i};
        },
        Largest(largest));
    return largest.val > 0 ? largest.loc : k;
  }
};

/// `a` is no wider than it is tall, and starts at row `first` of the whole matrix.
template <class Queue, class T>
void eliminate(const Queue& queue, Matrix<T> a, int* pivots, int first) {
  constexpr Index worth_packing = 4 * panel_columns;
  if (a.row_stride != 1 && a.columns <= worth_packing)
    return by_columns(queue, a, [&](Matrix<T> packed) { eliminate(queue, packed, pivots, first); });
  if (a.columns <= panel_columns)
    return in_one_team("heddle::lapack::lu", queue, a.rows, EliminatePanel<T>{a, pivots, first});
  const auto half = static_cast<int>(first_half(a.columns)), stop = first + static_cast<int>(a.columns);
  const Matrix<T> left = a.some_columns(0, half), right = a.some_columns(half, a.columns - half);
  const Matrix<T> lower = left.some_rows(half, a.rows - half), rest = right.some_rows(half, a.rows - half);
  eliminate(queue, left, pivots, first);
  exchange_rows(queue, {pivots, first, first + half}, right);
  divide(queue, Triangle::lower, Diagonal::unit, left.some_rows(0, half).input(), right.some_rows(0, half));
  subtract(queue, lower.input(), right.some_rows(0, half).input(), rest);
  eliminate(queue, rest, pivots, first + half);
  exchange_rows(queue, {pivots, first + half, stop}, lower);
}

template <class Queue, class T>
void factor_lu(const Queue& queue, Matrix<T> a, int* pivots) {
  const Index steps = heddle::min(a.rows, a.columns);
  eliminate(queue, a.some_columns(0, steps), pivots, 0);
  if (steps == a.columns) return;
  const Matrix<T> right = a.some_columns(steps, a.columns - steps);
  exchange_rows(queue, {pivots, 0, static_cast<int>(steps)}, right);
  divide(queue, Triangle::lower, Diagonal::unit, a.some_columns(0, steps).input(), right);
}

/// Scales each row of `rows` by the power of two that would bring a's largest element in that row near to one.
template <class T>
struct BalanceRow {
  Matrix<const T> a;
  Matrix<T> rows;

  HEDDLE_FUNCTION void operator()(Index i) const {
    real_of<T> largest = norm_min_v<real_of<T>>;
    for (Index j = 0; j < a.columns; ++j) largest = heddle::max(largest, operands::magnitude(a(i, j)));
    if (!operands::is_finite(largest)) return;
    const real_of<T> scale = heddle::ldexp(real_of<T>(1), -heddle::ilogb(largest));
    for (Index j = 0; j < rows.columns; ++j) rows(i, j) *= scale;
  }
};

template <class Queue, class T>
void balance_rows(const Queue& queue, Matrix<const T> a, Matrix<T> rows) {
  heddle::parallel_for("heddle::lapack::balance_rows",
                       RangePolicy<Queue>(operands::sized_for(queue, a.size()), 0, a.rows), BalanceRow<T>{a, rows});
}

template <class Queue, class T>
void solve_with_lu(const Queue& queue, Matrix<const T> factors, const int* pivots, Matrix<T> b, bool is_adjoint) {
  const Exchanges exchanges{pivots, 0, static_cast<int>(factors.rows), is_adjoint};
  const Matrix<const T> a = is_adjoint ? adjoint(factors) : factors;
  if (!is_adjoint) exchange_rows(queue, exchanges, b);
  divide(queue, Triangle::lower, is_adjoint ? Diagonal::stored : Diagonal::unit, a, b);
  divide(queue, Triangle::upper, is_adjoint ? Diagonal::unit : Diagonal::stored, a, b);
  if (is_adjoint) exchange_rows(queue, exchanges, b);
}

}  // namespace heddle::lapack::detail
