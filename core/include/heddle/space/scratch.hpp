// Scratch memory: what a team asks for, how it is laid out, and the space that views are carved from.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle {

inline constexpr int scratch_levels = 2;

struct ScratchRequest {
  std::size_t per_team = 0;
  std::size_t per_thread = 0;
};

/// One level of one team's scratch: the team's part, then each thread's. Every part has room for the padding that
/// alignment adds, so that pieces whose sizes add up to the request fit.
struct ScratchLayout {
  ScratchRequest request;
  std::size_t team_bytes = 0;
  std::size_t thread_bytes = 0;

  ScratchLayout() = default;
  /// `scarce` memory, a GPU's shared memory, gets less room for padding.
  ScratchLayout(const ScratchRequest& asked, bool scarce)
      : request(asked),
        team_bytes(padded(asked.per_team, scarce ? 256 : 4096)),
        thread_bytes(padded(asked.per_thread, scarce ? 32 : 4096)) {}

  HEDDLE_FUNCTION std::size_t bytes(int team_size) const { return team_bytes + thread_bytes * team_size; }

 private:
  static std::size_t padded(std::size_t bytes, std::size_t most_padding) {
    return detail::align_up(bytes + heddle::min(bytes, most_padding), 16);
  }
};

namespace detail {

template <class Execution>
class TeamScratch;

}  // namespace detail

/// What is left of a team's or a thread's scratch at one level.
template <class Execution>
class ScratchMemorySpace {
 public:
  using memory_space = ScratchMemorySpace;
  using execution_space = Execution;
  using device_space = typename Execution::memory_space;
  using device_type = Device<Execution, ScratchMemorySpace>;
  using array_layout = typename Execution::array_layout;
  using size_type = std::size_t;
  static constexpr bool host_accessible = device_space::host_accessible;
  static constexpr std::size_t default_alignment = 8;

  static constexpr const char* name() { return "Scratch"; }

  ScratchMemorySpace() = default;
  HEDDLE_FUNCTION ScratchMemorySpace(char* data, std::size_t requested, std::size_t capacity)
      : next_(data), unspent_(requested), room_(capacity) {}

  /// Takes the next `bytes`. Taking more than the policy asked for is an error.
  HEDDLE_FUNCTION void* get_shmem_aligned(std::size_t bytes, std::size_t alignment) const {
    is_used_ = is_used_ || bytes != 0;
    if (sharers_ != 0) return take_from_end(bytes, alignment);
    const std::size_t padding = bytes == 0 ? 0 : padding_for(alignment);
    if (bytes > unspent_ || padding + bytes > room_) overdrawn(bytes, heddle::min(unspent_, room_));
    char* const piece = next_ + padding;
    next_ = piece + bytes;
    unspent_ -= bytes;
    room_ -= padding + bytes;
    return piece;
  }
  HEDDLE_FUNCTION void* get_shmem(std::size_t bytes) const { return get_shmem_aligned(bytes, default_alignment); }

  // The same at a given level, of which -1 is this object's own. A copy reaches no other.
  HEDDLE_FUNCTION void* get_shmem_aligned(std::size_t bytes, std::size_t alignment, int level) const {
    if (level == -1 || level == level_) return get_shmem_aligned(bytes, alignment);
    HEDDLE_REQUIRE(place_.is_in_handle && level == 1 - level_, "this scratch does not reach that level.",
                   detail::fail("this scratch does not reach level %d. Call team_scratch with the level.", level));
    return this[level - level_].get_shmem_aligned(bytes, alignment);
  }
  HEDDLE_FUNCTION void* get_shmem(std::size_t bytes, int level) const {
    return get_shmem_aligned(bytes, default_alignment, level);
  }

  /// Takes `count` elements. While there is padding to spare they are aligned to their size, which allows wide loads.
  template <class T>
  HEDDLE_FUNCTION T* take(std::size_t count) const {
    constexpr std::size_t natural = heddle::min(sizeof(T) & -sizeof(T), memory_alignment);
    std::size_t alignment = alignof(T);
    if constexpr (natural > alignof(T))
      if (unspent_ + 2 * padding_for(natural) <= room_) alignment = natural;
    return static_cast<T*>(get_shmem_aligned(count * sizeof(T), alignment));
  }

 private:
  friend class detail::TeamScratch<Execution>;

  struct Place {
    bool is_in_handle = false;

    Place() = default;
    HEDDLE_FUNCTION Place(const Place& /*original*/) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing.
    HEDDLE_FUNCTION Place& operator=(const Place& /*original*/) { return *this; }
  };

