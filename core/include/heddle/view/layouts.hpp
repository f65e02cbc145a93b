// What a layout is, and the three strided ones.
#pragma once
#include <heddle/view/extents.hpp>

namespace heddle {
namespace detail {

template <template <class> class>
struct IsTemplate;

/// The class that has a layout's `mapping`. An adaptor specialises it for layouts that were written to another
/// interface.
template <class L>
struct MappingsOf : std::type_identity<L> {};

}  // namespace detail

/// A layout: a type with a member template `mapping<Extents>` that is a LayoutMapping.
///
/// Copies, mirrors and BLAS work on a layout of your own. LayoutTiled is a model for one.
template <class L>
concept LayoutKind = requires { typename detail::IsTemplate<detail::MappingsOf<L>::type::template mapping>; };

/// Sends each index within the extents to its own offset in [0, `required_span_size()`).
///
/// A mapping has a default constructor, a constructor from its Extents, `extents()`, `required_span_size()` and
/// `operator()(indices...)`, which gives the offset.
template <class M>
concept LayoutMapping = std::semiregular<M> && requires(const M mapping) {
  M(mapping.extents());
  { mapping.required_span_size() } -> std::convertible_to<Index>;
};

/// A mapping whose offset is the sum of each index times its `stride(r)`. Only views with such a mapping can be sliced.
template <class M>
concept StridedMapping = requires(const M mapping) {
  { mapping.stride(0) } -> std::convertible_to<Index>;
};

namespace detail {

template <class Self, class Shape>
class StridedBase {
 public:
  StridedBase() = default;
  HEDDLE_FUNCTION constexpr explicit StridedBase(const Shape& extents) : extents_(extents) {}

  HEDDLE_FUNCTION constexpr const Shape& extents() const { return extents_; }

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Index operator()(Indices... indices) const {
    return offset(std::index_sequence_for<Indices...>(), indices...);
  }

  HEDDLE_FUNCTION constexpr Index required_span_size() const {
    if (extents_.size() == 0) return 0;
    Index span = 1;
    for (int r = 0; r < Shape::rank; ++r) span += (extents_.extent(r) - 1) * self().stride(r);
    return span;
  }

