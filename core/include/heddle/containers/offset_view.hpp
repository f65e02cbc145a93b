// A view whose indices begin anywhere, as those of a Fortran array do.
#pragma once
#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/mirror_parts.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {

template <class DataType, class... Properties>
class OffsetView;

/// The first and last indices of a dimension of an `OffsetView`, as in `{-1, n}`. The last is included.
struct IndexRange {
  /// The first index.
  Index first = 0;
  /// The last index, which is included.
  Index last = -1;

  /// Makes an empty range.
  IndexRange() = default;
  /// Makes the range from `least` to `greatest`, both included.
  template <std::convertible_to<Index> First, std::convertible_to<Index> Last>
  IndexRange(First least, Last greatest) : first(static_cast<Index>(least)), last(static_cast<Index>(greatest)) {}
  /// Makes the range from `pair.first` to `pair.second`, both included.
  template <detail::RangeSlice Pair>
  IndexRange(const Pair& pair) : IndexRange(pair.first, pair.second) {}
  /// Makes the range from a list of a first and a last index. Throws `Error` if the list has another length.
  template <std::same_as<std::initializer_list<Index>> List>
  IndexRange(const List& list) {
    if (list.size() != 2) detail::fail("an IndexRange is a first and a last index, not %zu numbers.", list.size());
    *this = {list.begin()[0], list.begin()[1]};
  }
};

namespace detail {

/// An index for each dimension, from braces, an array or a list.
template <int Rank>
struct IndexList : Array<Index, Rank> {
  HEDDLE_FUNCTION IndexList(const Array<Index, Rank>& indices) : Array<Index, Rank>(indices) {}
  template <std::convertible_to<Index>... Indices>
  HEDDLE_FUNCTION IndexList(Indices... indices)
      : IndexList(Array<Index, sizeof...(Indices)>{static_cast<Index>(indices)...}.data(), sizeof...(Indices), {}) {}
  template <std::same_as<std::initializer_list<Index>> List>
  HEDDLE_FUNCTION IndexList(const List& list) : IndexList(list.begin(), list.size(), {}) {}

 private:
  struct Counted {};
  HEDDLE_FUNCTION IndexList(const Index* indices, std::size_t count, Counted /*tag*/) : Array<Index, Rank>{} {
    HEDDLE_REQUIRE(count == Rank, "an OffsetView takes one index for each of its dimensions.",
                   detail::fail("an OffsetView of rank %d was given a list of %zu indices.", Rank, count));
    for (int r = 0; r < Rank; ++r) (*this)[r] = indices[r];
  }
};

template <class DataType, class... Properties>
OffsetView<DataType, Properties...> offset_view_like(const View<DataType, Properties...>& view);
template <class V>
using offset_view_of = decltype(detail::offset_view_like(std::declval<V>()));

}  // namespace detail

/// A view whose indices begin anywhere, as those of a Fortran array do.
///
/// Dimension r has the indices [begin(r), end(r)). The template arguments are those of a `View`. A function that takes
/// a `View`, as `deep_copy` does, sees `view()`, whose indices begin at zero. Mirrors keep the indices.
///
/// ```cpp
/// heddle::OffsetView<double*> u("u", {-1, n});  // The indices -1 to n, both included.
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { v(i) = u(i - 1) + u(i + 1); });
/// ```
template <class DataType, class... Properties>
class OffsetView : public View<DataType, Properties...> {
  using Base = View<DataType, Properties...>;
  static constexpr int dimensions = Base::extents_type::rank;
  using Indices = detail::IndexList<dimensions>;
  using Positions = std::make_index_sequence<dimensions>;

  template <class Label>
  static constexpr bool allocates =
      detail::is_view_alloc<std::remove_cvref_t<Label>> ||
      (std::is_convertible_v<Label, std::string_view> && !detail::WrappedPointer<Label, typename Base::pointer_type>);

 public:
  using typename Base::reference_type;
  /// An array of the first index of each dimension.
  using begins_type = Array<Index, dimensions>;
  /// The `OffsetView` that corresponds to the `View` member type of this name.
  ///@{
  using const_type = detail::offset_view_of<typename Base::const_type>;
  using non_const_type = detail::offset_view_of<typename Base::non_const_type>;
  using array_type = detail::offset_view_of<typename Base::uniform_type>;
  using host_mirror_type = detail::offset_view_of<typename Base::host_mirror_type>;
  using HostMirror = host_mirror_type;
  ///@}
  /// @cond
  using mirrored_by = detail::MirrorParts;
  /// @endcond
  /// The number of dimensions.
  static constexpr std::size_t Rank = dimensions;

