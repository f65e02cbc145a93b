#pragma once
#include <heddle/gpu/gpu.hpp>

namespace heddle {

using Cuda = Gpu;
using CudaSpace = GpuSpace;
using CudaHostPinnedSpace = GpuPinnedSpace;
using CudaUVMSpace = GpuSharedSpace;

}  // namespace heddle
