// The plain forms that the kernels take. A vector is a matrix of one column.
#pragma once
#include <heddle/blas/detail/scalars.hpp>
#include <heddle/blas/operands.hpp>
#include <heddle/host/any_queue.hpp>

namespace heddle::blas::detail {

/// Which stride a loop knows to be one, so that it vectorises: that down a column, or that along a row.
enum class Unit { none, down, along };

template <class T>
struct Matrix {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index row_stride = 0;
  Index column_stride = 0;
  bool is_conjugated = false;

  /// Column after column, with no gaps.
  static Matrix packed(T* data, Index rows, Index columns = 1) { return {data, rows, columns, 1, rows}; }

  HEDDLE_FORCEINLINE_FUNCTION T& operator()(Index row, Index column = 0) const {
    return data[row * row_stride + column * column_stride];
  }

  /// The element's value, conjugated if the matrix is.
  template <Unit unit = Unit::none>
  HEDDLE_FORCEINLINE_FUNCTION std::remove_const_t<T> read(Index row, Index column = 0) const {
    return detail::conjugate_if(
        is_conjugated,
        data[(unit == Unit::down ? row : row * row_stride) + (unit == Unit::along ? column : column * column_stride)]);
  }

  Index size() const { return rows * columns; }
  bool has(Unit unit) const {
    return unit == Unit::down ? row_stride == 1 || rows == 1 : column_stride == 1 || columns == 1;
  }
  /// Whether neighbours in a column are nearer in memory than neighbours in a row.
  bool runs_down() const { return columns == 1 || (rows > 1 && row_stride <= column_stride); }
  bool is_packed() const { return has(Unit::down) && (columns == 1 || column_stride == rows); }

  Matrix<const T> input() const { return {data, rows, columns, row_stride, column_stride, is_conjugated}; }
  HEDDLE_FUNCTION Matrix transposed() const { return {data, columns, rows, column_stride, row_stride, is_conjugated}; }
  Matrix conjugated(bool is_wanted = true) const {
    return {data, rows, columns, row_stride, column_stride, is_conjugated != (is_wanted && Complex<T>)};
  }
  HEDDLE_FUNCTION Matrix block(Index top, Index left, Index height, Index width) const {
    return {data + (top * row_stride + left * column_stride), height, width, row_stride, column_stride, is_conjugated};
  }
  Matrix some_rows(Index top, Index height) const { return block(top, 0, height, columns); }
  Matrix some_columns(Index left, Index width) const { return block(0, left, rows, width); }
  Matrix diagonal() const { return {data, rows, 1, row_stride + column_stride, 0, is_conjugated}; }
  Matrix upside_down() const { return {&(*this)(rows - 1), rows, columns, -row_stride, column_stride, is_conjugated}; }
};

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

HEDDLE_INLINE_FUNCTION Triangle opposite(Triangle triangle) {
  return triangle == Triangle::lower ? Triangle::upper : Triangle::lower;
}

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

/// Waking a CPU's other threads costs as much as a few thousand elements do.
template <class Queue>
Queue sized_for(const Queue& queue, [[maybe_unused]] Index elements) {
  if constexpr (std::is_same_v<Queue, host::AnyQueue>)
    if (elements < 8192) return {};
  return queue;
}

}  // namespace heddle::blas::detail
