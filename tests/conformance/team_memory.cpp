#include "support.hpp"

namespace heddle::test {

template <class T>
using ScratchOf = View<T*, Space::scratch_memory_space>;

KERNEL_TEST(TeamMemory, AskedForByTeamOrByThreadServesBoth) {
  for (const int threads : {1, 3, 33}) {
    const std::size_t each = 2 * ScratchOf<int>::shmem_size(5) + 2 * sizeof(double);
    for (const int level : {0, 1}) {
      for (const bool by_team : {true, false}) {
        const Checks checks;
        const auto teams =
            Teams<>(3, threads)
                .set_scratch_size(level, PerTeam(by_team ? each * threads : 0), PerThread(by_team ? 0 : each));
        parallel_for(
            teams, HEDDLE_LAMBDA(const Team& team) {
              const int rank = team.team_rank();
              const ScratchOf<double> first(team.team_scratch(level), threads);
              const ScratchOf<int> own(team.thread_scratch(level), 5);
              const ScratchOf<double> second(team.team_scratch(level), threads);
              const ScratchOf<int> more(team.thread_scratch(level), 5);
              first(rank) = rank;
              second(rank) = -rank;
              for (int k = 0; k < 5; ++k) own(k) = more(k) = 1000 * rank + k;
              for (int k = 0; k < 5; ++k) more(k) += 100;
              team.team_barrier();
              for (int other = 0; other < threads; ++other)
                checks.expect(first(other) == other && second(other) == -other);
              for (int k = 0; k < 5; ++k) checks.expect(own(k) == 1000 * rank + k && more(k) == own(k) + 100);
            });
        EXPECT_TRUE(checks.all_held()) << threads << ' ' << level << ' ' << by_team;
      }
    }
  }
}

// A GPU that has failed cannot be used again.
#ifndef HEDDLE_GPU_NAME
TEST(TeamMemory, IsNotSpentTwice) {
  for (const bool by_team : {true, false}) {
    for (const bool team_first : {true, false}) {
      const auto teams = Teams<>(1, 2).set_scratch_size(0, PerTeam(by_team ? 32 : 0), PerThread(by_team ? 0 : 16));
      const auto body = HEDDLE_LAMBDA(const Team& team) {
        if (team_first) team.team_scratch(0).get_shmem(24);
        team.thread_scratch(0).get_shmem(8);
        if (!team_first) team.team_scratch(0).get_shmem(24);
      };
      EXPECT_TRUE(refuses({"overdrawn"}, [&] { parallel_for(teams, body); }));
    }
  }
}
#endif

KERNEL_TEST(TeamMemory, IsAlignedToItsElementsAndReachesEitherLevel) {
  const Checks checks;
  const auto teams = Teams<>(2, 2).set_scratch_size(0, PerTeam(8 + 64)).set_scratch_size(1, PerTeam(16));
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a copy of the handle must reach both levels too.
  parallel_for(
      teams, HEDDLE_LAMBDA(Team team) {
        const ScratchOf<int> odd(team.team_scratch(0), 1);
        const ScratchOf<Counts<3>> wide(team.team_scratch(0), 2);
        checks.expect(reinterpret_cast<std::uintptr_t>(wide.data()) % sizeof(Counts<3>) == 0);
        const char* const far = static_cast<char*>(team.team_shmem().get_shmem(8, 1));
        checks.expect(team.team_scratch(1).get_shmem(8) == far + 8);
      });
  EXPECT_TRUE(checks.all_held());
}

KERNEL_TEST(TeamMemory, IsCopiedAndFilledInAnyLayout) {
  Random random(16);
  for (const int threads : {1, 3, 40}) {
    const int rows = static_cast<int>(random.between(0, 9)), columns = static_cast<int>(random.between(1, 50));
    const View<int***, LayoutLeft, Space> from("from", 2, rows, columns);
    const View<double***, LayoutRight, Space> to("to", 2, rows, columns), again("again", 2, rows, columns);
    deep_copy(to, -1.0);
    parallel_for(from, HEDDLE_LAMBDA(int t, int i, int j) { from(t, i, j) = 10000 * t + 100 * i + j; });
    const Checks checks;
    parallel_for(
        Teams<>(2, threads, 2), HEDDLE_LAMBDA(const Team& team) {
          const int t = team.league_rank();
          const auto mine = subview(to, t, ALL, ALL), copy = subview(again, t, ALL, ALL);
          local_deep_copy(team, mine, subview(from, t, ALL, ALL));
          local_deep_copy(team, copy, mine);
          local_deep_copy(team, subview(mine, ALL, 0), 7.0);
          single(PerTeam(team), [&] {
            checks.expect(true);
            for (int i = 0; i < rows; ++i)
              for (int j = 0; j < columns; ++j)
                checks.expect(copy(i, j) == from(t, i, j) && mine(i, j) == (j == 0 ? 7 : from(t, i, j)));
            local_deep_copy(copy, 5.0);
            local_deep_copy(mine, copy);
          });
        });
    EXPECT_TRUE(checks.all_held());
    EXPECT_EQ(parallel_sum(to, HEDDLE_LAMBDA(int t, int i, int j) { return to(t, i, j); }), 10.0 * rows * columns);
  }
}

KERNEL_TEST(TeamMemory, IsIndexedByATokenThatOneTeamHolds) {
  const UniqueToken<Space> tokens(Space().concurrency());
  const Vector<int> holders("holders", tokens.size());
  const Checks checks;
  parallel_for(
      Teams<>(50, 3, 2), HEDDLE_LAMBDA(const Team& team) {
        const AcquireTeamUniqueToken<Teams<>> token(tokens, team);
        single(PerTeam(team),
               [&] { checks.expect(atomic_exchange(&holders(token.value()), team.league_rank() + 1) == 0); });
        team.team_barrier();
        checks.expect(atomic_load(&holders(token.value())) == team.league_rank() + 1);
        team.team_barrier();
        single(PerTeam(team), [&] { atomic_store(&holders(token.value()), 0); });
      });
  EXPECT_TRUE(checks.all_held());
}

}  // namespace heddle::test
