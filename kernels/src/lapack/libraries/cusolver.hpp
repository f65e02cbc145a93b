// cuSOLVER, on a Heddle queue.
#pragma once
#include <cusolverDn.h>

#include <heddle/core.hpp>
#include <heddle/gpu/device_guard.hpp>

#include "stored.hpp"

#define HEDDLE_CUSOLVER(name) \
  precision_for<T>(cusolverDnS##name, cusolverDnD##name, cusolverDnC##name, cusolverDnZ##name)

namespace heddle::lapack::detail {

/// Lasts for one call, for which it borrows a handle.
class Library {
 public:
  using Queue = Gpu;

  explicit Library(const Gpu& queue) : queue_(queue), handle_(queue, &make_handle), unread_(queue, 1) {
    check(cusolverDnSetStream(handle(), queue.cuda_stream()));
  }

  static bool is_faster_at_lu(const auto& /*a*/) { return true; }
  static bool is_faster_at_cholesky(const auto& /*a*/) { return true; }
  static bool is_faster_at_qr(const auto& /*a*/) { return true; }

  template <class T>
  void getrf(Stored<T> a, int* pivots) const {
    int size = 0;
    run(HEDDLE_CUSOLVER(getrf_bufferSize), a.rows, a.columns, a.data, a.leading, &size);
    const Workspace<Gpu, T> work(queue_, size);
    run(HEDDLE_CUSOLVER(getrf), a.rows, a.columns, a.data, a.leading, work.data(), pivots, unread_.data());
  }

  template <class T>
  void potrf(blas::Triangle triangle, Stored<T> a, int* failed_step) const {
    const cublasFillMode_t fill = triangle == blas::Triangle::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    int size = 0;
    run(HEDDLE_CUSOLVER(potrf_bufferSize), fill, a.rows, a.data, a.leading, &size);
    const Workspace<Gpu, T> work(queue_, size);
    run(HEDDLE_CUSOLVER(potrf), fill, a.rows, a.data, a.leading, work.data(), size, failed_step);
  }

  template <class T>
  void geqrf(Stored<T> a, T* tau) const {
    int size = 0;
    run(HEDDLE_CUSOLVER(geqrf_bufferSize), a.rows, a.columns, a.data, a.leading, &size);
    const Workspace<Gpu, T> work(queue_, size);
    run(HEDDLE_CUSOLVER(geqrf), a.rows, a.columns, a.data, a.leading, tau, work.data(), size, unread_.data());
  }

 private:
  static void check(cusolverStatus_t status) {
    if (status != CUSOLVER_STATUS_SUCCESS)
      heddle::detail::fail("cuSOLVER reported status %d.", static_cast<int>(status));
  }

  static void* make_handle() {
    cusolverDnHandle_t made = nullptr;
    check(cusolverDnCreate(&made));
    return made;
  }
  cusolverDnHandle_t handle() const { return static_cast<cusolverDnHandle_t>(handle_.get()); }

  /// The casts turn pointers to Heddle's complex numbers into pointers to CUDA's.
  template <class... Parameters, class... Arguments>
  void run(cusolverStatus_t (*routine)(cusolverDnHandle_t, Parameters...), Arguments... arguments) const {
    check(routine(handle(), reinterpret_cast<Parameters>(arguments)...));
  }

  const Gpu& queue_;
  gpu::LibraryHandle handle_;
  Workspace<Gpu, int> unread_;
};

}  // namespace heddle::lapack::detail

#undef HEDDLE_CUSOLVER
