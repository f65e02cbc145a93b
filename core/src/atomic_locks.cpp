#include <heddle/atomic/host.hpp>

#include <mutex>

namespace heddle::atomics::host {
namespace {

struct alignas(64) Stripe {
  std::mutex mutex;
};

constexpr std::size_t stripe_count = 509;  // A prime, so that any regular stride spreads over all of them.
constinit Stripe stripes[stripe_count];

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
