// What is asked of NVIDIA's driver in the same way under CUDA and under HIP.
#pragma once
#include <cuda.h>
#include <cuda_runtime.h>

namespace heddle::vendor {

/// The driver's functions are found through the runtime, so that a program still starts where there is no driver.
template <class Function>
Function* driver_function(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableLegacyStream);
#else
  cudaGetDriverEntryPoint(name, &found, cudaEnableLegacyStream);
#endif
  return reinterpret_cast<Function*>(found);
}

struct Driver {
  decltype(&cuCtxGetCurrent) get_context = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) set_context = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(&cuStreamGetCtx) context_of_stream = driver_function<decltype(cuStreamGetCtx)>("cuStreamGetCtx");
  decltype(&cuLaunchKernelEx) launch = driver_function<decltype(cuLaunchKernelEx)>("cuLaunchKernelEx");

  /// Only once a device has been found.
  static const Driver& get() {
    static const Driver driver;
    return driver;
  }
};

inline void* current_context() {
  CUcontext context = nullptr;
  Driver::get().get_context(&context);
  return context;
}

inline void set_context(void* context) { Driver::get().set_context(static_cast<CUcontext>(context)); }

inline int device_of_stream(cudaStream_t stream) {
  CUcontext context = nullptr;
  if (Driver::get().context_of_stream(stream, &context) != CUDA_SUCCESS) return -1;
  void* const callers = current_context();
  set_context(context);
  int id = -1;
  cudaGetDevice(&id);
  set_context(callers);
  return id;
}

inline int device_of_memory(const void* data) {
  cudaPointerAttributes attributes{};
  const bool is_known = cudaPointerGetAttributes(&attributes, data) == cudaSuccess;
  return is_known && attributes.type == cudaMemoryTypeDevice ? attributes.device : -1;
}

inline bool shares_memory_while_busy(int id) {
  int answer = 0;
  cudaDeviceGetAttribute(&answer, cudaDevAttrConcurrentManagedAccess, id);
  return answer != 0;
}

}  // namespace heddle::vendor
