#include "child_process.hpp"

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace heddle::openmp {
namespace {

/// Lasts as long as the process, and so does its team.
class Primary {
 public:
  Primary() {
    std::thread([this] { serve(); }).detach();
  }

  void run(const detail::Callback& call) {
    std::unique_lock lock(mutex_);
    call_ = &call;
    changed_.notify_one();
    changed_.wait(lock, [this] { return call_ == nullptr; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; changed_.notify_one()) {
      changed_.wait(lock, [this] { return call_ != nullptr; });
      try {
        (*call_)();
      } catch (...) {
        error_ = std::current_exception();
      }
      call_ = nullptr;
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const detail::Callback* call_ = nullptr;
  std::exception_ptr error_;
};

constinit Primary* primary = nullptr;

[[gnu::constructor(101)]] void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    has_forked = true;
    primary = nullptr;
  });
}

}  // namespace

thread_local constinit bool has_forked = false;

void run_on_new_primary(detail::Callback call) {
  if (primary == nullptr) primary = new Primary;
  primary->run(call);
}

}  // namespace heddle::openmp
