// Levels 2 and 3, compiled for the GPU.
#include <heddle/blas.hpp>

namespace heddle::blas::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVELS_2_AND_3, , Gpu)

}  // namespace heddle::blas::detail
