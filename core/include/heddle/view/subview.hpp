// Slices of a view. A slice keeps its parent's layout wherever that layout can describe it.
#pragma once
#include <heddle/view/view.hpp>

namespace heddle {

/// The type of `ALL`.
struct ALL_t {
  /// Lets `ALL()` mean the same as `ALL`.
  HEDDLE_FUNCTION constexpr ALL_t operator()() const { return {}; }
};
/// The argument of subview that keeps a whole dimension.
inline constexpr ALL_t ALL{};

namespace detail {

enum class Cut { index, range, all };

template <class Slice>
concept RangeSlice = requires(Slice slice) {
  static_cast<Index>(slice.first);
  static_cast<Index>(slice.second);
};

template <class Slice>
inline constexpr Cut cut_of = std::is_same_v<Slice, ALL_t> ? Cut::all
                              : RangeSlice<Slice>          ? Cut::range
                                                           : Cut::index;

template <class Parent, Cut... Cuts>
struct SliceType {
  using ParentExtents = typename Parent::extents_type;
  using ParentLayout = typename Parent::array_layout;
  static constexpr int parent_rank = sizeof...(Cuts);
  static constexpr int rank = (0 + ... + (Cuts == Cut::index ? 0 : 1));
  static constexpr bool is_left = std::is_same_v<ParentLayout, LayoutLeft>;
  static constexpr bool is_right = std::is_same_v<ParentLayout, LayoutRight>;
  static constexpr Cut cuts[parent_rank + 1] = {Cuts..., Cut::index};

  /// The fastest dimension must stay. The pitch absorbs whatever happens up to the second that stays, and from
  /// there on each must follow a whole one.
  static constexpr bool stays_dense() {
    if (!is_left && !is_right) return false;
    int kept = 0;
    Cut previous = Cut::all;
    for (int k = 0; k < parent_rank && kept < rank; ++k) {
      const Cut cut = cuts[is_left ? k : parent_rank - 1 - k];
      if (cut == Cut::index ? kept == 0 : kept >= 2 && previous != Cut::all) return false;
      kept += cut == Cut::index ? 0 : 1;
      previous = cut;
    }
    return true;
  }

  /// The parent's dimension that is the slice's `k`-th.
  static constexpr int parent_dimension(int k) {
    int r = 0;
    for (; cuts[r] == Cut::index || k-- > 0; ++r) {}
    return r;
  }

  /// Static extents survive in a trailing run of ALL, unless that would fix a pitch that has to differ.
  static constexpr int static_count() {
    int count = 0;
    for (int r = parent_rank - 1; r >= ParentExtents::rank_dynamic && cuts[r] != Cut::range; --r)
      count += cuts[r] == Cut::all ? 1 : 0;
    if constexpr (rank > 1)
      if (stays_dense() && cuts[is_left ? 1 : parent_rank - 2] == Cut::index)
        return is_left ? heddle::min(count, rank - 1) : 0;
    return count;
  }

  template <std::size_t... S>
  static auto extents_with(std::index_sequence<S...>)
      -> Extents<rank - int{sizeof...(S)}, ParentExtents::static_extent(parent_dimension(rank - sizeof...(S) + S))...>;

  using extents_type = decltype(extents_with(std::make_index_sequence<static_count()>()));
  using type = View<data_type_of<typename Parent::value_type, extents_type>,
                    std::conditional_t<stays_dense(), ParentLayout, LayoutStride>, typename Parent::device_type,
                    MemoryTraits<Parent::memory_traits::impl_value & ~Aligned>>;
};

/// The offset, extents and strides of a slice, built a dimension at a time.
template <class Parent, int Rank>
struct Slicer {
  const Parent& parent;
  Index offset = 0;
  Array<Index, Rank> extents{};
  Array<Index, Rank> strides{};
  int dimension = 0;
  int kept = 0;

  template <class Slice>
  HEDDLE_FORCEINLINE_FUNCTION void cut(const Slice& slice) {
    [[maybe_unused]] const int r = dimension;
    const Index extent = parent.extents().extent(dimension);
    const Index stride = parent.mapping().stride(dimension++);
    if constexpr (cut_of<Slice> == Cut::all) {
      keep(extent, stride);
    } else if constexpr (cut_of<Slice> == Cut::range) {
      const auto begin = static_cast<Index>(slice.first);
      const auto end = static_cast<Index>(slice.second);
      HEDDLE_EXPECT(0 <= begin && begin <= end && end <= extent, "a subview reaches outside its view.",
                    detail::fail_slice(parent.allocation().label(), r, begin, end, extent));
      offset += begin * stride;
      keep(end - begin, stride);
    } else {
      const auto index = static_cast<Index>(slice);
      // An optional field that was never allocated has only empty slices.
      HEDDLE_EXPECT((0 <= index && index < extent) || (index == 0 && parent.data() == nullptr),
                    "a subview reaches outside its view.",
                    detail::fail_index(parent.allocation().label(), r, index, extent));
      offset += index * stride;
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION void keep(Index extent, Index stride) {
    extents[kept] = extent;
    strides[kept++] = stride;
  }
};

}  // namespace detail

/// The type that subview returns for a view of type `Parent` and slices of the types `Slices`.
template <class Parent, class... Slices>
using Subview = typename detail::SliceType<Parent, detail::cut_of<std::remove_cvref_t<Slices>>...>::type;

/// A view of part of `parent`, which shares its allocation. A kernel may call it.
///
/// There is one slice for each dimension: an index, which drops the dimension, a half-open range as a pair, or `ALL`.
/// The result keeps the parent's layout where that can describe it, as for a block of a matrix, and is otherwise
/// LayoutStride. The parent's layout must have strides.
///
/// Throws an Error if a slice reaches outside the view. On a GPU that is checked only where `HEDDLE_CHECK_BOUNDS` is
/// defined.
///
/// ```cpp
/// const auto part = heddle::subview(a, i, heddle::ALL, heddle::pair(2, 5));  // part(j, k) is a(i, j, 2 + k).
/// ```
template <class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Properties...>& parent, Slices... slices) {
  using Parent = View<Properties...>;
  constexpr bool counted_right = sizeof...(Slices) == Parent::extents_type::rank;
  constexpr bool strided = StridedMapping<typename Parent::mapping_type>;
  static_assert(counted_right, "subview takes one slice for each dimension of the view.");
  static_assert(strided, "subview needs a layout with strides: deep_copy the view to one first.");
  if constexpr (counted_right && strided) {
    using Result = Subview<Parent, Slices...>;
    using Shape = typename Result::extents_type;
    detail::Slicer<Parent, Shape::rank> slicer{parent};
    (slicer.cut(slices), ...);
    return Result(parent.allocation(), parent.data() + slicer.offset,
                  typename Result::mapping_type(Shape(slicer.extents.data()), slicer.strides.data()));
  } else {
    return parent;
  }
}

}  // namespace heddle
