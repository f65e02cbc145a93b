// A view's own indices as a policy.
#pragma once
#include <heddle/policy/range.hpp>
#include <heddle/view/view.hpp>

namespace heddle::detail {

/// A strided view is most often a slice of one in its space's default layout.
template <class Layout>
inline constexpr Iterate order_of_layout = std::is_same_v<Layout, LayoutLeft>     ? Iterate::Left
                                           : std::is_same_v<Layout, LayoutStride> ? Iterate::Default
                                                                                  : Iterate::Right;

/// Leaves out `margin` indices at each end of each dimension. A view of rank 0 has the one index 0.
template <class Queue, class V>
auto points_of(const Queue& queue, const V& view, Index margin = 0) {
  constexpr int rank = heddle::max(V::extents_type::rank, 1);
  Array<Index, rank> begin{};
  Array<Index, rank> end{};
  for (int r = 0; r < rank; ++r) {
    begin[r] = margin;
    end[r] = heddle::max(view.extents().extent(r) - margin, margin);
  }
  return MDRangePolicy<Queue, Rank<rank, order_of_layout<typename V::array_layout>>>(queue, begin, end);
}

}  // namespace heddle::detail
