// The plain form of a view that the kernels take. A vector is a matrix of one column.
#pragma once
#include <heddle/host/any_queue.hpp>
#include <heddle/operands/scalars.hpp>

namespace heddle::operands {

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
    return operands::conjugate_if(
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

  /// The same shape at `storage`, with no gaps, and running the same way.
  template <class U>
  Matrix<U> packed_alike(U* storage) const {
    return runs_down() ? Matrix<U>::packed(storage, rows, columns)
                       : Matrix<U>::packed(storage, columns, rows).transposed();
  }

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

/// Waking a CPU's other threads costs as much as a few thousand elements do.
template <class Queue>
Queue sized_for(const Queue& queue, [[maybe_unused]] Index elements) {
  if constexpr (std::is_same_v<Queue, host::AnyQueue>)
    if (elements < 8192) return {};
  return queue;
}

}  // namespace heddle::operands
