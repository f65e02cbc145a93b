#include "language.hpp"

#ifdef FROM_SOURCE
#error "This has the flags of another source."
#endif
