// Keeps freed blocks for reuse, because the runtime's own allocation and release are slow and wait for the device.
#pragma once
#include <heddle/gpu/runtime.hpp>

#include <mutex>
#include <optional>
#include <vector>

namespace heddle::gpu {

/// Knows which moments the work of all devices has passed. Any of them may copy to or from a block.
class DeviceClock {
 public:
  using Moment = std::uint64_t;

  static void watch(runtime::Context context);
  static Moment now();
  static bool has_passed(Moment moment);
  static void synchronize();
  /// Waits only so that memory can be freed.
  static void drain() noexcept;
};

class Pool {
 public:
  /// Names the one queue that uses a block, or any that might.
  using User = std::uint64_t;
  static constexpr User anyone = 0;

  Pool(Memory kind, runtime::Context context, std::size_t most_cached_bytes)
      : kind_(kind), context_(context), most_cached_bytes_(most_cached_bytes) {}

  /// Returns null when memory runs out. Waits, if need be, for the work that might still use a reused block.
  void* allocate(std::size_t bytes, User user);
  /// Only a block that is ready, or a new one.
  void* allocate_without_waiting(std::size_t bytes, User user);
  /// A block remembers its pool, and so its device.
  static void deallocate(void* data, User user) noexcept;
  std::size_t cached_bytes() const;
  /// Gives every cached block back to the runtime.
  void release() noexcept;

 private:
  struct Block {
    void* data;
    std::size_t bytes;
    User last_user;
    DeviceClock::Moment freed_at;
  };

  static bool is_ready(const Block& block, User user);
  std::optional<Block> take_cached(std::size_t bytes, User user, bool may_wait);
  void* allocate_new(std::size_t bytes);
  void trim(std::unique_lock<std::mutex>& lock, std::size_t most_bytes, std::size_t most_blocks) noexcept;

  Memory kind_;
  runtime::Context context_;
  std::size_t most_cached_bytes_;
  std::vector<Block> cached_;  // Oldest first.
  std::size_t cached_bytes_ = 0;
};

}  // namespace heddle::gpu
