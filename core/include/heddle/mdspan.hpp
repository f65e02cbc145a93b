// Conversions between views and mdspans, which share their elements.
#pragma once
#include <heddle/core.hpp>

#include <array>
#include <version>

#if defined(__cpp_lib_mdspan)
#include <mdspan>
#define HEDDLE_MDSPAN_NAMESPACE ::std
#elif __has_include(<cuda/std/mdspan>)
#include <cuda/std/array>
#include <cuda/std/mdspan>
#define HEDDLE_MDSPAN_NAMESPACE ::cuda::std
#else
#error "<heddle/mdspan.hpp> needs C++23's <mdspan> or the CUDA toolkit's <cuda/std/mdspan>."
#endif

namespace heddle {

/// The namespace that this toolchain's mdspan is in: `std` with C++23's `<mdspan>`, and otherwise `cuda::std`.
namespace md = HEDDLE_MDSPAN_NAMESPACE;

namespace detail {

template <class Layout>
using md_layout_of =
    std::conditional_t<std::is_same_v<Layout, LayoutLeft>, md::layout_left,
                       std::conditional_t<std::is_same_v<Layout, LayoutRight>, md::layout_right, md::layout_stride>>;
template <class Layout>
using layout_of_md =
    std::conditional_t<std::is_same_v<Layout, md::layout_left>, LayoutLeft,
                       std::conditional_t<std::is_same_v<Layout, md::layout_right>, LayoutRight, LayoutStride>>;

template <class Shape, class Ranks = std::make_index_sequence<Shape::rank>>
struct MdExtents;
template <class Shape, std::size_t... R>
struct MdExtents<Shape, std::index_sequence<R...>> {
  using type = md::extents<Index, (int{R} < Shape::rank_dynamic ? md::dynamic_extent : Shape::static_extent(R))...>;

  HEDDLE_FUNCTION static type of([[maybe_unused]] const Shape& shape) { return type(shape.extent(R)...); }
};

}  // namespace detail

/// An mdspan of the view's elements, with the same static extents. It owns nothing. A kernel may call it.
///
/// `Layout` is the view's by default. `md::layout_stride` fits any view with strides, and a block of a matrix needs it.
/// Throws an Error if the view's strides do not fit the layout, or on a GPU stops the kernel. Include
/// `<heddle/mdspan.hpp>`.
///
/// `heddle::md` is the namespace of mdspan: `std` with C++23's `<mdspan>`, and otherwise the CUDA toolkit's
/// `cuda::std`.
///
/// ```cpp
/// const auto whole = heddle::to_mdspan(a);
/// const auto block = heddle::subview(a, heddle::pair(1, 3), heddle::pair(2, 5));
/// const auto part = heddle::to_mdspan<heddle::md::layout_stride>(block);
/// ```
template <class Layout = void, AnyView V>
HEDDLE_FUNCTION auto to_mdspan(const V& view) {
  static_assert(StridedMapping<typename V::mapping_type>, "to_mdspan needs a view with strides.");
  using Policy = std::conditional_t<std::is_void_v<Layout>, detail::md_layout_of<typename V::array_layout>, Layout>;
  using Shape = detail::MdExtents<typename V::extents_type>;
  using Result = md::mdspan<typename V::value_type, typename Shape::type, Policy>;
  constexpr int rank = V::extents_type::rank;
  if constexpr (std::is_same_v<Policy, md::layout_stride>) {
    md::array<Index, rank> strides{};
    // An mdspan's strides are positive even where it is empty.
    for (int r = 0; r < rank; ++r) strides[r] = view.size() == 0 ? 1 : view.mapping().stride(r);
    return Result(view.data(), typename Result::mapping_type(Shape::of(view.extents()), strides));
  } else {
    const Result result(view.data(), Shape::of(view.extents()));
    if constexpr (rank > 0) {
      for (int r = 0; r < rank; ++r) {
        if (view.size() == 0 || view.extent(r) == 1 || result.stride(r) == view.mapping().stride(r)) continue;
        HEDDLE_ON_HOST(
            detail::fail("the view \"%s\" does not lie as this mdspan would. Ask for to_mdspan<md::layout_stride>.",
                         view.allocation().label());)
        HEDDLE_ON_DEVICE(abort("a view does not lie as this mdspan would. Ask for to_mdspan<md::layout_stride>.");)
      }
    }
    return result;
  }
}

/// A view of an mdspan's elements, with the same layout and with run-time extents. It owns nothing. A kernel may call
/// it.
///
/// An mdspan does not know where its elements are, so the caller names their `Space`. Include `<heddle/mdspan.hpp>`.
///
/// ```cpp
/// const auto view = heddle::from_mdspan<heddle::HostSpace>(span);
/// ```
template <class Space, class T, class MdExtents, class Layout>
HEDDLE_FUNCTION auto from_mdspan(const md::mdspan<T, MdExtents, Layout>& span) {
  static_assert(Layout::template mapping<MdExtents>::is_always_strided(), "from_mdspan needs an mdspan with strides.");
  constexpr int rank = MdExtents::rank();
  using Result = View<detail::data_type_of<T, Extents<rank>>, detail::layout_of_md<Layout>, Space>;
  Array<Index, rank> extents{};
  Array<Index, rank> strides{};
  if constexpr (rank > 0) {
    for (int r = 0; r < rank; ++r) {
      extents[r] = static_cast<Index>(span.extent(r));
      strides[r] = static_cast<Index>(span.stride(r));
    }
  }
  return Result({}, span.data_handle(), {Extents<rank>(extents.data()), strides.data()});
}

namespace detail {

template <class V>
struct MdspanConversions {
  /// With no layout asked for, a view that may have a pitch gets strides.
  template <class Layout>
  HEDDLE_FUNCTION static auto with_layout(const V& view) {
    constexpr bool needs_strides = std::is_void_v<Layout> && V::extents_type::rank > 1;
    return heddle::to_mdspan<std::conditional_t<needs_strides, md::layout_stride, Layout>>(view);
  }
  template <class M>
  HEDDLE_FUNCTION static V from(const M& span) {
    return heddle::from_mdspan<typename V::device_type>(span);
  }
};

}  // namespace detail

}  // namespace heddle
