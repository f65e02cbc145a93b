#include "support.hpp"

#include <thread>

namespace heddle::test {

/// Slow enough that a GPU is still at it when the host has moved on.
void add_slowly(const Space& queue, const Vector<std::uint64_t>& values) {
  parallel_for(
      Range<>(queue, 0, values.size()), HEDDLE_LAMBDA(int i) {
        std::uint64_t churn = i;
        for (int k = 0; k < 20000; ++k) churn = mix(churn) | 1U;
        values(i) += churn & 1U;
      });
}

TEST(Queues, EachRunsInOrderAndFencesAlone) {
  const auto queues = partition_space(Space(), 1, 2);
  const Vector<std::uint64_t> values[] = {Vector<std::uint64_t>("a", 64), Vector<std::uint64_t>("b", 64)};
  const View<std::uint64_t*, SharedHostPinnedSpace> host("host", 64);
  for (int round = 0; round < 3; ++round)
    for (int q = 0; q < 2; ++q) add_slowly(queues[q], values[q]);
  deep_copy(queues[1], host, values[1]);
  queues[1].fence();
  EXPECT_EQ(host(63), 3U);
  EXPECT_EQ(elements(values[0]), std::vector<std::uint64_t>(64, 3));
  EXPECT_EQ(partition_space(Space(), std::vector{1.0, 1.0, 2.0}).size(), 3U);
  EXPECT_TRUE(refuses({"positive"}, [] { partition_space(Space(), 1, 0); }));
}

TEST(Queues, FreedMemoryIsNotReusedUnderAnotherQueue) {
  const Space other = Space().split(1);
  for (int round = 0; round < 5; ++round) {
    add_slowly(other, Vector<std::uint64_t>("doomed", 64));
    const Vector<std::uint64_t> fresh(view_alloc(Space(), "fresh"), 64);
    EXPECT_EQ(elements(fresh), std::vector<std::uint64_t>(64, 0));
  }
}

int count_wrong_results(const Space& queue, int term) {
  int wrong = 0;
  for (int run = 0; run < 30; ++run) {
    double sum = 0;
    long total = 0;
    parallel_reduce(Range<>(queue, 0, 5000), HEDDLE_LAMBDA(int, double& partial) { partial += term; }, sum);
    parallel_scan(Range<>(queue, 0, 5000), HEDDLE_LAMBDA(int, long& running, bool) { running += term; }, total);
    wrong += static_cast<int>(sum != 5000.0 * term || total != 5000L * term);
  }
  return wrong;
}

TEST(Queues, HostThreadsLaunchAtOnce) {
  int wrong[4] = {};
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t)
      threads.emplace_back([&wrong, t] { wrong[t] = count_wrong_results(t < 3 ? Space() : Space().split(1), t + 1); });
  }
  for (const int count : wrong) EXPECT_EQ(count, 0);
}

TEST(Queues, ViewsOutliveFinalize) {
  initialize();
  Vector<std::uint64_t> survivor("survivor", 8);
  finalize();
  EXPECT_TRUE(is_finalized() && !is_initialized());
  add_slowly(Space(), survivor);
  EXPECT_EQ(elements(survivor)[7], 1U);
  survivor = {};
  initialize();
  EXPECT_EQ(count_wrong_results(Space(), 2), 0);
}

}  // namespace heddle::test
