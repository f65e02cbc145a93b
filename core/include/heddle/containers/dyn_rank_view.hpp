// A view whose rank is chosen at run time. It holds a strided view of rank 7, whose spare extents are 1.
#pragma once
#include <heddle/containers/dyn_rank_shape.hpp>
#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/mirror_parts.hpp>
#include <heddle/containers/numbered_strides.hpp>
#include <heddle/view/resize.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {

/// A view whose rank, up to 7, is chosen at run time.
///
/// `T` is the type of an element, with no `*`. `Properties` are those of a `View`, and the layout is `LayoutLeft`,
/// `LayoutRight` or `LayoutStride`. The rank is the number of extents that it is given. A `View` converts to it, and
/// `as_view` converts back.
///
/// ```cpp
/// heddle::DynRankView<double> a("a", 4, 5, 6);  // a.rank() is 3.
/// heddle::parallel_for(4, HEDDLE_LAMBDA(int i) { a(i, 0, 0) = i; });
/// const heddle::View<double***> fixed = a.as_view<3>();
/// ```
template <class T, class... Properties>
class DynRankView : public ViewTraits<T*******, Properties...>,
                    public detail::NumberedStrides<DynRankView<T, Properties...>> {
 public:
  /// The `ViewTraits` of a view of rank 7 with these properties.
  using traits = ViewTraits<T*******, Properties...>;
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::memory_traits;
  using typename traits::pointer_type;
  using typename traits::reference_type;
  static_assert(std::is_same_v<T, typename traits::value_type>, "A DynRankView takes an element's type, with no *.");
  static_assert(detail::BuiltInLayout<array_layout>, "A DynRankView has LayoutLeft, LayoutRight or LayoutStride.");

  /// The type of an element: as it was given, with const, or without.
  ///@{
  using data_type = T;
  using const_data_type = const T;
  using non_const_data_type = std::remove_const_t<T>;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;
  ///@}

  /// The `View` of rank 7 with these properties.
  using view_type = View<T*******, Properties...>;
  /// This type with its layout, device and memory traits spelt out.
  ///@{
  using type = DynRankView<T, array_layout, device_type, memory_traits>;
  using array_type = type;
  ///@}
  /// This type with const added to its elements, or taken away.
  ///@{
  using const_type = DynRankView<const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type = DynRankView<non_const_data_type, array_layout, device_type, memory_traits>;
  ///@}
  /// The type of a host mirror.
  ///@{
  using host_mirror_type = DynRankView<non_const_data_type, array_layout, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;
  ///@}
  /// @cond
  using mirrored_by = detail::MirrorParts;
  /// @endcond

  /// The `View` of rank `Rank` with these elements, device and memory traits.
  template <int Rank, class Layout = array_layout>
  using view_of_rank = View<detail::data_type_of<T, Extents<Rank>>, Layout, device_type, memory_traits>;
  /// The `View` of rank 7 and `LayoutStride` that `strided` returns.
  using strided_type = view_of_rank<detail::max_dynamic_rank, LayoutStride>;

 private:
  using Shape = detail::DynRankShape<array_layout>;
  using Flat = view_of_rank<1, LayoutRight>;

  template <class Label>
  static constexpr bool allocates =
      detail::is_view_alloc<std::remove_cvref_t<Label>> ||
      (std::is_convertible_v<Label, std::string_view> && !detail::WrappedPointer<Label, pointer_type>);

 public:
  /// Makes a view of rank 0 with no memory.
  DynRankView() = default;

  /// Allocates a view. `label` is a string or a `view_alloc`. `sizes` are the extents, or a layout that lists them.
  template <class Label, class... Sizes>
    requires(allocates<Label> && detail::ShapeArguments<array_layout, Sizes...>)
  explicit DynRankView(Label&& label, Sizes... sizes) {
    const Shape shape = checked_shape(name_in(label).c_str(), sizes...);
    adopt(Flat(label, shape.mapping().required_span_size()), shape);
  }

  /// Wraps a pointer, or takes the next piece of a team's scratch memory. `sizes` are the extents, or a layout that
  /// lists them.
  template <class Memory, class... Sizes>
    requires(!allocates<Memory> && !AnyView<std::remove_cvref_t<Memory>> &&
             detail::ShapeArguments<array_layout, Sizes...> && std::is_constructible_v<Flat, Memory, Index>)
  HEDDLE_FUNCTION explicit DynRankView(Memory&& memory, Sizes... sizes) {
    const Shape shape = checked_shape("", sizes...);
    adopt(Flat(memory, shape.mapping().required_span_size()), shape);
  }

  /// Shares the elements of a `View`, as its first `rank` dimensions. Any others must have the extent 1.
  template <class... Other, int Given = View<Other...>::extents_type::rank>
    requires(Given <= detail::max_dynamic_rank && std::is_convertible_v<View<Other...>, view_of_rank<Given>>)
  HEDDLE_FUNCTION DynRankView(const View<Other...>& view, std::size_t rank = Given) {
    HEDDLE_EXPECT(rank <= detail::max_dynamic_rank, "a DynRankView has at most 7 dimensions.",
                  detail::fail("a DynRankView has at most 7 dimensions, not %zu.", rank));
    adopt(view, Shape::of_view(view, static_cast<int>(rank)));
  }

  /// Shares the elements of a `DynRankView` of another type, under the rules by which views convert.
  template <class... Other>
    requires std::is_convertible_v<typename DynRankView<Other...>::view_type, view_type>
  HEDDLE_FUNCTION DynRankView(const DynRankView<Other...>& other) : DynRankView(other.strided(), other.rank()) {}

  /// Takes a slice of `parent`, as `subview(parent, slices...)` does.
  template <class... Other, class Slice, class... Slices>
  HEDDLE_FUNCTION DynRankView(const DynRankView<Other...>& parent, Slice slice, Slices... slices)
      : DynRankView(parent.cut(std::make_index_sequence<detail::max_dynamic_rank - 1 - sizeof...(Slices)>(), slice,
                               slices...)) {}

  /// The element at these indices. It takes one for each dimension, and any further ones must be zero.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) <= detail::max_dynamic_rank, "A DynRankView has at most 7 dimensions.");
    static_assert(((std::is_convertible_v<Indices, Index> && !std::is_floating_point_v<Indices>) && ...),
                  "A view's indices are integers.");
    if constexpr (detail::checks_bounds) {
      HEDDLE_EXPECT(sizeof...(Indices) >= rank(), "a DynRankView was given too few indices.",
                    detail::fail("view \"%s\" has rank %d, and was given %zu indices.", allocation().label(), rank_,
                                 sizeof...(Indices)));
      return access(indices...);
    } else {
      return reference_type(data()[offset(std::index_sequence_for<Indices...>(), static_cast<Index>(indices)...)]);
    }
  }
  /// The element at these indices, where missing ones are taken to be zero.
  template <class... Indices>
  HEDDLE_FUNCTION reference_type access(Indices... indices) const {
    return all_.access(indices...);
  }
  /// Element `i`. Above rank 1 this counts through memory, which must be contiguous.
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](Index i) const {
    if constexpr (detail::checks_bounds)
      HEDDLE_EXPECT(static_cast<std::size_t>(i) < size() && (rank_ <= 1 || span_is_contiguous()),
                    "a view's index is out of bounds.",
                    detail::fail("view \"%s\" has no element %ld in contiguous memory.", allocation().label(),
                                 static_cast<long>(i)));
    return reference_type(data()[Shape::is_dense || rank_ != 1 ? i : i * all_.mapping().stride(0)]);
  }

  /// The number of dimensions.
  HEDDLE_FUNCTION constexpr std::size_t rank() const { return static_cast<std::size_t>(rank_); }
  /// The extent of dimension `r`, which is 1 beyond the rank.
  ///@{
  HEDDLE_FUNCTION constexpr std::size_t extent(int r) const { return all_.extent(r); }
  HEDDLE_FUNCTION constexpr int extent_int(int r) const { return all_.extent_int(r); }
  ///@}
  /// The distance, in elements, between neighbours along dimension `r`.
  HEDDLE_FUNCTION constexpr std::size_t stride(int r) const { return all_.stride(r); }
  /// Writes the strides of all 7 dimensions and then the span, so `strides` needs room for 8 values.
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    all_.stride(strides);
  }
  /// What the `View` member of this name does, for the elements seen as a view of rank 7 whose spare extents are 1.
  ///@{
  HEDDLE_FUNCTION constexpr std::size_t size() const { return all_.size(); }
  HEDDLE_FUNCTION constexpr std::size_t span() const { return all_.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return all_.span_is_contiguous(); }
  HEDDLE_FUNCTION array_layout layout() const { return shape().layout(); }
  HEDDLE_FUNCTION auto mapping() const { return DownCast().mapping(); }

  HEDDLE_FUNCTION constexpr pointer_type data() const { return all_.data(); }
  HEDDLE_FUNCTION constexpr const detail::Allocation& allocation() const { return all_.allocation(); }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return all_.is_allocated(); }
  HEDDLE_FUNCTION void assign_data(pointer_type data) { all_.assign_data(data); }
  std::string label() const { return all_.label(); }
  int use_count() const { return all_.use_count(); }
  ///@}

  /// The same elements as a `View`, whose `Rank` must be at least `rank()`. Its spare extents are 1.
  template <int Rank>
  HEDDLE_FUNCTION view_of_rank<Rank> as_view() const {
    HEDDLE_EXPECT(rank_ <= Rank, "a DynRankView was taken for a view of lower rank.",
                  detail::fail("view \"%s\" has rank %d, not %d.", allocation().label(), rank_, Rank));
    return view_of_rank<Rank, LayoutStride>(allocation(), data(), shape().template mapping<Rank>());
  }
  /// The same elements as a `View` of rank 7 with `LayoutStride`.
  HEDDLE_FUNCTION const strided_type& strided() const { return all_; }
  /// The same elements as a `View` of rank 7 with this layout.
  ///@{
  HEDDLE_FUNCTION view_type DownCast() const { return all_; }
  HEDDLE_FUNCTION view_type ConstDownCast() const { return all_; }
  ///@}

  /// The number of bytes that a view with these extents needs.
  template <class... Sizes>
  HEDDLE_FUNCTION static std::size_t required_allocation_size(Sizes... sizes) {
    return Flat::required_allocation_size(checked_shape("", sizes...).mapping().required_span_size());
  }
  /// The number of bytes of scratch memory to ask for, for a view with these extents.
  template <class... Sizes>
  HEDDLE_FUNCTION static std::size_t shmem_size(Sizes... sizes) {
    return Flat::shmem_size(checked_shape("", sizes...).mapping().required_span_size());
  }

  /// @cond
  /// What `resize` and `realloc` share: `change(view, layout)` gives the strided view its new shape.
  template <class Change, class... Sizes>
  void reshape(const Change& change, Sizes... sizes) {
    const Shape wanted = checked_shape(allocation().label(), sizes...);
    change(all_, strided_type({}, nullptr, wanted.mapping()).layout());
    rank_ = wanted.rank;
  }
  /// @endcond

 private:
  template <class, class...>
  friend class DynRankView;
  friend detail::MirrorParts;

  template <class Label>
  static std::string name_in(const Label& label) {
    if constexpr (detail::is_view_alloc<Label>)
      return label.label;
    else
      return std::string(std::string_view(label));
  }

  template <class... Sizes>
  HEDDLE_FUNCTION static Shape checked_shape([[maybe_unused]] const char* label, Sizes... sizes) {
    const Shape shape = Shape::of(sizes...);
    HEDDLE_ON_HOST(shape.check(label, sizeof(T));)
    return shape;
  }

  HEDDLE_FUNCTION Shape shape() const { return Shape::of_view(all_, rank_); }

  template <class V>
  HEDDLE_FUNCTION void adopt(const V& memory, const Shape& shape) {
    all_ = strided_type(memory.allocation(), memory.data(), shape.mapping());
    rank_ = shape.rank;
  }

  /// In LayoutRight the last index that is given is the fastest one, or else zero.
  template <std::size_t... R, class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION Index offset(std::index_sequence<R...> /*ranks*/, Indices... indices) const {
    [[maybe_unused]] constexpr std::size_t fastest = Shape::is_left ? 0 : sizeof...(R) - 1;
    return (Index{0} + ... + (Shape::is_dense && R == fastest ? indices : indices * all_.mapping().stride(R)));
  }

  template <std::size_t... Spare, class... Slices>
  HEDDLE_FUNCTION auto cut(std::index_sequence<Spare...> /*spare*/, Slices... slices) const {
    HEDDLE_EXPECT(sizeof...(Slices) >= rank(), "subview takes one slice for each dimension of the view.",
                  detail::fail("view \"%s\" has rank %d, and subview was given %zu slices.", allocation().label(),
                               rank_, sizeof...(Slices)));
    int r = 0, kept = 0;
    ((kept += r++ < rank_ && detail::cut_of<Slices> != detail::Cut::index ? 1 : 0), ...);
    return DynRankView<T, LayoutStride, device_type, memory_traits>(
        heddle::subview(all_, slices..., detail::repeat<Index, Spare>()...), kept);
  }

  template <detail::Sharing, class Mirror>
  auto mirrored(const Mirror& mirror) const {
    using V = decltype(mirror(all_));
    using Elsewhere = DynRankView<typename V::value_type, array_layout, typename V::device_type>;
    using Result = std::conditional_t<std::is_same_v<V, typename strided_type::host_mirror_type>, host_mirror_type,
                                      std::conditional_t<std::is_same_v<V, strided_type>, DynRankView, Elsewhere>>;
    return Result(mirror(all_), rank());
  }

  strided_type all_;
  int rank_ = 0;
};

