// Level 1, compiled once for every CPU back end.
#include <heddle/blas/detail/precompiled.hpp>

namespace heddle::blas::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVEL1, , host::AnyQueue)

}  // namespace heddle::blas::detail
