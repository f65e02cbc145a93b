// Level 2 for a matrix that is zero outside a band, and is stored a diagonal to a row.
#pragma once
#include <heddle/blas/detail/checked_products.hpp>
#include <heddle/blas/letters.hpp>

namespace heddle::blas {

/// A matrix that is zero outside a band, as `banded` returns it. As in BLAS, its element (i, j) is
/// `view(upper + i - j, j)`. The view's corners stand for no element, and are never read.
template <class V>
struct Banded {
  /// The storage, with a diagonal in each row.
  V view;
  /// How many diagonals are stored below the main one.
  Index lower;
  /// How many diagonals are stored above the main one.
  Index upper;
  /// Whether a routine uses the transpose.
  bool is_transposed = false;
  /// Whether a routine conjugates the elements.
  bool is_conjugated = false;
};

/// Describes a banded matrix with `lower` diagonals below the main one and `upper` above it. Its element (i, j) is
/// `diagonals(upper + i - j, j)`. Nothing is copied.
template <detail::MatrixView V>
Banded<V> banded(const V& diagonals, Index lower, Index upper) {
  return {diagonals, lower, upper};
}
/// Describes one triangle of a banded matrix, with a diagonal in each row of `diagonals`. The main diagonal is the
/// first row for `Triangle::lower`, and the last for `Triangle::upper`. Nothing is copied.
template <detail::MatrixView V>
Banded<V> banded(const V& diagonals, Triangle triangle) {
  const Index reach = heddle::max<Index>(diagonals.extent(0), 1) - 1;
  return triangle == Triangle::lower ? Banded<V>{diagonals, reach, 0} : Banded<V>{diagonals, 0, reach};
}

/// Has a routine use the transpose of the banded matrix `a`. Nothing is copied.
template <class V>
Banded<V> transposed(const Banded<V>& a) {
  return {a.view, a.lower, a.upper, !a.is_transposed, a.is_conjugated};
}
/// Has a routine conjugate the elements of the banded matrix `a`. Nothing is copied.
template <class V>
Banded<V> conjugated(const Banded<V>& a) {
  return {a.view, a.lower, a.upper, a.is_transposed, !a.is_conjugated};
}
/// Has a routine use the conjugate transpose of the banded matrix `a`. Nothing is copied.
template <class V>
Banded<V> conjugate_transposed(const Banded<V>& a) {
  return blas::conjugated(blas::transposed(a));
}
/// Applies BLAS's transpose letter to the banded matrix `a`. "N" leaves it as it is, "T" transposes it, and "C" or "H"
/// also conjugates it. Either case will do, and any other letter throws.
template <class V>
Banded<V> adjusted(const char* letter, const Banded<V>& a) {
  const Adjusted<V> how = blas::adjusted(letter, a.view);
  return {a.view, a.lower, a.upper, a.is_transposed != how.is_transposed, a.is_conjugated != how.is_conjugated};
}

namespace detail {

/// Sheared, the diagonals are an ordinary strided matrix, of which only the band exists.
template <class Queue, class V>
class LoweredBand {
 public:
  /// `in` and `out` are the vectors that the matrix, as it is passed, multiplies and gives.
  LoweredBand(const Require& require, const Queue& queue, const Banded<V>& a, const Operand& in, const Operand& out)
      : diagonals_(queue, "A", a.view), band{-a.lower, a.upper} {
    require.band(diagonals_, a.lower, a.upper);
    const Operand &across = a.is_transposed ? out : in, &down = a.is_transposed ? in : out;
    require.fit(diagonals_, across, diagonals_.columns == across.rows);
    require.disjoint(out, diagonals_);
    const auto stored = diagonals_.input();
    matrix = {stored.size() == 0 ? stored.data : &stored(a.upper, 0), down.rows, across.rows, stored.row_stride,
              stored.column_stride - stored.row_stride};
    matrix = (a.is_transposed ? matrix.transposed() : matrix).conjugated(a.is_conjugated);
    if (a.is_transposed) band = band.transposed();
  }

  /// For a routine that takes one triangle.
  Triangle triangle(const Require& require) const {
    require.one_sided(diagonals_, band.lowest == 0 || band.highest == 0);
    return band.highest == 0 ? Triangle::lower : Triangle::upper;
  }
  Index reach() const { return band.highest - band.lowest; }

 private:
  Lowered<Queue, V> diagonals_;

