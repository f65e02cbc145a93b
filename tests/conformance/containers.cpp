#include <heddle/containers.hpp>

#include <map>

#include "support.hpp"

namespace heddle::test {

template <class Matrix>
void check_resize() {
  Matrix matrix("matrix", 4, 5);
  parallel_for(
      MDRangePolicy<Space, Rank<2>>({0, 0}, {4, 5}), HEDDLE_LAMBDA(int i, int j) { matrix(i, j) = 10 * i + j + 1; });
  const Matrix before = matrix;
  resize(matrix, 4, 5);
  EXPECT_EQ(matrix.data(), before.data());
  resize(matrix, 6, 3);
  const auto host = on_host(matrix);
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < 3; ++j) EXPECT_EQ(host(i, j), i < 4 ? 10 * i + j + 1 : 0);
  EXPECT_EQ(matrix.label(), "matrix");
  realloc(matrix, 6, 3);
  EXPECT_EQ(on_host(matrix)(1, 1), 0);
  EXPECT_EQ(on_host(before)(3, 4), 35);
  EXPECT_TRUE(refuses({"-1"}, [&] { realloc(matrix, -1, 3); }));
  EXPECT_EQ(matrix.size(), 18U);
}

TEST(Containers, ResizeKeepsTheCommonPart) {
  check_resize<View<int**, LayoutLeft, Space>>();
  check_resize<View<int**, LayoutTiled<2, 2>, Space>>();
  View<int* [2], Space> grown;
  resize(WithoutInitializing, grown, 7);
  EXPECT_EQ(grown.size(), 14U);
}

template <class Layout>
void check_random_resizes() {
  View<short***, Layout, Space> view;
  for (int step = 0; step < 20; ++step) {
    const auto before = view.extents().all();
    poisoned<short>(400);  // Its memory is likely to be used again.
    resize(view, mix(step) % 7, 1 + mix(~step) % 7, 1 + mix(9 * step) % 7);
    const auto got = create_mirror_view_and_copy(HostSpace(), view);
    for (int i = 0; i < got.extent_int(0); ++i)
      for (int j = 0; j < got.extent_int(1); ++j)
        for (int k = 0; k < got.extent_int(2); ++k)
          ASSERT_EQ(got(i, j, k), i < before[0] && j < before[1] && k < before[2] ? step : 0) << step;
    deep_copy(view, static_cast<short>(step + 1));
  }
}

TEST(Containers, ResizeZeroesWhatIsNew) {
  check_random_resizes<LayoutLeft>();
  check_random_resizes<LayoutRight>();
}

KERNEL_TEST(Containers, RawMemory) {
  auto* numbers = static_cast<int*>(allocate_raw<Memory>("numbers", 10 * sizeof(int)));
  parallel_for(Range<>(0, 10), HEDDLE_LAMBDA(int i) { numbers[i] = i; });
  numbers = static_cast<int*>(reallocate_raw<Memory>(numbers, 4000));
  EXPECT_EQ(elements(Vector<int>(numbers, 10))[9], 9);
  free_raw<Memory>(numbers);
  EXPECT_TRUE(refuses({"freed already"}, [&] { free_raw<Memory>(numbers); }));
}

KERNEL_TEST(Containers, DualViewCopiesOnlyWhatChanged) {
  DualView<int**, Space> dual("dual", 3, 2);
  dual.view_host()(2, 1) = 5;
  dual.modify_host();
  EXPECT_EQ(dual.need_sync_device(), !Memory::host_accessible);
  const auto column = subview(dual, ALL, 1);
  dual.sync<Space>();
  const auto there = column.view<Space>();
  parallel_for(Range<>(0, 3), HEDDLE_LAMBDA(int i) { there(i) += i; });
  column.modify_device();
  if (!Memory::host_accessible) {
    EXPECT_TRUE(refuses({"dual", "both sides"}, [&] { dual.modify_host(); }));
  }
  dual.resize(4, 2);
  dual.sync_host();
  EXPECT_EQ(dual.h_view(2, 1), 7);
  dual.h_view(3, 0) = 1;
  dual.modify_host();
  dual.resize(5, 2);
  const DualView<int**, Space> copy("copy", 5, 2);
  deep_copy(copy, dual);
  copy.sync_device();
  EXPECT_EQ(elements(subview(copy.d_view, ALL, 0)), (std::vector{0, 0, 0, 1, 0}));
}

