// How the GPU back end lays work over a device.
#include "support.hpp"

namespace heddle::test {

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
  const int wave = Space().properties().wave_width;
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

KERNEL_TEST(Gpu, LeaguesBeyond32Bits) {
  if (!is_fast) GTEST_SKIP() << "too long for this back end";
  using Wide = Teams<IndexType<Index>>;
  const Vector<int> visits("visits", 5);
  parallel_for(
      Wide((Index{1} << 32) + 1, 1), HEDDLE_LAMBDA(const Wide::member_type& team) {
        if (team.league_rank() % (1 << 30) == 0) atomic_inc(&visits(team.league_rank() >> 30));
      });
  EXPECT_EQ(elements(visits), std::vector(5, 1));
}

}  // namespace heddle::test
