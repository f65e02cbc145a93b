// The scope of one kernel or copy: it names errors, and tells the profiler and any other tools.
#pragma once
#include <heddle/base/recording.hpp>

namespace heddle {

/// How a back end whose work outlives its calls has that work timed, with no wait.
struct Stopwatch {
  struct Period {
    double start;  // In seconds, on the clock of Timer.
    double seconds;
  };

  const void* queue;
  std::uint64_t queue_number;
  /// Puts a mark in the queue, behind its work so far.
  void* (*mark)(const void* queue);
  bool (*is_reached)(void* mark);
  /// Waits for both marks, and uses them up. Called by one thread at a time.
  Period (*read)(void* begin, void* end);
};

namespace detail {

enum class Activity { loop, reduction, scan, copy };

/// One side of a copy. A fill's source has no space.
struct Place {
  const char* space;
  const char* label;
  const void* data;
};

struct Transfer {
  Place to;
  Place from;
  std::size_t bytes;
};

/// True until the environment has been read and found to ask for no tool.
extern constinit bool may_have_tools;
inline bool is_watched() { return __atomic_load_n(&may_have_tools, __ATOMIC_RELAXED); }

/// Tools hear only of the outermost operation on a thread, whose time includes that of any within it.
class Operation {
 public:
  template <class Queue>
  Operation(Activity activity, std::string_view label, const Queue& queue, const Transfer* transfer = nullptr)
      : is_outermost_(current_kernel.data() == nullptr), scope_(label) {
    refuse_recording("this call");
    if (is_watched() && is_outermost_) [[unlikely]]
      watched_ = begin(activity, Queue::name(), stopwatch_of(queue), transfer);
  }
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation() {
    if (watched_ != nullptr) [[unlikely]]
      end(watched_);
  }

 private:
  struct Watched;

  template <class Queue>
  static Stopwatch stopwatch_of([[maybe_unused]] const Queue& queue) {
    if constexpr (requires { queue.stopwatch(); })
      return queue.stopwatch();
    else
      return {};
  }

  static Watched* begin(Activity activity, const char* backend, Stopwatch stopwatch, const Transfer* transfer);
  static void end(Watched* watched) noexcept;

  bool is_outermost_;
  KernelScope scope_;
  Watched* watched_ = nullptr;
};

}  // namespace detail
}  // namespace heddle
