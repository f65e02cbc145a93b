#include <heddle/base/macros.hpp>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "thread.hpp"

namespace heddle::check {

bool run_in_child(void (*work)(const void*, void*), const void* context, void* values, std::size_t bytes) {
  if (host_thread.is_dry_run) return false;
  const DeviceTurn turn;
  void* const shared = mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return false;
  char& has_finished = static_cast<char*>(shared)[bytes];
  std::memcpy(shared, values, bytes);
  const pid_t child = _Fork();  // Runs no handlers, whose locks would be taken out of order.
  if (child == 0) {
    // The body may print, wait for an iteration that never runs, or fail, which the real launch will then report.
    constexpr unsigned seconds = 2;
    host_thread.is_dry_run = true;
    closefrom(STDIN_FILENO);
    alarm(seconds);
    try {
      work(context, shared);
      has_finished = 1;
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
    _exit(EXIT_SUCCESS);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {}
  const bool finished = has_finished != 0;
  if (finished) std::memcpy(values, shared, bytes);
  munmap(shared, bytes + 1);
  return finished;
}

}  // namespace heddle::check
