// The kernels that the library holds compiled. Any other type's are compiled where they are used.
#pragma once
#include <heddle/blas/detail/reductions.hpp>
#include <heddle/blas/detail/rotations.hpp>
#include <heddle/blas/detail/symmetric.hpp>
#include <heddle/blas/detail/triangular.hpp>

#define HEDDLE_BLAS_ROW_SUMS(linkage, Queue, T)                                                                        \
  linkage template void sum_rows(std::string_view, const Queue&, const Elements<T>&, Index, Index, const SumsInto<T>&, \
                                 Band);

#define HEDDLE_BLAS_LEVEL1(linkage, Queue, T)                                                  \
  linkage template void axpby(const Queue&, const Axpby<T>&);                                  \
  linkage template void swap_elements(const Queue&, const Swap<T, T>&);                        \
  linkage template void rotate(const Queue&, const Rotate<T>&);                                \
  linkage template void make_rotation(const Queue&, const MakeRotation<T>&);                   \
  linkage template void dots(const Queue&, Matrix<const T>, Matrix<const T>, Matrix<T>, bool); \
  linkage template void norms(const Queue&, Matrix<const T>, Matrix<real_of<T>>, bool);        \
  linkage template void asum(const Queue&, Matrix<const T>, Destination<real_of<T>>);          \
  linkage template void find_largest(const Queue&, Matrix<const T>, Destination<Largest<T>>);  \
  linkage template void iamax(const Queue&, Matrix<const T>, Index, Index*);

#define HEDDLE_BLAS_LEVELS_2_AND_3(linkage, Queue, T)                            \
  HEDDLE_BLAS_ROW_SUMS(linkage, Queue, T)                                        \
  linkage template void add_outer_product(const Queue&, const OuterProduct<T>&); \
  linkage template void gemv(const Queue&, const Product<T>&, Band);             \
  linkage template void gemm(const Queue&, const Product<T>&);                   \
  linkage template void symm(const Queue&, const SymmetricProduct<T>&);          \
  linkage template void syrk(const Queue&, const RankUpdate<T>&);                \
  linkage template void syr2k(const Queue&, const TwofoldUpdate<T>&);            \
  linkage template void apply_triangle(const Queue&, const Triangular<T>&);

#define HEDDLE_BLAS_FOR_EACH_TYPE(ROUTINES, ...) \
  ROUTINES(__VA_ARGS__, float)                   \
  ROUTINES(__VA_ARGS__, double)                  \
  ROUTINES(__VA_ARGS__, complex<float>)          \
  ROUTINES(__VA_ARGS__, complex<double>)

namespace heddle::blas::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVEL1, extern, host::AnyQueue)
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVELS_2_AND_3, extern, host::AnyQueue)
#if defined(HEDDLE_GPU_NAME) && defined(HEDDLE_DEVICE_DIALECT)
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVEL1, extern, DefaultExecutionSpace)
HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVELS_2_AND_3, extern, DefaultExecutionSpace)
#endif

}  // namespace heddle::blas::detail
