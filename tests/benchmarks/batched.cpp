// Batched gemm and LU solves beside cuBLAS's batched calls, or beside a parallel loop over a CBLAS and LAPACK.
// Both solve from a fresh copy, whose time is taken off.
#include <heddle/batched.hpp>
#include <heddle/random.hpp>

#include "race.hpp"

#ifdef HEDDLE_ENABLE_CUDA
#include <cublas_v2.h>
#else
#include <cblas.h>
#endif

namespace heddle::benchmark::batches {

using Matrices = View<double***, LayoutRight>;

#ifdef HEDDLE_ENABLE_CUDA
constexpr Index batch_elements[] = {1 << 26};

View<std::uintptr_t*> addresses(const Matrices& batch) {
  const View<std::uintptr_t*> each("addresses", batch.extent(0));
  parallel_for(each.size(), HEDDLE_LAMBDA(Index n) { each(n) = reinterpret_cast<std::uintptr_t>(&batch(n, 0, 0)); });
  return each;
}
double* const* pointers(const View<std::uintptr_t*>& each) { return reinterpret_cast<double* const*>(each.data()); }

/// Sees each matrix transposed, which is the same work.
class Vendor {
 public:
  Vendor(const Matrices& a, const Matrices& b)
      : a_(addresses(a)), b_(addresses(b)), pivots_("pivots", a.size()), info_("info", a.extent(0)) {
    check(cublasCreate(&handle_));
  }

  void gemm(const Matrices& a, const Matrices& b, const Matrices& c) const {
    const double one = 1, zero = 0;
    const int n = a.extent_int(1);
    check(cublasDgemmStridedBatched(handle_, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data(), n, n * n, a.data(), n,
                                    n * n, &zero, c.data(), n, n * n, a.extent_int(0)));
  }
  void solve(const Matrices& a, const Matrices& /*b*/) const {
    const int n = a.extent_int(1);
    int info = 0;
    check(cublasDgetrfBatched(handle_, n, pointers(a_), n, pivots_.data(), info_.data(), a.extent_int(0)));
    check(cublasDgetrsBatched(handle_, CUBLAS_OP_N, n, 1, pointers(a_), n, pivots_.data(), pointers(b_), n, &info,
                              a.extent_int(0)));
  }

 private:
  static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw Error(cublasGetStatusString(status));
  }

  cublasHandle_t handle_ = nullptr;
  View<std::uintptr_t*> a_, b_;
  View<int*> pivots_, info_;
};
#else
extern "C" void dgesv_(const int* n, const int* columns, double* a, const int* lda, int* pivots, double* b,
                       const int* ldb, int* info);

/// In cache, and in memory.
constexpr Index batch_elements[] = {1 << 17, 1 << 23};

struct Vendor {
  Vendor(const Matrices& /*a*/, const Matrices& /*b*/) {}

  static void gemm(const Matrices& a, const Matrices& b, const Matrices& c) {
    const int n = a.extent_int(1);
    parallel_for(a.extent(0), [&](Index k) {
      cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, &a(k, 0, 0), n, &b(k, 0, 0), n, 0, &c(k, 0, 0),
                  n);
    });
  }
  static void solve(const Matrices& a, const Matrices& b) {
    const int n = a.extent_int(1), one = 1;
    parallel_for(a.extent(0), [&](Index k) {
      int pivots[32], info = 0;
      dgesv_(&n, &one, &a(k, 0, 0), &n, pivots, &b(k, 0, 0), &n, &info);
    });
  }
};
#endif

Race measure(Index order, Index count, bool solves) {
  const Matrices a("a", count, order, order), b("b", count, order, order), c("c", count, order, order);
  const Matrices right("right", count, order, 1), x("x", count, order, 1);
  const View<batched::Status*> statuses("statuses", count);
  for (const RandomPool<> pool(1); const Matrices& operand : {a, b, right}) fill_random(operand, pool, -1, 1);
  const Vendor vendor(c, x);
  if (!solves) return race([&] { batched::gemm(1, a, b, 0, c); }, [&] { vendor.gemm(a, b, c); });
  const auto refresh = [&] {
    deep_copy(Space(), c, a);
    deep_copy(Space(), x, right);
  };
  return race([&] { batched::solve(c, x, statuses); }, [&] { vendor.solve(c, x); }, refresh);
}

const Cases cases([] {
  for (const Index elements : batch_elements) {
    for (const Index order : {8, 16, 32}) {
      const Index count = elements / order / order;
      const std::string shape = std::to_string(order) + '/' + std::to_string(count);
      add_case("batched/gemm/" + shape, [=] { return measure(order, count, false); });
      add_case("batched/solve/" + shape, [=] { return measure(order, count, true); });
    }
  }
});

}  // namespace heddle::benchmark::batches
