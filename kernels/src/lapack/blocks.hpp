// What the factorisations share. Each halves its matrix, so that the BLAS does nearly all the work, until one team can
// take what is left.
#pragma once
#include <heddle/blas/lowered.hpp>
#include <heddle/lapack/kernels.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/view/deep_copy.hpp>

namespace heddle::lapack::detail {

using blas::Diagonal, blas::Triangle;
using namespace blas::lowered;

/// The most columns that one team eliminates.
inline constexpr int panel_columns = 8;

/// The length of the first half, in whole panels.
inline Index first_half(Index length) { return ceil_div(length / 2, panel_columns) * panel_columns; }

/// Runs one team, with about a thread for each row on a GPU.
template <class Queue, class Body>
void in_one_team(std::string_view label, const Queue& queue, Index rows, const Body& body) {
  const Index threads = runs_on_host<Queue> ? 1 : heddle::min<Index>(ceil_div(rows, 64) * 64, 512);
  heddle::parallel_for(label, TeamPolicy<Queue>(operands::sized_for(queue, 1), 1, threads), body);
}

/// b = inverse(a) * b.
template <class Queue, class T>
void divide(const Queue& queue, Triangle triangle, Diagonal diagonal, Matrix<const T> a, Matrix<T> b) {
  apply_triangle(queue, Triangular<T>{true, triangle, diagonal, T(1), a, b});
}

/// c -= a * b.
template <class Queue, class T>
void subtract(const Queue& queue, Matrix<const T> a, Matrix<const T> b, Matrix<T> c) {
  gemm(queue, Product<T>{T(-1), a, b, T(1), c});
}

template <class T>
Matrix<const T> adjoint(const Matrix<const T>& a) {
  return a.transposed().conjugated();
}

/// A matrix in workspace, with its columns contiguous or with its rows.
template <class Queue, class T>
class Copy {
 public:
  Copy(const Queue& queue, Matrix<const T> from, bool runs_down)
      : pitch_(padded(runs_down ? from.rows : from.columns)),
        storage_(queue, pitch_ * (runs_down ? from.columns : from.rows)),
        matrix{storage_.data(), from.rows, from.columns, runs_down ? 1 : pitch_, runs_down ? pitch_ : 1} {
    copy(queue, matrix, from);
  }

  /// A GPU turns a matrix in tiles, so that both sides coalesce.
  static void copy(const Queue& queue, Matrix<T> to, Matrix<const T> from) {
    if constexpr (!runs_on_host<Queue>)
      if (!from.is_conjugated) return heddle::deep_copy(queue, view_of(to), view_of(from));
    assign(queue, to, from);
  }

 private:
  /// Lines that are a power of two apart would fight over a cache's sets.
  static Index padded(Index length) { return length % 256 == 0 ? length + 128 / Index{sizeof(T)} : length; }

  template <class U>
  static auto view_of(const Matrix<U>& m) {
    return View<U**, LayoutStride, Queue>(m.data, LayoutStride(m.rows, m.row_stride, m.columns, m.column_stride));
  }

  Index pitch_;
  Workspace<Queue, T> storage_;

 public:
  Matrix<T> matrix;
};

/// Calls `work` on the matrix if its columns are contiguous, and else on a copy that is then written back.
template <class Queue, class T, class Work>
void by_columns(const Queue& queue, Matrix<T> a, const Work& work) {
  if (a.row_stride == 1 && (a.columns == 1 || a.column_stride >= a.rows)) return work(a);
  const Copy<Queue, T> packed(queue, a.input(), true);
  work(packed.matrix);
  packed.copy(queue, a, packed.matrix.input());
}

}  // namespace heddle::lapack::detail
