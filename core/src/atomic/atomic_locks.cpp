#include <heddle/atomic/host.hpp>

#include <pthread.h>

#include <atomic>
#include <thread>

namespace heddle::atomics::host {
namespace {

// A lock is held for a few instructions, so a mutex's second locked instruction would double the cost. Neighbouring
// objects have neighbouring locks, so a thread that keeps to its own objects keeps those locks in its own cache.
constexpr std::size_t bytes_per_lock = 64;
constexpr std::size_t lock_count = 262139;  // A prime, so that any regular stride spreads over all of them.
constinit std::atomic_flag locks[lock_count];

/// The threads that held them do not exist in a child process.
[[gnu::constructor(101)]] void unlock_all_after_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    for (std::atomic_flag& lock : locks)
      if (lock.test(std::memory_order_relaxed)) lock.clear();
  });
}

}  // namespace

AddressLock::AddressLock(const void* address)
    : slot_(reinterpret_cast<std::uintptr_t>(address) / bytes_per_lock % lock_count) {
  while (locks[slot_].test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  HEDDLE_OBSERVE(holds_atomic_lock(true));
}

AddressLock::~AddressLock() {
  HEDDLE_OBSERVE(holds_atomic_lock(false));
  locks[slot_].clear(std::memory_order_release);
}

}  // namespace heddle::atomics::host
