#pragma once
#include <heddle/gpu/gpu.hpp>

namespace heddle {

using Check = Gpu;
using CheckSpace = GpuSpace;

}  // namespace heddle
