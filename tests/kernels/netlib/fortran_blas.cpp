// Heddle's BLAS under Fortran's names, for Netlib's testers. At exit it says how many calls of each it served.
#include <heddle/blas.hpp>

#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

namespace {

namespace blas = heddle::blas;
using blas::adjusted, blas::diagonal_named, blas::side_named, blas::triangle_named;
using heddle::Index;
using C = heddle::complex<float>;
using Z = heddle::complex<double>;
using Int = const int*;
using Letter = const char*;

struct Served {
  std::map<std::string_view, long> calls;

  ~Served() {
    for (const auto& [name, count] : calls) std::fprintf(stderr, "Heddle served %ld calls of %s\n", count, name.data());
  }
} served;

/// Fortran aligns a complex number only as its parts.
template <class T>
T value(const void* address) {
  T copy;
  std::memcpy(static_cast<void*>(&copy), address, sizeof(T));
  return copy;
}

/// A Fortran array in the default space, with its strides and the gaps between its elements, and copied back at the
/// end. Views have no negative strides, so a vector that runs backwards is turned round.
template <class T, int Rank>
class Staged {
 public:
  Staged(void* data, Index rows, Index row_stride, Index columns = 1, Index column_stride = 0)
      : data_(static_cast<char*>(data)),
        is_reversed_(row_stride < 0),
        host_("host",
              rows <= 0 || columns <= 0 ? 0 : (rows - 1) * std::abs(row_stride) + (columns - 1) * column_stride + 1),
        device_(create_mirror_view(heddle::DefaultExecutionSpace::memory_space(), host_)),
        view(device_.data(),
             heddle::LayoutStride(std::max<Index>(rows, 0), std::abs(row_stride), columns, column_stride)) {
    for (std::size_t k = 0; k < host_.size(); ++k) host_(k) = value<T>(place(k));
    deep_copy(device_, host_);
  }
  Staged(const Staged&) = delete;
  Staged& operator=(const Staged&) = delete;
  ~Staged() {
    deep_copy(host_, device_);
    // An input may be a constant, which cannot be written even with its own value.
    for (std::size_t k = 0; k < host_.size(); ++k)
      if (std::memcmp(place(k), static_cast<void*>(&host_(k)), sizeof(T)) != 0)
        std::memcpy(place(k), &host_(k), sizeof(T));
  }

 private:
  char* place(std::size_t k) const { return data_ + sizeof(T) * (is_reversed_ ? host_.size() - 1 - k : k); }

  char* data_;
  bool is_reversed_;
  heddle::View<T*, heddle::HostSpace> host_;
  heddle::View<T*> device_;

 public:
  heddle::View<std::conditional_t<Rank == 0, T, std::conditional_t<Rank == 1, T*, T**>>, heddle::LayoutStride> view;
};

template <class T>
Staged<T, 1> vector(int size, void* data, Int increment) {
  return {data, size, *increment};
}
/// The sizes are those of the matrix after `transpose`.
template <class T>
Staged<T, 2> matrix(int rows, int columns, void* data, Int leading, Letter transpose = "N") {
  return {data, *transpose == 'N' ? rows : columns, 1, *transpose == 'N' ? columns : rows, *leading};
}

int order_on(Letter side, Int m, Int n) { return *side == 'L' ? *m : *n; }

}  // namespace

#define ROUTINE(Result, name, parameters, ...) \
  extern "C" Result name##_ parameters {       \
    ++served.calls[#name "_"];                 \
    return __VA_ARGS__;                        \
  }

#define X(T, size) vector<T>(size, x, incx).view
#define Y(T, size) vector<T>(size, y, incy).view
#define TWO_VECTORS void *x, Int incx, void *y, Int incy
// Fortran may copy one element to one place many times, but Heddle refuses an output whose elements coincide.
#define COPIED (*incx == 0 && *incy == 0 ? std::min(*n, 1) : *n)

