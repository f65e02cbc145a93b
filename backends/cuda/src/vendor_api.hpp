// CUDA's spelling of the runtime calls.
#pragma once
#include "driver.hpp"

#define HEDDLE_VENDOR(name) cuda##name

namespace heddle::vendor {

using DeviceProperties = cudaDeviceProp;

inline constexpr const char* runtime_name = "CUDA";
inline constexpr const char* architectures_option = "CMAKE_CUDA_ARCHITECTURES";
inline constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;
inline constexpr cudaError_t unloading = cudaErrorCudartUnloading;
inline constexpr cudaError_t no_kernel_image = cudaErrorNoKernelImageForDevice;

inline cudaError_t allocate_pinned(void** data, size_t bytes, bool /*is_coherent*/) {
  return cudaHostAlloc(data, bytes, cudaHostAllocPortable);
}
inline cudaError_t allocate_shared(void** data, size_t bytes) { return cudaMallocManaged(data, bytes); }
inline cudaError_t free_pinned(void* data) { return cudaFreeHost(data); }
inline bool is_pageable(const void* data) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, data) == cudaSuccess && attributes.type == cudaMemoryTypeUnregistered;
}
inline size_t shared_per_block(const DeviceProperties& device) { return device.sharedMemPerBlockOptin; }
inline size_t shared_per_processor(const DeviceProperties& device) { return device.sharedMemPerMultiprocessor; }

/// Replaces a kernel's address by the driver's handle for it.
inline cudaError_t load(const void*& kernel) {
  cudaFunction_t function = nullptr;
  const cudaError_t status = cudaGetFuncBySymbol(&function, kernel);
  kernel = function;
  return status;
}

/// Whether the kernel was built with the instructions of `join_stream`.
inline bool can_start_early(const cudaFuncAttributes& kernel) { return kernel.ptxVersion >= 90; }

/// Straight to the driver, which numbers its errors as the runtime does.
inline cudaError_t launch(const void* kernel, unsigned blocks, unsigned threads, void** arguments,
                          unsigned shared_bytes, cudaStream_t stream, bool starts_early) {
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{blocks, 1, 1, threads, 1, 1, shared_bytes, stream, &early, starts_early ? 1U : 0U};
  return static_cast<cudaError_t>(
      Driver::get().launch(&config, static_cast<CUfunction>(const_cast<void*>(kernel)), arguments, nullptr));
}

}  // namespace heddle::vendor
