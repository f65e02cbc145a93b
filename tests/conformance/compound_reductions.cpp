#include "support.hpp"

namespace heddle::test {

KERNEL_TEST(CompoundReductions, SeveralResultsOfAnyKind) {
  const View<long, Space> count("count");
  double sum = -1;
  ValLocScalar<int, int> least{};
  parallel_reduce(
      Range<>(0, 5000),
      HEDDLE_LAMBDA(int i, double& partial, long& seen, ValLocScalar<int, int>& best) {
        partial += i;
        ++seen;
        if ((i + 7) % 100 < best.val) best = {(i + 7) % 100, i};
      },
      sum, count, MinLoc<int, int>(least));
  EXPECT_EQ(sum, 12497500);
  EXPECT_EQ(value_of(count), 5000);
  EXPECT_EQ(least.loc, 93);

  const View<int, Space> most("most");
  parallel_reduce(
      "box", MDRangePolicy<Space, Rank<2>>({0, 0}, {30, 7}),
      HEDDLE_LAMBDA(int i, int j, long& seen, int& greatest) {
        ++seen;
        greatest = max(greatest, i * j);
      },
      count, Max<int, Space>(most));
  EXPECT_EQ(value_of(count), 210);
  EXPECT_EQ(value_of(most), 29 * 6);
}

KERNEL_TEST(CompoundReductions, SeveralResultsInAndOverTeams) {
  int total = 0;
  int greatest = 0;
  parallel_reduce(
      Teams<>(4, 33, 2),
      HEDDLE_LAMBDA(const Team& team, int& sum, int& most) {
        int row = 0;
        int last = 0;
        parallel_reduce(
            TeamThreadRange(team, 100),
            [](int j, int& partial, int& largest) {
              partial += j;
              largest = max(largest, j);
            },
            row, Max<int>(last));
        single(PerTeam(team), [&] { sum += row; });
        most = max(most, last + team.league_rank());
      },
      total, Max<int>(greatest));
  EXPECT_EQ(total, 4 * 4950);
  EXPECT_EQ(greatest, 102);
}

struct Histogram {
  using value_type = float[];
  int value_count;

  HEDDLE_FUNCTION void operator()(int i, value_type bins) const { bins[i % value_count] += rough<float>(i); }
  HEDDLE_FUNCTION void operator()(const Team& team, value_type bins) const {
    bins[team.team_rank() % value_count] += 1;
  }
};

struct MixedSums {
  double weight = 0;
  int count = 0;
  float small = 0;

  HEDDLE_FUNCTION void operator+=(const MixedSums& other) {
    weight += other.weight;
    count += other.count;
    small += other.small;
  }
};

/// On a CPU, a closure of several views updates a copy of its accumulator.
KERNEL_TEST(CompoundReductions, StructsGetEveryTermOfALargeClosure) {
  const Vector<double> a("a", 1), b("b", 1), c("c", 1), d("d", 1);
  deep_copy(d, 2);
  for (const int count : {700, 21000}) {
    Counts<7> counts;
    parallel_reduce(
        Range<>(0, count), HEDDLE_LAMBDA(int i, Counts<7>& part) { part.count[i % 7] += a(0) + b(0) + c(0) + d(0); },
        counts);
    for (const double total : counts.count) EXPECT_EQ(total * 7, 2 * count);
  }
}

// A CPU spreads these over lanes, member by member, once a loop is long enough.
KERNEL_TEST(CompoundReductions, StructsAndSeveralSumsInVectorLoops) {
  const Checks checks;
  parallel_for(
      Teams<>(70, 1, 4), HEDDLE_LAMBDA(const Team& team) {
        const int n = team.league_rank(), sum = n * (n - 1) / 2;
        MixedSums mixed;
        parallel_reduce(ThreadVectorRange(team, n), [](int k, MixedSums& part) { part += {0.5 * k, -k, 1}; }, mixed);
        checks.expect(mixed.weight == 0.5 * sum && mixed.count == -sum && mixed.small == n);
        Counts<5> counts;
        parallel_reduce(ThreadVectorRange(team, n), [](int k, Counts<5>& part) { ++part.count[k % 5]; }, counts);
        checks.expect(static_cast<int>(counts.count[1]) == (n + 3) / 5 && static_cast<int>(counts.count[4]) == n / 5);
        complex<float> turns;
        double most = 0;
        int odd = 0;
        parallel_reduce(
            ThreadVectorRange(team, -1, n),
            [](int k, complex<float>& z, double& top, int& count) {
              z += complex<float>(1, k);
              top = heddle::max<double>(top, k);
              count += k & 1;
            },
            turns, Max<double>(most), odd);
        checks.expect(turns == complex<float>(n + 1, sum - 1) && most == n - 1 && odd == n / 2 + 1);
      });
  EXPECT_TRUE(checks.all_held());
}

TEST(CompoundReductions, ArraysOfRunTimeLength) {
  for (const auto& [count, length] : {pair(0, 3), pair(5, 1), pair(50000, 1000), pair(9000, 4500), pair(100000, 7),
                                      pair(is_fast ? 5000000 : 900, 130), pair(is_fast ? 5000000 : 900, 30)}) {
    std::vector<double> want(length);
    for (int i = 0; i < count; ++i) want[i % length] += rough<float>(i);
    std::vector<float> serial(length, -1);
    parallel_reduce(RangePolicy<Serial>(0, count), Histogram{length}, serial.data());
    for (int k = 0; k < length; ++k) ASSERT_NEAR(serial[k], want[k], count > 100000 ? 1e-3 : 1e-4);
    for (const Space& queue : varied_queues()) {
      const Vector<float> bins = poisoned<float>(length);
      parallel_reduce(Range<>(queue, 0, count), Histogram{length}, bins);
      EXPECT_TRUE(elements(bins) == serial) << count << " into " << length;
    }
  }
  float bins[2];
  parallel_reduce(Teams<>(40, 5, 4), Histogram{2}, bins);
  EXPECT_TRUE(bins[0] == 120 && bins[1] == 80);
  EXPECT_TRUE(refuses({"value_count = 3"}, [&] { parallel_reduce(Range<>(0, 1), Histogram{3}, bins); }));
}

struct IntegerHistogram {
  using value_type = int[];
  int value_count;

