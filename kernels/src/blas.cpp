#include <heddle/blas.hpp>

#define HEDDLE_BLAS_COMPILE(Queue)    \
  HEDDLE_BLAS_LEVEL1(, Queue, float)  \
  HEDDLE_BLAS_LEVEL1(, Queue, double) \
  HEDDLE_BLAS_GEMV(, Queue, float)    \
  HEDDLE_BLAS_GEMV(, Queue, double)

HEDDLE_FOR_EACH_SPACE(HEDDLE_BLAS_COMPILE)