  HEDDLE_FUNCTION std::size_t padding_for(std::size_t alignment) const {
    return -reinterpret_cast<std::uintptr_t>(next_) & (alignment - 1);
  }

  /// Takes a piece for every thread of the team, and returns this thread's.
  HEDDLE_FUNCTION void* take_from_end(std::size_t bytes, std::size_t alignment) const {
    const std::size_t pitch = detail::align_up(bytes, alignment);
    const std::size_t taken = pitch * sharers_ + (reinterpret_cast<std::uintptr_t>(next_ + room_) & (alignment - 1));
    if (bytes == 0) return next_;
    if (bytes > unspent_ || bytes * sharers_ > unspent_ || taken > room_) overdrawn(bytes, unspent_ / sharers_);
    unspent_ -= bytes * sharers_;
    room_ -= taken;
    return next_ + room_ + pitch * rank_;
  }

  /// Gives up what `other`, which draws on the same memory, has taken.
  HEDDLE_FUNCTION void exclude(const ScratchMemorySpace& other) {
    char* const end = heddle::min(next_ + room_, other.next_ + other.room_);
    next_ = heddle::max(next_, other.next_);
    room_ = next_ < end ? static_cast<std::size_t>(end - next_) : 0;
    unspent_ = heddle::min(unspent_, other.unspent_);
  }

  [[noreturn]] HEDDLE_FUNCTION static void overdrawn([[maybe_unused]] std::size_t bytes,
                                                     [[maybe_unused]] std::size_t left) {
    HEDDLE_OBSERVE(end_body());
    HEDDLE_ON_HOST(detail::fail("scratch is overdrawn: %zu bytes were taken with %zu left. Give set_scratch_size the "
                                "sum of the views' shmem_size, or list each array in with_scratch.",
                                bytes, left);)
    HEDDLE_ON_DEVICE(abort("scratch is overdrawn. Give set_scratch_size the sum of the views' shmem_size, "
                           "or list each array in with_scratch.");)
  }

  // A team handle is passed as const, and taking scratch advances it.
  mutable char* next_ = nullptr;
  mutable std::size_t unspent_ = 0;
  mutable std::size_t room_ = 0;
  mutable bool is_used_ = false;
  int sharers_ = 0;  // The team's size, if its threads draw on the team's memory.
  int rank_ = 0;
  int level_ = 0;
  Place place_;
};

namespace detail {

/// All the scratch that one thread of a team can take. Where a level was asked for only by team or only by thread, both
/// may draw on it: the team from the start, and all threads alike from the end.
template <class Execution>
class TeamScratch {
  using Memory = ScratchMemorySpace<Execution>;

 public:
  HEDDLE_FUNCTION void assign(int level, const ScratchLayout& layout, char* memory, int team_rank, int team_size) {
    const ScratchRequest& asked = layout.request;
    is_one_pool_[level] = asked.per_team == 0 || asked.per_thread == 0;
    team_[level] = asked.per_team == 0 ? Memory(memory, asked.per_thread * team_size, layout.bytes(team_size))
                                       : Memory(memory, asked.per_team, layout.team_bytes);
    thread_[level] = Memory(memory + layout.bytes(team_rank), asked.per_thread, layout.thread_bytes);
    team_[level].level_ = thread_[level].level_ = level;
    thread_[level].rank_ = team_rank;
    team_size_ = team_size;
  }

  HEDDLE_FUNCTION const Memory& of_team(int level) const {
    for (int each = 0; each < scratch_levels; ++each) {
      if (!is_one_pool_[each] || !thread_[each].is_used_) continue;
      if (thread_[each].sharers_ != 0)
        team_[each].exclude(thread_[each]);
      else
        team_[each].unspent_ = 0;
    }
    team_[level].place_.is_in_handle = true;
    return team_[level];
  }

  HEDDLE_FUNCTION const Memory& of_thread(int level) const {
    for (int each = 0; each < scratch_levels; ++each) {
      Memory& own = thread_[each];
      const Memory& pool = team_[each];
      if (own.sharers_ != 0) {
        own.exclude(pool);
      } else if (is_one_pool_[each] && !own.is_used_ && (pool.is_used_ || own.unspent_ == 0)) {
        own.next_ = pool.next_;
        own.unspent_ = pool.unspent_;
        own.room_ = pool.room_;
        own.sharers_ = team_size_;
      }
    }
    thread_[level].place_.is_in_handle = true;
    return thread_[level];
  }

 private:
  mutable Memory team_[scratch_levels];
  mutable Memory thread_[scratch_levels];
  bool is_one_pool_[scratch_levels] = {};
  int team_size_ = 1;
};

}  // namespace detail
}  // namespace heddle
