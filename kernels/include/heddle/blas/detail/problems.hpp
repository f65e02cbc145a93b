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

  /// `reach` is how many diagonals it has beside the main one.
  static Band of(Triangle triangle, Index reach = far) {
    return triangle == Triangle::lower ? Band{-reach, 0} : Band{0, reach};
  }
  static Band strictly(Triangle triangle, Index reach = far) {
    return triangle == Triangle::lower ? Band{-reach, -1} : Band{1, reach};
  }

  bool is_whole() const { return lowest == -far && highest == far; }
  bool is_narrow() const { return highest - lowest < far / 2; }
  Band transposed() const { return {-highest, -lowest}; }
  /// The same elements, in a block whose first row is `top`.
  HEDDLE_FUNCTION Band from_row(Index top) const { return {lowest + top, highest + top}; }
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

/// A product with a vector, in which a's elements outside the band are zero and are never read.
template <class A, class X = A, class T = A>
struct BandedProduct : Product<A, X, T> {
  Band band;
};

/// A product in which only a triangle of a is read, and the rest mirrors it.
template <class A, class B = A, class T = A>
struct SymmetricProduct : Product<A, B, T> {
  Triangle triangle;
  bool is_hermitian;
  Index reach = Band::far;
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

/// The same with alpha * a * b^T and its own mirror image in the first term's place.
template <class A, class B = A, class T = A>
struct TwofoldUpdate : RankUpdate<A, T> {
  Matrix<const B> b;
};

/// a += alpha * x * y, for a column x and a row y, within a band. If it is twofold, the term's mirror image is added
/// too.
template <class X, class Y = X, class T = X>
struct OuterProduct {
  widened<T> alpha;
  Matrix<const X> x;
  Matrix<const Y> y;
  Matrix<T> a;
  Band band = {};
  bool is_hermitian = false;
  bool is_twofold = false;
};

/// b = alpha * a * b, or alpha * inverse(a) * b, for a triangular a. Only a single column of b may have a banded a.
template <class A, class T = A>
struct Triangular {
  bool solves;
  Triangle triangle;
  Diagonal diagonal;
  T alpha;
  Matrix<const A> a;
  Matrix<T> b;
  Index reach = Band::far;

  /// Read from its last corner, an upper triangle is a lower one.
  Triangular as_lower() const {
    if (triangle == Triangle::lower) return *this;
    return {solves,
            Triangle::lower,
            diagonal,
            alpha,
            a.upside_down().transposed().upside_down().transposed(),
            b.upside_down(),
            reach};
  }
};

}  // namespace heddle::blas::detail
