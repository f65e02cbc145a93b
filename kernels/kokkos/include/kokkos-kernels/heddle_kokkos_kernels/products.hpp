// Elementwise routines and products inside a kernel, each written once for every group.
#pragma once
#include <heddle_kokkos_kernels/formulas.hpp>
#include <heddle_kokkos_kernels/group.hpp>

namespace KokkosBlas::Impl {

/// Runs a step of formulas.hpp. `y` may be one column, which then meets each of x's.
struct Elementwise {
  template <class ThreadGroup, class Step, class Out, class X, class Y>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Step& step, const Out& output, const X& x,
                                  const Y& y) {
    const auto out = Impl::matrix_of(output);
    const auto first = Impl::matrix_of(x);
    const auto second = Impl::matrix_of(y);
    Impl::expect_same_shape(out, first);
    Impl::expect_fit(second.rows == out.rows && (second.columns == out.columns || y.rank() == 1));
    thread_group.for_each(out.rows, out.columns, [&](int i, int j) { step(out(i, j), first(i, j), second(i, j)); });
  }
};

struct Set {
  template <class ThreadGroup, class Value, class A>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Value& value, const A& view) {
    const auto a = Impl::matrix_of(view);
    thread_group.for_each(a.rows, a.columns,
                          [&](int i, int j) { a(i, j) = static_cast<typename A::value_type>(value); });
  }
};

struct SetIdentity {
  template <class ThreadGroup, class A>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const A& view) {
    const auto a = Impl::matrix_of(view);
    thread_group.for_each(a.rows, a.columns, [&](int i, int j) { a(i, j) = typename A::value_type(i == j ? 1 : 0); });
  }
};

struct Scale {
  template <class ThreadGroup, class Alpha, class A>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Alpha& alpha, const A& view) {
    const auto a = Impl::matrix_of(view);
    thread_group.for_each(a.rows, a.columns, [&](int i, int j) { a(i, j) *= alpha; });
  }
};

/// A vector has no transpose.
template <class Transposition, int Rank>
struct Copy {
  template <class ThreadGroup, class A, class B>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const A& source, const B& target) {
    auto from = Impl::matrix_of<Transposition>(source);
    const auto to = Impl::matrix_of(target);
    if (Rank == 1 && from.columns != 1) from = from.transposed();
    Impl::expect_same_shape(from, to);
    thread_group.for_each(to.rows, to.columns, [&](int i, int j) { to(i, j) = from.read(i, j); });
  }
};

/// y += alpha * x, or if it `ScalesY`, y = x + alpha * y. Each row has an alpha of its own.
template <bool ScalesY>
struct AddRows {
  template <class ThreadGroup, class Alpha, class X, class Y>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Alpha& alpha, const X& input,
                                  const Y& output) {
    const auto x = Impl::matrix_of(input);
    const auto y = Impl::matrix_of(output);
    Impl::expect_same_shape(x, y);
    Impl::expect_fit(alpha.extent_int(0) == y.rows);
    thread_group.for_each(y.rows, y.columns, [&](int i, int j) {
      y(i, j) = ScalesY ? x(i, j) + alpha(i) * y(i, j) : y(i, j) + alpha(i) * x(i, j);
    });
  }
};

/// A dot product for each row, or with a transpose for each column.
template <class Transposition>
struct Dots {
  template <class ThreadGroup, class X, class Y, class R>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const X& left, const Y& right, const R& result) {
    const auto x = Impl::matrix_of<Transposition>(left);
    const auto y = Impl::matrix_of<Transposition>(right);
    Impl::expect_same_shape(x, y);
    Impl::expect_fit(result.extent_int(0) == x.rows);
    thread_group.for_each(x.rows, 1, [&](int i, int /*only*/) {
      typename R::value_type sum{};
      for (int j = 0; j < x.columns; ++j) sum += heddle::operands::conjugate_if(true, x(i, j)) * y(i, j);
      result(i) = sum;
    });
  }
};

/// c = alpha * a * b + beta * c. With beta zero c is never read, and with alpha zero neither are a and b.
template <class ThreadGroup, class Alpha, class A, class B, class Beta, class C>
HEDDLE_FUNCTION void multiply(const ThreadGroup& thread_group, const Alpha& alpha, const Matrix<A>& a,
                              const Matrix<B>& b, const Beta& beta, const Matrix<C>& c) {
  using heddle::operands::product_of;
  using T = product_of<heddle::operands::widened<C>, product_of<A, B>>;
  Impl::expect_fit(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns);
  const int depth = alpha == Alpha() ? 0 : a.columns;
  thread_group.for_each(c.rows, c.columns, [&](int i, int j) {
    T sum{};
    for (int k = 0; k < depth; ++k) sum += heddle::operands::times<T>(a.read(i, k), b.read(k, j));
    c(i, j) = static_cast<C>(alpha * sum + Impl::scaled(beta, c(i, j)));
  });
}

template <class TranspositionOfA, class TranspositionOfB>
struct Gemm {
  template <class ThreadGroup, class Alpha, class A, class B, class Beta, class C>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Alpha& alpha, const A& a, const B& b,
                                  const Beta& beta, const C& c) {
    Impl::multiply(thread_group, alpha, Impl::matrix_of<TranspositionOfA>(a), Impl::matrix_of<TranspositionOfB>(b),
                   beta, Impl::matrix_of(c));
  }
};

/// An `a` of rank 3 is a batch of matrices, and x and y then have a row for each.
template <class Transposition>
struct Gemv {
  template <class ThreadGroup, class Alpha, class A, class X, class Beta, class Y>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, const Alpha& alpha, const A& a, const X& x,
                                  const Beta& beta, const Y& y) {
    using heddle::ALL, heddle::subview;
    using Product = Gemm<Transposition, Trans::NoTranspose>;
    if constexpr (requires { requires A::rank() == 3; }) {
      Impl::expect_fit(x.extent(0) == a.extent(0) && y.extent(0) == a.extent(0));
      for (int n = 0; n < a.extent_int(0); ++n)
        Product::run(thread_group, alpha, subview(a, n, ALL, ALL), subview(x, n, ALL), beta, subview(y, n, ALL));
    } else {
      Product::run(thread_group, alpha, a, x, beta, y);
    }
  }
};

/// The transposition is a letter: N, T or C, in either case.
struct GemvByLetter {
  template <class ThreadGroup, class Alpha, class A, class X, class Beta, class Y>
  HEDDLE_FUNCTION static void run(const ThreadGroup& thread_group, char letter, const Alpha& alpha, const A& a,
                                  const X& x, const Beta& beta, const Y& y) {
    const bool is_plain = letter == 'N' || letter == 'n';
    const bool conjugates = letter == 'C' || letter == 'c';
    if (!is_plain && !conjugates && letter != 'T' && letter != 't') heddle::abort("gemv's transpose is N, T or C.");
    const auto matrix = is_plain     ? Impl::matrix_of(a)
                        : conjugates ? Impl::matrix_of<Trans::ConjTranspose>(a)
                                     : Impl::matrix_of<Trans::Transpose>(a);
    Impl::multiply(thread_group, alpha, matrix, Impl::matrix_of(x), beta, Impl::matrix_of(y));
  }
};

}  // namespace KokkosBlas::Impl
