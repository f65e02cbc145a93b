// CPU queues under many threads.
#include "support.hpp"

#include <atomic>
#include <thread>

namespace heddle::test::host_queues {

/// Launches from several threads, and counts the kernels that found another running.
template <class Queue>
int overlaps(const Queue& queue) {
  std::atomic<int> running = 0, found = 0;
  const auto launch = [&] {
    for (int k = 0; k < 50; ++k) {
      parallel_for(RangePolicy(queue, 0, 2), [&](int i) {
        if (i != 0) return;
        found += running++;
        std::this_thread::sleep_for(std::chrono::microseconds(20));
        --running;
      });
    }
  };
  { const std::jthread threads[] = {std::jthread(launch), std::jthread(launch), std::jthread(launch)}; }
  return found;
}

/// Holds a kernel open on `queue`, from another thread, until `release` is set.
template <class Queue>
struct OpenKernel {
  std::atomic<bool> has_started = false, release = false, has_finished = false;
  std::jthread thread;

  explicit OpenKernel(const Queue& queue)
      : thread([this, queue] {
          parallel_for(RangePolicy(queue, 0, 1), [this](int) {
            has_started = true;
            while (!release) std::this_thread::yield();
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            has_finished = true;
          });
        }) {
    while (!has_started) std::this_thread::yield();
  }
};

template <class Queue>
void expect_turns() {
  const auto parts = partition_space(Queue(), 1, 1);
  const Queue first = parts[0], second = parts[1];
  EXPECT_FALSE(first == second || first == Queue());
  EXPECT_EQ(overlaps(Queue()), 0);
  EXPECT_EQ(overlaps(first), 0);
  for (const bool is_global : {false, true}) {
    OpenKernel<Queue> open(first);
    // This would wait for ever if the two queues took turns.
    parallel_for(RangePolicy(second, 0, 1), [&](int) { open.release = true; });
    is_global ? fence() : first.fence();
    EXPECT_TRUE(open.has_finished);
  }
}

TEST(HostQueues, RunOneKernelAtATime) {
  expect_turns<Serial>();
  expect_turns<DefaultHostExecutionSpace>();
}

using HostTeams = TeamPolicy<DefaultHostExecutionSpace>;

TEST(HostQueues, TeamMembersHaveLargeStacks) {
  int intact = 0;
  parallel_reduce(
      HostTeams(2, 3),
      [](const HostTeams::member_type& team, int& count) {
        volatile int frame[400'000];
        for (int k = 0; k < 400'000; k += 1000) frame[k] = team.team_rank();
        team.team_barrier();
        for (int k = 0; k < 400'000; k += 1000) count += static_cast<int>(frame[k] == team.team_rank());
      },
      intact);
  EXPECT_EQ(intact, 2 * 3 * 400);
}

#ifdef HEDDLE_ENABLE_OPENMP
TEST(HostQueues, LargeTeamsRunOnALargeNode) {
  int members = 0;
  // On a thread of its own, which takes OpenMP's threads and their stacks with it when it ends.
  std::jthread([&] {
    parallel_reduce(
        HostTeams(OpenMP(256), 256, 256),
        [](const HostTeams::member_type& team, int& count) {
          team.team_barrier();
          ++count;
        },
        members);
  }).join();
  EXPECT_EQ(members, 256 * 256);
}
#endif

}  // namespace heddle::test::host_queues