#define SCAL(name, T, Alpha) \
  ROUTINE(void, name, (Int n, void* alpha, void* x, Int incx), blas::scal(value<Alpha>(alpha), X(T, *n)))
#define GER(name, T, routine)                                                     \
  ROUTINE(void, name, (Int m, Int n, void* alpha, TWO_VECTORS, void* a, Int lda), \
          blas::routine(value<T>(alpha), X(T, *m), Y(T, *n), matrix<T>(*m, *n, a, lda).view))
#define SYMV(name, T, routine)                                                                                   \
  ROUTINE(void, name,                                                                                            \
          (Letter uplo, Int n, void* alpha, void* a, Int lda, void* x, Int incx, void* beta, void* y, Int incy), \
          blas::routine(triangle_named(uplo), value<T>(alpha), matrix<T>(*n, *n, a, lda).view, X(T, *n),         \
                        value<T>(beta), Y(T, *n)))
#define SYR(name, T, Alpha, routine)                                                          \
  ROUTINE(void, name, (Letter uplo, Int n, void* alpha, void* x, Int incx, void* a, Int lda), \
          blas::routine(triangle_named(uplo), value<Alpha>(alpha), X(T, *n), matrix<T>(*n, *n, a, lda).view))
#define SYR2(name, T, routine)                                                          \
  ROUTINE(void, name, (Letter uplo, Int n, void* alpha, TWO_VECTORS, void* a, Int lda), \
          blas::routine(triangle_named(uplo), value<T>(alpha), X(T, *n), Y(T, *n), matrix<T>(*n, *n, a, lda).view))
#define TRIANGLE_OF_BAND(T) blas::banded(matrix<T>(*k + 1, *n, a, lda).view, triangle_named(uplo))
#define SBMV(name, T, routine)                                                                                      \
  ROUTINE(                                                                                                          \
      void, name,                                                                                                   \
      (Letter uplo, Int n, Int k, void* alpha, void* a, Int lda, void* x, Int incx, void* beta, void* y, Int incy), \
      blas::routine(value<T>(alpha), TRIANGLE_OF_BAND(T), X(T, *n), value<T>(beta), Y(T, *n)))
#define TBMV(p, T, routine)                                                                            \
  ROUTINE(void, p##routine,                                                                            \
          (Letter uplo, Letter trans, Letter diag, Int n, Int k, void* a, Int lda, void* x, Int incx), \
          blas::routine(diagonal_named(diag), adjusted(trans, TRIANGLE_OF_BAND(T)), X(T, *n)))
#define TRMV(p, T, routine)                                                                                       \
  ROUTINE(void, p##routine, (Letter uplo, Letter trans, Letter diag, Int n, void* a, Int lda, void* x, Int incx), \
          blas::routine(triangle_named(uplo, trans), diagonal_named(diag),                                        \
                        adjusted(trans, matrix<T>(*n, *n, a, lda).view), X(T, *n)))
#define SQUARE(T) matrix<T>(order_on(side, m, n), order_on(side, m, n), a, lda).view
#define SYMM(p, T, routine)                                                                                     \
  ROUTINE(void, p##routine,                                                                                     \
          (Letter side, Letter uplo, Int m, Int n, void* alpha, void* a, Int lda, void* b, Int ldb, void* beta, \
           void* c, Int ldc),                                                                                   \
          blas::routine(side_named(side), triangle_named(uplo), value<T>(alpha), SQUARE(T),                     \
                        matrix<T>(*m, *n, b, ldb).view, value<T>(beta), matrix<T>(*m, *n, c, ldc).view))
#define SYRK(p, T, Alpha, routine)                                                                                     \
  ROUTINE(                                                                                                             \
      void, p##routine,                                                                                                \
      (Letter uplo, Letter trans, Int n, Int k, void* alpha, void* a, Int lda, void* beta, void* c, Int ldc),          \
      blas::routine(triangle_named(uplo), value<Alpha>(alpha), adjusted(trans, matrix<T>(*n, *k, a, lda, trans).view), \
                    value<Alpha>(beta), matrix<T>(*n, *n, c, ldc).view))
