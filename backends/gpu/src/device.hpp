// One GPU's share of the runtime. It starts on first use and is never torn down, so views may outlive everything else.
#pragma once
#include <heddle/gpu/device_globals.hpp>
#include <heddle/gpu/device_guard.hpp>

#include <atomic>
#include <deque>
#include <map>

#include "pool.hpp"
#include "staging.hpp"

namespace heddle::gpu {

/// A queue's stream never changes.
struct Queue::State {
  Device& device;
  Stream stream;
  Pool::User id;
  unsigned* counter;
  bool owns_stream = false;
};

struct KernelSlot::Loaded {
  const Device* device;
  LoadedKernel kernel;
  Loaded* earlier;  // The same kernel on another device.
  std::atomic<bool> is_prepared;
  KernelLimits limits;
};

class Device {
 public:
  /// Its context must be current.
  Device(int id, runtime::Context context);

  int id() const { return id_; }
  runtime::Context context() const { return context_; }
  const Properties& properties() const { return properties_; }
  Pool& pool(Memory kind) { return pools_[static_cast<int>(kind)]; }
  void release_caches() noexcept;
  Staging& copy_staging() { return copy_staging_; }
  Staging& closure_staging() { return closure_staging_; }
  Queue::State& default_queue() { return default_queue_; }

  // The device must be current for these.

  Queue::State make_queue(Stream stream, bool owns_stream);
  KernelSlot::Loaded& load(KernelSlot& kernel);
  void prepare(const KernelSlot& kernel, KernelSlot::Loaded& loaded) const;
  /// Fills in the DeviceGlobals of any code that has been loaded since the last call.
  void share_globals();
  void* take_handle(LibraryHandle::Make make);
  void give_back_handle(LibraryHandle::Make make, void* handle);

 private:
  void* allocate_zeroed(std::size_t bytes);
  DeviceGlobals make_globals();

  int id_;
  runtime::Context context_;
  Properties properties_;
  Pool pools_[4];  // NOLINT(modernize-use-default-member-init): their sizes come from the device.
  Queue::State default_queue_;
  DeviceGlobals globals_;
  std::atomic<std::uint64_t> symbols_filled_ = 0;
  Staging copy_staging_;
  Staging closure_staging_;
  std::deque<KernelSlot::Loaded> kernels_;
  std::multimap<LibraryHandle::Make, void*> idle_handles_;
};

}  // namespace heddle::gpu
