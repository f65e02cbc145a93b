#include "support.hpp"

#include <mdspan/mdspan.hpp>

namespace heddle::test {

KERNEL_TEST(Mdspan, SharesAViewsElementsBothWays) {
  const View<int** [3], LayoutLeft, Space> view("view", 4, 5);
  const auto whole = to_mdspan(view);
  static_assert(std::is_same_v<decltype(whole)::layout_type, md::layout_left> && whole.static_extent(2) == 3);
  parallel_for(view, HEDDLE_LAMBDA(int i, int j, int k) { whole[md::array<int, 3>{i, j, k}] = 100 * i + 10 * j + k; });
  const auto block = subview(view, pair(1, 3), ALL, 2);
  const auto back = from_mdspan<Space>(to_mdspan<md::layout_stride>(block));
  EXPECT_EQ(elements(subview(back, 1, ALL)), (std::vector{202, 212, 222, 232, 242}));
  EXPECT_EQ(elements(subview(from_mdspan<Space>(whole), 3, 4, ALL)), (std::vector{340, 341, 342}));
  EXPECT_EQ(value_of(from_mdspan<Space>(to_mdspan(subview(view, 1, 2, 0)))), 120);
  EXPECT_TRUE(refuses({"\"view\"", "layout_stride"}, [&] { to_mdspan<md::layout_left>(block); }));
}

TEST(Mdspan, ConvertsByItselfUnderKokkossNames) {
  const View<int**, LayoutRight, HostSpace> view("view", 4, 5);
  view(2, 3) = 23;
  const Kokkos::mdspan<const int, Kokkos::dextents<int, 2>> whole = view;
  EXPECT_EQ((whole[md::array<int, 2>{2, 3}]), 23);
  const auto block = subview(view, pair(1, 3), pair(2, 4));
  const View<int**, LayoutRight, HostSpace, MemoryUnmanaged> back = block.to_mdspan();
  EXPECT_EQ(&back(1, 1), &view(2, 3));
  static_assert(!std::is_convertible_v<decltype(block.to_mdspan()), View<int**, HostSpace>>);
  static_assert(!std::is_constructible_v<View<int**, HostSpace>, decltype(whole)>);
  EXPECT_TRUE(refuses({"layout_stride"}, [&] { [[maybe_unused]] const decltype(whole) packed = block; }));
}

}  // namespace heddle::test
