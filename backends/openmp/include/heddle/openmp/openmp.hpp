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

  friend bool operator==(const OpenMP& a, const OpenMP& b) { return a.id_ == b.id_; }

 private:
  int threads_ = 0;
  host::QueueId id_ = host::QueueId::threaded();
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::OpenMP);
