// Level 1, compiled for the GPU.
#include <heddle/blas.hpp>

namespace heddle::blas::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVEL1, , Gpu)

}  // namespace heddle::blas::detail
