// A stream of one GPU, and the memory that comes with it.
#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/gpu/runtime.hpp>
#include <heddle/launch/radix_sort.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::gpu {

class Capture;
class Device;

/// A device's id is its number in the vendor's runtime. This one stands for the default device, or for any.
inline constexpr int any_device = -1;

/// How many devices Heddle may use.
int device_count();
/// Makes the default device the calling thread's current one from now on.
void select_default_device();
/// The device that alone reaches this memory, or `any_device`. It may also say that if only the default is in use.
int device_of(const void* data);

/// Returns null when memory runs out. No pending work touches what it returns.
void* allocate(Memory kind, std::size_t bytes, int device = any_device);
void deallocate(void* data) noexcept;

/// Where a kernel leaves a small result for the host, which watches for it instead of waiting for the stream.
struct PinnedResult {
  static constexpr std::size_t capacity = 1024;

  alignas(memory_alignment) char contents[capacity];
  unsigned is_full;
};

struct Captured {
  const Capture* capture;
  detail::Allocation owner;
};

/// A kernel's entry point, and the way to the handles that devices hold for it. Each kernel has one, for good.
struct KernelSlot {
  struct Loaded;

  const void* (*entry_point)();
  Loaded* latest = nullptr;
};

class Queue {
 public:
  /// The default device's default queue.
  Queue() = default;
  /// On the caller's stream, and on that stream's device.
  explicit Queue(Stream stream);
  /// The default queue of a device, given by its place among those that Heddle may use, or by its id.
  static Queue of_visible_device(int index);
  static Queue of_device(int id);
  /// Another queue on the same device.
  Queue with_new_stream() const;

  int device_id() const;
  /// 1 for a device's default queue, and more for any other.
  unsigned impl_instance_id() const;
  const Properties& properties() const;
  Limits limits() const;
  /// The bytes that new views on this device could take.
  std::size_t free_memory() const;
  /// The vendor's own handle, for calls to its libraries.
  Stream stream() const;

  /// Device memory for this queue's work alone, and so reused in stream order with no wait.
  void* allocate(std::size_t bytes) const;
  void deallocate(void* data, std::size_t bytes) const noexcept;

  void copy(void* to, const void* from, std::size_t bytes) const;
  void copy(const HostTransfer& transfer) const;
  /// Copies from the host what is there now, even into a graph, and does not wait.
  void upload(void* to, const void* from, std::size_t bytes) const;
  void zero(void* data, std::size_t bytes) const;
  void fence(std::string_view label = {}) const;

  /// Also lets the kernel use all the shared memory that a block can have.
  const KernelLimits& prepare(KernelSlot& kernel) const;
  void launch(KernelSlot& kernel, const Grid& grid, const void* algorithm, const void* body) const;
  /// A device word that is zero between kernels: one that counts in it must zero it again.
  unsigned* counter() const;
  /// The calling thread's own, for a kernel of this queue to fill.
  PinnedResult& empty_result_slot() const;
  void await(PinnedResult& result_slot) const;

  Captured capture(detail::Callback calls) const;
  void replay(const Captured& captured) const;
  Stopwatch stopwatch() const;

  friend bool operator==(const Queue& a, const Queue& b) { return a.state_ == b.state_; }

  struct State;
  /// Where its work goes, which is to the graph while this thread captures one.
  State& state() const;

 private:
  Queue(Device& device, Stream stream, bool owns_stream);

  State* state_ = nullptr;
  detail::Allocation owner_;
};

/// Only where `vendor::has_radix_sort`.
void radix_sort(const Queue& queue, const RadixSort& job);

}  // namespace heddle::gpu
