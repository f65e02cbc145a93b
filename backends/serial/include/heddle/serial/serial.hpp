#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

/// Runs everything on the calling thread.
class Serial : public host::BackendBase<Serial> {
 public:
  static constexpr const char* name() { return "Serial"; }
  static constexpr int thread_count() { return 1; }
  static Serial split(double /*share*/) {
    Serial queue;
    queue.id_ = host::QueueId::make();
    return queue;
  }
  void fork(int workers, const host::Task& task) const;
  void fence(std::string_view label = {}) const;

  friend bool operator==(const Serial& a, const Serial& b) { return a.id_ == b.id_; }

 private:
  host::QueueId id_ = host::QueueId::sequential();
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::Serial);