  /// Makes a view with no memory.
  OffsetView() = default;

  /// Allocates a view with a `{first, last}` range for each dimension, both included.
  ///
  /// `label` is a string or a `view_alloc`. A dimension that is given no range is empty, and so is `{first, first -
  /// 1}`. Throws `Error` if a range is otherwise reversed, or is for a dimension beyond the rank.
  template <class Label>
    requires allocates<Label>
  explicit OffsetView(Label&& label, IndexRange r0 = {}, IndexRange r1 = {}, IndexRange r2 = {}, IndexRange r3 = {},
                      IndexRange r4 = {}, IndexRange r5 = {}, IndexRange r6 = {}, IndexRange r7 = {})
      : OffsetView(allocate(label, {r0, r1, r2, r3, r4, r5, r6, r7}, Positions())) {}
  /// Allocates a view with the extents that `layout` lists, whose indices start at `begins`.
  template <class Label, std::same_as<typename Base::array_layout> Layout>
    requires allocates<Label>
  OffsetView(Label&& label, const Layout& layout, const Indices& begins) : OffsetView(Base(label, layout), begins) {}

  /// Wraps memory that the caller owns. Dimension r has the indices [begins[r], ends[r]), so the `ends` are excluded.
  template <detail::WrappedPointer<typename Base::pointer_type> Pointer>
  HEDDLE_FUNCTION OffsetView(Pointer&& data, const Indices& begins, const Indices& ends)
      : Base(wrap(data, begins, ends, Positions())), begins_(begins) {}

  /// Shares the elements of `view`, and gives them indices that start at `begins`, as in `{-1, 1}`.
  template <class... Other>
    requires std::is_convertible_v<View<Other...>, Base>
  HEDDLE_FUNCTION OffsetView(const View<Other...>& view, const Indices& begins = begins_type{})
      : Base(view), begins_(begins) {}
  /// Shares the elements and the indices of another `OffsetView`, under the rules by which views convert.
  template <class... Other>
    requires std::is_convertible_v<View<Other...>, Base>
  HEDDLE_FUNCTION OffsetView(const OffsetView<Other...>& other) : Base(other.view()), begins_(other.begins()) {}

