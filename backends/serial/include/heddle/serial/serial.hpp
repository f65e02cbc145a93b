#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

/// The tag in `Serial(NewInstance())`, which makes an independent queue.
struct NewInstance {};

/// The back end that runs everything on the calling thread.
///
/// An object is a queue. Each call has finished when it returns, and host threads that share a queue take turns. Its
/// views are in HostSpace, with LayoutRight by default.
///
/// It also has `limits()`, which returns its Limits, and the static `concurrency()` and member types of BackendBase.
class Serial : public host::BackendBase<Serial> {
 public:
  /// The default queue.
  Serial() = default;
  /// A new queue, which is independent of all others.
  explicit Serial(NewInstance /*tag*/) : id_(host::QueueId::make()) {}

  /// The name in errors and profiles.
  static constexpr const char* name() { return "Serial"; }
  /// Always 1.
  static constexpr int thread_count() { return 1; }
  /// A new, independent queue, as partition_space makes them.
  static Serial split(double /*share*/) { return Serial(NewInstance()); }
  /// @cond
  void fork(int workers, const host::Task& task) const;
  /// @endcond
  /// Waits for a kernel that another thread is running on this queue. `label` names the wait for profiling tools.
  /// Throws an Error while a graph is being recorded.
  void fence(std::string_view label = {}) const;
  unsigned impl_instance_id() const { return id_.instance(); }

  // Kokkos's names, which programs use to index a buffer for each thread.
  HEDDLE_FUNCTION static constexpr int impl_hardware_thread_id() { return 0; }
  static constexpr int impl_max_hardware_threads() { return 1; }
  static constexpr int impl_thread_pool_size(int /*depth*/ = 0) { return 1; }

  /// Whether both name the same queue.
  friend bool operator==(const Serial& a, const Serial& b) { return a.id_ == b.id_; }

 private:
  host::QueueId id_ = host::QueueId::sequential();
};

}  // namespace heddle

/// @cond
extern HEDDLE_COPY_KERNELS(heddle::Serial);
/// @endcond