 public:
  Band band;
  Matrix<const element_of<V>> matrix;
};

enum class Symmetry { none, symmetric, hermitian };

template <class Queue, class V, class X, class Y>
void checked_banded_product(const Require& require, Symmetry symmetry, const Queue& queue,
                            const coefficient_of<Y>& alpha, const Banded<V>& a, const X& x,
                            const coefficient_of<Y>& beta, const Y& y) {
  HEDDLE_RECORDABLE(queue, detail::checked_banded_product(require, symmetry, queue, alpha, a, x, beta, y));
  const Lowered in(queue, "x", x);
  const Lowered out(queue, "y", y);
  const LoweredBand<Queue, V> lowered(require, queue, a, in, out);
  require.disjoint(out, in);
  const Product<element_of<V>, element_of<X>, element_of<Y>> product{alpha, lowered.matrix, in.input(), beta,
                                                                     out.output()};
  if (symmetry == Symmetry::none) {
    detail::gemv(detail::lower(queue), product, lowered.band);
  } else {
    require.same_shape(in, out);
    detail::symm(detail::lower(queue),
                 SymmetricProduct<element_of<V>, element_of<X>, element_of<Y>>{
                     product, lowered.triangle(require), symmetry == Symmetry::hermitian, lowered.reach()});
  }
  out.write_back();
}

template <class Queue, class V, class X>
void checked_banded_triangle(const Require& require, bool solves, const Queue& queue, Diagonal diagonal,
                             const Banded<V>& a, const X& x) {
  HEDDLE_RECORDABLE(queue, detail::checked_banded_triangle(require, solves, queue, diagonal, a, x));
  using T = element_of<X>;
  const Lowered result(queue, "x", x);
  const LoweredBand<Queue, V> lowered(require, queue, a, result, result);
  if constexpr (std::is_integral_v<T>) require.no_division(result, solves && diagonal == Diagonal::stored);
  detail::apply_triangle(detail::lower(queue),
                         Triangular<element_of<V>, T>{solves, lowered.triangle(require), diagonal, T(1), lowered.matrix,
                                                      result.output(), lowered.reach()});
  result.write_back();
}

}  // namespace detail

/// Computes `y = alpha * a * x + beta * y` for a banded matrix `a`. The vectors say how many rows the matrix has. The
/// rules of @ref heddle::blas apply.
///
/// ```cpp
/// blas::gbmv(1.0, blas::banded(diagonals, 1, 1), x, 0.0, y);  // a tridiagonal matrix
/// ```
template <ExecutionSpace Queue, class V, detail::VectorView X, detail::VectorView Y>
void gbmv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const Banded<V>& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_banded_product(detail::Require("gbmv"), detail::Symmetry::none, queue, alpha, a, x, beta, y);
}

/// Computes `y = alpha * a * x + beta * y` for a symmetric banded matrix. `a` is one triangle of it, and the call
/// throws if `a` has diagonals on both sides of the main one. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, class V, detail::VectorView X, detail::VectorView Y>
void sbmv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const Banded<V>& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_banded_product(detail::Require("sbmv"), detail::Symmetry::symmetric, queue, alpha, a, x, beta, y);
}

/// Computes `y = alpha * a * x + beta * y` for a Hermitian banded matrix, whose diagonal is taken as real. `a` is one
/// triangle of it, and the call throws if `a` has diagonals on both sides of the main one. The rules of
/// @ref heddle::blas apply.
template <ExecutionSpace Queue, class V, detail::VectorView X, detail::VectorView Y>
void hbmv(const Queue& queue, const detail::coefficient_of<Y>& alpha, const Banded<V>& a, const X& x,
          const detail::coefficient_of<Y>& beta, const Y& y) {
  detail::checked_banded_product(detail::Require("hbmv"), detail::Symmetry::hermitian, queue, alpha, a, x, beta, y);
}

/// Computes `x = a * x` for a triangular banded matrix `a`. It throws if `a` has diagonals on both sides of the main
/// one. With `Diagonal::unit` the diagonal is taken as ones. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, class V, detail::VectorView X>
void tbmv(const Queue& queue, Diagonal diagonal, const Banded<V>& a, const X& x) {
  detail::checked_banded_triangle(detail::Require("tbmv"), false, queue, diagonal, a, x);
}

/// Solves a triangular banded system in place: `x = inverse(a) * x`. It throws if `a` has diagonals on both sides of
/// the main one. With `Diagonal::unit` the diagonal is taken as ones. A zero on a stored diagonal does not throw, and
/// leaves infinities or NaN in `x`. The rules of @ref heddle::blas apply.
template <ExecutionSpace Queue, class V, detail::VectorView X>
void tbsv(const Queue& queue, Diagonal diagonal, const Banded<V>& a, const X& x) {
  detail::checked_banded_triangle(detail::Require("tbsv"), true, queue, diagonal, a, x);
}

HEDDLE_ON_DEFAULT_QUEUE(gbmv)
HEDDLE_ON_DEFAULT_QUEUE(sbmv)
HEDDLE_ON_DEFAULT_QUEUE(hbmv)
HEDDLE_ON_DEFAULT_QUEUE(tbmv)
HEDDLE_ON_DEFAULT_QUEUE(tbsv)

}  // namespace heddle::blas
