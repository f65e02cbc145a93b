// The containers that programs reach by Kokkos's names.
#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_ErrorReporter.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_StaticCrsGraph.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "support.hpp"

namespace heddle::test {

static_assert(is_dual_view_v<const DualView<int*>> && !is_dual_view_v<View<int*>> &&
              Experimental::is_scatter_view_v<ScatterView<int*>> && !AnyView<OffsetView<int*>>);

KERNEL_TEST(OffsetView, KeepsItsIndicesThroughSlicesAndMirrors) {
  const Experimental::OffsetView<Index**, Space> grid("grid", {-3, 4}, {std::size_t{10}, 12});
  parallel_for(
      Range<>(grid.begin(0), grid.end(0)), HEDDLE_LAMBDA(Index i) {
        for (Index j = 10; j <= 12; ++j) grid(i, j) = 100 * i + j;
      });
  const auto host = on_host(grid);
  EXPECT_EQ(host(-3, 10), -290);
  EXPECT_EQ(host.view()(7, 2), 412);
  const auto part = subview(host, ALL, std::pair(11, 13));
  EXPECT_EQ(part.begin(0), -3);
  EXPECT_EQ(part.end(1), 2);
  EXPECT_EQ(part(-1, 0), -89);
  EXPECT_EQ(subview(host, 2, ALL)[12], 212);
  EXPECT_FALSE(host == decltype(host)(host.view(), {0, 10}));
  using Line = OffsetView<int*, HostSpace>;
  EXPECT_EQ(Line("empty", {5, 4}).size(), 0U);
  EXPECT_TRUE(refuses({"5 to 3", "reversed"}, [] { Line("line", {5, 3}); }));
  EXPECT_TRUE(refuses({"overflow"}, [] { Line("line", {INT64_MIN, INT64_MAX}); }));
  EXPECT_TRUE(refuses({"rank 1", "dimension 1"}, [] { Line("line", {0, 1}, {0, 1}); }));
  EXPECT_TRUE(refuses({"rank 1", "2 indices"}, [] { Line(Line().view(), {1, 2}); }));
}

template <class Layout>
void expect_dyn_rank_view_to_match_a_view(Random& random) {
  const Index n0 = random.between(1, 4), n1 = random.between(1, 4), n2 = random.between(1, 4);
  constexpr bool is_left = std::is_same_v<Layout, LayoutLeft>;
  const View<int***, Layout, HostSpace> wide("wide", n0 + (is_left ? 1 : 0), n1, n2 + (is_left ? 0 : 1));
  for (std::size_t k = 0; k < wide.span(); ++k) wide.data()[k] = static_cast<int>(k) + 1;
  // A slice of the fastest dimension keeps its layout, and has a pitch.
  const View<int***, Layout, HostSpace> padded = subview(wide, std::pair(0, n0), ALL, std::pair(0, n2));
  const DynRankView<int, Layout, HostSpace> any = padded;
  const auto device = create_mirror_view_and_copy(Memory(), any);
  auto back = create_mirror(device);
  deep_copy(back, device);
  ASSERT_EQ(back.rank(), 3U);
  resize(back, n0 + 1, n1, n2, 2);
  for (Index i = 0; i < n0; ++i) {
    for (Index j = 0; j < n1; ++j) {
      const auto line = subview(any, i, j, ALL);
      EXPECT_EQ(line.rank(), 1U);
      for (Index k = 0; k < n2; ++k) {
        EXPECT_EQ(&any(i, j, k), &padded(i, j, k));
        EXPECT_EQ(&any(i, j, k, 0), &line[k]);
        EXPECT_EQ(&any.template as_view<3>()(i, j, k), &padded(i, j, k));
        EXPECT_EQ(back(i, j, k, 0), padded(i, j, k));
        EXPECT_EQ(back(n0, j, k, 1), 0);
      }
    }
  }
}

TEST(DynRankView, MatchesAView) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    expect_dyn_rank_view_to_match_a_view<LayoutLeft>(random);
    expect_dyn_rank_view_to_match_a_view<LayoutRight>(random);
  }
  using Any = DynRankView<int, LayoutRight, HostSpace>;
  const Any scalar("scalar"), matrix("matrix", 2, 3, KOKKOS_INVALID_INDEX);
  deep_copy(scalar, 7);
  int value = 0;
  deep_copy(value, scalar);
  EXPECT_EQ(value, 7);
  EXPECT_EQ(Any("like", matrix.layout()).rank(), 2U);
  EXPECT_TRUE(refuses({"negative", "bad"}, [] { Any("bad", 2, -2); }));
  EXPECT_TRUE(refuses({"too large"}, [] { Any("bad", Index{1} << 40, Index{1} << 40); }));
  EXPECT_TRUE(refuses({"rank 2", "1 slices"}, [&] { subview(matrix, 0); }));
  EXPECT_TRUE(refuses({"rank 2, not 0"}, [&] { deep_copy(value, matrix); }));
  EXPECT_TRUE(refuses({"equal extents"}, [&] { deep_copy(scalar, matrix); }));
}

