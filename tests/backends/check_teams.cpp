// The check back end on teams.
#include "reports.hpp"

namespace heddle::test {

using Scratch = View<double*, Space::scratch_memory_space, MemoryUnmanaged>;

Teams<> with_scratch(Teams<> teams, int level = 0) {
  return teams.set_scratch_size(level, PerTeam(Scratch::shmem_size(100)));
}

template <int Level, int TeamSize>
void reverse_in_scratch(bool buggy) {
  const View<double**> out("out", 50, 100);
  parallel_for(
      "reverse", with_scratch(Teams<>(50, TeamSize), Level), HEDDLE_LAMBDA(const Team& team) {
        const Scratch tile(team.team_scratch(Level), 100);
        parallel_for(TeamThreadRange(team, 100), [&](int i) { tile(i) = 0; });
        team.team_barrier();
        parallel_for(TeamThreadRange(team, 100), [&](int i) { tile(i) = i; });
        if (!buggy) team.team_barrier();
        parallel_for(TeamThreadRange(team, 100), [&](int i) { out(team.league_rank(), i) = tile(99 - i); });
      });
}

void barrier_in_a_branch(bool buggy) {
  parallel_for(
      "branch", Teams<>(40, AUTO), HEDDLE_LAMBDA(const Team& team) {
        if (!buggy || team.team_rank() < 3) team.team_barrier();
      });
}

void barrier_skipped_with_scratch(bool buggy) {
  parallel_for(
      "skip", with_scratch(Teams<>(2, 100)), HEDDLE_LAMBDA(const Team& team) {
        if (buggy && team.team_rank() == 0) return;
        team.team_barrier();
      });
}

void two_different_barriers(bool buggy) {
  parallel_for(
      "fork", Teams<>(1, 8), HEDDLE_LAMBDA(const Team& team) {
        if (buggy && team.team_rank() % 2 == 1) {  // NOLINT(bugprone-branch-clone)
          team.team_barrier();
        } else {
          team.team_barrier();
        }
      });
}

void collective_in_single(bool buggy) {
  parallel_for(
      "alone", Teams<>(1, 70), HEDDLE_LAMBDA(const Team& team) {
        if (!buggy || team.team_rank() == 0) team.team_scan(1);
      });
}

TEST(CheckDeathTest, MissingAndDivergentBarriers) {
  EXPECT_REPORT(
      (reverse_in_scratch<0, 4>),
      "within a team in kernel \"reverse\".*team 0, thread [0-3] .*scratch\\([0-9]+\\).*no barrier.*team_barrier");
  EXPECT_REPORT((reverse_in_scratch<1, 100>), "scratch.*no barrier");
  EXPECT_REPORT(barrier_in_a_branch,
                "divergent barrier in kernel \"branch\".*thread 0 waits at the barrier at "
                ".*check_teams.cpp:[0-9]+.*thread 3 has finished");
  EXPECT_REPORT(barrier_skipped_with_scratch, "divergent barrier.*thread 1 waits.*thread 0 has finished");
  EXPECT_REPORT(two_different_barriers, "divergent barrier.*thread 0 waits.*thread 1 waits");
  EXPECT_REPORT(collective_in_single, "divergent barrier.*a collective");
}

/// Calls `update(row's sum)` once for the team, or, with the bug, on every thread.
template <class Update>
HEDDLE_FUNCTION void with_row_sum(const Team& team, bool buggy, const Update& update) {
  double row = 0;
  parallel_reduce(TeamThreadRange(team, 100), [](int j, double& sum) { sum += j; }, row);
  if (buggy)
    update(row);
  else
    single(PerTeam(team), [&] { update(row); });
}

void plain_update(bool buggy) {
  const Vector<double> y("y", 5);
  parallel_for(
      "rows", Teams<>(5, AUTO), HEDDLE_LAMBDA(const Team& team) {
        with_row_sum(team, buggy, [&](double row) { y(team.league_rank()) += row; });
      });
}

void atomic_update(bool buggy) {
  const View<double> total("total");
  parallel_for(
      "rows", Teams<>(5, AUTO),
      HEDDLE_LAMBDA(const Team& team) { with_row_sum(team, buggy, [&](double row) { atomic_add(&total(), row); }); });
}

void accumulator_update(bool buggy) {
  double total = 0;
  parallel_reduce(
      "rows", Teams<>(5, AUTO),
      HEDDLE_LAMBDA(const Team& team, double& sum) { with_row_sum(team, buggy, [&](double row) { sum += 2 * row; }); },
      total);
}

void lane_update(bool buggy) {
  const Vector<int> y("y", 4);
  parallel_for(
      "lanes", Teams<>(1, 4, 8), HEDDLE_LAMBDA(const Team& team) {
        if (buggy)
          y(team.team_rank()) += 1;
        else
          single(PerThread(team), [&] { y(team.team_rank()) += 1; });
      });
}

void between_teams(bool buggy) {
  const Vector<int> y("y", 40);
  parallel_for(
      "teams", Teams<>(40, 2), HEDDLE_LAMBDA(const Team& team) {
        team.team_barrier();
        single(PerTeam(team), [&] { y(buggy ? team.league_rank() / 2 : team.league_rank()) += 1; });
      });
}

TEST(CheckDeathTest, UpdatesThatLackSingle) {
  EXPECT_REPORT(plain_update,
                "\"rows\".*team 0, thread 1 reads \"y\"\\(0\\).*team 0, thread 0 wrote it.*single\\(PerTeam");
  EXPECT_REPORT(atomic_update, "without single in kernel \"rows\".*\"total\".*single\\(PerTeam");
  EXPECT_REPORT(accumulator_update, "without single.*the reduction");
  EXPECT_REPORT(lane_update, "thread 0, lane 1 .*single\\(PerThread");
  EXPECT_REPORT(between_teams, "team 1, thread 0 reads \"y\"\\(0\\).*team 0, thread 0 wrote it.*Teams run");
}

/// Runs `share(team, a nested count of 12, accumulator)` on every thread.
template <class Share>
double total_of_shares(const Teams<>& teams, const Share& share) {
  double total = 0;
  parallel_reduce(
      teams,
      [=](const Team& team, double& sum) {
        share(team, static_cast<double>(parallel_sum(TeamThreadRange(team, 12), [](int) { return 1; })), sum);
      },
      total);
  return total;
}

TEST(Check, EveryThreadMayAddAnEqualShare) {
  const auto by_size = [](const Team& team, double count, double& sum) { sum += count / team.team_size(); };
  EXPECT_EQ(total_of_shares(Teams<>(2, 4), by_size), 24);
  EXPECT_EQ(total_of_shares(Teams<>(2, AUTO), by_size), 24);
  EXPECT_EQ(total_of_shares(Teams<>(2, 4), [](const Team&, double count, double& sum) { sum += count / 4; }), 24);
  const Vector<double> own("own", 4);
  deep_copy(own, 12);
  const View<double> total("total");
  const auto by_rank = [=](const Team& team, double, double& sum) {
    atomic_add(&total(), own(team.team_rank()));
    sum += own(team.team_rank());
  };
  EXPECT_EQ(total_of_shares(Teams<>(2, 4), by_rank), 96);
  const auto in_a_reduction = [=](const Team& team, double, double& sum) {
    parallel_sum(TeamThreadRange(team, 1024), [&](int) {
      atomic_add(&total(), 12);
      return sum += 3;
    });
  };
  EXPECT_EQ(total_of_shares(Teams<>(2, AUTO), in_a_reduction), 2 * 3 * 1024);
}

TEST(Check, LanesWaitForEachOtherAroundVectorLoops) {
  const Vector<int> counts("counts", 2);
  parallel_for(
      Teams<>(1, 2, 8), HEDDLE_LAMBDA(const Team& team) {
        int& count = counts(team.team_rank());
        const int before = count;
        parallel_for(ThreadVectorRange(team, 20), [&](int) { atomic_inc(&count); });
        const int after = count;
        single(PerThread(team), [&] { count = 2 * after + before; });
      });
  EXPECT_EQ(elements(counts), std::vector(2, 40));
}

TEST(Check, EveryThreadMayStoreTheSameValue) {
  const Vector<double> y("y", 5);
  parallel_for(
      Teams<>(5, AUTO, 2),
      HEDDLE_LAMBDA(const Team& team) { with_row_sum(team, true, [&](double row) { y(team.league_rank()) = row; }); });
  EXPECT_EQ(elements(y), std::vector(5, 4950.0));
}

TEST(Check, TheLastTeamMayGatherWhatOthersPublished) {
  const Vector<double> partial("partial", 4);
  const View<int> finished("finished");
  double total = 0;
  parallel_reduce(
      Teams<>(4, 8),
      HEDDLE_LAMBDA(const Team& team, double& result) {
        int ticket = 0;
        single(
            PerTeam(team),
            [&](int& mine) {
              partial(team.league_rank()) = 2;
              memory_fence();
              mine = atomic_fetch_inc(&finished());
            },
            ticket);
        if (ticket != 3) return;
        double sum = 0;
        parallel_reduce(TeamThreadRange(team, 4), [&](int k, double& so_far) { so_far += partial(k); }, sum);
        parallel_for(TeamThreadRange(team, 8), [&](int) { result += sum; });
      },
      total);
  EXPECT_EQ(total, 64);
}

void stale_scratch(bool buggy) {
  const Vector<double> out("out", 3);
  parallel_for(
      "stale", with_scratch(Teams<>(3, 1)), HEDDLE_LAMBDA(const Team& team) {
        const Scratch tile(team.team_scratch(0), 100);
        if (!buggy || team.league_rank() == 0) tile(7) = 1;
        out(team.league_rank()) = tile(7);
      });
}

/// Each team has the memory that the one before it had.
void count_in_scratch(bool buggy) {
  parallel_for(
      "count", with_scratch(Teams<>(3, 4)), HEDDLE_LAMBDA(const Team& team) {
        const Scratch tile(team.team_scratch(0), 100);
        if (team.team_rank() == 0 && (!buggy || team.league_rank() == 0)) tile(7) = 0;
        team.team_barrier();
        atomic_add(&tile(7), 1);
      });
}

void overdrawn(bool buggy) {
  parallel_for(
      "greedy", with_scratch(Teams<>(1, 2)),
      HEDDLE_LAMBDA(const Team& team) { Scratch(team.team_scratch(0), buggy ? 101 : 100); });
}

void nested_maximum_into_sum(bool buggy) {
  parallel_for(
      "nested", Teams<>(1, 4), HEDDLE_LAMBDA(const Team& team) {
        int most = 0;
        const auto body = [](int i, int& partial) { partial = max(partial, i); };
        if (buggy)
          parallel_reduce(TeamThreadRange(team, 50), body, most);
        else
          parallel_reduce(TeamThreadRange(team, 50), body, Max<int>(most));
      });
}

TEST(CheckDeathTest, ScratchAndNestedReductions) {
  EXPECT_REPORT(stale_scratch, "uninitialised.*team 1, thread 0 reads scratch\\(7\\)");
  EXPECT_REPORT(count_in_scratch, "uninitialised.*team 1");
  EXPECT_REPORT(overdrawn, "\"greedy\".*scratch is overdrawn: 808 bytes");
  EXPECT_REPORT(nested_maximum_into_sum, "disagrees with its reducer in kernel \"nested\"");
}

TEST(Check, LooksLikeAGpu) {
  static_assert(std::is_same_v<Space::array_layout, LayoutLeft> && !Memory::host_accessible);
  EXPECT_GE(Teams<>(100000, AUTO).team_size_recommended(detail::AnyBody(), ParallelForTag()), 32);
}

}  // namespace heddle::test
