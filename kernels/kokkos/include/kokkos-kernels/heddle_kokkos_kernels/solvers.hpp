// Factorisations and solves inside a kernel, each written once for every group.
// Only Getrf and Gesv look for a zero pivot. Elsewhere it gives infinities, which is how a program learns of it.
#pragma once
#include <KokkosBatched_Util.hpp>
#include <heddle/batched/factorisations.hpp>
#include <heddle_kokkos_kernels/products.hpp>

namespace KokkosBatched::Impl {

using namespace KokkosBlas::Impl;

/// b = inverse(a) * b, for a triangular a.
template <class ThreadGroup, class A, class B>
HEDDLE_FUNCTION void substitute(const ThreadGroup& thread_group, bool is_lower, bool is_unit, const Matrix<A>& a,
                                const Matrix<B>& b) {
  Impl::expect_fit(a.rows == b.rows && a.columns == b.rows);
  const int order = b.rows;
  for (int step = 0; step < order; ++step) {
    const int k = is_lower ? step : order - 1 - step;
    const int top = is_lower ? k + 1 : 0;
    if (!is_unit) thread_group.for_each(1, b.columns, [&](int /*only*/, int j) { b(k, j) /= a.read(k, k); });
    thread_group.for_each(order - 1 - step, b.columns,
                          [&](int i, int j) { b(top + i, j) -= a.read(top + i, k) * b(k, j); });
  }
}

/// Step k of Gaussian elimination.
template <class ThreadGroup, class T>
HEDDLE_FUNCTION void eliminate(const ThreadGroup& thread_group, const Matrix<T>& a, int k) {
  const int next = k + 1;
  thread_group.for_each(a.rows - next, 1, [&](int i, int /*only*/) { a(next + i, k) /= a(k, k); });
  thread_group.for_each(a.rows - next, a.columns - next,
                        [&](int i, int j) { a(next + i, next + j) -= a(next + i, k) * a(k, next + j); });
}

template <class T>
HEDDLE_FUNCTION void exchange_rows(const Matrix<T>& a, int row, int other_row) {
  for (int j = 0; j < a.columns; ++j) heddle::swap_values(a(row, j), a(other_row, j));
}

template <class T, class Tiny>
HEDDLE_FUNCTION void push_from_zero(T& value, const Tiny& tiny) {
  const auto size = ArithTraits<Tiny>::abs(tiny);
  value += ArithTraits<T>::real(value) < 0 ? -size : size;
}

struct AddRadial {
  template <class ThreadGroup, class Tiny, class A>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Tiny& tiny, const A& view) {
    const auto a = Impl::matrix_of(view);
    thread_group.for_each(heddle::min(a.rows, a.columns), 1,
                          [&](int i, int /*only*/) { Impl::push_from_zero(a(i, i), tiny); });
  }
};

template <class Hand, class Triangle, class Transposition, class Diagonal>
struct Trsm {
  template <class ThreadGroup, class Alpha, class A, class B>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Alpha& alpha, const A& triangle,
                                  const B& solution) {
    constexpr bool is_lower =
        std::is_same_v<Triangle, Uplo::Lower> == std::is_same_v<Transposition, Trans::NoTranspose>;
    const auto a = Impl::matrix_of<Transposition>(triangle);
    const auto b = Impl::matrix_of(solution);
    if (alpha == Alpha()) return Set::run(thread_group, alpha, solution);
    if (alpha != Alpha(1)) Scale::run(thread_group, alpha, solution);
    if constexpr (std::is_same_v<Hand, Side::Left>)
      Impl::substitute(thread_group, is_lower, Diagonal::use_unit_diag, a, b);
    else
      Impl::substitute(thread_group, !is_lower, Diagonal::use_unit_diag, a.transposed(), b.transposed());
  }
};

/// No rows are exchanged. Each pivot is first moved away from zero by `tiny`.
struct LU {
  template <class ThreadGroup, class A>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const A& view,
                                  typename ArithTraits<typename A::value_type>::mag_type tiny = 0) {
    const auto a = Impl::matrix_of(view);
    for (int k = 0; k < heddle::min(a.rows, a.columns); ++k) {
      if (tiny != 0)
        thread_group.for_each(1, 1, [&](int /*only*/, int /*only*/) { Impl::push_from_zero(a(k, k), tiny); });
      Impl::eliminate(thread_group, a, k);
    }
  }
};

