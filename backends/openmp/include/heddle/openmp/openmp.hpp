#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

/// Runs on OpenMP's threads. Inside a parallel region, a kernel's or the user's own, it runs on the calling thread.
class OpenMP : public host::BackendBase<OpenMP> {
 public:
  /// As many threads as Heddle's settings say, else as OpenMP's do.
  OpenMP() = default;
  /// A queue of its own.
  explicit OpenMP(int threads);

  static constexpr const char* name() { return "OpenMP"; }
  /// Makes OpenMP's own thread count Heddle's, as programs size their buffers by it.
  static void apply_settings();
  int thread_count() const;
  OpenMP split(double share) const;
  void fork(int workers, const host::Task& task) const;
  void fence(std::string_view label = {}) const;
  unsigned impl_instance_id() const { return id_.instance(); }

  // Kokkos's names, which programs use to index a buffer for each thread.
  HEDDLE_FUNCTION static int impl_hardware_thread_id() {
    HEDDLE_ON_HOST(return thread_rank();)
    HEDDLE_ON_DEVICE(return 0;)
  }
  static int impl_max_hardware_threads() { return concurrency(); }
  static int impl_thread_pool_size(int depth = 0) { return depth < 2 ? concurrency() : 1; }

  friend bool operator==(const OpenMP& a, const OpenMP& b) { return a.id_ == b.id_; }

 private:
  static int thread_rank();

  int threads_ = 0;
  host::QueueId id_ = host::QueueId::threaded();
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::OpenMP);