/// Whether `T`, which may be const, is a `DynRankView`.
template <class T>
inline constexpr bool is_dyn_rank_view_v = detail::is_instance_of<DynRankView, T>;
/// `is_dyn_rank_view_v` as a type trait.
template <class T>
struct is_dyn_rank_view : std::bool_constant<is_dyn_rank_view_v<T>> {};

/// The number of dimensions of a `DynRankView`.
template <class... Properties>
HEDDLE_FUNCTION constexpr std::size_t rank(const DynRankView<Properties...>& view) {
  return view.rank();
}

/// Whether two `DynRankView`s are the same view of the same memory, with one layout and rank. It compares no values.
template <class... A, class... B>
HEDDLE_FUNCTION bool operator==(const DynRankView<A...>& a, const DynRankView<B...>& b) {
  return std::is_same_v<typename DynRankView<A...>::array_layout, typename DynRankView<B...>::array_layout> &&
         a.rank() == b.rank() && a.strided() == b.strided();
}

/// The type of a slice of the `DynRankView` `Parent`. It has `LayoutStride`, whatever the slices are.
template <class Parent, class... Slices>
using Subdynrankview = DynRankView<typename Parent::value_type, LayoutStride, typename Parent::device_type,
                                   typename Parent::memory_traits>;

/// Slices a `DynRankView`, with an index, a pair or `ALL` for each dimension. Further slices cut dimensions of extent
/// 1, and add nothing to the rank. The result has `LayoutStride`.
template <class... Properties, class... Slices>
HEDDLE_FUNCTION Subdynrankview<DynRankView<Properties...>> subview(const DynRankView<Properties...>& parent,
                                                                   Slices... slices) {
  static_assert(sizeof...(Slices) <= detail::max_dynamic_rank, "A DynRankView has at most 7 dimensions.");
  return Subdynrankview<DynRankView<Properties...>>(parent, slices...);
}

