#include "support.hpp"

#include <heddle/containers.hpp>
#include <heddle/sort.hpp>

namespace heddle::test {

struct Increment {
  Vector<int> x;
  HEDDLE_FUNCTION void operator()(int i) const { x(i) += 1; }
  HEDDLE_FUNCTION void operator()(int i, int& sum) const { sum += x(i); }
};

/// Too large to be a kernel's argument.
struct AddFromTable {
  Vector<int> x;
  int table[9000];
  HEDDLE_FUNCTION void operator()(int i) const { x(i) += table[i]; }
};

/// One of each kind of call, each of which needs the one before.
void take_step(const Space& queue, const Vector<int>& x, const View<int, Space>& total, const Vector<int>& spare) {
  const Range<> all(queue, 0, x.size());
  AddFromTable add{x, {}};
  for (int i = 0; i < 9000; ++i) add.table[i] = i % 3;
  parallel_for(all, add);
  parallel_reduce(all, HEDDLE_LAMBDA(int i, int& most) { most = max(most, x(i)); }, Max<int, Space>(total));
  parallel_scan(
      all, HEDDLE_LAMBDA(int i, int& running, bool final) {
        running += x(i) % 5;
        if (final) spare(i) = running + total();
      });
  parallel_reduce(
      Teams<>(queue, 40, 2), HEDDLE_LAMBDA(const Team& team, int& sum) { sum += spare(team.league_rank()); }, total);
  transform(
      queue, spare, HEDDLE_LAMBDA(int a, int b, int c) { return (a + b + c) % 97; }, spare, total, subview(spare, 9));
  heddle::sort(queue, spare);
  deep_copy(queue, subview(x, pair(1, 600)), subview(spare, pair(0, 599)));
  deep_copy(queue, subview(x, pair(0, 9)), 5);
}

TEST(Graphs, AReplayDoesWhatTheCallsDo) {
  for (const Space& queue : {Space(), Space().split(1)}) {
    const Vector<int> direct("direct", 600), replayed("replayed", 600);
    const View<int, Space> total("total");
    const Graph graph = record("step", queue, [&] {
      take_step(queue, replayed, total, Vector<int>(view_alloc("spare", WithoutInitializing), 600));
    });
    EXPECT_EQ(elements(replayed), std::vector(600, 0));
    for (int step = 0; step < 3; ++step) {
      take_step(queue, direct, total, Vector<int>("spare", 600));
      graph.replay();
      ASSERT_EQ(elements(replayed), elements(direct));
    }
  }
}

TEST(Graphs, ALongSortNeedsNoWait) {
  const Vector<double> keys("keys", is_fast ? 70000 : 700);
  const Graph graph = record("sort", Space(), [&] { heddle::sort(Space(), keys); });
  for (const double scale : {1e-3, -7.0}) {
    const auto given = create_mirror_view(keys);
    for (std::size_t i = 0; i < given.size(); ++i) given(i) = scale * static_cast<double>(mix(i));
    deep_copy(keys, given);
    graph.replay();
    EXPECT_TRUE(std::ranges::is_sorted(elements(keys)));
  }
}

TEST(Graphs, RecordedViewsLiveAsLongAsTheGraph) {
  const Vector<int> out("out", 100);
  Graph graph;
  graph.replay();
  {
    const Vector<int> counts("counts", 100);
    graph = record(Space(), [&] {
      parallel_for(Range<>(0, 100), Increment{counts});
      deep_copy(Space(), out, counts);
    });
  }
  const Vector<int> successor = poisoned<int>(100);
  graph.replay();
  Graph(graph).replay();
  EXPECT_EQ(elements(out), std::vector(100, 2));
  static_cast<void>(Graph(std::move(graph)));
  graph.replay();  // NOLINT(bugprone-use-after-move): it is empty.
  EXPECT_EQ(elements(out), std::vector(100, 2));
  EXPECT_EQ(out.use_count(), 1);
}

TEST(Graphs, AScatterViewsCopiesLiveAsLongAsTheGraph) {
  const ScatterView<int*, Space::array_layout, Space> scatter("x", 100);
  const auto owners = scatter.subview().use_count();
  const Graph graph = record(Space(), [&] { scatter.reset(Space()); });
  EXPECT_GT(scatter.subview().use_count(), owners);
}

TEST(Graphs, WhatCannotBeRecordedThrows) {
  const Vector<int> x("x", 10);
  const Increment increment{x};
  int number = 0;
  const auto is_refused = [](std::initializer_list<const char*> words, const auto& call) {
    return refuses(words, [&] { record(Space(), call); });
  };
  EXPECT_TRUE(is_refused({"waits", "cannot be recorded"}, [] { fence(); }));
  EXPECT_TRUE(is_refused({"waits"}, [&] { deep_copy(number, subview(x, 0)); }));
  EXPECT_TRUE(is_refused({"\"total\"", "host"}, [&] { parallel_reduce("total", x, increment, number); }));
  EXPECT_TRUE(is_refused({"host"}, [&] { parallel_reduce("total", x, increment, Sum<int>(number)); }));
  EXPECT_TRUE(is_refused({"before the graph"}, [] { return Vector<int>("late", 5); }));
  EXPECT_TRUE(is_refused({"heddle::resize"}, [&] {
    Vector<int> grown = x;
    resize(view_alloc(Space(), WithoutInitializing), grown, 20);
  }));
  DualView<int*, Space> dual("dual", 10);
  EXPECT_TRUE(is_refused({"DualView"}, [&] { dual.modify_device(); }));
  EXPECT_TRUE(is_refused({"DualView"}, [&] { dual.sync_device(); }));
  EXPECT_TRUE(is_refused({"replay"}, [] { Graph().replay(); }));
  EXPECT_TRUE(is_refused({"another graph"}, [] { record(Space(), [] {}); }));
  if (!std::is_same_v<Space, Serial>) {
    EXPECT_TRUE(is_refused({"another queue"}, [] { parallel_for(RangePolicy<Serial>(0, 1), detail::AnyBody()); }));
  }
  if (const auto mirror = create_mirror(x); !Memory::host_accessible) {
    EXPECT_TRUE(is_refused({"Pinned"}, [&] { deep_copy(Space(), mirror, x); }));
  }
  parallel_for(x, increment);
  EXPECT_EQ(elements(x), std::vector(10, 1));
}

}  // namespace heddle::test
