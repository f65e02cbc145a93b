// No call on the host destroys what another handle holds, and no handle outlives its memory.
#include "support.hpp"

#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace heddle::test::handles {

using Host = DefaultHostExecutionSpace;
using Row = View<double*, HostSpace>;
using Matrix = View<double**, LayoutRight, HostSpace>;

/// Every way that a kernel can put a view somewhere that outlasts it.
struct Keeper {
  [[gnu::noinline]] static Row* boxed(const Row& row) { return new Row(row); }

  std::mutex mutex;
  std::vector<Row> listed;
  std::vector<std::unique_ptr<Row>> on_heap;
  std::optional<Row> on_callers_stack;

  void keep(const Matrix& matrix, int i) {
    const std::scoped_lock lock(mutex);
    Row local = subview(matrix, i, ALL);
    listed.push_back(local);
    on_heap.emplace_back(new Row(subview(matrix, i, ALL)));  // NOLINT(modernize-make-unique): built in place.
    on_heap.emplace_back(boxed(local));
    if (i == 0) on_callers_stack.emplace(local);
    listed.push_back(std::move(local));
  }
};

TEST(Handles, AViewThatLeavesAKernelIsAnOwner) {
  const Matrix matrix("matrix", 6, 3);
  const auto owners_after = [&](const auto& launch) {
    Keeper keeper;
    launch(keeper);
    return matrix.use_count();
  };
  EXPECT_EQ(owners_after([&](Keeper& keeper) {
              parallel_for(RangePolicy<Host>(0, 6), [matrix, &keeper](int i) { keeper.keep(matrix, i); });
            }),
            1 + 4 * 6 + 1);
  EXPECT_EQ(owners_after([&](Keeper& keeper) {
              parallel_for(TeamPolicy<Host>(2, 3), [matrix, &keeper](const TeamPolicy<Host>::member_type& team) {
                team.team_barrier();
                keeper.keep(matrix, 3 * team.league_rank() + team.team_rank());
              });
            }),
            1 + 4 * 6 + 1);
  try {
    // NOLINTNEXTLINE(misc-throw-by-value-catch-by-reference)
    parallel_for(RangePolicy<Host>(0, 1), [matrix](int) { throw Matrix(matrix); });
    FAIL();
  } catch (const Matrix& thrown) {
    EXPECT_EQ(thrown.use_count(), 2);
  }
  EXPECT_EQ(matrix.use_count(), 1);
}

struct CountsOwners {
  struct Tag {};
  Row row;

  void operator()(Tag /*tag*/, int /*i*/) const { row(0) = row.use_count(); }
  void operator()(Tag /*tag*/, int /*i*/, int& sum) const { sum += row.use_count(); }
  void operator()(Tag /*tag*/, int /*i*/, int& sum, bool /*is_final*/) const { sum += row.use_count(); }
};

#if !HEDDLE_TEST_ADDRESS_SANITIZER  // It moves local variables off the stack.
TEST(Handles, ALaunchOnlyBorrowsItsBodysViews) {
  const CountsOwners body{Row("row", 1)};
  const RangePolicy<Host, CountsOwners::Tag> once(0, 1);
  int reduced = 0, scanned = 0;
  parallel_for(once, body);
  parallel_reduce(once, body, reduced);
  parallel_scan(once, body, scanned);
  EXPECT_EQ(body.row(0), 1);
  EXPECT_EQ(reduced, 1);
  EXPECT_EQ(scanned, 1);
}
#endif

struct Logged {
  static inline std::vector<std::pair<char, const Logged*>> log;
  static inline std::thread::id thread;
  static inline std::size_t fails_at = -1;

  void note(char event) const { log.emplace_back(std::this_thread::get_id() == thread ? event : '?', this); }
  Logged() {
    if (log.size() == fails_at) throw std::length_error("full");
    note('+');
  }
  Logged(const Logged& /*other*/) { note('c'); }
  Logged& operator=(const Logged& /*other*/) {  // NOLINT(bugprone-unhandled-self-assignment)
    note('=');
    return *this;
  }
  ~Logged() { note('-'); }

  /// The events so far, each run of them at rising addresses as a letter and a count.
  static std::string take_runs() {
    std::string runs;
    for (std::size_t first = 0, k = 1; k <= log.size(); ++k) {
      if (k < log.size() && log[k] == std::pair(log[first].first, log[k - 1].second + 1)) continue;
      runs += log[first].first + std::to_string(k - first);
      first = k;
    }
    log.clear();
    return runs.substr(0, 100);
  }
};

TEST(Handles, SequentialHostInitUsesOneThreadInOrder) {
  Logged::thread = std::this_thread::get_id();
  View<Logged*, HostSpace> view(view_alloc("logged", SequentialHostInit), 5000);
  EXPECT_EQ(Logged::take_runs(), "+5000");
  resize(SequentialHostInit, view, 7000);
  EXPECT_EQ(Logged::take_runs(), "+7000=5000-5000");
  realloc(view_alloc(SequentialHostInit), view, 7000);
  EXPECT_EQ(Logged::take_runs(), "-7000+7000");
  create_mirror(view_alloc(SequentialHostInit), view);
  EXPECT_EQ(Logged::take_runs(), "+7000-7000");
  resize(view_alloc(SequentialHostInit, WithoutInitializing), view, 10);
  EXPECT_EQ(Logged::take_runs(), "c10-7000");
  Logged::fails_at = 4;
  EXPECT_THROW(realloc(SequentialHostInit, view, 9), std::length_error);
  EXPECT_EQ(Logged::take_runs(), "+4-4");
  Logged::fails_at = -1;
}

struct Owner {
  Row inner{"inner", 1};
};

TEST(Handles, ReallocMakesEachElementAfresh) {
  View<Owner*, HostSpace> owners("owners", 3);
  const Row first = owners(0).inner;
  realloc(owners, 3);
  EXPECT_EQ(first.use_count(), 1);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(owners(i).inner.use_count(), 1);
}

}  // namespace heddle::test::handles
