#include "support.hpp"

#include <heddle/mdspan.hpp>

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

}  // namespace heddle::test
