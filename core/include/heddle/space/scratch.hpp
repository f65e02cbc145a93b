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

template <class Execution>
class ScratchMemorySpace {
 public:
  using memory_space = ScratchMemorySpace;
  using execution_space = Execution;
  using device_space = typename Execution::memory_space;
  using device_type = Device<Execution, ScratchMemorySpace>;
  static constexpr bool host_accessible = device_space::host_accessible;
  static constexpr std::size_t default_alignment = 8;

  static constexpr const char* name() { return "Scratch"; }

  ScratchMemorySpace() = default;
  HEDDLE_FUNCTION ScratchMemorySpace(char* data, std::size_t requested, std::size_t capacity)
      : next_(data), unspent_(requested), room_(capacity) {}

  /// Takes the next `bytes`. Taking more than the policy asked for is an error.
  HEDDLE_FUNCTION void* get_shmem_aligned(std::size_t bytes, std::size_t alignment) const {
    const std::size_t padding = bytes == 0 ? 0 : -reinterpret_cast<std::uintptr_t>(next_) & (alignment - 1);
    if (bytes > unspent_ || padding + bytes > room_) overdrawn(bytes, heddle::min(unspent_, room_));
    char* const piece = next_ + padding;
    next_ = piece + bytes;
    unspent_ -= bytes;
    room_ -= padding + bytes;
    return piece;
  }
  HEDDLE_FUNCTION void* get_shmem(std::size_t bytes) const { return get_shmem_aligned(bytes, default_alignment); }

 private:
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
};

}  // namespace heddle
