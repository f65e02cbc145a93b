// What only a CPU back end can be asked: nesting, exceptions, and values that own memory.
#include "support.hpp"

#include <sys/resource.h>

#include <atomic>
#include <heddle/containers.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>

namespace heddle::test {

using Host = DefaultHostExecutionSpace;
using HostRange = RangePolicy<Host>;
using HostTeams = TeamPolicy<Host>;
using HostTeam = HostTeams::member_type;
using HostVector = View<double*, HostSpace>;

TEST(Host, LargeViewsStartInDifferentCacheSets) {
  std::vector<HostVector> views;
  std::set<std::uintptr_t> offsets;
  for (int k = 0; k < 40; ++k)
    offsets.insert(reinterpret_cast<std::uintptr_t>(views.emplace_back("field", 10000).data()) % 4096);
  EXPECT_EQ(offsets.size(), views.size());
  for (const std::uintptr_t offset : offsets) EXPECT_EQ(offset % 64, 0U);
}

TEST(Host, LaunchesAllocationsAndFencesNest) {
  long total = 0;
  parallel_reduce(
      HostTeams(6, 3),
      [](const HostTeam& team, long& outer) {
        team.team_barrier();
        const HostVector ones("ones", 1000);
        deep_copy(ones, 1);
        fence();
        double inner = 0;
        parallel_reduce(
            HostTeams(10, 2), [&](const HostTeam& nested, double& sum) { sum += ones(nested.league_rank()); }, inner);
        outer += static_cast<long>(inner);
      },
      total);
  EXPECT_EQ(total, 6 * 3 * 20);
}

#ifdef _OPENMP
TEST(Host, LaunchesInsideAUsersParallelRegion) {
  std::atomic<int> right = 0;
#pragma omp parallel num_threads(3) default(none) shared(right)
  {
    double sum = 0;
    parallel_reduce(HostRange(0, 5000), [](int, double& partial) { partial += 1; }, sum);
    right += static_cast<int>(sum == 5000);
  }
  EXPECT_EQ(right, 3);
}
#endif

void throw_at(int index, int where) {
  if (index == where) throw std::domain_error("mine");
}

TEST(Host, ExceptionsReachTheCaller) {
  const HostRange range(0, 300000);
  double sum = 0;
  EXPECT_THROW(parallel_for(range, [](int i) { throw_at(i, 299999); }), std::domain_error);
  EXPECT_THROW(parallel_reduce(range, [](int i, double&) { throw_at(i, 77); }, sum), std::domain_error);
  EXPECT_THROW(parallel_scan(range, [](int i, double&, bool) { throw_at(i, 5); }), std::domain_error);
  EXPECT_THROW(parallel_scan(range, [](int i, int&, bool) { throw_at(i, 40000); }), std::domain_error);
}

TEST(Host, AnExceptionUnwindsTheWholeTeam) {
  const HostVector held("held", 1);
  for (const int thrower : {0, 2, 4}) {
    for (const int barriers_before : {0, 1}) {
      EXPECT_THROW(parallel_for(HostTeams(2, 5),
                                [&](const HostTeam& team) {
                                  const HostVector copy = held;
                                  if (barriers_before == 1) team.team_barrier();
                                  throw_at(team.team_rank(), thrower);
                                  team.team_barrier();
                                }),
                   std::domain_error);
      EXPECT_EQ(held.use_count(), 1);
    }
  }
}

TEST(Host, MistakesInsideKernelsNameTheKernel) {
  EXPECT_TRUE(refuses({"advect", "scratch", "800"}, [] {
    parallel_for("advect", HostTeams(4, 2).set_scratch_size(0, PerTeam(64)),
                 [](const HostTeam& team) { team.team_scratch(0).get_shmem(800); });
  }));
  EXPECT_TRUE(refuses({"advect", "only 2 of"}, [] {
    parallel_for("advect", HostTeams(1, 3), [](const HostTeam& team) {
      if (team.team_rank() != 1) team.team_scan(1);
    });
  }));
}

TEST(Host, ANestedRangeMustFitItsBodysIndex) {
  const auto refuses_in_team = [](const auto& nested) {
    return refuses({"wrap", "nested range", "std::int64_t"}, [&] { parallel_for("wrap", HostTeams(1, 1), nested); });
  };
  constexpr Index far = Index{1} << 31;
  EXPECT_TRUE(refuses_in_team([](const HostTeam& team) { parallel_for(TeamThreadRange(team, far + 1), [](int) {}); }));
  EXPECT_TRUE(
      refuses_in_team([](const HostTeam& team) { parallel_for(TeamVectorRange(team, -1, 1), [](unsigned) {}); }));
  EXPECT_TRUE(refuses_in_team([](const HostTeam& team) {
    parallel_sum(ThreadVectorRange(team, std::size_t{70000}), [](short) { return 1; });
  }));
  EXPECT_TRUE(refuses_in_team([](const HostTeam& team) {
    int a = 0, b = 0;
    parallel_reduce(TeamThreadRange(team, -far - 1, 0), [](int, int&, int&) {}, a, b);
  }));
  EXPECT_TRUE(refuses_in_team(
      [](const HostTeam& team) { parallel_scan(TeamThreadRange(team, 2 * far), [](int, int&, bool) {}); }));
}

TEST(Host, IndicesAreCheckedWhenAskedFor) {
  if (!detail::checks_bounds) GTEST_SKIP() << "bounds are checked in Debug builds";
  const View<int**, HostSpace> grid("grid", 4, 5);
  EXPECT_TRUE(refuses({"grid", "index 5", "dimension 1"}, [&] { return grid(0, 5); }));
  EXPECT_TRUE(refuses({"sweep", "grid", "index -1"},
                      [&] { parallel_for("sweep", HostRange(0, 4), [=](int i) { grid(i - 1, 0) = 1; }); }));
}

TEST(Host, CapturesAreBorrowedButStoredViewsAreCounted) {
  View<HostVector*, HostSpace> rows("rows", 4);
  View<double**, LayoutRight, HostSpace> matrix("matrix", 4, 3);
  std::atomic<int> most_owners = 0;
  parallel_for(HostRange(0, 4), [matrix, &most_owners](int i) { most_owners = subview(matrix, i, ALL).use_count(); });
#if !HEDDLE_TEST_ADDRESS_SANITIZER  // It moves local variables off the stack.
  EXPECT_EQ(most_owners, 2);
#endif
  parallel_for(HostRange(0, 4), [=](int i) { rows(i) = subview(matrix, i, ALL); });
  EXPECT_EQ(matrix.use_count(), 5);
  const auto copies = create_mirror(rows);
  deep_copy(copies, rows);
  rows = {};
  EXPECT_EQ(matrix.use_count(), 5);
  matrix = {};
  EXPECT_EQ(copies(3).label(), "matrix");
}

template <int Padding>
struct Text {
  std::string letters;
  char padding[Padding] = {};
  Text& operator+=(const Text& other) {
    letters += other.letters;
    return *this;
  }
};

TEST(Host, ValuesMayOwnMemory) {
  Text<1> small;
  Text<200> large;
  parallel_scan(
      HostRange(0, 600), [](int i, Text<1>& text, bool) { text.letters += static_cast<char>('a' + i % 3); }, small);
  EXPECT_EQ(small.letters.substr(594), "abcabc");
  parallel_reduce(HostRange(0, 600), [](int, Text<200>& text) { text.letters += "x"; }, large);
  EXPECT_EQ(large.letters, std::string(600, 'x'));
  parallel_reduce(
      HostTeams(50, 2), [](const HostTeam&, Text<1>& text) { text.letters += std::string(20, 'y'); }, small);
  EXPECT_EQ(small.letters, std::string(2000, 'y'));
}

TEST(Host, ThreadsThatShareAScatterViewLoseNothing) {
  const HostVector total("total", 1);
  const auto scatter = create_scatter_view(total);
  {
    const auto add = [&] { parallel_for(HostRange(0, 200000), [=](int) { scatter.access()(0) += 1; }); };
    const std::jthread threads[] = {std::jthread(add), std::jthread(add), std::jthread(add)};
  }
  contribute(total, scatter);
  EXPECT_EQ(total(0), 600000);
}

TEST(Host, AScatterViewJoinsTheCopiesOfManyThreads) {
  initialize<Host>(InitializationSettings().set_num_threads(19));
  const HostVector totals("totals", 700);
  const auto scatter = create_scatter_view(totals);
  parallel_for(HostRange(0, 700 * 19), [=](int i) { scatter.access()(i % 700) += i; });
  contribute(totals, scatter);
  for (int i = 0; i < 700; ++i) ASSERT_EQ(totals(i), 19 * i + 700 * 171);
  initialize<Host>();
}

TEST(Host, FlagsAreReadAndRemoved) {
  std::string words[] = {"program", "--kokkos-num-threads=3", "input.txt", "--heddle-num-threads=many"};
  char* argv[] = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  int argc = 3;
  initialize<Host>(argc, argv);
  EXPECT_TRUE(argc == 2 && argv[1] == words[2] && argv[2] == nullptr);
  EXPECT_EQ(Host().concurrency(), (std::is_same_v<Host, Serial> ? 1 : 3));
  argv[1] = words[3].data();
  EXPECT_TRUE(refuses({"--heddle-num-threads", "many"}, [&] { initialize<Host>(argc, argv); }));
  initialize<Host>();
}

long own_page_faults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt;
}

// A page goes to the memory of the thread that first touches it.
TEST(Host, EachThreadFirstTouchesItsShareOfAView) {
  const int threads = Space::concurrency();
  std::vector<long> before(threads), after(threads);
  parallel_for(threads, [&](int thread) { before[thread] = own_page_faults(); });
  const Vector<char> fresh("fresh", Index{threads} << 25);
  parallel_for(threads, [&](int thread) { after[thread] = own_page_faults(); });
  // Even in huge pages, a share is 16 of them.
  for (int thread = 0; thread < threads; ++thread) EXPECT_GE(after[thread] - before[thread], 12) << thread;
}

}  // namespace heddle::test
