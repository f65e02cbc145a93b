// Solves with a small lower triangle on a GPU, for any number of columns.
#pragma once
#include <heddle/blas/detail/substitution.hpp>
#include <heddle/operands/tuning.hpp>

namespace heddle::blas::detail {

/// For a triangle too small to fill a strip. A thread keeps one column in its registers.
template <class A, class T>
struct SolveShortColumns {
  static constexpr int most_rows = 16, threads = most_rows * most_rows, vector_length = 1, columns = threads;

  struct Shared {
    A triangle[most_rows][most_rows];  // By column.
    Divisor<A> diagonal[most_rows];
  };

  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Shared& shared = detail::scratch_of<Shared>(team);
    const int thread = team.team_rank();
    const Index column = team.league_rank() * columns + thread;
    const int rows = column < t.b.columns ? static_cast<int>(t.a.rows) : 0;
    const A factor = detail::below_diagonal(t, thread % most_rows, thread / most_rows);
    T* const b = t.b.data + (rows == 0 ? 0 : column * t.b.column_stride);
    T x[most_rows];
    HEDDLE_UNROLL(most_rows)
    for (int i = 0; i < most_rows; ++i) x[i] = i < rows ? b[i * t.b.row_stride] : T();
    if (thread < most_rows) shared.diagonal[thread] = detail::diagonal_of(t, thread);
    shared.triangle[thread / most_rows][thread % most_rows] = factor;
    team.team_barrier();
    // By rows, so that a triangle with few of them has little to do.
    HEDDLE_UNROLL(most_rows)
    for (int i = 0; i < most_rows; ++i) {
      if (i >= rows) continue;
      x[i] = T(t.alpha * x[i]);
      HEDDLE_UNROLL(most_rows)
      for (int k = 0; k < most_rows; ++k)
        if (k < i) x[i] -= shared.triangle[k][i] * x[k];
      if (t.diagonal == Diagonal::stored) x[i] = shared.diagonal[i].divide(x[i]);
    }
    HEDDLE_UNROLL(most_rows)
    for (int i = 0; i < most_rows; ++i)
      if (i < rows) b[i * t.b.row_stride] = x[i];
  }
};

/// A thread takes `Width` columns, of which each of its lanes holds a row in every strip. As it solves a strip it takes
/// the unknowns off the strips below. The triangle passes through scratch, in a panel for each strip.
template <class A, class T, int Width = 1>
struct SolveColumns {
  static constexpr int strips = sizeof(A) <= 8 ? 4 : sizeof(A) <= 16 ? 2 : 1, most_rows = strips * strip_rows;
  static constexpr int threads = 8, vector_length = strip_rows, columns = threads * Width;
  static constexpr int lanes = threads * vector_length, loads = most_rows * strip_rows / lanes;

  struct Shared {
    A panel[strip_rows][most_rows + 1];  // By column, from the diagonal down.
    Divisor<A> diagonal[most_rows];
  };

  Triangular<A, T> t;
  /// Neighbouring lanes load a panel along the triangle's memory, and these are the steps between one lane's loads.
  int row_step, column_step;
  Index step;

  explicit SolveColumns(const Triangular<A, T>& given)
      : t(given.as_lower()),
        row_step(given.a.runs_down() ? 0 : lanes / strip_rows),
        column_step(given.a.runs_down() ? lanes / most_rows : 0),
        step(row_step * t.a.row_stride + column_step * t.a.column_stride) {}

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Shared& shared = detail::scratch_of<Shared>(team);
    const int lane = team.template rank<Across::lanes>(), in_team = team.template rank<Across::team>();
    const int first_row = row_step == 0 ? in_team % most_rows : in_team / strip_rows;
    const int first_column = row_step == 0 ? in_team / most_rows : in_team % strip_rows;
    const auto order = static_cast<int>(t.a.rows);
    const Index left = team.league_rank() * columns + team.team_rank() * Width;
    const auto width = static_cast<int>(heddle::min<Index>(t.b.columns - left, Width));
    const Index in_b = lane * t.b.row_stride + left * t.b.column_stride;
    const auto b = [&](int top, int j) -> T& { return t.b.data[in_b + top * t.b.row_stride + j * t.b.column_stride]; };

    T x[strips][Width];  // From the strip that is being solved on.
    HEDDLE_UNROLL(strips * Width)
    for (int n = 0; n < strips * Width; ++n) {
      const int top = n / Width * strip_rows, j = n % Width;
      x[n / Width][j] = T(t.alpha * (top + lane < order && j < width ? b(top, j) : T()));
    }
    const auto subtract = [&](int k, const T* unknowns) {
      HEDDLE_UNROLL(strips * Width)
      for (int n = 0; n < strips * Width; ++n)
        x[n / Width][n % Width] -= shared.panel[k][n / Width * strip_rows + lane] * unknowns[n % Width];
    };

    // Each round fetches the next panel while it solves a strip, and the first only fetches.
    HEDDLE_UNROLL(1)
    for (int top = -strip_rows; top < order; top += strip_rows) {
      const int next = top + strip_rows;
      A fetched[loads];
      Index at = (next + first_row) * t.a.row_stride + (next + first_column) * t.a.column_stride;
      HEDDLE_UNROLL(loads)
      for (int n = 0; n < loads; ++n, at += step) {
        const int row = first_row + n * row_step;
        fetched[n] = first_column + n * column_step < row && row < order - next ? t.a.data[at] : A();
      }
      if (top < 0) {
        if (in_team < most_rows) shared.diagonal[in_team] = detail::diagonal_of(t, in_team);
      } else {
        const Divisor<A> own = shared.diagonal[top + lane];
        detail::substitute_across_lanes(team, t.diagonal, own, heddle::min(order - top, int{strip_rows}), x[0],
                                        subtract);
        HEDDLE_UNROLL(Width)
        for (int j = 0; j < Width; ++j) {
          if (top + lane < order && j < width) b(top, j) = x[0][j];
          HEDDLE_UNROLL(strips)
          for (int strip = 1; strip < strips; ++strip) x[strip - 1][j] = x[strip][j];
        }
        if (next >= order) return;
        team.team_barrier();
      }
      HEDDLE_UNROLL(loads)
      for (int n = 0; n < loads; ++n)
        shared.panel[first_column + n * column_step][first_row + n * row_step] =
            detail::conjugate_if(t.a.is_conjugated, fetched[n]);
      team.team_barrier();
    }
  }
};

template <class Queue, class A, class T>
void solve_columns(const Queue& queue, const Triangular<A, T>& t) {
  const auto launch = [&]<class Kernel>(const Kernel& kernel) {
    TeamPolicy<Queue, IndexType<Index>, LaunchBounds<Kernel::threads * Kernel::vector_length>> teams(
        queue, operands::ceil_div(t.b.columns, Kernel::columns), Kernel::threads, Kernel::vector_length);
    heddle::parallel_for("heddle::blas::trsm", teams.set_scratch_size(0, PerTeam(sizeof(typename Kernel::Shared))),
                         kernel);
  };
  if (t.a.rows <= SolveShortColumns<A, T>::most_rows)
    launch(SolveShortColumns<A, T>{t.as_lower()});
  else if (t.b.columns <= operands::gpu_tuning.trsm_single_columns)
    launch(SolveColumns<A, T>(t));
  else
    launch(SolveColumns<A, T, 4>(t));
}

}  // namespace heddle::blas::detail