KERNEL_TEST(DynamicView, GrowsInPlaceForAllItsCopies) {
  Experimental::DynamicView<Index*, Space> list("list", 5, 200);
  const auto copy = list;
  std::vector<Index> expected;
  Random random(2);
  for (int step = 0; step < 20; ++step) {
    const auto before = static_cast<Index>(expected.size()), size = random.between(0, 200);
    list.resize_serial(size);
    expected.resize(size, 1000 * step + size);
    parallel_for(
        Range<>(std::min(before, size), size),
        HEDDLE_LAMBDA(Index i) { copy(i) = Index{1000} * step + static_cast<Index>(copy.size()); });
    const auto mirror = create_mirror(copy);
    deep_copy(mirror, copy);
    const auto flat = poisoned<Index>(size);
    deep_copy(flat, mirror);
    ASSERT_EQ(elements(flat), expected);
  }
  EXPECT_EQ(copy.chunk_size(), 8U);
  EXPECT_TRUE(refuses({"list", "200", "201"}, [&] { list.resize_serial(201); }));
  list.resize_serial(9);
  EXPECT_TRUE(refuses({"9", "8"}, [&] { deep_copy(poisoned<Index>(8), list); }));
}

KERNEL_TEST(Bitset, GivesEachBitToOneThread) {
  for (const unsigned size : {0U, 1U, 32U, 333U}) {
    Bitset<Space> bits(size);
    unsigned claimed = 0;
    parallel_reduce(
        Range<>(0, size + 10),
        HEDDLE_LAMBDA(unsigned i, unsigned& count) {
          unsigned hint = i / 2;
          for (unsigned misses = 0; misses < bits.max_hint();) {
            const auto found = bits.find_any_unset_near(hint, i % 4);
            if (found.first && bits.set(found.second)) return static_cast<void>(++count);
            hint = found.second;
            misses += found.first ? 0 : 1;
          }
        },
        claimed);
    EXPECT_EQ(claimed, size);
    EXPECT_EQ(ConstBitset<Space>(bits).count(), size);
    bits.reset();
    bits.set();
    Bitset<HostSpace> host(size);
    deep_copy(host, bits);
    EXPECT_EQ(host.count(), size);
    EXPECT_FALSE(host.test(size));
  }
  const Bitset<HostSpace> two(40);
  EXPECT_TRUE(two.set(3) && two.set(20) && !two.set(20));
  for (unsigned hint = 0; hint < 32; ++hint) {
    EXPECT_EQ(two.find_any_set_near(hint).second, hint > 3 && hint <= 20 ? 20U : 3U);
    EXPECT_EQ(two.find_any_set_near(hint, two.BIT_SCAN_REVERSE).second, hint >= 3 && hint < 20 ? 3U : 20U);
  }
  EXPECT_TRUE(refuses({"2^32"}, [] { Bitset<Space>(Index{1} << 32); }));
}

KERNEL_TEST(MemoryPool, HandsOutEveryBlockOnceAndReusesSuperblocks) {
  const MemoryPool<Space> pool(Memory(), 8192, 16, 256, 1024);
  for (const int bytes : {16, 200, 64}) {
    const Index blocks = 8192 / static_cast<Index>(pool.allocate_block_size(bytes));
    const Vector<std::uintptr_t> held("held", blocks + 5);
    parallel_for(
        held, HEDDLE_LAMBDA(Index i) {
          pool.deallocate(pool.allocate(bytes), bytes);
          held(i) = reinterpret_cast<std::uintptr_t>(pool.allocate(bytes));
        });
    // A thread may have found no room while another briefly held some.
    parallel_for(
        Range<>(0, 1), HEDDLE_LAMBDA(Index) {
          for (std::size_t i = 0; i < held.size(); ++i)
            if (held(i) == 0) held(i) = reinterpret_cast<std::uintptr_t>(pool.allocate(bytes));
        });
    std::vector<std::uintptr_t> addresses = elements(held);
    std::erase(addresses, 0);
    std::ranges::sort(addresses);
    ASSERT_EQ(std::ssize(addresses), blocks);
    for (Index k = 0; k < blocks; ++k) ASSERT_EQ(addresses[k] - addresses[0], std::size_t(k * 8192 / blocks));
    MemoryPoolUsage usage{};
    pool.get_usage_statistics(usage);
    EXPECT_EQ(usage.consumed_bytes, 8192U);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    parallel_for(held, HEDDLE_LAMBDA(Index i) { pool.deallocate(reinterpret_cast<void*>(held(i)), bytes); });
  }
  const MemoryPool<HostSpace> small(HostSpace(), 256, 16, 128, 256);
  void* const large = small.allocate(128);
  EXPECT_NE(small.allocate(1), nullptr);
  EXPECT_EQ(small.allocate(1), nullptr);
  small.deallocate(large);
  EXPECT_TRUE(refuses({"not one of its blocks"}, [&] { small.deallocate(large); }));
  EXPECT_TRUE(refuses({"129", "128"}, [&] { small.allocate(129); }));
  EXPECT_TRUE(refuses({"rising"}, [] { MemoryPool<HostSpace>(HostSpace(), 4096, 128, 64); }));
}

