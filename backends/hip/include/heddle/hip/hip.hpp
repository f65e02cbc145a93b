#pragma once
#include <heddle/gpu/gpu.hpp>

namespace heddle {

using HIP = Gpu;
using HIPSpace = GpuSpace;
using HIPHostPinnedSpace = GpuPinnedSpace;
using HIPManagedSpace = GpuSharedSpace;

}  // namespace heddle
