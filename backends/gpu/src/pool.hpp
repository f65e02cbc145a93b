// Keeps freed blocks for reuse, because the runtime's own allocation and release are slow and wait for the device.
#pragma once
#include <heddle/gpu/runtime.hpp>

#include <atomic>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace heddle::gpu {

/// Knows which moments all the device's work has passed.
class DeviceClock {
 public:
  using Moment = std::uint64_t;

  Moment now() { return ++ticks_; }
  bool has_passed(Moment moment) const { return moment <= passed_; }
  void synchronize();

 private:
  std::atomic<Moment> ticks_ = 0;
  std::atomic<Moment> passed_ = 0;
};

class Pool {
 public:
  /// Names the one queue that uses a block, or any that might.
  using User = std::uint64_t;
  static constexpr User anyone = 0;

  Pool(Memory kind, std::size_t most_cached_bytes, DeviceClock& clock)
      : kind_(kind), most_cached_bytes_(most_cached_bytes), clock_(clock) {}

  /// Returns null when memory runs out. Waits, if need be, for the work that might still use a reused block.
  void* allocate(std::size_t bytes, User user);
  /// Only a block that is ready, or a new one.
  void* allocate_without_waiting(std::size_t bytes, User user);
  void deallocate(void* data, User user) noexcept;
  /// Gives every cached block back to the runtime.
  void release() noexcept;

 private:
  struct Block {
    void* data;
    std::size_t bytes;
    User last_user;
    DeviceClock::Moment freed_at;
  };

  struct Origin {
    void* base;  // What the runtime returned.
    std::size_t bytes;
  };

  bool is_ready(const Block& block, User user) const;
  std::optional<Block> take_cached(std::size_t bytes, User user, bool may_wait);
  void* allocate_new(std::size_t bytes);
  void trim(std::size_t most_bytes, std::size_t most_blocks) noexcept;

  Memory kind_;
  std::size_t most_cached_bytes_;
  DeviceClock& clock_;

  std::mutex mutex_;
  std::unordered_map<void*, Origin> origins_;  // Of every block, cached or in use.
  std::vector<Block> cached_;                  // Oldest first.
  std::size_t cached_bytes_ = 0;
};

}  // namespace heddle::gpu
