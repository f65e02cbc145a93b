// The plain forms of the calls, which the kernels take.
#pragma once
#include <heddle/blas/options.hpp>
#include <heddle/operands/matrix.hpp>

namespace heddle::blas::detail {

using namespace operands;

/// The elements whose column less their row lies in [lowest, highest]. The default is the whole matrix.
struct Band {
  static constexpr Index far = Index{1} << 61;

  Index lowest = -far;
  Index highest = far;

  static Band of(Triangle triangle) { return triangle == Triangle::lower ? Band{-far, 0} : Band{0, far}; }
  static Band strictly(Triangle triangle) { return triangle == Triangle::lower ? Band{-far, -1} : Band{1, far}; }

  bool is_whole() const { return lowest == -far && highest == far; }
  Band transposed() const { return {-highest, -lowest}; }
  /// The same elements, in a block whose first row is `top`.
  Band from_row(Index top) const { return {lowest + top, highest + top}; }
  HEDDLE_FUNCTION bool holds(Index row, Index column) const {
    return lowest <= column - row && column - row <= highest;
  }
};

/// A number, or numbers that a kernel reads from a view.
template <class T>
struct Coefficient {
  T value{};
  Matrix<const T> each = {};

  bool is_number() const { return each.data == nullptr; }
  Coefficient transposed() const { return {value, each.transposed()}; }
  HEDDLE_FORCEINLINE_FUNCTION T operator()(Index row = 0, Index column = 0) const {
    return each.data == nullptr ? value : each(row, column);
  }
};

/// c = alpha * a * b + beta * c.
template <class A, class B = A, class T = widened<A>>
struct Product {
  T alpha;
  Matrix<const A> a;
  Matrix<const B> b;
  T beta;
  Matrix<T> c;

  Index depth() const { return a.columns; }
  Product<B, A, T> transposed() const { return {alpha, b.transposed(), a.transposed(), beta, c.transposed()}; }
};

/// c = alpha * a * a^T + beta * c, in one triangle of c. If it is Hermitian, the second a is conjugated too.
template <class A, class T = A>
struct RankUpdate {
  Triangle triangle;
  bool is_hermitian;
  T alpha;
  Matrix<const A> a;
  T beta;
  Matrix<T> c;
};

/// b = alpha * a * b, or alpha * inverse(a) * b, for a triangular a.
template <class A, class T = A>
struct Triangular {
  bool solves;
  Triangle triangle;
  Diagonal diagonal;
  T alpha;
  Matrix<const A> a;
  Matrix<T> b;
};

}  // namespace heddle::blas::detail
