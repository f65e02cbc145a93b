// The Backend concept: all that core needs from an execution space.
#pragma once
#include <heddle/base/recording.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/memory_space.hpp>
#include <heddle/space/scratch.hpp>

namespace heddle {

/// Every back end runs teams of any size up to this.
inline constexpr int max_team_size = 1024;

struct Limits {
  int concurrency;
  int max_vector_length;
  std::size_t max_scratch[scratch_levels];
};

/// One launch of teams: the ranks [first, last) of a league.
struct TeamShape {
  static constexpr int automatic = 0;

  Index league_size = 0;
  Index first = 0;
  Index last = 0;
  int team_size = automatic;
  int vector_length = 1;
  ScratchRequest scratch[scratch_levels] = {};
  bool dynamic = false;

  static TeamShape of_league(Index size) { return {.league_size = size, .last = size}; }
};

/// A copy between a queue's memory and ordinary host memory, with the host's threads on offer to help.
struct HostTransfer {
  void* to;
  const void* from;
  std::size_t bytes;
  bool to_host;
  const detail::Allocation* host_owner;  // Null unless the host's side is a view in HostSpace.
  int host_threads;
  void (*copy_on_host)(void* to, const void* from, std::size_t bytes);
};

/// The team sizes that suit one kernel on one device.
struct TeamSizes {
  int recommended;
  int largest;
};

namespace detail {

struct AnyBody {
  template <class... Arguments>
  HEDDLE_FUNCTION void operator()(Arguments&&... /*unused*/) const {}
};

}  // namespace detail

/// An object of a back end is a queue: its operations run in order, possibly after the call returns.
/// docs/backends.md gives each operation's contract, and the faster forms that a back end may add.
template <class B>
concept Backend = ExecutionSpace<B> && std::copyable<B> && std::default_initializable<B> &&
                  MemorySpace<typename B::memory_space> && requires(const B queue, void* data, std::size_t bytes) {
                    typename B::array_layout;
                    typename B::team_member;
                    { B::name() } -> std::convertible_to<const char*>;
                    { queue.limits() } -> std::same_as<Limits>;
                    { queue.split(0.5) } -> std::same_as<B>;
                    { queue.allocate(bytes) } -> std::same_as<void*>;
                    queue.deallocate(data, bytes);
                    queue.copy(data, data, bytes);
                    queue.fence();
                    queue.launch_teams(TeamShape(), detail::AnyBody());
                  };

/// The names that follow from a back end's three choices.
template <class Self, class Memory, class Layout>
class BackendBase {
 public:
  using execution_space = Self;
  using memory_space = Memory;
  using array_layout = Layout;
  using device_type = Device<Self, Memory>;
  using scratch_memory_space = ScratchMemorySpace<Self>;
  using size_type = typename Memory::size_type;

  /// The default queue's, as programs call this with no object. `limits()` has each queue's own.
  static int concurrency() { return Self().limits().concurrency; }

  template <class Stream>
  void print_configuration(Stream& out, bool /*verbose*/ = false) const {
    out << Self::name() << ", concurrency " << concurrency() << '\n';
  }
};

/// Uninitialised memory for the work of one queue. It may go out of scope while that work is still pending.
template <class Queue, class T>
class Workspace {
 public:
  Workspace(const Queue& queue, Index count) : queue_(queue), bytes_(count * sizeof(T)) {
    detail::refuse_recording("this call");
    if (count == 0) return;
    data_ = queue.allocate(bytes_);
    if (data_ == nullptr) detail::fail("memory has run out: %zu bytes of workspace are needed.", bytes_);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    if (data_ != nullptr) queue_.deallocate(data_, bytes_);
  }

  T* data() const { return static_cast<T*>(data_); }

 private:
  const Queue& queue_;
  std::size_t bytes_;
  void* data_ = nullptr;
};

}  // namespace heddle
