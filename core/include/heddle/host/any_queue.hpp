// Any CPU back end's queue behind one type, so that a library's kernels are compiled once for all of them.
#pragma once
#include <heddle/host/backend.hpp>

namespace heddle::host {

template <class Queue>
concept Forks = std::is_base_of_v<BackendBase<Queue>, Queue>;

/// Borrows a queue, which must outlive it. By default it runs on the calling thread.
class AnyQueue : public BackendBase<AnyQueue> {
 public:
  AnyQueue() = default;
  template <class Queue>
    requires(!std::is_same_v<Queue, AnyQueue>)
  explicit AnyQueue(const Queue& queue) : fork_(Fork::of(queue)), threads_(queue.thread_count()) {}

  static constexpr const char* name() { return "Host"; }
  int thread_count() const { return threads_; }
  AnyQueue split(double share) const {
    AnyQueue part = *this;
    part.threads_ = heddle::max(1, static_cast<int>(share * threads_));
    return part;
  }
  void fork(int workers, const Task& task) const {
    if (workers == 1) return task({.rank = 0, .count = 1});
    fork_(workers, task);
  }

 private:
  Fork fork_{};
  int threads_ = 1;
};

}  // namespace heddle::host
