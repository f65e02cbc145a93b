// Scratch memory: what a team asks for, how it is laid out, and the space that views are carved from.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle {

/// The number of levels of scratch. Level 0 is a GPU's shared memory, and level 1 is large and slower.
inline constexpr int scratch_levels = 2;

/// The scratch that a launch asks for at one level.
struct ScratchRequest {
  std::size_t per_team = 0;    ///< The bytes that a team shares.
  std::size_t per_thread = 0;  ///< The bytes for each of its threads.
};

/// How a back end lays out one level of one team's scratch: the team's part, then each thread's. Every part has room
/// for the padding that alignment adds, so that pieces whose sizes add up to the request fit.
struct ScratchLayout {
  ScratchRequest request;        ///< What was asked for.
  std::size_t team_bytes = 0;    ///< The team's part, with its padding.
  std::size_t thread_bytes = 0;  ///< One thread's part, with its padding.

  /// No scratch.
  ScratchLayout() = default;
  /// Lays out what is `asked`. `scarce` memory, such as a GPU's shared memory, gets less room for padding.
  ScratchLayout(const ScratchRequest& asked, bool scarce)
      : request(asked),
        team_bytes(padded(asked.per_team, scarce ? 256 : 4096)),
        thread_bytes(padded(asked.per_thread, scarce ? 32 : 4096)) {}

  /// All the bytes that a team of `team_size` threads needs.
  HEDDLE_FUNCTION std::size_t bytes(int team_size) const { return team_bytes + thread_bytes * team_size; }

 private:
  static std::size_t padded(std::size_t bytes, std::size_t most_padding) {
    return detail::align_up(bytes + heddle::min(bytes, most_padding), 16);
  }
};

namespace detail {

/// What is left of a team's or a thread's scratch at one level.
struct ScratchPart {
  char* next = nullptr;
  std::size_t unspent = 0;  // Of the request.
  std::size_t room = 0;     // Of the memory, which also has room for padding.
  bool is_pooled = false;   // Whether the team and its threads may draw on the same memory.
  bool is_used = false;
  int threads_per_run = 0;  // The team's size, once its threads draw on the team's memory.
  int rank = 0;

  /// Moves on to a multiple of `unit`, if that leaves the pieces after the next `bytes` room for their own padding.
  HEDDLE_FUNCTION void pad_if_spare(std::size_t bytes, std::size_t unit) {
    constexpr std::size_t ample = 128;
    const std::size_t padding = (unit - reinterpret_cast<std::uintptr_t>(next) % unit) % unit;
    if (threads_per_run != 0 || bytes == 0 ||
        unspent + padding + heddle::min(unspent - bytes, std::size_t{ample}) > room)
      return;
    next += padding;
    room -= padding;
  }

  HEDDLE_FUNCTION void* take(std::size_t bytes, std::size_t alignment) {
    if (bytes == 0) return next;
    is_used = true;
    if (threads_per_run != 0) return take_from_end(bytes, alignment);
    const std::size_t padding = -reinterpret_cast<std::uintptr_t>(next) & (alignment - 1);
    if (bytes > unspent || padding + bytes > room) overdrawn(bytes, heddle::min(unspent, room));
    char* const piece = next + padding;
    next = piece + bytes;
    unspent -= bytes;
    room -= padding + bytes;
    return piece;
  }

  /// Takes a piece for every thread of the team, and returns this thread's.
  HEDDLE_FUNCTION void* take_from_end(std::size_t bytes, std::size_t alignment) {
    const std::size_t pitch = align_up(bytes, alignment);
    const std::size_t taken =
        pitch * threads_per_run + (reinterpret_cast<std::uintptr_t>(next + room) & (alignment - 1));
    if (bytes > unspent || bytes * threads_per_run > unspent || taken > room)
      overdrawn(bytes * threads_per_run, unspent);
    unspent -= bytes * threads_per_run;
    room -= taken;
    return next + room + pitch * rank;
  }

  /// Gives up what `other`, which draws on the same memory, has taken.
  HEDDLE_FUNCTION void exclude(const ScratchPart& other) {
    char* const end = heddle::min(next + room, other.next + other.room);
    next = heddle::max(next, other.next);
    room = next < end ? static_cast<std::size_t>(end - next) : 0;
    unspent = heddle::min(unspent, other.unspent);
  }

  [[noreturn]] HEDDLE_FUNCTION static void overdrawn([[maybe_unused]] std::size_t bytes,
                                                     [[maybe_unused]] std::size_t left) {
    HEDDLE_OBSERVE(end_body());
    HEDDLE_ON_HOST(fail("scratch is overdrawn: %zu bytes were taken with %zu left. Give set_scratch_size the "
                        "sum of the views' shmem_size, or list each array in with_scratch.",
                        bytes, left);)
    HEDDLE_ON_DEVICE(abort("scratch is overdrawn. Give set_scratch_size the sum of the views' shmem_size, "
                           "or list each array in with_scratch.");)
  }
};

HEDDLE_INLINE_FUNCTION void require_scratch_level(int level) {
  HEDDLE_REQUIRE(level == 0 || level == 1, "the scratch level is 0 or 1.",
                 fail("the scratch level is 0 or 1, not %d.", level));
}

template <class Execution>
class TeamScratch;

}  // namespace detail

