#include "support.hpp"

#include <KokkosExp_InterOp.hpp>
#include <Kokkos_Core.hpp>

/// Rows of two, with one unused element after each.
struct LayoutGapped {
  using array_layout = LayoutGapped;
  std::size_t rows;
  KOKKOS_FUNCTION explicit LayoutGapped(std::size_t count = 0, std::size_t /*columns*/ = 2) : rows(count) {}
};

template <class Dimension>
struct Kokkos::Impl::ViewOffset<Dimension, LayoutGapped, void> {
  using is_regular = std::true_type;
  Dimension m_dim;

  ViewOffset() = default;
  KOKKOS_FUNCTION ViewOffset(std::integral_constant<unsigned, 0> /*padding*/, const LayoutGapped& given)
      : m_dim(given.rows, 2, 0, 0, 0, 0, 0, 0) {}
  KOKKOS_FUNCTION std::size_t operator()(std::size_t i, std::size_t j) const { return (m_dim.N1 + 1) * i + j; }
  KOKKOS_FUNCTION LayoutGapped layout() const { return LayoutGapped(m_dim.N0); }
  KOKKOS_FUNCTION std::size_t span() const { return 3 * m_dim.N0; }
  KOKKOS_FUNCTION static void stride(std::size_t* strides) {
    strides[0] = 3;
    strides[1] = 1;
  }
};

