// A kernel that fails spoils its device for the whole process, so each of these runs in a process of its own.
#include "support.hpp"

namespace heddle::test::gpu_failures {

void abort_in_many_threads() {
  const auto run_well = HEDDLE_LAMBDA(int){};
  parallel_for("before", Range<>(0, 100'000), run_well);
  parallel_for("diffuse", Range<>(0, 100'000), HEDDLE_LAMBDA(int) { abort("a density is negative"); });
  parallel_for("after", Range<>(0, 100'000), run_well);
  fence();
}

void overdraw_scratch() {
  double sum = 0;
  parallel_reduce(
      "tally" + std::string(100, 'x'), Teams<>(1, 1).set_scratch_size(0, PerTeam(64)),
      HEDDLE_LAMBDA(const Team& team, double&) { team.team_scratch(0).get_shmem(800); }, sum);
}

void abort_in_a_scan() {
  int total = 0;
  parallel_scan(
      "offsets", Range<>(0, 1'000'000),
      HEDDLE_LAMBDA(int i, int&, bool) {
        if (i == 0) abort("no cell");
      },
      total);
}

void wrap_an_index_in_a_graph() {
  const auto body = HEDDLE_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, Index{1} << 31 << team.league_rank()), [](int) {});
  };
  record([&] { parallel_for("recorded", Teams<>(2, 8), body); }).replay();
  fence();
}

/// The error is all that the program sees: nothing is printed, and it ends as usual.
void expect_one_error(void (*program)(), const char* label, const char* message) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    const ScopeGuard guard;
    const View<int*, SharedSpace> freed_after("freed after", 100);
    return refuses({label, message}, program);
  };
  EXPECT_EXIT(std::exit(run() ? 0 : 1), testing::ExitedWithCode(0), "^$") << label;
}

TEST(GpuDeathTest, AFailureIsOneErrorThatNamesItsKernel) {
  expect_one_error(&abort_in_many_threads, "kernel \"diffuse\"", "a density is negative");
  expect_one_error(&overdraw_scratch, "xxx...\"", "scratch is overdrawn");
  expect_one_error(&abort_in_a_scan, "offsets", "no cell");
  expect_one_error(&wrap_an_index_in_a_graph, "recorded", "nested range");
}

void abort_and_never_wait() {
  parallel_for("last", Range<>(0, 1), HEDDLE_LAMBDA(int) { abort("unheard"); });
  std::exit(0);
}

TEST(GpuDeathTest, AFailureThatNothingWaitsForEndsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(abort_and_never_wait(), "kernel \"last\": unheard");
}

}  // namespace heddle::test::gpu_failures
