// A LAPACK, by its Fortran names, as few systems have a header for it. It runs on threads of its own choosing.
#pragma once
#include "stored.hpp"

#define HEDDLE_DECLARE_LAPACK(letter)                                                                            \
  extern "C" void letter##getrf_(const int* rows, const int* columns, void* a, const int* leading, int* pivots,  \
                                 int* info);                                                                     \
  extern "C" void letter##potrf_(const char* triangle, const int* order, void* a, const int* leading, int* info, \
                                 std::size_t letters);                                                           \
  extern "C" void letter##geqrf_(const int* rows, const int* columns, void* a, const int* leading, void* tau,    \
                                 void* work, const int* size, int* info);
// NOLINTBEGIN(readability-identifier-naming)
HEDDLE_DECLARE_LAPACK(s)
HEDDLE_DECLARE_LAPACK(d)
HEDDLE_DECLARE_LAPACK(c)
HEDDLE_DECLARE_LAPACK(z)
// NOLINTEND(readability-identifier-naming)
#undef HEDDLE_DECLARE_LAPACK

namespace heddle::lapack::detail {

class Library {
 public:
  using Queue = host::AnyQueue;

  explicit Library(const Queue& queue) : queue_(queue) {}

  /// Heddle's kernels win on a small matrix, and on one that would have to be copied.
  static bool is_faster_at_lu(const auto& a) { return a.row_stride == 1 && heddle::min(a.rows, a.columns) > 32; }
  static bool is_faster_at_cholesky(const auto& a) { return a.rows > 32; }
  static bool is_faster_at_qr(const auto& /*a*/) { return false; }

  template <class T>
  void getrf(Stored<T> a, int* pivots) const {
    int unread = 0;
    precision_for<T>(sgetrf_, dgetrf_, cgetrf_, zgetrf_)(&a.rows, &a.columns, a.data, &a.leading, pivots, &unread);
  }

  template <class T>
  void potrf(blas::Triangle triangle, Stored<T> a, int* failed_step) const {
    precision_for<T>(spotrf_, dpotrf_, cpotrf_, zpotrf_)(triangle == blas::Triangle::lower ? "L" : "U", &a.rows, a.data,
                                                         &a.leading, failed_step, 1);
  }

  template <class T>
  void geqrf(Stored<T> a, T* tau) const {
    const auto routine = precision_for<T>(sgeqrf_, dgeqrf_, cgeqrf_, zgeqrf_);
    T wanted{};
    int size = -1, unread = 0;
    routine(&a.rows, &a.columns, a.data, &a.leading, tau, &wanted, &size, &unread);
    size = static_cast<int>(operands::real_part(wanted));
    const Workspace<Queue, T> work(queue_, size);
    routine(&a.rows, &a.columns, a.data, &a.leading, tau, work.data(), &size, &unread);
  }

 private:
  const Queue& queue_;
};

}  // namespace heddle::lapack::detail
