// Which tiles a loop is given for the views that it captures.
#include "support.hpp"

namespace heddle::test {

using Plane = View<char**, LayoutRight, HostSpace>;
using OtherPlane = View<char**, LayoutLeft, HostSpace>;

/// For a loop on the host, whose last index is the fastest. The tile is given fastest first.
template <class... Views>
Array<Index, 2> tile_for(Index rows, Index columns, const Views&... views) {
  IndexBox<2, int, Iterate::Right> points{.end = {columns, rows}};
  detail::tile_for_captures(Serial(), points, [views...] { (static_cast<void>(views), ...); });
  return points.tile;
}

TEST(TileChooser, FollowsTheLargeViewsThatABodyCaptures) {
  const Array<Index, 2> none{}, square{128, 125};
  const OtherPlane other("other", 2000, 1000);
  EXPECT_EQ(tile_for(2000, 1000, Plane("own", 2000, 1000)), none);
  EXPECT_EQ(tile_for(2000, 1000, other, other), (Array<Index, 2>{16, 2000}));
  EXPECT_EQ(tile_for(4096, 500, OtherPlane("tall", 4098, 502)), (Array<Index, 2>{8, 4096}));
  EXPECT_EQ(tile_for(2000, 1000, other, Plane("own", 2000, 1000)), square);
  EXPECT_EQ(tile_for(1000, 1000, OtherPlane("either way", 1000, 1000)), square);
  EXPECT_EQ(tile_for(1000, 2000, other), none) << "the body must be reversing its indices";
  EXPECT_EQ(tile_for(2000, 1000, OtherPlane("table", 2000, 3)), none);
  EXPECT_EQ(tile_for(200, 100, OtherPlane("in cache", 200, 100)), none);
  EXPECT_EQ(tile_for(2000, 1000, OtherPlane(subview(other, ALL, pair(0, 3)))), none)
      << "a view, and not its allocation";
  for (int launch = 0; launch < 5; ++launch) tile_for(2000, 1000, OtherPlane(), OtherPlane());
  EXPECT_EQ(tile_for(2000, 1000, other, other), (Array<Index, 2>{16, 2000})) << "earlier launches leave no trace";
  EXPECT_EQ(other.use_count(), 1);
}

TEST(TileChooser, TriesBothTilesOnASquareAndKeepsTheFaster) {
  const OtherPlane plane("either way", 1000, 1000);
  const auto width_for = [&](detail::TileAutotuner& trial) {
    const Array<Index, 2> begin{}, end{1000, 1000};
    const detail::TileChooser chooser(true, false, 2, begin.data(), end.data());
    const OtherPlane copy(plane);
    asm volatile("" : : "r"(&copy) : "memory");
    Array<Index, 2> tile{};
    chooser.choose_tile(1, trial, tile.data());
    return tile[0];
  };
  detail::TileAutotuner trial;
  for (const Index width : {128, 32, 128, 32}) EXPECT_EQ(width_for(trial), width);
  for (const int faster : {0, 1}) {
    trial.seconds_per_point[faster] = 1;
    trial.seconds_per_point[1 - faster] = 2;
    EXPECT_EQ(width_for(trial), faster == 0 ? 128 : 32);
  }
  EXPECT_EQ(trial.launches, 4);
}

/// How many points of the first row run before the second row begins.
template <class Policy>
int first_run(const Policy& policy, const OtherPlane& plane) {
  int run = 0;
  bool has_left = false;
  parallel_for(policy, [&, plane](int i, int j) {
    plane(i, j) = 1;
    has_left = has_left || i > 0;
    run += has_left ? 0 : 1;
  });
  return run;
}

TEST(TileChooser, TilesOnlyALoopThatLeavesItsOrderOpen) {
  const OtherPlane plane("plane", 4096, 500);
  EXPECT_EQ(first_run(box(Serial(), 4096, 500), OtherPlane(plane.data(), 4096, 500)), 8);
  EXPECT_EQ(first_run(box(Serial(), 4096, 500), plane), 8);
  EXPECT_EQ(first_run(MDRangePolicy<Serial, Rank<2>>({0, 0}, {4096, 500}, {2, 50}), plane), 50);
  EXPECT_EQ(first_run(MDRangePolicy<Serial, Rank<2, Iterate::Right>>({0, 0}, {4096, 500}), plane), 500);
}

struct CountsItsCopies {
  int* copies;

  explicit CountsItsCopies(int* count) : copies(count) {}
  CountsItsCopies(const CountsItsCopies& other) : copies(other.copies) { ++*copies; }
  CountsItsCopies& operator=(const CountsItsCopies&) = delete;
  void operator()(int /*i*/, int /*j*/) const {}
};

TEST(TileChooser, StopsCopyingABodyWithNoViewsToSuit) {
  int copies = 0;
  for (int launch = 0; launch < 20; ++launch) parallel_for(box(Serial(), 300, 300), CountsItsCopies(&copies));
  EXPECT_EQ(copies, 1);
}

}  // namespace heddle::test