  HEDDLE_FUNCTION void operator()(int i, value_type bins) const { bins[mix(i) % value_count] += i % 5; }
};

TEST(CompoundReductions, ArraysOfIntegers) {
  constexpr int count = is_fast ? 1000003 : 2003;
  for (const int length : {5, 200, 1024, 4000, 9000}) {
    std::vector<int> want(length);
    for (int i = 0; i < count; ++i) IntegerHistogram{length}(i, want.data());
    const Vector<int> bins = poisoned<int>(length);
    parallel_reduce(Range<>(0, count), IntegerHistogram{length}, bins);
    EXPECT_TRUE(elements(bins) == want) << length;
  }
}

struct NegatedColumnMaxima {
  using value_type = int[];
  int value_count = 3;

  HEDDLE_FUNCTION void operator()(int i, int j, value_type most) const { most[j] = max(most[j], -i - j); }
  HEDDLE_FUNCTION void init(value_type most) const {
    for (int k = 0; k < value_count; ++k) most[k] = -1000;
  }
  HEDDLE_FUNCTION void join(value_type into, const value_type other) const {
    for (int k = 0; k < value_count; ++k) into[k] = max(into[k], other[k]);
  }
  HEDDLE_FUNCTION void final(value_type most) const {
    for (int k = 0; k < value_count; ++k) most[k] = -most[k];
  }
};

struct KeepsItsOwnResult {
  View<int, Space> kept;
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += i; }
  HEDDLE_FUNCTION void final(int& sum) const { kept() = sum + 1; }
};

TEST(CompoundReductions, FunctorsWithTheirOwnSteps) {
  const View<int*, HostSpace> result("result", 3);
  parallel_reduce(MDRangePolicy<Space, Rank<2>>({5, 0}, {900, 3}), NegatedColumnMaxima(), result);
  EXPECT_EQ(elements(result), (std::vector{5, 6, 7}));
  const KeepsItsOwnResult keeper{View<int, Space>("kept")};
  parallel_reduce(Range<>(0, 100), keeper);
  EXPECT_EQ(value_of(keeper.kept), 4951);
}

KERNEL_TEST(CompoundReductions, NestedBoxesUnderLaunchBounds) {
  const View<int****, Space> visits("visits", 2, 5, 3, 7);
  const Checks checks;
  const auto body = HEDDLE_LAMBDA(const Team& team) {
    const int mine = team.league_rank();
    parallel_for(TeamThreadMDRange(team, 5, 3), [&](int i, int j) {
      parallel_for(ThreadVectorMDRange<Rank<2, Iterate::Right>, Team>(team, 1, 7),
                   [&](int, int k) { ++visits(mine, i, j, k); });
    });
    team.team_barrier();
    int sum = -1;
    parallel_reduce(
        TeamVectorMDRange(team, 5, 3, 7),
        [&](int i, int j, int k, int& partial) { partial += visits(mine, i, j, k) * (i + 10 * j + 100 * k); }, sum);
    checks.expect(sum == visits(mine, 0, 0, 0) * 105 * (2 + 10 + 300));
  };
  using Bounded = Teams<LaunchBounds<64, 2>>;
  EXPECT_LE(Bounded(2, AUTO, 4).team_size_recommended(body, ParallelForTag()), 16);
  parallel_for(Bounded(2, AUTO, 4), body);
  parallel_for(Bounded(2, 40, 4), body);
  int visited_twice = 0;
  parallel_reduce(
      Range<LaunchBounds<256, 4>>(0, 210), HEDDLE_LAMBDA(int i, int& count) { count += visits.data()[i] == 2 ? 1 : 0; },
      visited_twice);
  EXPECT_EQ(visited_twice, 210);
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test
