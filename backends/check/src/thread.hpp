// One simulated GPU thread, and what the calling host thread is doing.
#pragma once
#include <heddle/check/observer.hpp>

#include <cstdint>
#include <mutex>
#include <span>

namespace heddle::check {

/// Numbers whoever makes an access: each iteration of a loop, each thread of each team, each copy. Zero is nobody.
using Actor = std::uint64_t;
/// Counts the barriers that a launch has completed.
using Tick = std::uint32_t;

inline constexpr Actor the_host = 1;
inline constexpr Actor actors_per_team = 1024;

struct Thread {
  int index = 0;  // In its block.
  std::span<const char> stack;

  bool is_in_body = false;
  Actor actor = 0;
  bool has_used_atomic = false;
  bool holds_atomic_lock = false;

  bool is_in_team = false;
  TeamThread team{};
  Tick team_synced = 0;
  Tick lanes_synced = 0;
  const char* barrier_file = nullptr;  // Of the team barrier that it is at, if any.
  int barrier_line = 0;
};

struct HostThread {
  Thread* running = nullptr;
  /// The checker's own accesses are not checked. It can meet instrumented code, as the linker keeps any one copy of an
  /// inline function.
  bool is_busy = false;
  bool is_dry_run = false;
};

extern thread_local constinit HostThread host_thread;

/// The simulated thread, if this host thread is inside a kernel's body and not inside the checker.
inline Thread* checked_thread() {
  Thread* const thread = host_thread.running;
  return thread != nullptr && thread->is_in_body && !host_thread.is_busy && !host_thread.is_dry_run ? thread : nullptr;
}

class Busy {
 public:
  Busy() : was_busy_(host_thread.is_busy) { host_thread.is_busy = true; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { host_thread.is_busy = was_busy_; }

 private:
  bool was_busy_;
};

/// The device does one thing at a time, and whoever holds this may use all the checker's state.
class DeviceTurn {
 public:
  DeviceTurn();

 private:
  Busy busy_;
  std::unique_lock<std::recursive_mutex> lock_;
};

}  // namespace heddle::check