#define SYR2K(p, T, Beta, routine)                                                                                     \
  ROUTINE(void, p##routine,                                                                                            \
          (Letter uplo, Letter trans, Int n, Int k, void* alpha, void* a, Int lda, void* b, Int ldb, void* beta,       \
           void* c, Int ldc),                                                                                          \
          blas::routine(triangle_named(uplo), value<T>(alpha), adjusted(trans, matrix<T>(*n, *k, a, lda, trans).view), \
                        adjusted(trans, matrix<T>(*n, *k, b, ldb, trans).view), value<Beta>(beta),                     \
                        matrix<T>(*n, *n, c, ldc).view))
#define TRMM(p, T, routine)                                                                                           \
  ROUTINE(void, p##routine,                                                                                           \
          (Letter side, Letter uplo, Letter trans, Letter diag, Int m, Int n, void* alpha, void* a, Int lda, void* b, \
           Int ldb),                                                                                                  \
          blas::routine(side_named(side), triangle_named(uplo, trans), diagonal_named(diag), value<T>(alpha),         \
                        adjusted(trans, SQUARE(T)), matrix<T>(*m, *n, b, ldb).view))

// Fortran's gemv and gbmv, unlike Heddle's, leave y unscaled if the matrix is empty.
#define FOR_EVERY_PRECISION(p, T, norm_prefix, Real)                                                                  \
  SCAL(p##scal, T, T)                                                                                                 \
  ROUTINE(void, p##axpy, (Int n, void* alpha, TWO_VECTORS), blas::axpy(value<T>(alpha), X(T, *n), Y(T, *n)))          \
  ROUTINE(void, p##copy, (Int n, TWO_VECTORS), blas::copy(X(T, COPIED), Y(T, COPIED)))                                \
  ROUTINE(void, p##swap, (Int n, TWO_VECTORS), blas::swap(X(T, *n), Y(T, *n)))                                        \
  ROUTINE(Real, norm_prefix##nrm2, (Int n, void* x, Int incx), blas::nrm2(X(T, *n)))                                  \
  ROUTINE(Real, norm_prefix##asum, (Int n, void* x, Int incx), blas::asum(X(T, *n)))                                  \
  ROUTINE(int, i##p##amax, (Int n, void* x, Int incx), static_cast<int>(blas::iamax(X(T, *n))) + 1)                   \
  ROUTINE(                                                                                                            \
      void, p##gemv,                                                                                                  \
      (Letter trans, Int m, Int n, void* alpha, void* a, Int lda, void* x, Int incx, void* beta, void* y, Int incy),  \
      blas::gemv(value<T>(alpha), adjusted(trans, matrix<T>(*m, *n, a, lda).view), X(T, *trans == 'N' ? *n : *m),     \
                 *m == 0 || *n == 0 ? T(1) : value<T>(beta), Y(T, *trans == 'N' ? *m : *n)))                          \
  ROUTINE(void, p##gemm,                                                                                              \
          (Letter transa, Letter transb, Int m, Int n, Int k, void* alpha, void* a, Int lda, void* b, Int ldb,        \
           void* beta, void* c, Int ldc),                                                                             \
          blas::gemm(value<T>(alpha), adjusted(transa, matrix<T>(*m, *k, a, lda, transa).view),                       \
                     adjusted(transb, matrix<T>(*k, *n, b, ldb, transb).view), value<T>(beta),                        \
                     matrix<T>(*m, *n, c, ldc).view))                                                                 \
  ROUTINE(                                                                                                            \
      void, p##gbmv,                                                                                                  \
      (Letter trans, Int m, Int n, Int kl, Int ku, void* alpha, void* a, Int lda, void* x, Int incx, void* beta,      \
       void* y, Int incy),                                                                                            \
      blas::gbmv(value<T>(alpha), adjusted(trans, blas::banded(matrix<T>(*kl + *ku + 1, *n, a, lda).view, *kl, *ku)), \
                 X(T, *trans == 'N' ? *n : *m), *m == 0 || *n == 0 ? T(1) : value<T>(beta),                           \
                 Y(T, *trans == 'N' ? *m : *n)))                                                                      \
  TBMV(p, T, tbmv)                                                                                                    \
  TBMV(p, T, tbsv)                                                                                                    \
  SYR2K(p, T, T, syr2k)                                                                                               \
  TRMV(p, T, trmv) TRMV(p, T, trsv) SYMM(p, T, symm) SYRK(p, T, T, syrk) TRMM(p, T, trmm) TRMM(p, T, trsm)

#define FOR_REAL(p, T)                                                                                       \
  FOR_EVERY_PRECISION(p, T, p, T)                                                                            \
  ROUTINE(T, p##dot, (Int n, TWO_VECTORS), blas::dot(X(T, *n), Y(T, *n)))                                    \
  ROUTINE(void, p##rot, (Int n, TWO_VECTORS, T * c, T * s), blas::rot(X(T, *n), Y(T, *n), *c, *s))           \
  ROUTINE(void, p##rotg, (T * a, T * b, T * c, T * s),                                                       \
          blas::rotg(Staged<T, 0>(a, 1, 1).view, Staged<T, 0>(b, 1, 1).view, Staged<T, 0>(c, 1, 1).view,     \
                     Staged<T, 0>(s, 1, 1).view))                                                            \
  ROUTINE(void, p##rotm, (Int n, TWO_VECTORS, T * five),                                                     \
          blas::rotm(X(T, *n), Y(T, *n), Staged<T, 1>(five, 5, 1).view))                                     \
  ROUTINE(void, p##rotmg, (T * d1, T * d2, T * x1, T * y1, T * five),                                        \
          blas::rotmg(Staged<T, 0>(d1, 1, 1).view, Staged<T, 0>(d2, 1, 1).view, Staged<T, 0>(x1, 1, 1).view, \
                      Staged<T, 0>(y1, 1, 1).view, Staged<T, 1>(five, 5, 1).view))                           \
  SYR2(p##syr2, T, syr2) SBMV(p##sbmv, T, sbmv) GER(p##ger, T, ger) SYMV(p##symv, T, symv) SYR(p##syr, T, T, syr)

// C returns a pair of reals as Fortran does a complex number.
#define FOR_COMPLEX(p, T, real_prefix, Real)                                                                           \
  FOR_EVERY_PRECISION(p, T, real_prefix##p, Real)                                                                      \
  struct Real##_pair {                                                                                                 \
    Real parts[2];                                                                                                     \
  };                                                                                                                   \
  ROUTINE(Real##_pair, p##dotc, (Int n, TWO_VECTORS), __builtin_bit_cast(Real##_pair, blas::dot(X(T, *n), Y(T, *n))))  \
  ROUTINE(Real##_pair, p##dotu, (Int n, TWO_VECTORS), __builtin_bit_cast(Real##_pair, blas::dotu(X(T, *n), Y(T, *n)))) \
  SCAL(p##real_prefix##scal, T, Real)                                                                                  \
  GER(p##geru, T, ger)                                                                                                 \
  SYR2(p##her2, T, her2)                                                                                               \
  SBMV(p##hbmv, T, hbmv)                                                                                               \
  SYR2K(p, T, Real, her2k)                                                                                             \
  GER(p##gerc, T, gerc) SYMV(p##hemv, T, hemv) SYR(p##her, T, Real, her) SYMM(p, T, hemm) SYRK(p, T, Real, herk)

FOR_REAL(s, float)
FOR_REAL(d, double)
FOR_COMPLEX(c, C, s, float)
FOR_COMPLEX(z, Z, d, double)
