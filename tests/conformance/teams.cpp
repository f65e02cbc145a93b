#include "reference_trees.hpp"
#include "support.hpp"

namespace heddle::test {

template <class T>
using Scratch = View<T*, Space::scratch_memory_space, MemoryUnmanaged>;

struct Shape {
  int league, threads, lanes;
};

/// Odd sizes, sizes around both wave widths, the largest, and leagues large enough to share blocks.
constexpr Shape shapes[] = {{3, 1, 1},   {2, 3, 1},    {2, 31, 1},  {2, 32, 1},  {2, 33, 1},  {2, 64, 1},
                            {2, 127, 1}, {1, 1024, 1}, {3, 1, 8},   {2, 3, 4},   {2, 5, 16},  {2, 3, 32},
                            {2, 2, 64},  {1, 300, 32}, {700, 1, 1}, {700, 3, 2}, {300, 32, 1}};

template <class Body>
void for_each_shape(const Checks& checks, const Body& body, std::size_t scratch_per_thread = 0) {
  for (const auto& [league, threads, lanes] : shapes) {
    parallel_for(Teams<>(league, threads, lanes).set_scratch_size(0, PerTeam(scratch_per_thread * threads)), body);
    ASSERT_TRUE(checks.all_held()) << league << " teams of " << threads << " x " << lanes;
  }
  parallel_for(Teams<>(5, AUTO, 4).set_scratch_size(0, PerTeam(scratch_per_thread * max_team_size)), body);
  ASSERT_TRUE(checks.all_held()) << "AUTO";
}

KERNEL_TEST(Teams, NestedLoopsVisitEachIndexOnce) {
  constexpr int rows = 11;
  constexpr int columns = 37;
  for (const auto& [league, threads, lanes] : shapes) {
    const View<int** [columns], Space> visits("visits", league, rows + 3);
    parallel_for(
        Teams<Schedule<Dynamic>>(league, threads, lanes), HEDDLE_LAMBDA(const Team& team) {
          const int mine = team.league_rank();
          parallel_for(TeamThreadRange(team, rows), [&](int i) {
            parallel_for(ThreadVectorRange(team, -2, columns - 2), [&](int j) { atomic_inc(&visits(mine, i, j + 2)); });
          });
          parallel_for(TeamVectorRange(team, static_cast<std::size_t>(columns)),
                       [&](std::size_t j) { atomic_inc(&visits(mine, rows, j)); });
          parallel_for(TeamThreadRange(team, INT32_MAX - columns, INT32_MAX), [&](int j) {
            single(PerThread(team), [&] { atomic_inc(&visits(mine, rows + 1, INT32_MAX - 1 - j)); });
          });
          parallel_for(TeamThreadRange(team, 5, 2), [&](int j) { atomic_inc(&visits(mine, 0, j)); });
          single(PerTeam(team), [&] {
            for (int j = 0; j < columns; ++j) atomic_inc(&visits(mine, rows + 2, j));
          });
        });
    const auto host = on_host(visits);
    EXPECT_TRUE(std::vector(host.data(), host.data() + host.size()) == std::vector(host.size(), 1))
        << threads << " x " << lanes;
  }
}

KERNEL_TEST(Teams, BarriersOrderScratch) {
  const Checks checks;
  for_each_shape(
      checks,
      HEDDLE_LAMBDA(const Team& team) {
        const int size = team.team_size();
        const int rank = team.team_rank();
        const Scratch<int> ring(team.team_scratch(0), size);
        for (int round = 0; round < 3; ++round) {
          single(PerThread(team), [&] { ring(rank) = rank + round + team.league_rank(); });
          team.team_barrier();
          checks.expect(ring((rank + 1) % size) == (rank + 1) % size + round + team.league_rank());
          team.team_barrier();
        }
      },
      sizeof(int));
}

KERNEL_TEST(Teams, CollectivesBackToBack) {
  const Checks checks;
  for_each_shape(
      checks, HEDDLE_LAMBDA(const Team& team) {
        const int size = team.team_size();
        const int rank = team.team_rank();
        long sum = rank + 1;
        auto greatest = static_cast<short>(rank);
        Counts<11> wide;
        wide.count[rank % 2 * 10] = 1;
        double sent = rank * 0.5;
        char letter = 0;
        team.team_reduce(Sum<long>(sum));
        team.team_reduce(Max<short>(greatest));
        const int before = team.team_scan(rank + 1);
        team.team_reduce(Sum<Counts<11>>(wide));
        team.team_broadcast(sent, size - 1);
        single(PerTeam(team), [](char& value) { value = 'x'; }, letter);
        int per_thread = -1;
        single(PerThread(team), [&](int& value) { value = rank; }, per_thread);
        checks.expect(sum == size * (size + 1) / 2 && greatest == size - 1);
        checks.expect(before == rank * (rank + 1) / 2);
        checks.expect(static_cast<int>(wide.count[10]) == size / 2 && wide.count[0] + wide.count[10] == size);
        checks.expect(sent == (size - 1) * 0.5 && letter == 'x' && per_thread == rank);
      });
}

KERNEL_TEST(Teams, NestedReductions) {
  const Checks checks;
  for_each_shape(
      checks, HEDDLE_LAMBDA(const Team& team) {
        double total = -1;
        parallel_reduce(
            TeamThreadRange(team, 7),
            [&](int i, double& outer) {
              double row = -1;
              parallel_reduce(ThreadVectorRange(team, 45), [&](int j, double& inner) { inner += i * j; }, row);
              outer += row;
            },
            total);
        ValLocScalar<int, int> least{};
        parallel_reduce(
            TeamVectorRange(team, 3, 200),
            [](int i, ValLocScalar<int, int>& best) {
              if (i % 50 < best.val) best = {i % 50, i};
            },
            MinLoc<int, int>(least));
        float none = -1;
        parallel_reduce(TeamThreadRange(team, 0), [](int, float& sum) { sum += 1; }, none);
        checks.expect(total == 21 * 990 && none == 0);
        checks.expect(least.val == 0 && least.loc == 50);
      });
}

KERNEL_TEST(Teams, ThreadsThatDivergeReduceOverTheirOwnLanes) {
  const Checks checks;
  for_each_shape(
      checks, HEDDLE_LAMBDA(const Team& team) {
        const int rank = team.team_rank();
        for (int round = 0; round <= rank % 3; ++round) {
          const int count = 1 + rank % 5 * 9 + round;
          if ((rank + round) % 2 == 0)
            checks.expect(parallel_sum(ThreadVectorRange(team, count), [&](int) { return rank; }) == count * rank);
          else
            checks.expect(parallel_max(ThreadVectorRange(team, count), [&](int j) { return j - rank; }) ==
                          count - 1 - rank);
        }
      });
}

template <class NestedRange>
HEDDLE_FUNCTION void check_nested_scan(const Checks& checks, const NestedRange& range) {
  int total = -1;
  parallel_scan(
      range,
      [&](int i, int& running, bool final) {
        if (final) checks.expect(running == i * (i - 1) / 2);
        running += i;
      },
      total);
  checks.expect(total == range.end * (range.end - 1) / 2);
}

KERNEL_TEST(Teams, NestedScans) {
  const Checks checks;
  for_each_shape(
      checks, HEDDLE_LAMBDA(const Team& team) {
        check_nested_scan(checks, TeamThreadRange(team, 1, 140));
        check_nested_scan(checks, ThreadVectorRange(team, team.team_rank() % 3 * 9));
        check_nested_scan(checks, TeamVectorRange(team, 70));
        parallel_scan(TeamThreadRange(team, 5), [&](int i, long& running, bool final) {
          if (final) checks.expect(running == i);
          ++running;
        });
      });
}

KERNEL_TEST(Teams, ScanAcrossTheLeagueHandsOutDistinctSlots) {
  const View<int, Space> next("next");
  const Vector<int> taken("taken", 20 * 35);
  parallel_for(
      Teams<>(20, 35, 2), HEDDLE_LAMBDA(const Team& team) {
        const int slot = team.team_scan(1, &next());
        single(PerThread(team), [&] { atomic_inc(&taken(slot)); });
      });
  EXPECT_EQ(elements(taken), std::vector(700, 1));
}

KERNEL_TEST(Teams, ScratchPiecesThatAddUpFitAndStayApart) {
  const Checks checks;
  constexpr std::size_t bytes = 3 + 2 * sizeof(double) + sizeof(short) + sizeof(double);
  const auto body = HEDDLE_LAMBDA(const Team& team) {
    const int me = team.league_rank() * 100 + team.team_rank();
    for (int level = 0; level < 2; ++level) {
      for (int own = 0; own < 2; ++own) {
        const auto& scratch = own == 1 ? team.thread_scratch(level) : team.team_scratch(level);
        const Scratch<char> letters(scratch, 3);
        const Scratch<double> pair(scratch, 2);
        const Scratch<short> small(scratch, 1);
        const Scratch<double> last(scratch, 1);
        const int mark = own == 1 ? me : -team.league_rank();
        if (own == 1 || team.team_rank() == 0) {
          letters(2) = 'a';
          pair(0) = pair(1) = last(0) = mark;
          small(0) = 5;
        }
        team.team_barrier();
        checks.expect(letters(2) == 'a' && pair(0) == mark && pair(1) == mark && small(0) == 5 && last(0) == mark);
      }
    }
  };
  for (const auto& [league, threads, lanes] : {Shape{3000, 2, 1}, Shape{9, 40, 1}}) {
    Teams<> teams(league, threads, lanes);
    parallel_for(teams.set_scratch_size(0, PerTeam(bytes), PerThread(bytes))
                     .set_scratch_size(1, PerThread(bytes), PerTeam(bytes)),
                 body);
  }
  EXPECT_TRUE(checks.all_held());
}

KERNEL_TEST(Teams, AllTheScratchOnOfferCanBeUsed) {
  const Checks checks;
  for (int level = 0; level < 2; ++level) {
    const int bytes = min(Teams<>::scratch_size_max(level), 1 << 22);
    parallel_for(
        Teams<>(3, AUTO).set_scratch_size(level, PerTeam(bytes)), HEDDLE_LAMBDA(const Team& team) {
          const Scratch<char> all(team.team_scratch(level), bytes);
          single(PerTeam(team), [&] { all(bytes - 1) = 9; });
          team.team_barrier();
          checks.expect(all(bytes - 1) == 9);
        });
  }
  EXPECT_TRUE(checks.all_held());
}

KERNEL_TEST(Teams, LeagueReductionsAreReproducible) {
  const auto add = HEDDLE_LAMBDA(const Team& team, float& sum) {
    sum += rough<float>(team.league_rank() * 7 + team.team_rank());
  };
  double want = 0;
  for (int i = 0; i < 900 * 7; ++i) want += rough<float>(i);
  float first = 0;
  parallel_reduce(Teams<>(900, 7, 4), add, first);
  EXPECT_NEAR(first, want, 1e-4);
  for (const Space& queue : varied_queues()) {
    float again = 0;
    parallel_reduce(Teams<Schedule<Dynamic>>(queue, 900, 7, 4), add, again);
    EXPECT_EQ(again, first);
  }
  parallel_reduce(Teams<>(0, AUTO), add, first);
  EXPECT_EQ(first, 0);
}

// The threads' shares end within the tree's tiles, and on their edges.
KERNEL_TEST(Teams, LeagueReductionsFollowTheTree) {
  const auto add = HEDDLE_LAMBDA(const Team& team, float& sum) { sum += rough<float>(team.league_rank()); };
  for (const int league : {1, 255, 513, 21 * 256, is_fast ? 600001 : 2001}) {
    const float want = reference_sum(rough_terms<float>(league));
    for (const Space& queue : varied_queues()) {
      float fixed = -1, dynamic = -1;
      parallel_reduce(Teams<>(queue, league, 1), add, fixed);
      parallel_reduce(Teams<Schedule<Dynamic>>(queue, league, 1), add, dynamic);
      EXPECT_TRUE(fixed == want && dynamic == want) << league;
    }
  }
}

KERNEL_TEST(Teams, LeaguesLargerThanOneBatchOfResults) {
  using Wide = Teams<IndexType<Index>>;
  constexpr int league = 300000;
  Counts<16> counts;
  parallel_reduce(
      Wide(league, 1),
      HEDDLE_LAMBDA(const Wide::member_type& team, Counts<16>& seen) {
        static_assert(std::is_same_v<decltype(team.league_rank()), Index>);
        seen.count[team.league_rank() * 16 / team.league_size()] += 1;
      },
      counts);
  for (const double count : counts.count) EXPECT_EQ(count, league / 16);
}

/// Holds more values than a full block of threads has registers for.
struct RegisterHeavy {
  Vector<double> values;