 private:
  template <std::size_t... R, class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Index offset(std::index_sequence<R...> /*ranks*/, Indices... indices) const {
    return (Index{0} + ... + (indices * self().stride(R)));
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr const Self& self() const { return static_cast<const Self&>(*this); }

  Shape extents_;
};

template <int Count>
struct StoredStrides {
  Index stored[Count] = {};
};
template <>
struct StoredStrides<0> {};

/// Above rank 3, multiplying the extents would cost a GPU thread more than the access itself.
template <class Shape, bool Left>
inline constexpr int stored_stride_count = Shape::rank < 2 || Shape::static_extent(Left ? 0 : Shape::rank - 1) != 0 ? 0
                                           : Shape::rank > 3 ? Shape::rank - 1
                                                             : 1;

/// Consecutive elements along the first or the last dimension. The next dimension's stride, the pitch, may exceed
/// that extent, as BLAS's leading dimension does, so a block of a matrix keeps its layout.
template <class Shape, bool Left>
class DenseMapping : public StridedBase<DenseMapping<Shape, Left>, Shape>,
                     StoredStrides<stored_stride_count<Shape, Left>> {
  using Base = StridedBase<DenseMapping, Shape>;
  static constexpr int rank = Shape::rank;
  static constexpr int fastest = Left ? 0 : rank - 1;
  static constexpr int slower = Left ? 1 : -1;
  static constexpr int stored_count = stored_stride_count<Shape, Left>;
  static constexpr bool has_pitch = stored_count > 0;

 public:
  DenseMapping() = default;
  HEDDLE_FUNCTION constexpr explicit DenseMapping(const Shape& extents) : Base(extents) {
    if constexpr (has_pitch) set_pitch(extents.extent(fastest));
  }
  /// Takes what it can represent of `strides`.
  HEDDLE_FUNCTION constexpr DenseMapping(const Shape& extents, [[maybe_unused]] const Index* strides)
      : DenseMapping(extents) {
    if constexpr (has_pitch) set_pitch(strides[fastest + slower]);
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr Index stride(int r) const {
    if (rank <= 1 || r == fastest) return 1;
    if constexpr (stored_count > 1) return this->stored[(r - fastest) * slower - 1];
    Index stride = Shape::static_extent(fastest);
    if constexpr (has_pitch) stride = this->stored[0];
    return stride * elements_between(r, std::make_index_sequence<rank>());
  }

 private:
  HEDDLE_FUNCTION constexpr void set_pitch(Index pitch) {
    auto stride = static_cast<std::size_t>(pitch);  // Unsigned, as huge extents beside a zero may wrap on the way.
    for (int k = 0; k < stored_count; ++k) {
      this->stored[k] = static_cast<Index>(stride);
      stride *= static_cast<std::size_t>(this->extents().extent(fastest + (k + 1) * slower));
    }
  }

  /// A fold, because a loop here would outlive inlining and stop the user's loop from vectorising.
  template <std::size_t... D>
  HEDDLE_FORCEINLINE_FUNCTION constexpr Index elements_between([[maybe_unused]] int r,
                                                               std::index_sequence<D...> /*all*/) const {
    return (Index{1} * ... * (int{D} != fastest && (Left ? int{D} < r : int{D} > r) ? this->extents().extent(D) : 1));
  }
};

template <class Shape>
class StrideMapping : public StridedBase<StrideMapping<Shape>, Shape> {
 public:
  StrideMapping() = default;
  HEDDLE_FUNCTION constexpr StrideMapping(const Shape& extents, const Index* strides)
      : StridedBase<StrideMapping, Shape>(extents) {
    for (int r = 0; r < Shape::rank; ++r) strides_[r] = strides[r];
  }
  /// Packed, with the last index fastest.
  HEDDLE_FUNCTION constexpr explicit StrideMapping(const Shape& extents) : StridedBase<StrideMapping, Shape>(extents) {
    const DenseMapping<Shape, false> packed(extents);
    for (int r = 0; r < Shape::rank; ++r) strides_[r] = packed.stride(r);
  }

  HEDDLE_FORCEINLINE_FUNCTION constexpr Index stride(int r) const { return strides_[r]; }

 private:
  Array<Index, Shape::rank> strides_{};
};

/// An object of a built-in layout lists extents, from which a view can be made.
struct ListedExtents {
  static constexpr std::size_t unspecified = ~std::size_t{0};
  std::size_t dimension[max_rank] = {unspecified, unspecified, unspecified, unspecified,
                                     unspecified, unspecified, unspecified, unspecified};
  friend bool operator==(const ListedExtents&, const ListedExtents&) = default;
};

template <class Self, bool Left>
struct DenseLayout : ListedExtents {
  using array_layout = Self;
  template <class Shape>
  using mapping = DenseMapping<Shape, Left>;
  static constexpr bool is_extent_constructible = true;

  std::size_t stride = unspecified;  // The pitch, where it exceeds the fastest extent.

  DenseLayout() = default;
  template <std::convertible_to<std::size_t>... Sizes>
    requires(sizeof...(Sizes) <= max_rank)
  HEDDLE_FUNCTION constexpr explicit DenseLayout(Sizes... extents) {
    int r = 0;
    ((dimension[r++] = static_cast<std::size_t>(extents)), ...);
  }
};

}  // namespace detail

/// The layout whose first index is fastest, as in Fortran. It is the default on GPUs.
///
/// An object, `LayoutLeft(extents...)`, can stand for the extents in a view's constructor. It keeps them in the array
/// `dimension`. Its member `stride` may be set to a leading dimension larger than the first extent.
/// That is an error if the extent is static.
struct LayoutLeft : detail::DenseLayout<LayoutLeft, true> {
  using DenseLayout::DenseLayout;
};

/// The layout whose last index is fastest, as in C. It is the default on CPUs.
///
/// An object, `LayoutRight(extents...)`, can stand for the extents in a view's constructor. It keeps them in the array
/// `dimension`. Its member `stride` may be set to a leading dimension larger than the last extent.
/// That is an error if the extent is static.
struct LayoutRight : detail::DenseLayout<LayoutRight, false> {
  using DenseLayout::DenseLayout;
};

/// The layout with any stride for each dimension. A slice has it where its parent's layout cannot describe it.
///
/// An object gives a view's constructor the extents and strides. It keeps the extents in the array `dimension`.
///
/// ```cpp
/// // n rows and m columns, with the rows `pitch` elements apart.
/// heddle::View<double**, heddle::LayoutStride> a(pointer, heddle::LayoutStride(n, pitch, m, 1));
/// ```
struct LayoutStride : detail::ListedExtents {
  /// @cond
  using array_layout = LayoutStride;
  template <class Shape>
  using mapping = detail::StrideMapping<Shape>;
  static constexpr bool is_extent_constructible = false;
  /// @endcond

  /// Each dimension's stride, in elements.
  std::size_t stride[max_rank] = {};

  /// A layout with no extents yet.
  LayoutStride() = default;
  /// Takes extent, stride, extent, stride and so on.
  template <std::convertible_to<std::size_t>... Sizes>
    requires(sizeof...(Sizes) <= 2 * std::size_t{max_rank})
  HEDDLE_FUNCTION constexpr explicit LayoutStride(Sizes... sizes) {
    static_assert(sizeof...(Sizes) % 2 == 0, "LayoutStride takes an extent and a stride for each dimension.");
    const std::size_t listed[] = {static_cast<std::size_t>(sizes)...};
    for (std::size_t r = 0; r < sizeof...(Sizes) / 2; ++r) {
      dimension[r] = listed[2 * r];
      stride[r] = listed[2 * r + 1];
    }
  }

  /// A layout of `rank` dimensions with no gaps. `order` lists the dimensions from fastest to slowest, and `extents[r]`
  /// is the extent of dimension `r`.
  template <class Order, class Extent>
  HEDDLE_FUNCTION static constexpr LayoutStride order_dimensions(int rank, const Order* order, const Extent* extents) {
    LayoutStride layout;
    std::size_t next_stride = 1;
    for (int k = 0; k < rank; ++k) {
      layout.dimension[order[k]] = static_cast<std::size_t>(extents[order[k]]);
      layout.stride[order[k]] = next_stride;
      next_stride *= layout.dimension[order[k]];
    }
    return layout;
  }

  /// Whether all extents and strides are equal.
  friend bool operator==(const LayoutStride&, const LayoutStride&) = default;
};

namespace detail {

template <class Mapping>
HEDDLE_FUNCTION constexpr auto strides_of(const Mapping& mapping) {
  constexpr int rank = std::remove_cvref_t<decltype(mapping.extents())>::rank;
  Array<Index, rank> strides{};
  for (int r = 0; r < rank; ++r) strides[r] = mapping.stride(r);
  return strides;
}

}  // namespace detail
}  // namespace heddle
