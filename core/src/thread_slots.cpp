#include <heddle/base/utility.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace heddle::detail {
namespace {

constinit std::mutex slots_mutex;
thread_local constinit int slot = -1;

std::vector<bool>& taken() {
  static auto* const never_destroyed = new std::vector<bool>;
  return *never_destroyed;
}

struct Lease {
  Lease() {
    const std::scoped_lock lock(slots_mutex);
    slot = static_cast<int>(std::find(taken().begin(), taken().end(), false) - taken().begin());
    taken().resize(std::max<std::size_t>(taken().size(), slot + 1));
    taken()[slot] = true;
  }
  ~Lease() {
    const std::scoped_lock lock(slots_mutex);
    taken()[slot] = false;
  }
};

}  // namespace

int host_thread_slot() {
  if (slot < 0) {
    HEDDLE_OBSERVE(Unobserved unobserved);
    thread_local const Lease lease;
  }
  return slot;
}

}  // namespace heddle::detail