namespace detail {

template <class T>
concept StaticOrDynRank = AnyView<std::remove_cvref_t<T>> || is_dyn_rank_view_v<std::remove_cvref_t<T>>;

/// A view of either kind as a strided one of rank 7. A value stays as it is.
template <class Side>
decltype(auto) as_target(Side& side) {
  if constexpr (StaticOrDynRank<Side>)
    return typename Subdynrankview<Side>::strided_type(Subdynrankview<Side>(side).strided());
  else
    return side;
}

/// Only a view of rank 0 can be copied to a value.
template <class To, class From>
decltype(auto) as_source(const From& from) {
  if constexpr (StaticOrDynRank<To>)
    return detail::as_target(from);
  else
    return from.template as_view<0>();
}

}  // namespace detail

/// Copies to or from a `DynRankView`. The other side is a `DynRankView`, a `View` or a value. Only a view of rank 0 can
/// be copied to a value. With no queue it waits, as for views.
///@{
template <class To, class From>
  requires(is_dyn_rank_view_v<std::remove_cvref_t<To>> || is_dyn_rank_view_v<From>)
void deep_copy(To&& to, const From& from) {
  heddle::deep_copy(detail::as_target(to), detail::as_source<To>(from));
}
template <ExecutionSpace Queue, class To, class From>
  requires(is_dyn_rank_view_v<std::remove_cvref_t<To>> || is_dyn_rank_view_v<From>)
