#include <heddle/atomic/host.hpp>

#include <pthread.h>

#include <memory>
#include <mutex>

namespace heddle::atomics::host {
namespace {

struct alignas(64) Stripe {
  std::mutex mutex;
};

constexpr std::size_t stripe_count = 509;  // A prime, so that any regular stride spreads over all of them.
constinit Stripe stripes[stripe_count];

/// The threads that held them do not exist in a child process.
[[gnu::constructor(101)]] void unlock_stripes_after_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    for (Stripe& stripe : stripes) std::construct_at(&stripe);
  });
}

}  // namespace

AddressLock::AddressLock(const void* address) : slot_(reinterpret_cast<std::uintptr_t>(address) % stripe_count) {
  stripes[slot_].mutex.lock();
  HEDDLE_OBSERVE(holds_atomic_lock(true));
}

AddressLock::~AddressLock() {
  HEDDLE_OBSERVE(holds_atomic_lock(false));
  stripes[slot_].mutex.unlock();
}

}  // namespace heddle::atomics::host
