// Levels 2 and 3, compiled once for every CPU back end.
#include <heddle/blas/detail/precompiled.hpp>

namespace heddle::blas::detail {

HEDDLE_BLAS_FOR_EACH_TYPE(HEDDLE_BLAS_LEVELS_2_AND_3, , host::AnyQueue)

}  // namespace heddle::blas::detail
