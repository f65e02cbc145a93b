#include "support.hpp"

#include <algorithm>

namespace heddle::test {

testing::AssertionResult each_once(const Vector<int>& visits) {
  const std::vector<int> counts = elements(visits);
  const auto wrong = std::ranges::find_if(counts, [](int count) { return count != 1; });
  if (wrong == counts.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "point " << wrong - counts.begin() << " ran " << *wrong << " times";
}

KERNEL_TEST(Loops, RangesVisitEachIndexOnce) {
  for (const Index count : {0, 1, 31, 256, 257, 5000, 1200001, is_fast ? 9000011 : 20011}) {
    for (const Index begin : {Index{0}, Index{-7}, Index{1} << 40}) {
      const Vector<int> visits("visits", count);
      parallel_for(Range<>(begin, begin + count), HEDDLE_LAMBDA(Index i) { ++visits(i - begin); });
      EXPECT_TRUE(each_once(visits)) << count << " from " << begin;
    }
    const Vector<int> visits("visits", count);
    parallel_for(
        Range<Schedule<Dynamic>>(3, count + 3, ChunkSize(count % 5)), HEDDLE_LAMBDA(unsigned i) { ++visits(i - 3); });
    EXPECT_TRUE(each_once(visits)) << count << " dynamic";
  }
}

KERNEL_TEST(Loops, CountBeyond32Bits) {
  if (!is_fast) GTEST_SKIP() << "too slow";
  constexpr Index stride = Index{1} << 29;
  const Vector<int> visits("visits", 9);
  parallel_for(
      Range<>(0, 8 * stride + 1), HEDDLE_LAMBDA(Index i) {
        if ((i & (stride - 1)) == 0) atomic_inc(&visits(i / stride));
      });
  EXPECT_TRUE(each_once(visits));
}

template <int N>
struct MarkPoint {
  Vector<int> visits;
  Array<Index, N> begin;
  Array<Index, N> end;

  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    const Index point[] = {indices...};
    Index flat = 0;
    for (int d = 0; d < N; ++d) {
      if (point[d] < begin[d] || point[d] >= end[d]) abort("a point lies outside its box");
      flat = flat * (end[d] - begin[d]) + point[d] - begin[d];
    }
    atomic_inc(&visits(flat));
  }
};

template <int N, Iterate Order, class... Properties>
void check_random_boxes() {
  for (int seed = 0; seed < 4 * N; ++seed) {
    Random random(seed * 7 + N);
    MarkPoint<N> mark{};
    Array<Index, N> tile{};
    Index size = 1;
    for (int d = 0; d < N; ++d) {
      // Each dimension in turn is the long one.
      const Index extent = d == seed % N ? random.between(60, 700) : random.between(1, N > 3 ? 4 : 20);
      mark.begin[d] = random.between(-5, 5);
      mark.end[d] = mark.begin[d] + extent;
      if (seed >= 3 * N) tile[d] = random.between(0, 40);
      size *= extent;
    }
    mark.visits = Vector<int>("visits", size);
    parallel_for(MDRangePolicy<Space, Rank<N, Order>, Properties...>(mark.begin, mark.end, tile), mark);
    EXPECT_TRUE(each_once(mark.visits)) << "rank " << N << ", seed " << seed;
  }
}

TEST(Loops, BoxesVisitEachPointOnce) {
  check_random_boxes<1, Iterate::Default>();
  check_random_boxes<2, Iterate::Left>();
  check_random_boxes<2, Iterate::Right, Schedule<Dynamic>>();
  check_random_boxes<3, Iterate::Default>();
  check_random_boxes<4, Iterate::Right>();
  check_random_boxes<5, Iterate::Left>();
  check_random_boxes<6, Iterate::Right>();
}

TEST(Loops, LargeEmptyAndFinelyTiledBoxes) {
  const MarkPoint<3> large{Vector<int>("visits", 131 * 130 * 133), {0, 0, 0}, {131, 130, 133}};
  parallel_for(MDRangePolicy<Space, Rank<3>>(large.begin, large.end), large);
  parallel_for(MDRangePolicy<Space, Rank<3>>({0, 0, 0}, {9, 0, 1L << 62}), large);
  EXPECT_TRUE(each_once(large.visits));
  // Too shallow for a GPU thread's items, which lie along a row instead.
  const MarkPoint<3> shallow{
      Vector<int>("visits", (is_fast ? 400003 : 9001) * 6), {-3, 0, 1}, {is_fast ? 400000 : 8998, 2, 4}};
  parallel_for(MDRangePolicy<Space, Rank<3, Iterate::Left>>(shallow.begin, shallow.end), shallow);
  EXPECT_TRUE(each_once(shallow.visits));
  // More tiles than one GPU grid has blocks.
  const MarkPoint<2> fine{Vector<int>("visits", 3001 * 3002), {0, 0}, {3001, 3002}};
  parallel_for(MDRangePolicy<Space, Rank<2>>(fine.begin, fine.end, {1, 1}), fine);
  EXPECT_TRUE(each_once(fine.visits));
}

template <class V>
struct CountVisits {
  V visits;
  HEDDLE_FUNCTION void operator()(int i, int j, int k) const { ++visits(i, j, k); }
};

TEST(Loops, BoxesAgainstALayoutVisitEachPointOnce) {
  using Other = std::conditional_t<std::is_same_v<Space::array_layout, LayoutLeft>, LayoutRight, LayoutLeft>;
  using Visits = View<int***, Other, Space>;
  for (const Array<Index, 3> n :
       std::initializer_list<Array<Index, 3>>{{301, 7, 50}, {50, 7, 301}, {45, 45, 45}, {2, 3, 12001}, {12001, 3, 2}}) {
    const Visits visits("visits", n[0], n[1], n[2]);
    parallel_for(box(Space(), n[0], n[1], n[2]), CountVisits<Visits>{visits});
    const auto host = on_host(visits);
    EXPECT_EQ(std::count(host.data(), host.data() + host.size(), 1), host.size()) << n[0] << " x " << n[2];
  }
}

struct Fill {};
struct Double {};

struct TwoKernels {
  Vector<int> values;
  HEDDLE_FUNCTION void operator()(Fill /*tag*/, int i) const { values(i) = i; }
  HEDDLE_FUNCTION void operator()(const Double& /*tag*/, int i, int j) const { values(2 * i + j) *= 2; }
  HEDDLE_FUNCTION void operator()(Double /*tag*/, const Team& team) const {
    single(PerTeam(team), [&] { values(team.league_rank()) *= 2; });
  }
};

TEST(Loops, TagsPickTheOperator) {
  const TwoKernels kernels{poisoned<int>(4)};
  parallel_for(Range<Fill>(0, 4), kernels);
  parallel_for(MDRangePolicy<Double, Rank<2>, Space>({0, 0}, {2, 2}), kernels);
  parallel_for(Teams<Double>(4, AUTO), kernels);
  EXPECT_EQ(elements(kernels.values), (std::vector{0, 4, 8, 12}));
}

KERNEL_TEST(Loops, ClosuresOfAnySize) {
  Array<int, 10000> table{};
  for (int k = 0; k < 10000; ++k) table[k] = 3 * k;
  const Vector<int> out = poisoned<int>(2);
  parallel_for(Range<>(0, 2), HEDDLE_LAMBDA(int i) { out(i) = table[9998 + i]; });
  EXPECT_EQ(elements(out), (std::vector{29994, 29997}));
}

template <class... Indices>
struct Ignore {
  HEDDLE_FUNCTION void operator()(Indices... /*indices*/) const {}
};

TEST(Loops, BadRangesAreRefusedByName) {
  using Plane = MDRangePolicy<Space, Rank<2>>;
  EXPECT_TRUE(refuses({"advect", "-3"}, [] { parallel_for("advect", Range<>(0, -3), Ignore<int>()); }));
  EXPECT_TRUE(refuses({"advect", "int64_t"}, [] { parallel_for("advect", Range<>(0, 1L << 32), Ignore<int>()); }));
  EXPECT_TRUE(refuses({"[-1, 5)"}, [] { parallel_for(Range<>(-1, 5), Ignore<std::size_t>()); }));
  EXPECT_TRUE(refuses({"257"}, [] { parallel_for(Range<>(0, 257), Ignore<std::uint8_t>()); }));
  EXPECT_NO_THROW(parallel_for(Range<>(0, 256), Ignore<std::uint8_t>()));
  EXPECT_TRUE(refuses({"index 1"}, [] { parallel_for(Plane({0, 0}, {1, 1L << 31}), Ignore<Index, int>()); }));
  EXPECT_TRUE(refuses({"64 bits"}, [] { parallel_for(Plane({0, 0}, {1L << 40, 1L << 40}), Ignore<Index, Index>()); }));
  EXPECT_TRUE(refuses({"-2"}, [] { parallel_for(Plane({0, 0}, {4, 4}, {1, -2}), Ignore<Index, Index>()); }));
}

}  // namespace heddle::test
