// The unit of work that a CPU back end forks, and how workers share a count between them.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/utility.hpp>

namespace heddle::host {

/// One thread's place among those that run a Task.
struct Worker {
  int rank;   ///< Its number, from 0.
  int count;  ///< How many threads run the task.
};

/// @cond
/// A thread works on its own copy of a closure that is cheap to copy. Nothing can then alias the captures, which stay
/// in registers even across atomics and calls.
template <class Body>
using Held = std::conditional_t<sizeof(Body) <= 512 && std::is_nothrow_copy_constructible_v<Body>, Body, const Body&>;
/// @endcond

/// What a CPU back end's `fork` runs, by calling `task({rank, count})` for each rank. Its types are erased, so that the
/// back end's threading is compiled once.
struct Task {
  /// @cond
  using Entry = void (*)(const void* job, const void* body, Worker worker);

  Entry entry;
  const void* job;
  const void* body;
  std::size_t body_bytes;
  std::string_view label = detail::current_kernel;

  template <class Job, class Body>
  static Task of(const Job& job, const Body& body) {
    return {&enter<Job, Body>, &job, &body, sizeof(Body)};
  }
  /// @endcond

  /// Does one worker's share. It throws whatever the kernel does.
  void operator()(Worker worker) const;

 private:
  // `__restrict` says that the body's stores leave its captures alone, so that they stay in registers.
  template <class Job, class Body>
  static void enter(const void* __restrict job, const void* __restrict body, Worker worker) {
    if constexpr (requires { requires Job::erases_body; }) {
      static_cast<const Job*>(job)->run(body, worker);
    } else {
      const Held<Body> held = *static_cast<const Body*>(body);
      static_cast<const Job*>(job)->run(held, worker);
    }
  }
};

/// @cond
template <class Queue>
int workers_for(const Queue& queue, Index units) {
  return static_cast<int>(heddle::clamp<Index>(units, 1, queue.thread_count()));
}

/// Work that is worth a second thread goes to all that can share it, as a fork wakes them all in any case. Each then
/// has the same part of a view as in the next loop, and finds it in its own cache.
template <class Queue>
int workers_for(const Queue& queue, Index units, Index points, Index grain) {
  return points < 2 * grain ? 1 : host::workers_for(queue, units);
}

/// Default-initialised values on the heap.
template <class T>
class Values {
 public:
  explicit Values(Index count) : data_(new T[count]) {}
  Values(const Values&) = delete;
  Values& operator=(const Values&) = delete;
  ~Values() { delete[] data_; }

  T* data() const { return data_; }

 private:
  T* data_;
};
/// @endcond

}  // namespace heddle::host
