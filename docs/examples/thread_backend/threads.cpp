#include "threads.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

namespace example {
namespace {

/// One call of `fork`, whose ranks go to whichever threads are free.
struct Job {
  const heddle::host::Task& task;
  int workers;
  int started = 0;
  int finished = 0;
  std::exception_ptr first_error{};
};

/// All queues share one pool. A caller works on its own job too, so a launch from a kernel or from a second thread
/// goes ahead even when the pool is busy.
class Pool {
 public:
  /// Never destroyed, so that a global view's destructor can still launch.
  static Pool& get() {
    static auto* const pool = new Pool;
    return *pool;
  }

  void run(Job& job) {
    std::unique_lock lock(mutex_);
    for (; helpers_ < job.workers - 1; ++helpers_) std::thread([this] { help(); }).detach();
    open_jobs_.push_back(&job);
    has_work_.notify_all();
    while (job.started < job.workers) run_next_rank(job, lock);
    has_finished_.wait(lock, [&] { return job.finished == job.workers; });
  }

 private:
  [[noreturn]] void help() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [&] { return !open_jobs_.empty(); });
      run_next_rank(*open_jobs_.front(), lock);
    }
  }

  /// The lock is let go while the user's code runs.
  void run_next_rank(Job& job, std::unique_lock<std::mutex>& lock) {
    const heddle::host::Worker worker{.rank = job.started++, .count = job.workers};
    if (job.started == job.workers) std::erase(open_jobs_, &job);
    lock.unlock();
    std::exception_ptr error;
    try {
      job.task(worker);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (!job.first_error) job.first_error = std::move(error);
    if (++job.finished == job.workers) has_finished_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  std::deque<Job*> open_jobs_;  // Those with ranks that no thread has taken.
  int helpers_ = 0;
};

int core_count() {
  static const int count = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  return count;
}

}  // namespace

Threads::Threads() : count_(core_count()) {}

Threads::Threads(int count) : count_(count) {
  if (count < 1) throw heddle::Error("a queue of Threads needs at least 1 thread.");
}

Threads Threads::split(double share) const { return Threads(std::max(static_cast<int>(share * count_), 1)); }

void Threads::fork(int workers, const heddle::host::Task& task) {
  if (workers == 1) return task({.rank = 0, .count = 1});
  Job job{task, workers};
  Pool::get().run(job);
  if (job.first_error) std::rethrow_exception(job.first_error);
}

}  // namespace example

HEDDLE_COPY_KERNELS(example::Threads);
