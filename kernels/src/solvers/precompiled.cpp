#include <heddle/solvers/precompiled.hpp>

namespace heddle::solvers {

HEDDLE_SOLVERS()

}  // namespace heddle::solvers