TEST(Containers, DualViewSlicesLoseNothing) {
  using Dual = DualView<int*, Space>;
  const auto filled = [](int length, int value, bool on_host_side) {
    const Dual dual("dual", length);
    on_host_side ? deep_copy(dual.h_view, value) : deep_copy(dual.d_view, value);
    on_host_side ? dual.modify_host() : dual.modify_device();
    return dual;
  };
  const auto holds = [](const Dual& dual, const std::vector<int>& wanted) {
    dual.sync_host();
    dual.sync_device();
    return elements(dual.h_view) == wanted && elements(dual.d_view) == wanted;
  };
  for (const bool host_is_newer : {false, true}) {
    SCOPED_TRACE(host_is_newer);
    for (const bool source_on_host : {false, true}) {
      const Dual whole = filled(4, 5, host_is_newer);
      deep_copy(Space(), Dual(whole, pair(1, 3)), filled(2, 7, source_on_host));
      fence();
      EXPECT_TRUE(holds(whole, {5, 7, 7, 5}));
    }
    Dual dual = filled(4, 5, host_is_newer);
    EXPECT_TRUE(holds(Dual(Dual(dual, pair(1, 4)), pair(0, 1)), {5}));
    EXPECT_TRUE(holds(dual, {5, 5, 5, 5}));

    dual = filled(2, 3, host_is_newer);
    deep_copy(dual, dual);
    EXPECT_TRUE(refuses({"dual"}, [&] { deep_copy(dual, filled(3, 0, true)); }));
    EXPECT_TRUE(refuses({"-1"}, [&] { dual.resize(-1); }));
    EXPECT_TRUE(refuses({"-1"}, [&] { dual.realloc(-1); }));
    Dual resized = dual, emptied = dual;
    resized.resize(3);
    emptied.realloc(2);
    EXPECT_TRUE(holds(resized, {3, 3, 0}));
    EXPECT_TRUE(holds(emptied, {0, 0}));
    EXPECT_TRUE(holds(dual, {3, 3}));
  }
}

KERNEL_TEST(Containers, ScatterViewKeepsContributionsWhenResized) {
  ScatterView<double*, LayoutRight, Space, ScatterProd, ScatterDuplicated> scatter("scatter", 2);
  const auto before = scatter;
  parallel_for(
      Range<>(0, 4000), HEDDLE_LAMBDA(int i) {
        if (i % 500 == 0) before.access()(1) /= 2;
      });
  resize(scatter, 3);
  contribute(scatter.subview(), scatter);
  EXPECT_EQ(elements(scatter.subview()), (std::vector{1.0, 1.0 / 256, 1.0}));
  scatter = before;
  realloc(WithoutInitializing, scatter, 2);
  EXPECT_EQ(elements(scatter.subview()), (std::vector{1.0, 1.0}));
  contribute(before.subview(), before);
  EXPECT_EQ(elements(before.subview()), (std::vector{1.0, 1.0 / 256}));
  before.reset_except(before.subview());
  contribute(before.subview(), before);
  EXPECT_EQ(elements(before.subview()), (std::vector{1.0, 1.0 / 256}));

  const Vector<int> whole("whole", 3);
  deep_copy(whole, 4);
  create_scatter_view(ScatterSum(), subview(whole, pair(1, 3))).reset_except(whole);
  EXPECT_EQ(elements(whole), (std::vector{4, 4, 4}));
}

KERNEL_TEST(Containers, ScatterViewGathersEveryContribution) {
  const View<long**, Space> sums("sums", 3, 2);
  const Vector<int> least("least", 2);
  deep_copy(sums, 100);
  deep_copy(least, 50);
  const auto to_sums = create_scatter_view(sums);
  const auto to_least = create_scatter_view<ScatterMin>(least);
  for (int round = 0; round < 2; ++round) {
    to_sums.reset_except(sums);
    parallel_for(
        Range<>(0, 6000), HEDDLE_LAMBDA(int i) {
          const auto access = to_sums.access();
          access(i % 3, 1) += 2;
          access(i % 3, 0)--;
          to_least.access()(i % 2).update(i % 2 == 0 ? 60 + i : 7 + i);
        });
    contribute(sums, to_sums);
  }
  contribute(least, to_least);
  EXPECT_EQ(elements(subview(sums, 2, ALL)), (std::vector<long>{-3900, 8100}));
  EXPECT_EQ(elements(least), (std::vector{50, 8}));
}

