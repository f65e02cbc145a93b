// What only the GPU back end can be asked.
#include "support.hpp"

namespace heddle::test {

TEST(Gpu, FreedMemoryIsReusedAndGivenBackWhenNeeded) {
  const void* const first = Vector<char>("first", 1 << 20).data();
  fence();
  EXPECT_EQ(Vector<char>("second", (1 << 20) - 1000).data(), first);

  // The cache holds a twentieth of the device, so this only fits if it is given back.
  const auto all = static_cast<Index>(gpu::properties().memory_bytes);
  const auto allocate = [](Index bytes) { return Vector<char>(view_alloc("large", WithoutInitializing), bytes); };
  allocate(all / 20);
  EXPECT_NO_THROW(allocate(all / 100 * 96));
  finalize();
}

void reuse_host_memory_at_once(int n, int rounds) {
  const Vector<double> same("same", n);
  const Vector<float> converted("converted", n);
  const auto host = create_mirror(same);
  const decltype(host) alias(host.data(), n);
  for (int round = 1; round < rounds; ++round) {
    host(n - 1) = round;
    deep_copy(Space(), same, round < rounds - 4 ? host : alias);
    host(n - 1) = -round;
    deep_copy(Space(), converted, host);
    host(n - 1) = 0;
    EXPECT_EQ(elements(subview(same, pair(n - 1, n)))[0], round);
    EXPECT_EQ(elements(subview(converted, pair(n - 1, n)))[0], -round);
  }
  EXPECT_FALSE(gpu::runtime::is_pageable(host.data())) << n;
}

TEST(Gpu, HostMemoryCanBeReusedAtOnceAfterItHasBeenPinned) {
  reuse_host_memory_at_once(1 << 22, 12);
  reuse_host_memory_at_once(1 << 13, 30);
}

// The overlapping transform needs pinned workspace, and so does a closure that is too large to be an argument.
KERNEL_TEST(Gpu, ARecordedClosureIsSafeFromEarlierCalls) {
  const View<int*, SharedHostPinnedSpace> shifted("shifted", 10001);
  const Vector<int> sums("sums", 100);
  Array<int, 9000> table{};
  for (int& entry : table) entry = 3;
  const auto successor = HEDDLE_LAMBDA(int value) { return value + 1; };
  const auto add = HEDDLE_LAMBDA(int i) { sums(i) += table[90 * i]; };
  const Graph graph = record([&] {
    transform(Space(), subview(shifted, pair(1, 10001)), successor, subview(shifted, pair(0, 10000)));
    parallel_for(sums, add);
  });
  graph.replay();
  graph.replay();
  EXPECT_EQ(elements(sums), std::vector(100, 6));
  EXPECT_EQ(shifted(10000), 2);
}

template <class Where>
Array<Index, 2> tile_for_rows_in(Index rows, Index columns) {
  const View<char**, LayoutRight, Where> plane("plane", rows, columns);
  IndexBox<2> points{.end = {rows, columns}};
  detail::tile_for_captures(Space(), points, [plane] { return plane.size(); });
  return points.tile;
}

TEST(Gpu, BlocksFollowTheRowsOfCapturedViews) {
  EXPECT_EQ(tile_for_rows_in<GpuSpace>(300, 1024), (Array<Index, 2>{1, 256}));
  EXPECT_EQ(tile_for_rows_in<SharedSpace>(512, 512), (Array<Index, 2>{8, 32}));
  EXPECT_EQ(tile_for_rows_in<HostSpace>(300, 1024), (Array<Index, 2>{}));
}

struct Record {
  Vector<int> size;
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    if (team.league_rank() == 0) single(PerTeam(team), [&] { size(0) = team.team_size(); });
  }
};

int automatic_size(const Teams<>& teams) {
  const Record record{poisoned<int>(1)};
  parallel_for(teams, record);
  EXPECT_EQ(elements(record.size)[0], teams.team_size_recommended(record, ParallelForTag()));
  return elements(record.size)[0];
}

TEST(Gpu, AutoFollowsLeagueSizeAndScratch) {
  const int wave = gpu::properties().wave_width;
  const int many = Space().concurrency();
  EXPECT_EQ(automatic_size(Teams<>(many, AUTO)), wave);
  EXPECT_EQ(automatic_size(Teams<>(many, AUTO, 8)), wave / 8);
  EXPECT_GE(automatic_size(Teams<>(2, AUTO)), 256);
  EXPECT_GT(automatic_size(Teams<>(many, AUTO).set_scratch_size(0, PerTeam(20000))), wave);
}

TEST(Gpu, ScratchBeyondTheDeviceIsRefused) {
  EXPECT_TRUE(refuses({"advect", "level 1"},
                      [] { parallel_for("advect", Teams<>(1, 1).set_scratch_size(0, PerTeam(1 << 20)), Record()); }));
}

KERNEL_TEST(Gpu, AQueueWrapsAUsersStream) {
  const Space owner = Space().split(1);
  const Vector<int> values("values", 1000);
  {
    const Space wrapper(owner.cuda_stream());
    EXPECT_EQ(wrapper.hip_stream(), owner.cuda_stream());
    parallel_for(Range<>(wrapper, 0, 1000), HEDDLE_LAMBDA(int i) { values(i) = i; });
  }
  int sum = 0;
  parallel_reduce(Range<>(owner, 0, 1000), HEDDLE_LAMBDA(int i, int& partial) { partial += values(i); }, sum);
  EXPECT_EQ(sum, 499500);
}

TEST(Gpu, AnotherDeviceCannotBeChosenLate) {
  Space().fence();
  EXPECT_TRUE(refuses({"GPU 5", "in use"}, [] { initialize(InitializationSettings().set_device_id(5)); }));
  initialize();
}

KERNEL_TEST(Gpu, LeaguesBeyond32Bits) {
  using Wide = Teams<IndexType<Index>>;
  const Vector<int> visits("visits", 5);
  parallel_for(
      Wide((Index{1} << 32) + 1, 1), HEDDLE_LAMBDA(const Wide::member_type& team) {
        if (team.league_rank() % (1 << 30) == 0) atomic_inc(&visits(team.league_rank() >> 30));
      });
  EXPECT_EQ(elements(visits), std::vector(5, 1));
}

void overdraw_scratch() {
  double sum = 0;
  parallel_reduce(
      Teams<>(1, 1).set_scratch_size(0, PerTeam(64)),
      HEDDLE_LAMBDA(const Team& team, double&) { team.team_scratch(0).get_shmem(800); }, sum);
}

// A trap spoils the device for the whole process, so this runs in one of its own.
TEST(GpuDeathTest, ATrapPrintsItsCauseAndBecomesAnError) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(refuses({"earlier"}, overdraw_scratch) ? 0 : 1), testing::ExitedWithCode(0),
              "scratch is overdrawn");
}

}  // namespace heddle::test
