// The factorisations, compiled for the GPU.
#include <heddle/core.hpp>

#include "drivers.hpp"

namespace heddle::lapack::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_LAPACK_KERNELS, Gpu)

}  // namespace heddle::lapack::detail