  /// The element at these indices, of which the rth lies in [begin(r), end(r)).
  template <class... I>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(I... indices) const {
    static_assert(sizeof...(I) == dimensions, "A view takes one index for each of its dimensions.");
    static_assert((!std::is_floating_point_v<I> && ...), "A view's indices are integers.");
    return element(Positions(), {static_cast<Index>(indices)...});
  }
  /// The element at `index` in a view of rank 1.
  template <class I>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](I index) const {
    return (*this)(index);
  }
  /// The element at these indices. It ignores any beyond the rank.
  template <class... I>
  HEDDLE_FUNCTION reference_type access(I... indices) const {
    return element(Positions(), {static_cast<Index>(indices)...});
  }

  /// The first index of each dimension.
  HEDDLE_FUNCTION const begins_type& begins() const { return begins_; }
  /// The first index of dimension `r`.
  HEDDLE_FUNCTION Index begin(int r) const { return r < dimensions ? begins_[r] : 0; }
  /// One more than the last index of dimension `r`.
  HEDDLE_FUNCTION Index end(int r) const { return begin(r) + this->extents().extent(r); }
  /// The same elements, with indices from zero.
  HEDDLE_FUNCTION Base view() const { return static_cast<const Base&>(*this); }

 private:
  friend detail::MirrorParts;

  template <detail::Sharing, class Mirror>
  auto mirrored(const Mirror& mirror) const {
    return detail::offset_view_of<decltype(mirror(view()))>(mirror(view()), begins_);
  }

  /// `included` is 1 if `end` is the last index, and 0 if it is beyond that.
  HEDDLE_FUNCTION static Index extent_of(Index begin, Index end, Index included) {
    const std::size_t extent = static_cast<std::size_t>(end) - static_cast<std::size_t>(begin) + included;
    HEDDLE_EXPECT(extent == 0 ? end <= begin : begin <= end && extent <= INT64_MAX && end <= INT64_MAX - included,
                  "an OffsetView's indices are reversed, or overflow.",
                  detail::fail("an OffsetView's indices from %ld to %ld are reversed, or overflow 64 bits.",
                               static_cast<long>(begin), static_cast<long>(end)));
    return static_cast<Index>(extent);
  }

  template <class Label, std::size_t... R>
  static OffsetView allocate(const Label& label, const Array<IndexRange, max_rank>& ranges,
                             std::index_sequence<R...> /*ranks*/) {
    for (int r = dimensions; r < max_rank; ++r)
      if (ranges[r].first != IndexRange().first || ranges[r].last != IndexRange().last)
        detail::fail("an OffsetView of rank %d was given a range for dimension %d.", dimensions, r);
    return {Base(label, extent_of(ranges[R].first, ranges[R].last, 1)...), begins_type{ranges[R].first...}};
  }
  template <std::size_t... R>
  HEDDLE_FUNCTION static Base wrap(typename Base::pointer_type data, [[maybe_unused]] const Indices& begins,
                                   [[maybe_unused]] const Indices& ends, std::index_sequence<R...> /*ranks*/) {
    return Base(data, extent_of(begins[R], ends[R], 0)...);
  }

  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION reference_type element(std::index_sequence<R...> /*ranks*/,
                                                     [[maybe_unused]] const Array<Index, max_rank>& indices) const {
    if constexpr (detail::checks_bounds) (check_index(R, indices[R]), ...);
    return Base::operator()(indices[R] - begins_[R]...);
  }
  HEDDLE_FUNCTION void check_index(int r, Index index) const {
    HEDDLE_EXPECT(begin(r) <= index && index < end(r), "a view's index is out of bounds.",
                  detail::fail("index %ld is outside dimension %d of view \"%s\", whose indices are [%ld, %ld).",
                               static_cast<long>(index), r, this->allocation().label(), static_cast<long>(begin(r)),
                               static_cast<long>(end(r))));
  }

  begins_type begins_{};
};

/// Whether `T`, which may be const, is an `OffsetView`.
template <class T>
inline constexpr bool is_offset_view_v = detail::is_instance_of<OffsetView, T>;
/// `is_offset_view_v` as a type trait.
template <class T>
struct is_offset_view : std::bool_constant<is_offset_view_v<T>> {};

/// Whether two `OffsetView`s are the same view of the same memory, with the same indices. It compares no values.
template <class... A, class... B>
HEDDLE_FUNCTION bool operator==(const OffsetView<A...>& a, const OffsetView<B...>& b) {
  if constexpr (OffsetView<A...>::Rank == OffsetView<B...>::Rank)
    return a.view() == b.view() && a.begins() == b.begins();
  else
    return false;
}

namespace detail {

template <class Slice>
HEDDLE_FORCEINLINE_FUNCTION auto counted_from([[maybe_unused]] Index begin, const Slice& slice) {
  if constexpr (cut_of<Slice> == Cut::all)
    return slice;
  else if constexpr (cut_of<Slice> == Cut::range)
    return pair<Index, Index>(static_cast<Index>(slice.first) - begin, static_cast<Index>(slice.second) - begin);
  else
    return static_cast<Index>(slice) - begin;
}

template <class Parent, std::size_t... R, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto offset_subview(const Parent& parent, std::index_sequence<R...> /*ranks*/,
                                                Slices... slices) {
  auto slice = heddle::subview(parent.view(), detail::counted_from(parent.begin(R), slices)...);
  using Result = offset_view_of<decltype(slice)>;
  constexpr Cut cuts[] = {cut_of<Slices>..., Cut::index};
  typename Result::begins_type begins{};
  for (int r = 0, kept = 0; r < int{sizeof...(R)}; ++r)
    if (cuts[r] != Cut::index) begins[kept++] = cuts[r] == Cut::all ? parent.begin(r) : 0;
  return Result(slice, begins);
}

}  // namespace detail

/// Slices an `OffsetView`, with slices in the parent's indices. A dimension that is cut by `ALL` keeps its indices. One
/// that is cut by a pair, whose end is excluded, begins at zero.
template <class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const OffsetView<Properties...>& parent, Slices... slices) {
  return detail::offset_subview(parent, std::index_sequence_for<Slices...>(), slices...);
}

}  // namespace heddle