KERNEL_TEST(Containers, TokensAreHeldByOneAtATime) {
  for (const UniqueToken<Space>& given : {UniqueToken<Space>(), UniqueToken<Space>(64)}) {
    const UniqueToken<Space> tokens = given;
    const Vector<int> uses("uses", tokens.size());
    parallel_for(
        Range<>(0, 5000), HEDDLE_LAMBDA(int) {
          const AcquireUniqueToken token(tokens);
          ++uses(token.value());
        });
    int total = 0;
    for (const int count : elements(uses)) total += count;
    EXPECT_EQ(total, 5000);
  }
  EXPECT_EQ((UniqueToken<Space, UniqueTokenScope::Global>(3).size()), 3);
}

KERNEL_TEST(Containers, UnorderedMapMatchesStdMap) {
  using Map = UnorderedMap<std::uint64_t, int, Space>;
  using Add = UnorderedMapInsertOpTypes<View<int*, Space::device_type>, unsigned>::AtomicAdd;
  constexpr int inserts = 20000;
  std::map<std::uint64_t, int> want;
  for (int i = 0; i < inserts; ++i) ++want[mix(i) % 3000];

  Map map(100);
  int attempts = 0;
  for (int failures = 1; failures != 0; ++attempts) {
    map.clear();
    parallel_reduce(
        Range<>(0, inserts),
        HEDDLE_LAMBDA(int i, int& failed) { failed += map.insert(mix(i) % 3000, 1, Add()).failed() ? 1 : 0; },
        failures);
    EXPECT_EQ(map.failed_insert(), failures != 0);
    map.rehash(map.capacity() * 4);
  }
  EXPECT_GT(attempts, 2);

  map.begin_erase();
  parallel_for(Range<>(0, 1000), HEDDLE_LAMBDA(int i) { map.erase(3 * i); });
  map.end_erase();
  std::erase_if(want, [](const auto& entry) { return entry.first % 3 == 0; });
  EXPECT_EQ(map.size(), want.size());

  const auto host = create_mirror(map);
  std::map<std::uint64_t, int> got;
  for (unsigned index = 0; index < host.capacity(); ++index)
    if (host.valid_at(index)) got[host.key_at(index)] = host.value_at(host.find(host.key_at(index)));
  EXPECT_TRUE(got == want);
  EXPECT_FALSE(host.exists(3));
}

KERNEL_TEST(Containers, SetsAndGraphs) {
  const auto graph =
      create_staticcrsgraph<StaticCrsGraph<int, Space>>("graph", std::vector<std::vector<int>>{{4, 2}, {}, {2, 9, 4}});
  const UnorderedMap<int, void, Space> seen(10);
  int firsts = 0;
  parallel_reduce(
      Range<>(0, graph.numRows()),
      HEDDLE_LAMBDA(int row, int& count) {
        const auto entries = graph.rowConst(row);
        for (int k = 0; k < entries.length; ++k) count += seen.insert(entries(k)).success() ? 1 : 0;
      },
      firsts);
  EXPECT_EQ(firsts, 3);
  EXPECT_EQ(create_mirror(graph).row_map(2), 2U);

  using Narrow = StaticCrsGraph<std::uint8_t, Space, void, void, std::int16_t>;
  const auto narrow = [](auto rows) { return create_staticcrsgraph<Narrow>("narrow", rows); };
  EXPECT_EQ(create_mirror(narrow(std::vector{300})).rowConst(0).length, 300);
  EXPECT_TRUE(refuses({"narrow", "row 1", "-2"}, [&] { narrow(std::vector{3, -2}); }));
  EXPECT_TRUE(refuses({"narrow", "overflow"}, [&] { narrow(std::vector{20000, 20000}); }));
  EXPECT_TRUE(refuses({"narrow", "256"}, [&] { narrow(std::vector<std::vector<int>>{{1, 256}}); }));
}

}  // namespace heddle::test
