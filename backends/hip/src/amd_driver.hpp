// AMD's answers to what cuda/src/driver.hpp asks of NVIDIA's driver.
#pragma once
#include <hip/hip_runtime.h>

#include <cstdint>

namespace heddle::vendor {

/// A thread always has a device, and its context is that device's number plus one.
inline void* current_context() {
  int id = 0;
  static_cast<void>(hipGetDevice(&id));
  return reinterpret_cast<void*>(std::intptr_t{id} + 1);  // NOLINT(performance-no-int-to-ptr)
}

inline void set_context(void* context) {
  static_cast<void>(hipSetDevice(static_cast<int>(reinterpret_cast<std::intptr_t>(context)) - 1));
}

inline int device_of_stream(hipStream_t stream) { return hipGetStreamDeviceId(stream); }

inline int device_of_memory(const void* data) {
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, data) != hipSuccess) return static_cast<void>(hipGetLastError()), -1;
  // The member that gives the kind of memory has another name in each version of HIP.
  const bool is_devices_own =
      attributes.devicePointer != nullptr && attributes.hostPointer == nullptr && attributes.isManaged == 0;
  return is_devices_own ? attributes.device : -1;
}

/// Coarse-grained memory is coherent only between kernels.
inline bool shares_memory_while_busy(int /*id*/) { return false; }

}  // namespace heddle::vendor
