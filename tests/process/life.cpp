// Runs kernels before main, in children that are forked while another thread launches, and after main.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "workload.hpp"

namespace {

using Device = heddle::DefaultExecutionSpace;
using Host = heddle::DefaultHostExecutionSpace;

const pid_t parent = getpid();

/// Made before the runtime, and so destroyed after a GPU's driver has shut down.
const struct First {
  ~First() { run_workload<Host>("last of all"); }
} first;

/// A GPU cannot be used in a child, which must be told so.
void use_device_if_allowed(const char* label) {
  try {
    run_workload<Device>(label);
  } catch (const heddle::Error& error) {
    if (getpid() == parent || !std::string_view(error.what()).ends_with("before the first use of the GPU.")) throw;
  }
}

const struct Global {
  Global() { run_workload<Device>("before main"); }
  ~Global() { use_device_if_allowed("after main"); }
  heddle::View<int*> view{"global", 10};
} global;

bool child_succeeds(int generations) {
  std::fflush(stdout);
  if (fork() == 0) {
    alarm(30);
    run_workload<Host>("in child");
    use_device_if_allowed("in child");
    std::exit(generations == 1 || child_succeeds(generations - 1) ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = -1;
  wait(&status);
  return status == 0;
}

}  // namespace

int main() {
  run_workload<Host>("in parent");
  const std::jthread busy([](const std::stop_token& stop) {
    for (int round = 0; round < 200 && !stop.stop_requested(); ++round) {
      run_workload<Host>("in thread");
      run_workload<Device>("in thread");
    }
  });
  for (int child = 0; child < 3; ++child)
    if (!child_succeeds(2)) return EXIT_FAILURE;
}
