// A vendor's factorisations, if this build has any. Each returns false, having done nothing, if Heddle's are to run.
#pragma once
#include "pivot_checks.hpp"

namespace heddle::lapack::detail {

template <class Queue, class T>
struct Vendor {
  static bool lu(const Queue& /*queue*/, Matrix<T> /*a*/, int* /*pivots*/, Index* /*finding*/) { return false; }
  static bool cholesky(const Queue& /*queue*/, Matrix<T> /*a*/, int* /*failed_step*/) { return false; }
  static bool qr(const Queue& /*queue*/, Matrix<T> /*a*/, Matrix<T> /*tau*/) { return false; }
};

}  // namespace heddle::lapack::detail

// A GPU's library is of no use to the CPU's kernels.
#if defined(HEDDLE_LAPACK_LIBRARY) && (!defined(HEDDLE_GPU_NAME) || defined(HEDDLE_DEVICE_DIALECT))
#include <climits>

#include HEDDLE_LAPACK_LIBRARY

namespace heddle::lapack::detail {

struct CountFromZero {
  int* pivots;

  HEDDLE_FUNCTION void operator()(Index k) const { --pivots[k]; }
};

template <class T>
struct Vendor<Library::Queue, T> {
  using Queue = Library::Queue;

  static bool lu(const Queue& queue, Matrix<T> a, int* pivots, Index* finding) {
    if (!takes(a) || !Library::is_faster_at_lu(a)) return false;
    judge_input(queue, a.input(), finding);
    by_columns(queue, a, [&](Matrix<T> packed) {
      const heddle::detail::Operation operation(heddle::detail::Activity::loop, "heddle::lapack::lu (vendor)", queue);
      Library(queue).getrf(stored(packed), pivots);
      const Index steps = heddle::min(a.rows, a.columns);
      heddle::parallel_for("heddle::lapack::lu", RangePolicy<Queue>(operands::sized_for(queue, steps), 0, steps),
                           CountFromZero{pivots});
    });
    return true;
  }

  /// Only one triangle may be read, so a matrix that the library cannot take as it lies is not copied.
  static bool cholesky(const Queue& queue, Matrix<T> a, int* failed_step) {
    const Matrix<T> turned = a.runs_down() ? a : a.transposed();
    if (!takes(a) || turned.row_stride != 1 || !Library::is_faster_at_cholesky(a)) return false;
    const heddle::detail::Operation operation(heddle::detail::Activity::loop, "heddle::lapack::cholesky (vendor)",
                                              queue);
    Library(queue).potrf(a.runs_down() ? Triangle::lower : Triangle::upper, stored(turned), failed_step);
    return true;
  }

  static bool qr(const Queue& queue, Matrix<T> a, Matrix<T> tau) {
    if (!takes(a) || !tau.has(Unit::down) || !Library::is_faster_at_qr(a)) return false;
    by_columns(queue, a, [&](Matrix<T> packed) {
      const heddle::detail::Operation operation(heddle::detail::Activity::loop, "heddle::lapack::qr (vendor)", queue);
      Library(queue).geqrf(stored(packed), tau.data);
    });
    return true;
  }

 private:
  /// The libraries work out offsets in 32 bits, and a copy may be padded.
  static bool takes(const Matrix<T>& a) {
    return heddle::max({a.rows * a.row_stride, a.columns * a.column_stride, (a.rows + 32) * a.columns}) <= INT_MAX;
  }
  static Stored<T> stored(const Matrix<T>& a) {
    return {a.data, static_cast<int>(a.rows), static_cast<int>(a.columns),
            static_cast<int>(a.columns == 1 ? a.rows : a.column_stride)};
  }
};

}  // namespace heddle::lapack::detail
#endif
