#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

/// The back end that runs on OpenMP's threads. It exists where `HEDDLE_ENABLE_OPENMP` is defined.
///
/// An object is a queue. Each call has finished when it returns, and host threads that share a queue take turns. Inside
/// a parallel region, a kernel's or your own, a launch runs on the calling thread. Its views are in HostSpace, with
/// LayoutRight by default.
///
/// It also has `limits()`, which returns its Limits, and the static `concurrency()` and member types of BackendBase.
class OpenMP : public host::BackendBase<OpenMP> {
 public:
  /// The default queue. It has as many threads as Heddle's settings say, or else as OpenMP's do.
  OpenMP() = default;
  /// A new, independent queue of `threads` threads. Throws an Error if that is less than 1.
  explicit OpenMP(int threads);

  /// The name in errors and profiles.
  static constexpr const char* name() { return "OpenMP"; }
  /// @cond
  /// Makes OpenMP's own thread count Heddle's, as programs size their buffers by it.
  static void apply_settings();
  /// @endcond
  /// How many threads this queue runs a kernel on, at most.
  int thread_count() const;
  /// A new, independent queue with the fraction `share` of this one's threads, and at least one. partition_space calls
  /// it.
  OpenMP split(double share) const;
  /// @cond
  void fork(int workers, const host::Task& task) const;
  /// @endcond
  /// Waits for a kernel that another thread is running on this queue. `label` names the wait for profiling tools.
  /// Throws an Error while a graph is being recorded.
  void fence(std::string_view label = {}) const;
  unsigned impl_instance_id() const { return id_.instance(); }

  // Kokkos's names, which programs use to index a buffer for each thread.
  HEDDLE_FUNCTION static int impl_hardware_thread_id() {
    HEDDLE_ON_HOST(return thread_rank();)
    HEDDLE_ON_DEVICE(return 0;)
  }
  static int impl_max_hardware_threads() { return concurrency(); }
  static int impl_thread_pool_size(int depth = 0) { return depth < 2 ? concurrency() : 1; }

  /// Whether both name the same queue.
  friend bool operator==(const OpenMP& a, const OpenMP& b) { return a.id_ == b.id_; }

 private:
  static int thread_rank();

  int threads_ = 0;
  host::QueueId id_ = host::QueueId::threaded();
};

}  // namespace heddle

/// @cond
extern HEDDLE_COPY_KERNELS(heddle::OpenMP);
/// @endcond