void deep_copy(const Queue& queue, To&& to, const From& from) {
  heddle::deep_copy(queue, detail::as_target(to), detail::as_source<To>(from));
}
///@}

/// Changes a `DynRankView`'s extents and rank, as `resize` with this option does for a `View`.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, DynRankView<Properties...>& view, Sizes... sizes) {
  view.reshape([&](auto& all, const LayoutStride& layout) { heddle::resize(option, all, layout); }, sizes...);
}
/// Changes a `DynRankView`'s extents and rank, as `realloc` with this option does for a `View`.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, DynRankView<Properties...>& view, Sizes... sizes) {
  view.reshape([&](auto& all, const LayoutStride& layout) { heddle::realloc(option, all, layout); }, sizes...);
}
/// Changes a `DynRankView`'s extents and rank, and keeps the values within both the old extents and the new.
template <class... Properties, class... Sizes>
void resize(DynRankView<Properties...>& view, Sizes... sizes) {
  heddle::resize(view_alloc(), view, sizes...);
}
/// Changes a `DynRankView`'s extents and rank, and drops its values.
template <class... Properties, class... Sizes>
void realloc(DynRankView<Properties...>& view, Sizes... sizes) {
  heddle::realloc(view_alloc(), view, sizes...);
}

}  // namespace heddle
