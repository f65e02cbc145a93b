#include "thread.hpp"

#include <pthread.h>

#include <memory>

namespace heddle::check {
namespace {

std::recursive_mutex& device_mutex() {
  static auto* const never_destroyed = new std::recursive_mutex;
  return *never_destroyed;
}

/// `fork` waits its turn, after it has the library's other locks. The owner has another thread id in the child, which
/// so needs a new lock.
[[gnu::constructor(102)]] void take_turns_with_fork() {
  pthread_atfork([] { device_mutex().lock(); }, [] { device_mutex().unlock(); },
                 [] { std::construct_at(&device_mutex()); });
}

}  // namespace

thread_local constinit HostThread host_thread;

DeviceTurn::DeviceTurn() {
  // A dry run is a process with one thread, and the lock that it inherited belongs to its parent.
  if (!host_thread.is_dry_run) lock_ = std::unique_lock(device_mutex());
}

}  // namespace heddle::check
