// The scope of one kernel or copy: it names errors, and tells the profiler and any other tools.
#pragma once
#include <heddle/base/recording.hpp>

namespace heddle {

/// Lets the profiler time an asynchronous queue's work without waiting for it.
///
/// It is for authors of back ends. A queue may return one from its optional `stopwatch()` member. Otherwise the
/// profiler times the calls on the host.
struct Stopwatch {
  /// When some work ran.
  struct Period {
    double start;    ///< When it began, in seconds on the clock of `Timer::now()`.
    double seconds;  ///< How long it took.
  };

  const void* queue;           ///< The queue, as it is passed to `mark`.
  std::uint64_t queue_number;  ///< Identifies the queue in the profiler's trace.
  /// Puts a mark in the queue, behind its work so far, and returns a handle to it.
  void* (*mark)(const void* queue);
  /// Whether the queue has reached a mark. It does not wait.
  bool (*is_reached)(void* mark);
  /// Waits for both marks, releases them, and returns the period between them. One thread calls it at a time.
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

/// What a tool may want to hear of.
namespace topic {
inline constexpr unsigned kernels = 1, copies = 2, regions = 4, memory = 8, fences = 16, sections = 32, dual_views = 64;
}

/// Until the environment has been read, this holds every topic whose news starts the tools.
extern constinit unsigned enabled_topics;
inline bool is_watched(unsigned topics) { return (__atomic_load_n(&enabled_topics, __ATOMIC_RELAXED) & topics) != 0; }

/// Tells tools one queue from another.
struct QueueTag {
  const char* backend;
  int device = 0;
  unsigned instance = 1;  // 1 is a device's default queue, and 0 stands for all queues.

  template <class Queue>
  static QueueTag of([[maybe_unused]] const Queue& queue) {
    QueueTag tag{Queue::name()};
    if constexpr (requires { queue.device_id(); }) tag.device = queue.device_id();
    if constexpr (requires { queue.impl_instance_id(); }) tag.instance = queue.impl_instance_id();
    return tag;
  }

  /// Packed as Kokkos's tools want it: 8 bits for the kind of back end, 7 for the device and 17 for the queue.
  constexpr std::uint32_t number() const {
    const std::string_view name = backend;
    const unsigned kind = name == "OpenMP" ? 1 : name == "Cuda" ? 2 : name == "HIP" ? 3 : 0;
    return kind << 24 | (static_cast<unsigned>(device) & 0x7f) << 17 | (instance & 0x1ffff);
  }
};

void notify_modify(const char* label, const void* data, bool is_on_device);
void notify_sync(const char* label, const void* data, bool is_to_device);

/// Tools hear only of the outermost operation on a thread, whose time includes that of any within it.
class Operation {
 public:
  template <class Queue>
  Operation(Activity activity, std::string_view label, const Queue& queue, const Transfer* transfer = nullptr)
      : is_outermost_(current_kernel.data() == nullptr), scope_(label) {
    refuse_recording("this call");
    if (is_watched(topic::kernels | topic::copies) && is_outermost_) [[unlikely]]
      watched_ = begin(activity, QueueTag::of(queue), stopwatch_of(queue), transfer);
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

  static Watched* begin(Activity activity, QueueTag queue, Stopwatch stopwatch, const Transfer* transfer);
  static void end(Watched* watched) noexcept;

  bool is_outermost_;
  KernelScope scope_;
  Watched* watched_ = nullptr;
};

/// Tells tools of a fence, unless it is a part of an operation. `tag()` gives the QueueTag.
class FenceScope {
 public:
  template <class Tag>
  FenceScope(std::string_view label, const Tag& tag)
      : is_watched_(is_watched(topic::fences) && current_kernel.data() == nullptr) {
    if (is_watched_) [[unlikely]]
      begin(label, tag());
  }
  FenceScope(const FenceScope&) = delete;
  FenceScope& operator=(const FenceScope&) = delete;
  ~FenceScope() {
    if (is_watched_) [[unlikely]]
      end();
  }

 private:
  void begin(std::string_view label, QueueTag queue);
  void end() const;

  bool is_watched_;
  std::uint64_t ticket_ = 0;
};

}  // namespace detail
}  // namespace heddle
