// A mutex that a child process never inherits locked.
#pragma once
#include <pthread.h>

#include <mutex>

namespace heddle::detail {

/// One for each `Tag`, usable at any point in a program's life. `fork` waits for it, so what it guards is whole in the
/// child. `fork` takes these in the reverse of the order in which they were first used.
template <class Tag>
std::mutex& fork_safe_mutex() {
  static constinit std::mutex mutex;
  const auto unlock = [] { mutex.unlock(); };
  [[maybe_unused]] static const int status = pthread_atfork([] { mutex.lock(); }, unlock, unlock);
  return mutex;
}

}  // namespace heddle::detail
