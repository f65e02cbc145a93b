// CUDA's spelling of the runtime calls.
#pragma once
#include <cuda_runtime.h>

#define HEDDLE_VENDOR(name) cuda##name

namespace heddle::vendor {

using DeviceProperties = cudaDeviceProp;

inline constexpr const char* runtime_name = "CUDA";
inline constexpr const char* architectures_option = "CMAKE_CUDA_ARCHITECTURES";
inline constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;
inline constexpr cudaError_t unloading = cudaErrorCudartUnloading;
inline constexpr cudaError_t no_kernel_image = cudaErrorNoKernelImageForDevice;

inline cudaError_t allocate_pinned(void** data, size_t bytes) { return cudaMallocHost(data, bytes); }
inline cudaError_t free_pinned(void* data) { return cudaFreeHost(data); }
inline bool is_pageable(const void* data) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, data) == cudaSuccess && attributes.type == cudaMemoryTypeUnregistered;
}
inline size_t shared_per_block(const DeviceProperties& device) { return device.sharedMemPerBlockOptin; }
inline size_t shared_per_processor(const DeviceProperties& device) { return device.sharedMemPerMultiprocessor; }

}  // namespace heddle::vendor