KERNEL_TEST(ErrorReporter, KeepsWhatFitsAndCountsTheRest) {
  Experimental::ErrorReporter<int, Space> errors("errors", 10);
  parallel_for(Range<>(0, 25), HEDDLE_LAMBDA(int i) { errors.add_report(i, -i); });
  EXPECT_EQ(errors.num_report_attempts(), 25);
  errors.resize(15);
  const auto [reporters, reports] = errors.get_reports();
  ASSERT_EQ(reporters.size(), 10U);
  for (int k = 0; k < 10; ++k) EXPECT_EQ(reports[k], -reporters[k]);
}

/// Each row leads to up to three later ones.
struct SeededSuccessors {
  int rows;

  HEDDLE_FUNCTION int operator()(int row, int* entries) const {
    const int count = row + 1 < rows ? static_cast<int>(mix(row) % 4) : 0;
    for (int k = 0; k < count && entries != nullptr; ++k)
      entries[k] = row + 1 + static_cast<int>(mix(4 * row + k) % heddle::min(rows - row - 1, 9));
    return count;
  }
};

KERNEL_TEST(WorkGraphPolicy, RunsEachIndexOnceAfterItsPredecessors) {
  using Policy = WorkGraphPolicy<int, Space>;
  for (const int rows : {0, 1, 300}) {
    std::vector<std::vector<int>> predecessors(rows);
    std::vector<int> expected_depth(rows, 1), expected_entries;
    for (int row = 0; row < rows; ++row) {
      int next[3] = {};
      for (int k = 0, count = SeededSuccessors{rows}(row, next); k < count; ++k) {
        predecessors[next[k]].push_back(row);
        expected_depth[next[k]] = std::max(expected_depth[next[k]], expected_depth[row] + 1);
      }
      expected_entries.insert(expected_entries.end(), predecessors[row].begin(), predecessors[row].end());
    }
    Policy::graph_type graph, reversed;
    count_and_fill_crs(graph, rows, SeededSuccessors{rows});
    transpose_crs(reversed, graph);
    EXPECT_EQ(elements(reversed.entries), expected_entries);
    const Vector<int> depth("depth", rows);
    const auto deepen = HEDDLE_LAMBDA(int i) {
      int deepest = 0;
      for (int k = reversed.row_map(i); k < reversed.row_map(i + 1); ++k)
        deepest = heddle::max(deepest, depth(reversed.entries(k)));
      depth(i) += deepest + 1;
    };
    parallel_for(Policy(graph), deepen);
    EXPECT_EQ(elements(depth), expected_depth);
    if (rows < 300) continue;
    // The one edge that is left leads from row 0 to itself.
    deep_copy(graph.entries, 0);
    deep_copy(subview(graph.row_map, std::pair(1, rows + 1)), 1);
    deep_copy(reversed.row_map, 0);
    EXPECT_TRUE(refuses({"cycle", "1 of its 300"}, [&] { parallel_for("loop", Policy(graph), deepen); }));
  }
}

static_assert(UnorderedMapInvalidIndex == UnorderedMap<int, int, Space>::invalid_index);

TEST(StaticCrsGraph, CutsRowsIntoBlocksOfLikeCost) {
  auto graph = create_staticcrsgraph<StaticCrsGraph<int, Space>>("graph", std::vector<int>{2, 2, 2, 12, 3, 3});
  graph.create_block_partitioning(4, 0);
  EXPECT_EQ(elements(graph.row_block_offsets), (std::vector<std::size_t>{0, 3, 4, 4, 6}));
}

TEST(DualView, OfViewsKeepsThemWhenItIsResizedOnTheHost) {
  const Vector<int> inner("inner", 3);
  {
    DualView<Vector<int>*, Space> outer(view_alloc("outer", SequentialHostInit), 1);
    outer.view_host()(0) = inner;
    outer.modify_host();
    outer.sync_device();
    outer.resize(view_alloc(SequentialHostInit), 2);
    EXPECT_EQ(outer.view_host()(0), inner);
    EXPECT_FALSE(outer.need_sync_host() || outer.need_sync_device());
    EXPECT_EQ(inner.use_count(), 2);
  }
  EXPECT_EQ(inner.use_count(), 1);
}

}  // namespace heddle::test
