#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/base/utility.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace heddle::detail {
namespace {

std::vector<bool>& taken() {
  static auto* const never_destroyed = new std::vector<bool>;
  return *never_destroyed;
}

/// Gives the slot back when its thread ends. A later destructor that needs one takes another, and keeps it.
struct Lease {
  ~Lease() {
    const std::scoped_lock lock(fork_safe_mutex<Lease>());
    taken()[std::exchange(thread_slot, -1)] = false;
  }
};

/// Slots are taken under other locks, so `fork` must come to this one last.
[[gnu::constructor(101)]] void register_mutex_first() { fork_safe_mutex<Lease>(); }

int take_free_slot(int wish) {
  const std::scoped_lock lock(fork_safe_mutex<Lease>());
  const bool is_free = std::cmp_greater_equal(wish, taken().size()) || !taken()[wish];
  const auto slot =
      is_free ? wish : static_cast<int>(std::find(taken().begin(), taken().end(), false) - taken().begin());
  taken().resize(std::max<std::size_t>(taken().size(), slot + 1));
  taken()[slot] = true;
  return slot;
}

}  // namespace

thread_local constinit int thread_slot = -1;

int take_thread_slot() {
  HEDDLE_OBSERVE(Unobserved unobserved);
  thread_slot = take_free_slot(~thread_slot);
  thread_local const Lease lease;
  return thread_slot;
}

}  // namespace heddle::detail