/// The memory space of a team's or a thread's scratch, which is a back end's `scratch_memory_space`.
///
/// A team's handle gives an object of it by `team_scratch(level)` or `thread_scratch(level)`. That object hands out
/// pieces of the level that the handle was last asked for, so ask again for each view. Taking more than the policy
/// asked for throws an Error on a CPU, and stops the kernel on a GPU.
///
/// ```cpp
/// using Row = heddle::View<double*, heddle::DefaultExecutionSpace::scratch_memory_space>;
/// using Teams = heddle::TeamPolicy<>;
/// const auto policy = Teams(n, heddle::AUTO).set_scratch_size(0, heddle::PerTeam(Row::shmem_size(m)));
/// heddle::parallel_for(policy, HEDDLE_LAMBDA(const Teams::member_type& team) {
///   const Row row(team.team_scratch(0), m);
/// });
/// ```
template <class Execution>
class ScratchMemorySpace {
 public:
  /// The member types of a memory space. The layout and `device_space` are those of the back end `Execution`.
  ///@{
  using memory_space = ScratchMemorySpace;
  using execution_space = Execution;
  using device_space = typename Execution::memory_space;
  using device_type = Device<Execution, ScratchMemorySpace>;
  using array_layout = typename Execution::array_layout;
  using size_type = std::size_t;
  ///@}
  /// Whether the host reaches the back end's memory.
  static constexpr bool host_accessible = device_space::host_accessible;
  /// The alignment of what `get_shmem` returns, in bytes.
  static constexpr std::size_t default_alignment = 8;

  /// The name in errors and profiles.
  static constexpr const char* name() { return "Scratch"; }

  /// Takes the next `bytes`, at `level` if one is given. `alignment` is a power of two.
  HEDDLE_FUNCTION void* get_shmem_aligned(std::size_t bytes, std::size_t alignment, int level = -1) const {
    if (level == -1) return current_.take(bytes, alignment);
    const int usual = level_;
    turn_to(level);
    void* const piece = current_.take(bytes, alignment);
    turn_to(usual);
    return piece;
  }
  /// Takes the next `bytes`, aligned to `default_alignment`, at `level` if one is given.
  HEDDLE_FUNCTION void* get_shmem(std::size_t bytes, int level = -1) const {
    return get_shmem_aligned(bytes, default_alignment, level);
  }

  /// Takes `count` elements. Where there is padding to spare they are aligned to their size, which allows wide loads.
  template <class T>
  HEDDLE_FUNCTION T* take(std::size_t count) const {
    if constexpr (sizeof(T) > alignof(T)) current_.pad_if_spare(count * sizeof(T), sizeof(T));
    return static_cast<T*>(current_.take(count * sizeof(T), alignof(T)));
  }

 private:
  friend class detail::TeamScratch<Execution>;

  /// The levels change places, as an index that is known only at run time would keep the handle out of registers.
  HEDDLE_FORCEINLINE_FUNCTION void turn_to(int level) const {
    detail::require_scratch_level(level);
    if (level != level_) heddle::swap_values(current_, other_);
    level_ = level;
  }
  HEDDLE_FORCEINLINE_FUNCTION detail::ScratchPart part_at(int level) const {
    const ScratchMemorySpace copy = *this;
    copy.turn_to(level);
    return copy.current_;
  }

  // A team handle is passed as const, and taking scratch advances it.
  mutable detail::ScratchPart current_;
  mutable detail::ScratchPart other_;
  mutable int level_ = 0;
};

namespace detail {

/// All the scratch that one thread of a team can take. Where a level was asked for only by team or only by thread, both
/// may draw on it: the team from the start, and all threads alike from the end.
template <class Execution>
class TeamScratch {
  using Memory = ScratchMemorySpace<Execution>;

 public:
  HEDDLE_FORCEINLINE_FUNCTION void assign(int level, const ScratchLayout& layout, char* memory, int team_rank,
                                          int team_size) {
    const ScratchRequest& asked = layout.request;
    const bool is_pooled = asked.per_team == 0 || asked.per_thread == 0;
    ScratchPart team{memory, asked.per_team, layout.team_bytes, is_pooled};
    if (asked.per_team == 0) team = {memory, asked.per_thread * team_size, layout.bytes(team_size), is_pooled};
    const ScratchPart thread{
        memory + layout.bytes(team_rank), asked.per_thread, layout.thread_bytes, is_pooled, false, 0, team_rank};
    (level == 0 ? team_.current_ : team_.other_) = team;
    (level == 0 ? thread_.current_ : thread_.other_) = thread;
    team_size_ = team_size;
  }

  HEDDLE_FORCEINLINE_FUNCTION const Memory& of_team(int level) const {
    team_.turn_to(level);
    const ScratchPart threads = thread_.part_at(level);
    if (threads.is_used && threads.threads_per_run != 0)
      team_.current_.exclude(threads);
    else if (threads.is_used && threads.is_pooled)
      team_.current_.unspent = 0;
    return team_;
  }

  HEDDLE_FORCEINLINE_FUNCTION const Memory& of_thread(int level) const {
    thread_.turn_to(level);
    ScratchPart& own = thread_.current_;
    const ScratchPart pool = team_.part_at(level);
    if (own.threads_per_run != 0)
      own.exclude(pool);
    else if (own.is_pooled && !own.is_used && (pool.is_used || own.unspent == 0))
      own = {pool.next, pool.unspent, pool.room, true, false, team_size_, own.rank};
    return thread_;
  }

 private:
  Memory team_;
  Memory thread_;
  int team_size_ = 1;
};

}  // namespace detail
}  // namespace heddle