namespace heddle::test {

static_assert(is_always_assignable_v<View<const int**>, View<int* [3]>>);
static_assert(!is_always_assignable_v<View<int* [3]>, View<int**>> &&
              !is_always_assignable_v<View<int*>, View<const int*>>);
static_assert(std::is_same_v<View<int* [3], HostSpace, MemoryUnmanaged>::uniform_runtime_const_type,
                             View<const int**, LayoutRight, HostSpace::device_type, MemoryTraits<>>>);
static_assert(std::is_same_v<Experimental::python_view_type_t<View<int*, Serial>>, View<int*, LayoutRight, HostSpace>>);
static_assert(View<int* [3]>::traits::dimension::N1 == 3 && View<int* [3]>::traits::dimension::rank == 2);
static_assert(is_device_v<const Space::device_type> && !is_device_v<Space> && is_space<Memory>::value &&
              !is_space<Space&>::value);
static_assert(is_array_layout_v<LayoutGapped> && !is_array_layout_v<Space> && is_memory_traits_v<MemoryUnmanaged>);
static_assert(std::is_same_v<Impl::HostMirror<Serial>::Space, Serial>);

TEST(KokkosViews, LeaveOutExtentsOnlyWhenEmptyAndTakeUnusedOnes) {
  using Grid = View<int** [3], Space>;
  constexpr std::size_t unused = KOKKOS_INVALID_INDEX;
  EXPECT_EQ(Grid("none").size(), 0U);
  EXPECT_EQ(Grid("empty", 0).extent(2), 3U);
  Grid grid("grid", 4, 5, unused, unused, 1, 0, unused, unused);
  EXPECT_EQ(grid.size(), 60U);
  EXPECT_EQ(Grid("listed", Space::array_layout(4, 5, unused, unused)).size(), 60U);
  EXPECT_TRUE(refuses({"\"short\"", "one extent for each", "given 1"}, [] { Grid("short", 4); }));
  EXPECT_TRUE(refuses({"\"long\"", "given 4"}, [] { Grid("long", 4, 5, 3, 2); }));
  EXPECT_TRUE(refuses({"\"grid\"", "given 1"}, [&] { resize(grid, 9); }));
  EXPECT_EQ(grid.size(), 60U);
  EXPECT_EQ(Grid(NULL, 0, 0).data(), nullptr);  // NOLINT(modernize-use-nullptr)
  EXPECT_EQ(Grid(view_wrap(grid.data()), 4, 5), grid);
  EXPECT_TRUE(is_assignable(View<int[4][5][3], Space>(), grid));
  EXPECT_FALSE(is_assignable(View<int[5][5][3], Space>(), grid));
  EXPECT_EQ(Grid(view_alloc("common", common_view_alloc_prop(grid)), 1, 1).label(), "common");
}

TEST(KokkosViews, KeepTheirExtentsInAConversionWhenTheyHaveNoMemory) {
  std::vector<int> none;
  const View<int**, HostSpace> points(none.data(), 0, 3);
  EXPECT_EQ((View<const int**, LayoutStride, HostSpace>(points).extent(1)), 3U);
  EXPECT_EQ(View<int**>(View<int* [3]>()).extent(1), 3U);
  EXPECT_EQ(View<int* [3]>(View<int**>()).size(), 0U);
}

KERNEL_TEST(KokkosViews, TakeALayoutFromViewOffset) {
  const Vector<int> memory = poisoned<int>(9);
  const View<int* [2], LayoutGapped, Space> gapped(memory.data(), LayoutGapped(3));
  const View<const int* [2], LayoutGapped, AnonymousSpace> anywhere = gapped;
  parallel_for(
      Range<>(0, 3), KOKKOS_LAMBDA(int i) {
        gapped(i, 0) = i;
        gapped(i, 1) = anywhere(i, 0) + 10;
      });
  EXPECT_EQ(elements(memory), (std::vector{0, 10, -1, 1, 11, -1, 2, 12, -1}));
  EXPECT_EQ(elements(subview(gapped, ALL, 1)), (std::vector{10, 11, 12}));
  EXPECT_EQ(on_host(gapped)(2, 1), 12);
  EXPECT_EQ(gapped.layout().rows, 3U);
}

template <class Layout>
void expect_static_slices() {
  const View<int[2][3][4], Layout, HostSpace> all("all");
  static_assert(std::is_same_v<typename decltype(subview(all, 1, ALL, 2))::data_type, int[3]>);
  EXPECT_EQ(&subview(all, 1, ALL, 2)(2), &all.impl_map().reference(1, 2, 2));
  EXPECT_EQ(&subview(all, ALL, 1, ALL)(1, 3), &all(1, 1, 3));
  EXPECT_EQ(&subview(all, ALL, ALL, 3)(1, 2), &all(1, 2, 3));
  EXPECT_EQ(&subview(all, 1, ALL, ALL)(2, 3), &all(1, 2, 3));
  EXPECT_EQ(&subview(all, ALL, pair(1, 3), ALL)(1, 1, 3), &all(1, 2, 3));
}

TEST(KokkosViews, KeepStaticExtentsInSlices) {
  expect_static_slices<LayoutLeft>();
  expect_static_slices<LayoutRight>();
}

TEST(KokkosViews, MoveBytesThroughTheirMemorySpace) {
  const int sent[] = {1, 2, 3};
  int received[3] = {};
  void* const data = Memory::allocate("bytes", sizeof(sent));
  const Impl::DeepCopy<Memory, HostSpace> there(Space(), data, sent, sizeof(sent));
  const Impl::DeepCopy<HostSpace, Memory> back(received, data, sizeof(sent));
  Memory::deallocate("bytes", data, sizeof(sent));
  EXPECT_EQ(received[2], 3);
}

struct WithoutDefault {
  int value;
  HEDDLE_FUNCTION explicit WithoutDefault(int given) : value(given) {}
  HEDDLE_FUNCTION WithoutDefault(const WithoutDefault& other) : value(other.value + 100) {}
  WithoutDefault& operator=(const WithoutDefault&) = default;
};

KERNEL_TEST(KokkosViews, CopyOverlappingElementsThatHaveNoDefault) {
  const Vector<WithoutDefault> all(ViewAllocateWithoutInitializing("all"), 3);
  parallel_for(Range<>(0, 3), KOKKOS_LAMBDA(int i) { new (&all(i)) WithoutDefault(i); });
  deep_copy(subview(all, pair(1, 3)), subview(all, pair(0, 2)));
  EXPECT_EQ(on_host(all)(2).value, 101);
}

}  // namespace heddle::test
