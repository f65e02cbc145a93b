#include "support.hpp"

#include <Kokkos_Core.hpp>

namespace heddle::test {

static_assert(std::is_same_v<decltype(RangePolicy(DefaultExecutionSpace(), 0, 1)), RangePolicy<>>);
static_assert(std::is_same_v<decltype(TeamPolicy(DefaultExecutionSpace(), 1, AUTO)), TeamPolicy<>>);
static_assert(
    std::is_same_v<decltype(MDRangePolicy(DefaultExecutionSpace(), {0, 0}, {2, 3U}, {1})), MDRangePolicy<Rank<2>>>);
static_assert(std::is_same_v<decltype(MDRangePolicy(Array<int, 3>(), Array<long, 3>())), MDRangePolicy<Rank<3>>>);
static_assert(std::is_same_v<decltype(MDRangePolicy(Serial(), {0, 0}, {2, 3}))::execution_space, Serial>);
static_assert(is_execution_policy_v<Teams<>> && !is_execution_policy_v<Space> && is_team_handle_v<const Team> &&
              !is_team_handle_v<Team&>);
static_assert(std::is_same_v<decltype(MinLoc(View<ValLocScalar<float, int>, Space>())), MinLoc<float, int, Memory>>);
static_assert(std::is_same_v<decltype(MinMax(std::declval<MinMaxScalar<int>&>())), MinMax<int>>);

KERNEL_TEST(KokkosPolicies, TakeHintsAndRecommendTiles) {
  using Property = Experimental::WorkItemProperty;
  using Box = MDRangePolicy<Space, Rank<3>, Property::HintLightWeight_t, Experimental::StaticBatchSize<4>>;
  const Box plain({1, 2, 3}, {70, 9, 80});
  const Box tiled(plain.m_lower, plain.m_upper, plain.tile_size_recommended());
  EXPECT_LE(tiled.m_tile[0] * tiled.m_tile[1] * tiled.m_tile[2], tiled.max_total_tile_size());
  const auto hinted =
      Experimental::prefer(Experimental::require(tiled, Property::HintLightWeight | Property::HintRegular),
                           Experimental::DesiredOccupancy(50));
  int points = -1;
  parallel_reduce(hinted, KOKKOS_LAMBDA(int, int, int, int& count) { ++count; }, points);
  EXPECT_EQ(points, 69 * 7 * 77);
  EXPECT_EQ(Teams<>(1, AUTO).set_scratch_size(1, PerTeam(64), PerThread(8)).scratch_size(1, 3), 88U);
}

TEST(KokkosPolicies, KnowTheSizeOfAnAutoTeamOnTheHost) {
  const TeamPolicy<DefaultHostExecutionSpace> policy(3, AUTO);
  EXPECT_EQ(policy.team_size(), 1);
  EXPECT_TRUE(policy.impl_auto_team_size());
  EXPECT_EQ(Teams<>(3, AUTO).team_size(), (std::is_same_v<Memory, HostSpace> ? 1 : -1));
  EXPECT_EQ(Teams<>(3, 2).team_size(), 2);
}

struct CountsItself {
  static const unsigned count = 7;  // Declared only, so no reference can bind to it.
  KOKKOS_FUNCTION void operator()(int /*i*/, int& sum) const { ++sum; }
};

TEST(KokkosPolicies, TakeACountByValue) {
  int sum = -1;
  parallel_reduce(CountsItself::count, CountsItself(), sum);
  EXPECT_EQ(sum, 7);
}

/// Orders by distance from 3, so that no value of an int is an identity.
struct NearerToThree {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return (a - 3) * (a - 3) < (b - 3) * (b - 3); }
};

KOKKOS_INLINE_FUNCTION int digit_at(int i) { return static_cast<int>(mix(i) % 10); }

KERNEL_TEST(KokkosReducers, FindTheFirstAndLastLocations) {
  for (const int count : {1, 70, 5000}) {
    std::vector<int> digits(count);
    for (int i = 0; i < count; ++i) digits[i] = digit_at(i);
    MinMaxLocScalar<int, int> plain{}, ordered{};
    StdIsPartScalar<int> part{};
    FirstLocScalar<int> first{};
    const MinMaxFirstLastLoc by_size(plain);
    const MinMaxFirstLastLocCustomComparator by_distance(ordered, NearerToThree());
    parallel_reduce(
        Range<>(0, count),
        KOKKOS_LAMBDA(int i, MinMaxLocScalar<int, int>& a, MinMaxLocScalar<int, int>& b, StdIsPartScalar<int>& c,
                      FirstLocScalar<int>& d) {
          const int digit = digit_at(i);
          by_size.join(a, {digit, digit, i, i});
          by_distance.join(b, {digit, digit, i, i});
          c.max_loc_true = max(c.max_loc_true, i);
          c.min_loc_false = min(c.min_loc_false, i + 1);
          if (2 * i + 1 >= count) d.min_loc_true = min(d.min_loc_true, i);
        },
        by_size, by_distance, StdIsPartitioned(part), FirstLoc(first));
    const auto [least, greatest] = std::ranges::minmax_element(digits);
    const auto [nearest, farthest] = std::ranges::minmax_element(digits, NearerToThree());
    EXPECT_EQ(std::pair(plain.min_loc, plain.max_loc),
              (std::pair<int, int>(least - digits.begin(), greatest - digits.begin())));
    EXPECT_EQ(std::pair(ordered.min_loc, ordered.max_loc),
              (std::pair<int, int>(nearest - digits.begin(), farthest - digits.begin())));
    EXPECT_EQ(std::tuple(part.max_loc_true, part.min_loc_false, first.min_loc_true),
              std::tuple(count - 1, 1, count / 2));
  }
}

TEST(KokkosReducers, FindTheGreatestAtAnUnsignedZero) {
  MinMaxLocScalar<int, unsigned> found{};
  const MinMaxFirstLastLoc reducer(found);
  reducer.init(found);
  reducer.join(found, {1, 1, 1, 1});
  reducer.join(found, {9, 9, 0, 0});
  EXPECT_EQ(std::pair(found.max_val, found.max_loc), std::pair(9, 0U));
}

struct GreatestFromSum : Sum<int> {
  using reducer = GreatestFromSum;
  using Sum<int>::Sum;
  KOKKOS_FUNCTION static void join(int& into, const int& other) { into = max(into, other); }
};

KERNEL_TEST(KokkosReducers, DerivedFromABuiltInOneKeepTheirOwnJoin) {
  int greatest = -1;
  parallel_reduce(
      Range<>(0, 3000), KOKKOS_LAMBDA(int i, int& most) { most = max(most, i); }, GreatestFromSum(greatest));
  EXPECT_EQ(greatest, 2999);
}

}  // namespace heddle::test
