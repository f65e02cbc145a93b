// What device code finds with no argument to lead it there. Device variables are private to a translation unit, so each
// has a copy, which the host fills in before any of its kernels runs.
#pragma once
#include <heddle/gpu/launch_tag.hpp>

namespace heddle::gpu {

/// In the host's memory, which outlives a trap.
struct FailureRecord {
  LaunchTag kernel;
  char message[444];
  unsigned is_written;
};

struct DeviceGlobals {
  static constexpr unsigned lock_count = 65521;  // A prime, so that any regular stride spreads over all of them.

  unsigned* locks;          // For atomics on objects wider than a word.
  unsigned* failure_state;  // 0, then 1 while the first thread to fail writes the record, then 2.
  FailureRecord* failure;
};

/// Registers a translation unit's copy, given by its address on the host, for as long as its code is loaded.
class DeviceGlobalsUser {
 public:
  explicit DeviceGlobalsUser(const void* symbol);
  DeviceGlobalsUser(const DeviceGlobalsUser&) = delete;
  DeviceGlobalsUser& operator=(const DeviceGlobalsUser&) = delete;
  ~DeviceGlobalsUser();

 private:
  const void* symbol_;
};

#if defined(__CUDACC__) || defined(__HIPCC__)
static __device__ DeviceGlobals device_globals;
static const DeviceGlobalsUser device_globals_user(static_cast<const void*>(&device_globals));
#endif

}  // namespace heddle::gpu
