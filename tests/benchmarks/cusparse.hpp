// cuSPARSE's calls on Heddle's matrices, as its manual gives them. Each keeps its buffers between calls.
#pragma once
#include <cusparse.h>

#include <heddle/sparse.hpp>

namespace heddle::benchmark::cusparse {

using Matrix = sparse::CsrMatrix<double>;
using Vector = View<double*>;
inline constexpr double one = 1, zero = 0;
inline constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw Error(cusparseGetErrorString(status));
}

inline cusparseHandle_t handle() {
  static cusparseHandle_t made = nullptr;
  if (made == nullptr) check(cusparseCreate(&made));
  return made;
}

inline cusparseSpMatDescr_t describe(const Matrix& a) {
  cusparseSpMatDescr_t made = nullptr;
  check(cusparseCreateCsr(&made, a.rows(), a.columns(), a.entries(), const_cast<int*>(a.offsets().data()),
                          const_cast<int*>(a.indices().data()), a.values().data(), CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  return made;
}

struct Buffer {
  std::size_t bytes = 0;
  View<char*> view;

  void* get() {
    if (view.size() < bytes) view = View<char*>(view_alloc(WithoutInitializing, "buffer"), bytes);
    return view.data();
  }
};

/// y = a * x, after the preprocessing.
class Spmv {
 public:
  Spmv(const Matrix& a, const Vector& x, const Vector& y, cusparseSpMVAlg_t algorithm)
      : a_(describe(a)), algorithm_(algorithm) {
    check(cusparseCreateDnVec(&x_, x.size(), x.data(), CUDA_R_64F));
    check(cusparseCreateDnVec(&y_, y.size(), y.data(), CUDA_R_64F));
    call(cusparseSpMV_bufferSize, &buffer_.bytes);
    call(cusparseSpMV_preprocess, buffer_.get());
  }
  void operator()() const { call(cusparseSpMV, buffer_.view.data()); }

 private:
  template <class Routine, class Last>
  void call(Routine routine, Last last) const {
    check(routine(handle(), plain, &one, a_, x_, &zero, y_, CUDA_R_64F, algorithm_, last));
  }

  cusparseSpMatDescr_t a_;
  cusparseDnVecDescr_t x_ = nullptr, y_ = nullptr;
  cusparseSpMVAlg_t algorithm_;
  Buffer buffer_;
};

/// Each of these writes all three arrays of a result that already has the right size.
struct Algebra {
  Buffer first, second;

  void spgemm(const Matrix& a, const Matrix& b, const Matrix& c) {
    const cusparseSpMatDescr_t left = describe(a), right = describe(b), result = describe(c);
    cusparseSpGEMMDescr_t work = nullptr;
    check(cusparseSpGEMM_createDescr(&work));
    const auto call = [&](auto routine, auto... rest) {
      check(routine(handle(), plain, plain, &one, left, right, &zero, result, CUDA_R_64F, CUSPARSE_SPGEMM_DEFAULT, work,
                    rest...));
    };
    call(cusparseSpGEMM_workEstimation, &first.bytes, nullptr);
    call(cusparseSpGEMM_workEstimation, &first.bytes, first.get());
    call(cusparseSpGEMM_compute, &second.bytes, nullptr);
    call(cusparseSpGEMM_compute, &second.bytes, second.get());
    call(cusparseSpGEMM_copy);
    check(cusparseSpGEMM_destroyDescr(work));
    for (const cusparseSpMatDescr_t matrix : {left, right, result}) check(cusparseDestroySpMat(matrix));
  }

  void transpose(const Matrix& a, const Matrix& c) {
    const auto call = [&](auto routine, auto last) {
      check(routine(handle(), a.rows(), a.columns(), a.entries(), a.values().data(), a.offsets().data(),
                    a.indices().data(), c.values().data(), const_cast<int*>(c.offsets().data()),
                    const_cast<int*>(c.indices().data()), CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                    CUSPARSE_CSR2CSC_ALG1, last));
    };
    call(cusparseCsr2cscEx2_bufferSize, &first.bytes);
    call(cusparseCsr2cscEx2, first.get());
  }

  void add(const Matrix& a, const Matrix& b, const Matrix& c) {
    cusparseMatDescr_t kind = nullptr;
    check(cusparseCreateMatDescr(&kind));
    int *const offsets = const_cast<int*>(c.offsets().data()), entries = 0;
    const auto call = [&](auto routine, auto last) {
      check(routine(handle(), a.rows(), a.columns(), &one, kind, a.entries(), a.values().data(), a.offsets().data(),
                    a.indices().data(), &one, kind, b.entries(), b.values().data(), b.offsets().data(),
                    b.indices().data(), kind, c.values().data(), offsets, const_cast<int*>(c.indices().data()), last));
    };
    call(cusparseDcsrgeam2_bufferSizeExt, &first.bytes);
    check(cusparseXcsrgeam2Nnz(handle(), a.rows(), a.columns(), kind, a.entries(), a.offsets().data(),
                               a.indices().data(), kind, b.entries(), b.offsets().data(), b.indices().data(), kind,
                               offsets, &entries, first.get()));
    call(cusparseDcsrgeam2, first.get());
    check(cusparseDestroyMatDescr(kind));
  }
};

}  // namespace heddle::benchmark::cusparse
