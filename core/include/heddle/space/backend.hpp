// The Backend concept: all that core needs from an execution space.
#pragma once
#include <heddle/base/recording.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/memory_space.hpp>
#include <heddle/space/scratch.hpp>

namespace heddle {

/// Every back end runs teams of any size up to this.
inline constexpr int max_team_size = 1024;

/// What a queue can do, as its `limits()` returns it.
struct Limits {
  int concurrency;                          ///< How many threads it can run at once.
  int max_vector_length;                    ///< The most vector lanes that a thread can have.
  std::size_t max_scratch[scratch_levels];  ///< The most bytes of scratch for a team, at each level.
};

/// One launch of teams, as a back end's `launch_teams` gets it: the ranks [first, last) of a league.
struct TeamShape {
  /// The `team_size` that leaves the choice to the back end.
  static constexpr int automatic = 0;

  Index league_size = 0;                        ///< The number of teams in the whole league.
  Index first = 0;                              ///< The rank of the first team to run.
  Index last = 0;                               ///< One past the rank of the last team to run.
  int team_size = automatic;                    ///< The threads in each team.
  int vector_length = 1;                        ///< The vector lanes of each thread.
  ScratchRequest scratch[scratch_levels] = {};  ///< The scratch at each level.
  bool dynamic = false;                         ///< Whether a dynamic schedule was asked for.

  /// A whole league of `size` teams, of automatic size and with no scratch.
  static TeamShape of_league(Index size) { return {.league_size = size, .last = size}; }
};

/// The argument of a back end's optional `copy(HostTransfer)`. It is a copy between the queue's memory and ordinary
/// host memory, which the host's threads can help with.
struct HostTransfer {
  void* to;                              ///< The destination.
  const void* from;                      ///< The source.
  std::size_t bytes;                     ///< How much to copy.
  bool to_host;                          ///< Whether the destination is the host's side.
  const detail::Allocation* host_owner;  ///< Null unless the host's side is a view in HostSpace.
  int host_threads;                      ///< How many threads `copy_on_host` may use.
  /// Copies within host memory, on the host's threads.
  void (*copy_on_host)(void* to, const void* from, std::size_t bytes);
};

/// The team sizes that suit one kernel on one device, as a back end's optional `team_sizes` returns them.
struct TeamSizes {
  int recommended;  ///< What a policy's `team_size_recommended` gives.
  int largest;      ///< What a policy's `team_size_max` gives.
};

namespace detail {

struct AnyBody {
  template <class... Arguments>
  HEDDLE_FUNCTION void operator()(Arguments&&... /*unused*/) const {}
};

}  // namespace detail

/// What Heddle needs from an execution space.
///
/// An object of a back end is a queue: its operations run in order, possibly after the call returns. A
/// default-constructed one is the default queue. A back end derives from BackendBase and supplies:
/// - `name()` and `limits()`.
/// - `allocate(bytes)` and `deallocate(data, bytes)`, for this queue's Workspace. `allocate` returns null when memory
///   runs out. The memory may be freed while work that uses it is pending.
/// - `copy(to, from, bytes)`, between its memory and the host's, in queue order. Ordinary host memory may be reused
///   once the call returns.
/// - `fence()`, which waits for this queue.
/// - `split(share)`, which makes an independent queue with that share of the threads, if it has any to divide.
/// - `team_member`, which derives from TeamMemberBase, and `launch_teams(shape, body)`, which calls `body(member)` on
///   every thread of every team.
///
/// Loops, reductions and scans are then built on `launch_teams`, by the functions in `heddle::derived`. Those in
/// `heddle::dispatch` pick a back end's own faster form where it has one: see TunedBackend. The manual's "Writing a
/// back end" lists the optional members.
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

/// The base of every back end, which gives it the member types of an execution space.
///
/// A back end on CPU threads derives from `heddle::host::BackendBase<Self>` instead. It then supplies only `name()`,
/// `split(share)`, `thread_count()` and `fork(workers, task)`.
///
/// @tparam Self The back end.
/// @tparam Memory The default memory space of its views.
/// @tparam Layout The default layout of its views.
template <class Self, class Memory, class Layout>
class BackendBase {
 public:
  using execution_space = Self;                           ///< The back end itself.
  using memory_space = Memory;                            ///< The default memory space of its views.
  using array_layout = Layout;                            ///< The default layout of its views.
  using device_type = Device<Self, Memory>;               ///< The back end paired with its memory space.
  using scratch_memory_space = ScratchMemorySpace<Self>;  ///< The space of views in a team's scratch.
  using size_type = typename Memory::size_type;           ///< Its memory space's type for sizes.

  /// How many threads the default queue can run at once. For any other queue, use `limits().concurrency`.
  static int concurrency() { return Self().limits().concurrency; }

  /// Writes a line with the back end's name and concurrency to `out`.
  template <class Stream>
  void print_configuration(Stream& out, bool /*verbose*/ = false) const {
    out << Self::name() << ", concurrency " << concurrency() << '\n';
  }
};

/// Uninitialised temporary memory for the work of one queue. It may go out of scope while that work is still pending.
template <class Queue, class T>
class Workspace {
 public:
  /// Allocates `count` elements in the memory of `queue`, which must outlive this object. Throws an Error if memory
  /// runs out, or while a graph is being recorded.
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

  /// The first element, or null if there are none.
  T* data() const { return static_cast<T*>(data_); }

 private:
  const Queue& queue_;
  std::size_t bytes_;
  void* data_ = nullptr;
};

}  // namespace heddle
