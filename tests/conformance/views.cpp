#include "support.hpp"

namespace heddle::test {

template <class A, class B>
constexpr bool same = std::is_same_v<A, B>;
using Pair = pair<int, int>;
using LeftCube = View<int***, LayoutLeft, Space>;
using RightCube = View<int***, LayoutRight, Space>;

static_assert(View<int** [3][4], Space>::rank == 4 && View<int** [3][4], Space>::rank_dynamic() == 2);
static_assert(View<int* [3][4], Space>::static_extent(1) == 3 && View<int* [3][4], Space>::static_extent(2) == 4);
static_assert(same<View<int* [3][4], Space>::const_data_type, const int* [3][4]>);
static_assert(same<View<int*, Space, LayoutStride>::array_layout, LayoutStride>);
static_assert(std::is_convertible_v<Vector<int>, Vector<const int>> &&
              !std::is_convertible_v<Vector<const int>, Vector<int>>);
static_assert(!std::is_convertible_v<LeftCube, RightCube> &&
              !std::is_convertible_v<View<int[3], Space>, View<int[4], Space>>);
static_assert(same<Subview<LeftCube, Pair, int, Pair>::array_layout, LayoutLeft>);
static_assert(same<Subview<LeftCube, Pair, ALL_t, Pair>::array_layout, LayoutLeft>);
static_assert(same<Subview<LeftCube, ALL_t, Pair, ALL_t>::array_layout, LayoutStride>);
static_assert(same<Subview<LeftCube, int, ALL_t, ALL_t>::array_layout, LayoutStride>);
static_assert(same<Subview<RightCube, int, ALL_t, ALL_t>::array_layout, LayoutRight>);
static_assert(same<Subview<RightCube, ALL_t, int, int>::array_layout, LayoutStride>);
static_assert(same<Subview<View<int* [3][4], LayoutRight, Space>, int, ALL_t, ALL_t>::data_type, int[3][4]>);

KERNEL_TEST(Views, StartZeroedEvenInReusedMemory) {
  for (const int size : {0, 1, 1000, 100000}) {
    poisoned<int>(size);
    EXPECT_EQ(elements(Vector<int>("fresh", size)), std::vector<int>(size));
  }
}

KERNEL_TEST(Views, RanksZeroAndEight) {
  const View<double, Space> scalar("scalar");
  const View<int***** [2][1][3], LayoutRight, Space> wide("wide", 2, 3, 1, 2, 2);
  parallel_for(
      Range<>(0, 1), HEDDLE_LAMBDA(int) {
        scalar() = 2.5;
        wide(1, 2, 0, 1, 0, 1, 0, 2) = 7;
      });
  EXPECT_EQ(value_of(scalar), 2.5);
  EXPECT_EQ(wide.size(), 144U);
  EXPECT_EQ(on_host(wide).data()[72 + 2 * 24 + 12 + 3 + 2], 7);
  EXPECT_EQ(scalar.extent(0), 1U);
}

TEST(Views, LayoutsPlaceElementsAsDocumented) {
  const LeftCube left("left", 2, 3, 4);
  const RightCube right("right", LayoutRight(2, 3, 4));
  const View<int** [4], LayoutStride, Space> strided("strided", LayoutStride(2, 40, 3, 1, 4, 5));
  EXPECT_EQ(left.mapping()(1, 2, 3), 1 + 2 * 2 + 3 * 6);
  EXPECT_EQ(right.mapping()(1, 1, 2), 12 + 4 + 2);
  EXPECT_EQ(strided.mapping()(1, 2, 3), 40 + 2 + 15);
  EXPECT_EQ(strided.span(), 58U);
  EXPECT_FALSE(strided.span_is_contiguous());
  EXPECT_TRUE(left.span_is_contiguous());
  EXPECT_TRUE(strided.layout() == LayoutStride(2, 40, 3, 1, 4, 5));
}

KERNEL_TEST(Views, TiledLayoutKeepsTilesTogether) {
  const View<int**, LayoutTiled<2, 4>, Space> tiled("tiled", 5, 6);
  EXPECT_EQ(tiled.span(), 3U * 2 * 8);
  parallel_for(
      MDRangePolicy<Space, Rank<2>>({0, 0}, {5, 6}), HEDDLE_LAMBDA(int i, int j) { tiled(i, j) = 10 * i + j; });
  const auto host = on_host(tiled);
  EXPECT_EQ(std::vector<int>(host.data(), host.data() + 10), (std::vector{0, 1, 2, 3, 10, 11, 12, 13, 4, 5}));
  EXPECT_EQ(host(4, 5), 45);
}

TEST(Views, CountTheirOwners) {
  Vector<double> first("density", 4);
  {
    const Vector<const double> second = first;
    const auto slice = subview(first, Pair(1, 3));
    const View<double*, Space, MemoryUnmanaged> unmanaged = first;
    EXPECT_EQ(first.use_count(), 3);
    EXPECT_EQ(slice.label(), "density");
    EXPECT_EQ(unmanaged.use_count(), 0);
    EXPECT_TRUE(second == first && unmanaged == first && !(slice == first));
  }
  const Vector<double> moved = std::move(first);
  EXPECT_EQ(moved.use_count(), 1);
  EXPECT_EQ(Vector<double>(moved.data(), 4).use_count(), 0);
  EXPECT_EQ(Vector<char>("letters", 3).label(), "letters");
}

struct Seven {
  int value = 7;
};

TEST(Views, ConstructTheirElements) {
  for (const Seven& element : elements(Vector<Seven>("sevens", 300))) EXPECT_EQ(element.value, 7);
  EXPECT_EQ(elements(Vector<Seven>(view_alloc(Space(), "queued"), 1))[0].value, 7);
  EXPECT_EQ(Vector<Seven>(view_alloc("bare", WithoutInitializing), 5).size(), 5U);
}

template <class Cube>
void check_slices() {
  const Cube cube("cube", 5, 6, 7);
  const Checks checks;
  parallel_for(
      MDRangePolicy<Space, Rank<3>>({0, 0, 0}, {3, 3, 3}), HEDDLE_LAMBDA(int i, int j, int k) {
        const int* const want = &cube(i + 1, j + 2, k + 3);
        checks.expect(&subview(cube, Pair(1, 4), Pair(2, 5), Pair(3, 6))(i, j, k) == want);
        checks.expect(&subview(cube, Pair(1, 4), ALL, Pair(3, 7))(i, j + 2, k) == want);
        checks.expect(&subview(cube, ALL, j + 2, ALL)(i + 1, k + 3) == want);
        checks.expect(&subview(cube, i + 1, ALL, ALL())(j + 2, k + 3) == want);
        checks.expect(&subview(cube, ALL, Pair(2, 6), k + 3)(i + 1, j) == want);
        checks.expect(&subview(cube, i + 1, ALL, k + 3)(j + 2) == want);
        checks.expect(&subview(cube, i + 1, j + 2, k + 3)() == want);
        checks.expect(&subview(subview(cube, Pair(1, 5), ALL, Pair(1, 7)), ALL, j + 2, Pair(2, 5))(i, k) == want);
      });
  EXPECT_TRUE(checks.all_held());
}

TEST(Views, SlicesShowTheirParentsElements) {
  check_slices<LeftCube>();
  check_slices<RightCube>();
  check_slices<View<int***, LayoutStride, Space>>();
  check_slices<View<int* [6][7], LayoutRight, Space>>();
  check_slices<View<int[5][6][7], LayoutLeft, Space>>();
}

TEST(Views, ConversionsKeepPaddingAndRefuseWhatCannotFit) {
  const View<int**, LayoutLeft, Space> matrix("matrix", 8, 6);
  const View<int**, LayoutStride, Space> block = subview(matrix, std::pair(2, 5), std::pair(1, 3));
  const View<const int**, LayoutLeft, Space> back = block;
  EXPECT_EQ(back.stride(1), 8U);
  EXPECT_EQ(back.data(), matrix.data() + 10);
  EXPECT_EQ((View<int* [6], LayoutLeft, Space>(matrix).extent(0)), 8U);
  EXPECT_EQ(Vector<int>(matrix, ALL, 2).data(), matrix.data() + 16);
  EXPECT_TRUE(refuses({"matrix", "stride"}, [&] { return View<int**, LayoutRight, Space>(block); }));
  LayoutRight padded(2, 3);
  padded.stride = 4;
  EXPECT_TRUE(
      refuses({"triples", "pitch", "static"}, [&] { return View<int* [3], LayoutRight, Space>("triples", padded); }));
  EXPECT_TRUE(refuses({"matrix", "stride 8"}, [&] { return Vector<int>(subview(matrix, 1, ALL)); }));
  EXPECT_TRUE(refuses({"matrix", "6", "5"}, [&] { return View<int* [5], LayoutLeft, Space>(matrix); }));
}

TEST(Views, BadShapesAreRefusedByName) {
  EXPECT_TRUE(refuses({"rho", "-5"}, [] { return View<int**, Space>("rho", 3, -5); }));
  EXPECT_TRUE(refuses({"rho", "too large"}, [] { return View<int**, Space>("rho", 1L << 32, 1L << 32); }));
  EXPECT_TRUE(refuses({"rho", "too large"}, [] { return Vector<double>("rho", (1L << 61) + 8); }));
  EXPECT_TRUE(
      refuses({"rho", "too large"}, [] { return View<int*, LayoutStride, Space>("rho", LayoutStride(9, 1L << 60)); }));
  EXPECT_TRUE(refuses({"rho", "no room"}, [] { return Vector<double>("rho", 1L << 55); }));
  EXPECT_TRUE(refuses({"rho", "dimension 1"}, [] { return View<int**, LayoutLeft, Space>("rho", LayoutLeft(4)); }));
  EXPECT_TRUE(refuses({"rho", "4", "3"}, [] { return View<int* [3], Space>("rho", 2, 4); }));
  const View<int**, Space> rho("rho", 10, 4);
  EXPECT_TRUE(refuses({"rho", "[5, 50)"}, [&] { return subview(rho, Pair(5, 50), 0); }));
  EXPECT_TRUE(refuses({"rho", "[3, 2)"}, [&] { return subview(rho, Pair(3, 2), 0); }));
  EXPECT_TRUE(refuses({"rho", "index 4"}, [&] { return subview(rho, ALL, 4); }));
  EXPECT_EQ(subview(rho, Pair(10, 10), ALL).size(), 0U);
}

TEST(Views, MirrorsShareOnlyWhatTheHostCanReach) {
  const View<int* [3], Space> view("field", 4);
  EXPECT_EQ(create_mirror_view(view).data() == view.data(), Memory::host_accessible);
  EXPECT_NE(create_mirror(view).data(), view.data());
  EXPECT_EQ(create_mirror(WithoutInitializing, view).label(), "field_mirror");
  EXPECT_EQ(create_mirror_view(Space(), view).data(), view.data());
  const auto column = create_mirror(subview(View<int**, LayoutRight, Space>("matrix", 5, 9), ALL, 2));
  EXPECT_TRUE(column.span_is_contiguous() && column.size() == 5);
}

template <class Shared>
void check_both_sides_reach() {
  if constexpr (SpaceAccessibility<Space, Shared>::accessible) {
    const View<int*, Shared> shared("shared", 100);
    shared(42) = 5;
    parallel_for(Range<>(0, 100), [shared] HEDDLE_FUNCTION(int i) { shared(i) += i; });
    fence();
    EXPECT_EQ(shared(42), 47);
    const Vector<int> own("own", 100);
    deep_copy(own, shared);
    EXPECT_EQ(elements(own)[99], 99);
  } else {
    GTEST_SKIP() << "this back end shares no memory with the host";
  }
}

TEST(Views, SharedAndPinnedMemoryServeBothSides) {
  check_both_sides_reach<SharedSpace>();
  check_both_sides_reach<SharedHostPinnedSpace>();
}

}  // namespace heddle::test
