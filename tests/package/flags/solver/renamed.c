// C++ under another name.
#include "language.hpp"