  HEDDLE_FUNCTION void operator()(const Team& team) const {
    double held[48];
    for (int k = 0; k < 48; ++k) held[k] = values(k);
    team.team_barrier();
    single(PerTeam(team), [&] {
      for (int k = 0; k < 48; ++k) values(k) = held[47 - k] + team.team_size();
    });
  }
};

TEST(Teams, SizesOnOfferAndTheLargestAllRun) {
  const RegisterHeavy body{Vector<double>("values", 48)};
  const int largest = Teams<>(1, AUTO).team_size_max(body, ParallelForTag());
  const int recommended = Teams<>(1, AUTO).team_size_recommended(body, ParallelForTag());
  EXPECT_TRUE(1 <= recommended && recommended <= largest);
  for (const int size : {recommended, largest, max_team_size}) parallel_for(Teams<>(1, size), body);
  EXPECT_EQ(elements(body.values), std::vector<double>(48, recommended + largest + max_team_size));
}

struct Idle {
  HEDDLE_FUNCTION void operator()(const Team& /*team*/) const {}
};

TEST(Teams, BadShapesAreRefused) {
  EXPECT_TRUE(refuses({"advect", "-4"}, [] { parallel_for("advect", Teams<>(-4, 1), Idle()); }));
  EXPECT_TRUE(refuses({"IndexType"}, [] { parallel_for(Teams<>(1L << 31, 1), Idle()); }));
  EXPECT_TRUE(refuses({"member_type"}, [] { parallel_for(Teams<IndexType<Index>>(1L << 31, 1), Idle()); }));
  EXPECT_TRUE(refuses({"1025"}, [] { return Teams<>(1, 1025); }));
  EXPECT_TRUE(refuses({"not 0"}, [] { return Teams<>(1, 0); }));
  EXPECT_TRUE(refuses({"level", "2"}, [] { Teams<>(1, 1).set_scratch_size(2, PerTeam(8)); }));
  EXPECT_TRUE(refuses({"-8"}, [] { Teams<>(1, 1).set_scratch_size(0, PerThread(-8)); }));
}

}  // namespace heddle::test
