// HIP's spelling of the runtime calls.
#pragma once
#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include "../../cuda/src/driver.hpp"
#else
#include "amd_driver.hpp"
#endif

#define HEDDLE_VENDOR(name) hip##name

namespace heddle::vendor {

using DeviceProperties = hipDeviceProp_t;

inline constexpr const char* runtime_name = "HIP";
inline constexpr const char* architectures_option = "CMAKE_HIP_ARCHITECTURES";
inline constexpr hipError_t out_of_memory = hipErrorOutOfMemory;
inline constexpr hipError_t unloading = hipErrorDeinitialized;
inline constexpr hipError_t no_kernel_image = hipErrorNoBinaryForGpu;

// Views' memory is coarse-grained: a GPU caches it, and its floating-point atomics work there.
inline hipError_t allocate_pinned(void** data, size_t bytes, bool is_coherent) {
  constexpr unsigned fine_grained = hipHostMallocCoherent, coarse_grained = hipHostMallocNonCoherent;
  return hipHostMalloc(data, bytes, hipHostMallocPortable | (is_coherent ? fine_grained : coarse_grained));
}
inline hipError_t allocate_shared(void** data, size_t bytes) {
  hipError_t status = hipMallocManaged(data, bytes, hipMemAttachGlobal);
#ifndef __HIP_PLATFORM_NVIDIA__
  int id = 0;
  if (status == hipSuccess) status = hipGetDevice(&id);
  if (status == hipSuccess) status = hipMemAdvise(*data, bytes, hipMemAdviseSetCoarseGrain, id);
#endif
  return status;
}
inline hipError_t free_pinned(void* data) { return hipHostFree(data); }
// What a pointer's attributes say of ordinary memory differs between versions of HIP.
inline bool is_pageable(const void* data) {
  // Some versions call a pointer that they do not know an error, and others give it no address on the device.
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, data) == hipSuccess) return attributes.devicePointer == nullptr;
  static_cast<void>(hipGetLastError());
  return true;
}
inline size_t shared_per_block(const DeviceProperties& device) { return device.sharedMemPerBlock; }
// A lower bound: the property itself is not filled in on every platform.
inline size_t shared_per_processor(const DeviceProperties& device) { return device.sharedMemPerBlock; }

inline hipError_t load(const void*& /*kernel*/) { return hipSuccess; }
inline bool can_start_early(const hipFuncAttributes& /*kernel*/) { return false; }
inline hipError_t launch(const void* kernel, int blocks, int threads, void** arguments, size_t shared_bytes,
                         hipStream_t stream, bool /*starts_early*/) {
  return hipLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, shared_bytes, stream);
}

}  // namespace heddle::vendor
