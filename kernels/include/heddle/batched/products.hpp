// BLAS for one small problem, inside a kernel. Operands are views; `blas::transposed` works there too.
#pragma once
#include <heddle/batched/group.hpp>

namespace heddle::batched {
namespace detail {

/// b = inverse(a) * b, where `element(i, k)` reads a triangle. Each step clears one column, with a row to each worker.
template <class ThreadGroup, class Element, class B>
HEDDLE_FORCEINLINE_FUNCTION void substitute(const ThreadGroup& thread_group, Triangle triangle, Diagonal diagonal,
                                            const Element& element, const B& b) {
  static_assert(!std::is_integral_v<element_of<B>>, "A batched solver needs floating-point or complex elements.");
  const int order = b.extent_int(0);
  const bool is_lower = triangle == Triangle::lower;
  const auto index_at = [&](int step) { return is_lower ? step : order - 1 - step; };
  if constexpr (IsSingleThread<ThreadGroup>) {
    // The same terms in the same order, with each sum in a register.
    detail::for_each_column(b, [&](int j) {
      for (int step = 0; step < order; ++step) {
        const int i = index_at(step);
        element_of<B> x = detail::at(b, i, j);
        for (int done = 0; done < step; ++done) x -= element(i, index_at(done)) * detail::at(b, index_at(done), j);
        if (diagonal == Diagonal::stored) x /= element(i, i);
        detail::at(b, i, j) = x;
      }
    });
  } else {
    for (int step = 0; step < order; ++step) {
      const int k = index_at(step);
      if (diagonal == Diagonal::stored) {
        detail::share(thread_group, 0, b.extent_int(1), [&](int j) { detail::at(b, k, j) /= element(k, k); });
        detail::barrier(thread_group);
      }
      detail::share(thread_group, is_lower ? k + 1 : 0, is_lower ? order : k, [&](int i) {
        const auto factor = element(i, k);
        detail::for_each_column(b, [&](int j) { detail::at(b, i, j) -= factor * detail::at(b, k, j); });
      });
      detail::barrier(thread_group);
    }
  }
}

template <class ThreadGroup, class A, class B>
HEDDLE_FUNCTION Status solve_from_left(const ThreadGroup& thread_group, Triangle triangle, Diagonal diagonal,
                                       const element_of<B>& alpha, const A& a, const B& b) {
  using T = element_of<B>;
  detail::expect_fit(a.extent_int(0) == a.extent_int(1) && a.extent_int(1) == b.extent_int(0));
  const Status status = detail::worst(thread_group, b.extent_int(0), [&](int i) {
    for (int j = 0; j < b.extent_int(1); ++j) detail::at(b, i, j) = alpha == T() ? T() : T(alpha * detail::at(b, i, j));
    if (diagonal == Diagonal::unit) return Status::success;
    return a(i, i) == element_of<A>()   ? Status::singular
           : detail::is_finite(a(i, i)) ? Status::success
                                        : Status::not_finite;
  });
  if (status != Status::success) return status;
  detail::substitute(thread_group, triangle, diagonal, [&](int i, int k) { return a(i, k); }, b);
  return detail::check_finite(thread_group, b);
}

}  // namespace detail

namespace one {

/// Returns the sum of `conj(x(i)) * y(i)`. With a team, its rounding depends on the team's size.
template <class ThreadGroup, class X, class Y>
HEDDLE_FUNCTION auto dot(const ThreadGroup& thread_group, const X& x, const Y& y) {
  using T = operands::product_of<detail::element_of<X>, detail::element_of<Y>>;
  detail::expect_fit(x.extent(0) == y.extent(0));
  const auto add = [&](int i, T& sum) { sum += detail::conjugate_if<detail::element_of<X>>(true, x(i)) * y(i); };
  T sum{};
  if constexpr (detail::IsSingleThread<ThreadGroup>)
    for (int i = 0; i < x.extent_int(0); ++i) add(i, sum);
  else
    heddle::parallel_reduce(heddle::TeamVectorRange(thread_group, x.extent_int(0)), add, sum);
  detail::barrier(thread_group);
  return sum;
}

/// Computes `c = alpha * a * b + beta * c`. With `beta` zero `c` is not read, and with `alpha` zero `a` and `b` are
/// not. An operand may be `blas::transposed`.
template <class ThreadGroup, class A, class B, class C>
HEDDLE_FUNCTION void gemm(const ThreadGroup& thread_group, const detail::element_of<C>& alpha, const A& a, const B& b,
                          const detail::element_of<C>& beta, const C& c) {
  using T = detail::widened<detail::element_of<C>>;
  const int columns = c.extent_int(1);
  const int depth = alpha == T() ? 0 : a.extent_int(1);
  detail::expect_fit(a.extent_int(0) == c.extent_int(0) && a.extent_int(1) == b.extent_int(0) &&
                     b.extent_int(1) == columns);
  detail::expect_disjoint("gemm", c, a, b);
  const auto compute = [&](int i, int j) {
    T sum{};
    for (int k = 0; k < depth; ++k) sum += operands::times<T>(a(i, k), detail::at(b, k, j));
    detail::update<T>(detail::at(c, i, j), alpha, sum, beta);
  };
  if constexpr (detail::IsSingleThread<ThreadGroup>) {
    for (int i = 0; i < c.extent_int(0); ++i)
      for (int j = 0; j < columns; ++j) compute(i, j);
  } else {
    detail::share(thread_group, 0, c.extent_int(0) * columns, [&](int n) { compute(n / columns, n % columns); });
  }
  detail::barrier(thread_group);
}

/// Computes `y = alpha * a * x + beta * y`. With `beta` zero `y` is not read, and with `alpha` zero `a` and `x` are
/// not.
template <class ThreadGroup, class A, class X, class Y>
HEDDLE_FUNCTION void gemv(const ThreadGroup& thread_group, const detail::element_of<Y>& alpha, const A& a, const X& x,
                          const detail::element_of<Y>& beta, const Y& y) {
  one::gemm(thread_group, alpha, a, x, beta, y);
}

/// Computes `b = alpha * inverse(a) * b`, where the matrix is `triangle` of `a`. With `Side::right` it computes
/// `alpha * b * inverse(a)`. A zero on a stored diagonal gives `Status::singular`.
template <class ThreadGroup, class A, class B>
HEDDLE_FUNCTION Status trsm(const ThreadGroup& thread_group, Side side, Triangle triangle, Diagonal diagonal,
                            const detail::element_of<B>& alpha, const A& a, const B& b) {
  detail::expect_disjoint("trsm", b, a);
  if (side == Side::left) return detail::solve_from_left(thread_group, triangle, diagonal, alpha, a, b);
  return detail::solve_from_left(thread_group, blas::opposite(triangle), diagonal, alpha, detail::Transposed<A>{a},
                                 detail::Transposed<B>{b});
}

}  // namespace one
}  // namespace heddle::batched
