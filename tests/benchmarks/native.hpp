// What a specialist would write with no portability layer. Both files define the same names.
#pragma once
#include "race.hpp"

#ifdef HEDDLE_ENABLE_CUDA
#include "native_cuda.hpp"
#else
#include "native_openmp.hpp"
#endif
