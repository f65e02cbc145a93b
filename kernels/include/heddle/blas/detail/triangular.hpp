// Products and solves with a triangular matrix, in place. They halve it until it is small, so that gemm does the work.
#pragma once
#include <heddle/blas/detail/products.hpp>

namespace heddle::blas::detail {

inline constexpr int small_triangle = 32;

/// A small lower triangle on a CPU: a thread takes a group of columns, which it treats as vectors.
template <class A, class T, int Group>
struct TriangleByThread {
  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index group) const {
    const auto order = static_cast<int>(t.a.rows);
    const Matrix<T> b = t.b.block(0, group * Group, order, heddle::min<Index>(Group, t.b.columns - group * Group));
    T x[small_triangle][Group];
    for (int j = 0; j < Group; ++j)
      for (int i = 0; i < order; ++i) x[i][j] = j < b.columns ? b(i, j) : T();
    for (int i = 0; i < order; ++i)
      for (int j = 0; j < Group; ++j) x[i][j] *= t.alpha;
    // A solve goes down, so that each row is final when it is used. A product goes up, so that it is still untouched.
    const bool is_unit = t.diagonal == Diagonal::unit;
    for (int step = 0; step < order; ++step) {
      const int k = t.solves ? step : order - 1 - step;
      const A diagonal = is_unit ? A(1) : t.a.read(k, k);
      if (t.solves && !is_unit)
        for (int j = 0; j < Group; ++j) x[k][j] /= diagonal;
      T pivot[Group];
      for (int j = 0; j < Group; ++j) pivot[j] = t.solves ? -x[k][j] : x[k][j];
      for (int i = k + 1; i < order; ++i) add_multiple(t.a.read(i, k), pivot, x[i]);
      if (!t.solves && !is_unit)
        for (int j = 0; j < Group; ++j) x[k][j] *= diagonal;
    }
    for (int j = 0; j < b.columns; ++j)
      for (int i = 0; i < order; ++i) b(i, j) = x[i][j];
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION static void add_multiple(A factor, const T* __restrict from, T* __restrict to) {
    for (int j = 0; j < Group; ++j) to[j] += factor * from[j];
  }
};

/// A small lower triangle on a GPU: a team takes a column, and each of its threads a row.
template <class A, class T>
struct TriangleByTeam {
  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    constexpr int together = 8;
    const int row = team.team_rank();
    const bool is_unit = t.diagonal == Diagonal::unit;
    const A diagonal = is_unit ? A(1) : t.a.read(row, row);
    T mine = t.alpha * t.b(row, team.league_rank());
    T sum{};
    for (int first = 0; first < team.team_size(); first += together) {
      // Loaded ahead, as each step must wait for the one before.
      A factors[together];
      for (int k = 0; k < together; ++k) factors[k] = first + k < row ? t.a.read(row, first + k) : A();
      for (int k = 0; k < together; ++k) {
        if (first + k >= team.team_size()) break;
        if (t.solves && first + k == row) mine = is_unit ? mine - sum : (mine - sum) / diagonal;
        T theirs = mine;
        team.team_broadcast(theirs, first + k);
        if (first + k < row) sum += factors[k] * theirs;
      }
    }
    t.b(row, team.league_rank()) = t.solves ? mine : sum + (is_unit ? mine : diagonal * mine);
  }
};

template <class Queue, class A, class T>
void apply_small_triangle(const Queue& queue, Triangular<A, T> t) {
  const std::string_view label = t.solves ? "heddle::blas::trsm" : "heddle::blas::trmm";
  if (t.triangle == Triangle::upper) {
    // Read from its last corner, an upper triangle is a lower one.
    t.a = t.a.upside_down().transposed().upside_down().transposed();
    t.b = t.b.upside_down();
  }
  if constexpr (runs_on_host<Queue>) {
    // Any narrower, and g++ unrolls the loops along a row instead of vectorising them.
    constexpr int group = 32;
    if (t.b.columns == 1) return TriangleByThread<A, T, 1>{t}(0);
    heddle::parallel_for(
        label, RangePolicy<Queue>(detail::sized_for(queue, 4 * t.b.size()), 0, operands::ceil_div(t.b.columns, group)),
        TriangleByThread<A, T, group>{t});
  } else {
    heddle::parallel_for(label, TeamPolicy<Queue, IndexType<Index>>(queue, t.b.columns, t.a.rows),
                         TriangleByTeam<A, T>{t});
  }
}

template <class Queue, class A, class T>
void halve_triangle(const Queue& queue, const Triangular<A, T>& t) {
  const Index order = t.a.rows;
  if (order <= small_triangle) return detail::apply_small_triangle(queue, t);
  const Index half = ceil_div(order / 2, small_triangle) * small_triangle;
  // The rows of the `first` part depend on no others, and those of the `second` on both.
  const bool is_lower = t.triangle == Triangle::lower;
  const Index first = is_lower ? 0 : order - half;
  const Index second = is_lower ? half : 0;
  const auto apply = [&](Index top, Index rows, const T& alpha) {
    detail::halve_triangle(queue, Triangular<A, T>{t.solves, t.triangle, t.diagonal, alpha,
                                                   t.a.block(top, top, rows, rows), t.b.some_rows(top, rows)});
  };
  const auto couple = [&](const T& alpha, const T& beta) {
    detail::gemm(
        queue, Product<A, T, T>{alpha, t.a.block(second, first, order - half, half), t.b.some_rows(first, half).input(),
                                beta, t.b.some_rows(second, order - half)});
  };
  if (t.solves) {
    apply(first, half, t.alpha);
    couple(T(-1), t.alpha);
    apply(second, order - half, T(1));
  } else {
    apply(second, order - half, t.alpha);
    couple(t.alpha, T(1));
    apply(first, half, t.alpha);
  }
}

template <class Queue, class A, class T>
void apply_triangle(const Queue& queue, const Triangular<A, T>& t) {
  if (t.b.size() == 0 || t.alpha == T()) return detail::scale(queue, T(), t.b);
  if (!t.solves && t.b.columns == 1 && t.a.rows > small_triangle) {
    // From a copy of the vector, this is one gemv.
    const Workspace<Queue, T> storage(queue, t.b.rows);
    const auto x = Matrix<T>::packed(storage.data(), t.b.rows);
    detail::assign(queue, x, t.b.input());
    const bool is_unit = t.diagonal == Diagonal::unit;
    return detail::gemv(queue, Product<A, T, T>{t.alpha, t.a, x.input(), is_unit ? t.alpha : T(), t.b},
                        is_unit ? Band::strictly(t.triangle) : Band::of(t.triangle));
  }
  if constexpr (HasVendor<Queue> && Tuned<Queue, A, T, T>)
    if (detail::try_vendor(queue, t)) return;
  detail::halve_triangle(queue, t);
}

}  // namespace heddle::blas::detail
