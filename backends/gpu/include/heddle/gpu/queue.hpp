// A stream of the program's one GPU, and the memory that comes with it.
#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/gpu/runtime.hpp>
#include <heddle/launch/radix_sort.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::gpu {

/// Starts the device on first use.
const Properties& properties();
int device_id();
/// A kernel as `Queue::launch` takes it.
const void* loaded(const void* entry_point);

/// Returns null when memory runs out. No pending work touches what it returns.
void* allocate(Memory kind, std::size_t bytes);
void deallocate(Memory kind, void* data) noexcept;

/// Where a kernel leaves a small result for the host, which watches for it instead of waiting for the stream.
struct Mailbox {
  static constexpr std::size_t capacity = 1024;

  alignas(memory_alignment) char contents[capacity];
  unsigned is_full;

  /// The calling thread's own, emptied.
  static Mailbox* for_this_thread();
};

class Capture;

struct Captured {
  const Capture* capture;
  detail::Allocation owner;
};

class Queue {
 public:
  /// The default queue.
  Queue() = default;
  Queue(Stream stream, bool owns_stream);
  static Queue with_new_stream();

  static Limits limits();
  /// The vendor's own handle, for calls to its libraries.
  Stream stream() const;

  /// Device memory for this queue's work alone, and so reused in stream order with no wait.
  void* allocate(std::size_t bytes) const;
  void deallocate(void* data, std::size_t bytes) const noexcept;

  void copy(void* to, const void* from, std::size_t bytes) const;
  void copy(const HostTransfer& transfer) const;
  /// Copies from the host what is there now, even into a graph.
  void upload(void* to, const void* from, std::size_t bytes) const;
  void zero(void* data, std::size_t bytes) const;
  void fence(std::string_view label = {}) const;

  void launch(const void* kernel, const Grid& grid, const void* algorithm, const void* body) const;
  /// A device word that is zero between kernels: one that counts in it must zero it again.
  unsigned* counter() const;
  void await(Mailbox& mailbox) const;

  Captured capture(detail::Callback calls) const;
  void replay(const Captured& captured) const;
  Stopwatch stopwatch() const;

  friend bool operator==(const Queue& a, const Queue& b) { return a.state_ == b.state_; }

  struct State;

 private:
  State& state() const;

  State* state_ = nullptr;
  detail::Allocation owner_;
};

/// Only where `vendor::has_radix_sort`.
void radix_sort(const Queue& queue, const RadixSort& job);

}  // namespace heddle::gpu