template <class Transposition>
struct SolveLU {
  template <class ThreadGroup, class A, class B>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const A& factors, const B& b) {
    // A transpose moves the unit diagonal to the upper factor.
    constexpr bool is_plain = std::is_same_v<Transposition, Trans::NoTranspose>;
    Impl::substitute(thread_group, true, is_plain, Impl::matrix_of<Transposition>(factors), Impl::matrix_of(b));
    Impl::substitute(thread_group, false, !is_plain, Impl::matrix_of<Transposition>(factors), Impl::matrix_of(b));
  }
};

/// Replaces the factors by the inverse. `work` is a vector with room for a copy of them.
struct InverseLU {
  template <class ThreadGroup, class A, class Work>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const A& view, const Work& work) {
    static_assert(std::is_same_v<typename A::value_type, typename Work::value_type>,
                  "InverseLU's workspace has the matrix's element type.");
    const auto a = Impl::matrix_of(view);
    const auto room = Impl::matrix_of(work);
    Impl::expect_fit(room.rows >= a.rows * a.columns);
    const decltype(a) factors{room.data, a.rows, a.columns, a.columns * room.row_stride, room.row_stride};
    thread_group.for_each(a.rows, a.columns, [&](int i, int j) { factors(i, j) = a(i, j); });
    SetIdentity::run(thread_group, view);
    Impl::substitute(thread_group, true, true, factors, a);
    Impl::substitute(thread_group, false, false, factors, a);
  }
};

/// LU with LAPACK's pivots, but counted from 0. Returns 0, or the place of the first zero pivot counted from 1.
struct Getrf {
  template <class A, class Pivots>
  HEDDLE_FUNCTION static int run(Alone thread_group, const A& view, const Pivots& pivots) {
    using heddle::operands::magnitude;
    const auto a = Impl::matrix_of(view);
    const int steps = heddle::min(a.rows, a.columns);
    Impl::expect_fit(pivots.extent_int(0) >= steps);
    int first_zero = 0;
    for (int k = 0; k < steps; ++k) {
      int best = k;
      for (int i = k + 1; i < a.rows; ++i)
        if (magnitude(a(i, k)) > magnitude(a(best, k))) best = i;
      pivots(k) = best;
      Impl::exchange_rows(a, k, best);
      if (magnitude(a(k, k)) != 0)
        Impl::eliminate(thread_group, a, k);
      else if (first_zero == 0)
        first_zero = k + 1;
    }
    return first_zero;
  }
};

template <class Transposition>
struct Getrs {
  template <class A, class Pivots, class B>
  HEDDLE_FUNCTION static void run(Alone thread_group, const A& factors, const Pivots& pivots, const B& solution) {
    constexpr bool is_plain = std::is_same_v<Transposition, Trans::NoTranspose>;
    const auto b = Impl::matrix_of(solution);
    Impl::expect_fit(factors.extent_int(0) == b.rows && pivots.extent_int(0) >= b.rows);
    if constexpr (is_plain)
      for (int k = 0; k < b.rows; ++k) Impl::exchange_rows(b, k, pivots(k));
    SolveLU<Transposition>::run(thread_group, factors, solution);
    if constexpr (!is_plain)
      for (int k = b.rows - 1; k >= 0; --k) Impl::exchange_rows(b, k, pivots(k));
  }
};

/// x = inverse(a) * y. It overwrites a, and needs no workspace. With pivoting it returns 1 if there is no solution.
template <class Pivoting>
struct Solve {
  template <class ThreadGroup, class A, class X, class Y, class... Workspace>
  HEDDLE_FUNCTION static int run(const ThreadGroup& thread_group, const A& a, const X& x, const Y& y,
                                 const Workspace&... /*unused*/) {
    using heddle::batched::Status, heddle::batched::one::solve;
    Copy<Trans::NoTranspose, 2>::run(thread_group, y, x);
    if constexpr (std::is_same_v<Pivoting, Gesv::NoPivoting>) {
      LU::run(thread_group, a);
      SolveLU<Trans::NoTranspose>::run(thread_group, a, x);
      return 0;
    } else if constexpr (std::is_same_v<ThreadGroup, Alone>) {
      return solve(heddle::batched::Thread(), a, x) == Status::success ? 0 : 1;
    } else {
      return solve(thread_group.member, a, x) == Status::success ? 0 : 1;
    }
  }
};

}  // namespace KokkosBatched::Impl
