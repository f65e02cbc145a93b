// What code that calls a vendor's runtime or libraries needs of a device.
#pragma once
#include <heddle/gpu/queue.hpp>

namespace heddle::gpu {

/// Makes a device current for its lifetime, and then puts the caller's back. A thread that had none keeps the default
/// device, so that the program's own calls to the runtime go there too.
class DeviceGuard {
 public:
  explicit DeviceGuard(runtime::Context context);
  explicit DeviceGuard(const Queue& queue);
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;
  ~DeviceGuard() {
    if (restores_) runtime::set_context(callers_);
  }

 private:
  runtime::Context callers_;
  bool restores_ = false;
};

/// Borrows one of a device's handles for a vendor's library, so that threads never share one. The device is current
/// meanwhile. Handles take milliseconds to make, and last as long as the device.
class LibraryHandle {
 public:
  using Make = void* (*)();

  LibraryHandle(const Queue& queue, Make make);
  LibraryHandle(const LibraryHandle&) = delete;
  LibraryHandle& operator=(const LibraryHandle&) = delete;
  ~LibraryHandle();

  void* get() const { return handle_; }

 private:
  DeviceGuard guard_;
  Device& device_;
  Make make_;
  void* handle_;
};

}  // namespace heddle::gpu
