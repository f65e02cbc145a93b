#include "language.hpp"

static_assert(FROM_SHARED_SOURCE == 1);
