// Products and solves with a triangular matrix, in place. They halve it until it is small, so that gemm does the work.
#pragma once
#include <heddle/blas/detail/products.hpp>
#include <heddle/blas/detail/solve_columns.hpp>
#include <heddle/blas/detail/solve_vector.hpp>

namespace heddle::blas::detail {

inline constexpr int small_triangle = 32;

/// Whether a queue's threads have vector lanes, as a GPU's do. Any other takes the kernels that suit a CPU.
template <class Queue>
concept HasLanes = !runs_on_host<Queue> && Queue::team_member::interleaves;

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

/// A solve for one column on a CPU, where the triangle is small or banded. It goes by rows, which keeps the sum in a
/// register, and takes the latest unknown last, as that is the one to wait for.
template <class A, class T>
struct SubstituteByRows {
  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    T latest{};
    for (Index i = 0; i < t.a.rows; ++i) {
      T sums[2] = {T(t.alpha * t.b(i)), T()};
      Index k = heddle::max<Index>(i - t.reach, 0);
      for (; k + 2 < i; k += 2)
        for (int chain = 0; chain < 2; ++chain) sums[chain] -= t.a.read(i, k + chain) * t.b(k + chain);
      if (k + 1 < i) sums[1] -= t.a.read(i, k) * t.b(k), ++k;
      sums[0] += sums[1];
      if (k < i) sums[0] -= t.a.read(i, k) * latest;
      t.b(i) = latest = t.diagonal == Diagonal::unit ? sums[0] : T(sums[0] / t.a.read(i, i));
    }
  }
};

/// A product with a small lower triangle on a GPU: a team takes a column, and each of its threads a row.
template <class A, class T>
struct MultiplyColumn {
  Triangular<A, T> t;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const int row = team.team_rank();
    const Matrix<T> x = t.b.block(0, team.league_rank(), t.a.rows, 1);
    T sum = t.diagonal == Diagonal::unit ? x(row) : T(t.a.read(row, row) * x(row));
    HEDDLE_UNROLL(8)
    for (int k = static_cast<int>(heddle::max<Index>(row - t.reach, 0)); k < row; ++k) sum += t.a.read(row, k) * x(k);
    team.team_barrier();
    x(row) = t.alpha * sum;
  }
};

template <class Queue, class A, class T>
Index largest_leaf(const Triangular<A, T>& t) {
  if constexpr (!HasLanes<Queue>) return small_triangle;
  if (t.solves) return SolveColumns<A, T>::most_rows;
  return t.b.columns <= operands::gpu_tuning.small_trmm_columns ? operands::gpu_tuning.small_trmm_order
                                                                : small_triangle;
}

template <class Queue, class A, class T>
void apply_small_triangle(const Queue& queue, const Triangular<A, T>& t) {
  const std::string_view label = t.solves ? "heddle::blas::trsm" : "heddle::blas::trmm";
  if constexpr (!HasLanes<Queue>) {
    // Any narrower, and g++ unrolls the loops along a row instead of vectorising them.
    constexpr int group = 32;
    if (t.b.columns == 1 && t.solves)
      return heddle::parallel_for("heddle::blas::trsv", RangePolicy<Queue>(detail::sized_for(queue, 1), 0, 1),
                                  SubstituteByRows<A, T>{t.as_lower()});
    if (t.b.columns == 1 && runs_on_host<Queue>) return TriangleByThread<A, T, 1>{t.as_lower()}(0);
    heddle::parallel_for(
        label, RangePolicy<Queue>(detail::sized_for(queue, 4 * t.b.size()), 0, operands::ceil_div(t.b.columns, group)),
        TriangleByThread<A, T, group>{t.as_lower()});
  } else if (t.solves) {
    t.b.columns == 1 ? detail::solve_vector(queue, t) : detail::solve_columns(queue, t);
  } else {
    heddle::parallel_for(label, TeamPolicy<Queue, IndexType<Index>>(queue, t.b.columns, t.a.rows),
                         MultiplyColumn<A, T>{t.as_lower()});
  }
}

/// Writes a triangle out as a square, with its zeros and ones.
template <class T>
struct SpellOutTriangle {
  Matrix<const T> from;
  Matrix<T> to;
  Band stored;
  bool is_unit;

  SpellOutTriangle transposed() const { return {from.transposed(), to.transposed(), stored.transposed(), is_unit}; }

  HEDDLE_FUNCTION void operator()(Index row, Index column) const {
    to(row, column) = is_unit && row == column ? T(1) : stored.holds(row, column) ? from.read(row, column) : T();
  }
};

/// From copies of both factors, this is one gemm, which on a GPU passes over the zeros.
template <class Queue, class T>
void multiply_from_copies(const Queue& queue, const Triangular<T>& t) {
  const Workspace<Queue, T> a_storage(queue, t.a.size()), b_storage(queue, t.b.size());
  const Matrix<T> a = t.a.packed_alike(a_storage.data()), b = t.b.packed_alike(b_storage.data());
  detail::for_each_element("heddle::blas::trmm", queue, a,
                           SpellOutTriangle<T>{t.a, a, Band::of(t.triangle), t.diagonal == Diagonal::unit});
  detail::assign(queue, b, t.b.input());
  detail::tuned_gemm(queue, Product<T>{t.alpha, a.input(), b.input(), T(), t.b}, Bands{.a = Band::of(t.triangle)});
}

template <class Queue, class A, class T>
void halve_triangle(const Queue& queue, const Triangular<A, T>& t) {
  const Index order = t.a.rows;
  const Index leaf = detail::largest_leaf<Queue>(t);
  if (order <= leaf) return detail::apply_small_triangle(queue, t);
  if constexpr (Tuned<Queue, A, T, T> && !Narrow<A> && !runs_on_host<Queue>)
    if (!t.solves && order <= 8192) return detail::multiply_from_copies(queue, t);
  const Index half = ceil_div(order / 2, leaf) * leaf;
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
  if (detail::goes_to_vendor<A, T, T>(queue, t)) return;
  const bool is_banded = t.reach != Band::far;
  if (t.b.columns == 1 && t.solves && (is_banded || HasLanes<Queue>)) return detail::apply_small_triangle(queue, t);
  if (t.b.columns > 1 || t.solves || (t.a.rows <= small_triangle && (!is_banded || HasLanes<Queue>)))
    return detail::halve_triangle(queue, t);
  // From a copy of the vector, this is one gemv.
  const Workspace<Queue, T> storage(queue, t.b.rows);
  const auto x = Matrix<T>::packed(storage.data(), t.b.rows);
  detail::assign(queue, x, t.b.input());
  const bool is_unit = t.diagonal == Diagonal::unit;
  detail::gemv(queue, Product<A, T, T>{t.alpha, t.a, x.input(), is_unit ? t.alpha : T(), t.b},
               is_unit ? Band::strictly(t.triangle, t.reach) : Band::of(t.triangle, t.reach));
}

}  // namespace heddle::blas::detail
