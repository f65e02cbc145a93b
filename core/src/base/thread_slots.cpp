#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/base/utility.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace heddle::detail {
namespace {

thread_local constinit int slot = -1;

std::vector<bool>& taken() {
  static auto* const never_destroyed = new std::vector<bool>;
  return *never_destroyed;
}

/// Gives the slot back when its thread ends. A later destructor that needs one takes another, and keeps it.
struct Lease {
  ~Lease() {
    const std::scoped_lock lock(fork_safe_mutex<Lease>());
    taken()[std::exchange(slot, -1)] = false;
  }
};

/// Slots are taken under other locks, so `fork` must come to this one last.
[[gnu::constructor(101)]] void register_mutex_first() { fork_safe_mutex<Lease>(); }

void take_slot() {
  const std::scoped_lock lock(fork_safe_mutex<Lease>());
  slot = static_cast<int>(std::find(taken().begin(), taken().end(), false) - taken().begin());
  taken().resize(std::max<std::size_t>(taken().size(), slot + 1));
  taken()[slot] = true;
}

}  // namespace

int host_thread_slot() {
  if (slot < 0) {
    HEDDLE_OBSERVE(Unobserved unobserved);
    take_slot();
    thread_local const Lease lease;
  }
  return slot;
}

}  // namespace heddle::detail
