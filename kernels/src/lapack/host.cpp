// The factorisations, compiled once for every CPU back end.
#include "drivers.hpp"

namespace heddle::lapack::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_LAPACK_KERNELS, host::AnyQueue)

}  // namespace heddle::lapack::detail
