// The rank, extents and strides of a DynRankView.
#pragma once
#include <heddle/view/checks.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle::detail {

inline constexpr int max_dynamic_rank = 7;

/// Dimensions beyond the rank have the extent 1.
template <class Layout>
struct DynRankShape {
  static constexpr bool is_left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr bool is_dense = !std::is_same_v<Layout, LayoutStride>;

  int rank = 0;
  Index extents[max_dynamic_rank] = {1, 1, 1, 1, 1, 1, 1};
  Index strides[max_dynamic_rank] = {1, 1, 1, 1, 1, 1, 1};

  /// The rank is the number of extents before the first that is unspecified.
  template <std::convertible_to<Index>... Sizes>
  HEDDLE_FUNCTION static DynRankShape of(Sizes... sizes) {
    const Index given[] = {static_cast<Index>(sizes)..., 0};
    const bool is_absent[] = {(!std::is_signed_v<Sizes> && static_cast<std::size_t>(sizes) == Layout::unspecified)...,
                              true};
    DynRankShape shape;
    while (!is_absent[shape.rank]) shape.append(given[shape.rank]);
    shape.pack(shape.extents[shape.by_speed(0)]);
    return shape;
  }
  HEDDLE_FUNCTION static DynRankShape of(const Layout& layout) {
    DynRankShape shape;
    while (layout.dimension[shape.rank] != Layout::unspecified)
      shape.append(static_cast<Index>(layout.dimension[shape.rank]));
    if constexpr (is_dense) {
      const Index pitch = layout.stride == Layout::unspecified ? 0 : static_cast<Index>(layout.stride);
      shape.pack(heddle::max(pitch, shape.extents[shape.by_speed(0)]));
    } else {
      for (int r = 0; r < shape.rank; ++r) shape.strides[r] = static_cast<Index>(layout.stride[r]);
    }
    return shape;
  }

  /// The first `rank` dimensions of a view, whose strides must fit the layout.
  template <class V>
  HEDDLE_FUNCTION static DynRankShape of_view(const V& view, int rank) {
    constexpr int given = V::extents_type::rank;
    DynRankShape shape{rank};
    for (int r = 0; r < given; ++r) {
      shape.extents[r] = view.extents().extent(r);
      shape.strides[r] = view.mapping().stride(r);
      HEDDLE_EXPECT(r < rank || shape.extents[r] == 1 || view.size() == 0, "a DynRankView's rank leaves out elements.",
                    detail::fail("a DynRankView of rank %d cannot show dimension %d of view \"%s\".", rank, r,
                                 view.allocation().label()));
    }
    if constexpr (is_dense) {
      shape.pack(shape.pitch());
      for (int r = 0; r < given; ++r)
        HEDDLE_EXPECT(shape.strides[r] == view.mapping().stride(r) || shape.extents[r] == 1 || view.size() == 0,
                      "a view's strides do not fit the layout that it is converted to.",
                      detail::fail_stride(view.allocation().label(), r, view.mapping().stride(r), shape.strides[r]));
    }
    return shape;
  }

  HEDDLE_FUNCTION Layout layout() const {
    Layout listed;
    for (int r = 0; r < rank; ++r) listed.dimension[r] = static_cast<std::size_t>(extents[r]);
    if constexpr (!is_dense)
      for (int r = 0; r < rank; ++r) listed.stride[r] = static_cast<std::size_t>(strides[r]);
    else if (pitch() != extents[by_speed(0)])
      listed.stride = static_cast<std::size_t>(pitch());
    return listed;
  }

  template <int Rank = max_dynamic_rank>
  HEDDLE_FUNCTION StrideMapping<Extents<Rank>> mapping() const {
    return {Extents<Rank>(extents), strides};
  }

  /// Views of scratch are made inside kernels, so the usual case must cost no call.
  void check(const char* label, std::size_t element_bytes) const {
    bool is_small = true;
    for (int r = 0; r < rank; ++r) is_small = is_small && static_cast<std::size_t>(extents[r] | strides[r]) >> 20 == 0;
    if (!is_small || !is_dense)
      detail::check_shape({label, rank, extents}, is_dense ? nullptr : strides, element_bytes);
  }

 private:
  HEDDLE_FUNCTION void append(Index extent) {
    HEDDLE_REQUIRE(rank < max_dynamic_rank, "a DynRankView has at most 7 dimensions.",
                   detail::fail("a DynRankView has at most 7 dimensions."));
    extents[rank++] = extent;
  }

  /// The dimension that is kth fastest.
  HEDDLE_FUNCTION int by_speed(int k) const { return is_left || k >= rank ? k : rank - 1 - k; }

  /// The first stride after the fastest that any index is multiplied by.
  HEDDLE_FUNCTION Index pitch() const {
    for (int k = 1; k < rank; ++k)
      if (extents[by_speed(k)] > 1) return strides[by_speed(k)];
    return extents[by_speed(0)];
  }

  HEDDLE_FUNCTION void pack(Index pitch) {
    std::size_t stride = 1;  // Unsigned, as extents are not yet known to be sane.
    for (int k = 0; k < max_dynamic_rank; ++k) {
      strides[by_speed(k)] = is_left || k < rank ? static_cast<Index>(stride) : 1;
      stride *= static_cast<std::size_t>(k == 0 ? pitch : extents[by_speed(k)]);
    }
  }
};

}  // namespace heddle::detail
