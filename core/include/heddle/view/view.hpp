// View: a pointer, a mapping from indices to offsets, and a share in the allocation.
#pragma once
#include <heddle/view/copy_listener.hpp>
#include <heddle/view/storage.hpp>
#include <heddle/view/traits.hpp>

namespace heddle {

/// @cond
template <class DataType, class... Properties>
class View;
struct AnonymousSpace;

template <class... Properties, class... Slices>
HEDDLE_FORCEINLINE_FUNCTION auto subview(const View<Properties...>& parent, Slices... slices);
/// @endcond

/// Whether `T` is a View, which may be const. It is false for a class derived from one: see AnyView.
template <class T>
inline constexpr bool is_view_v = false;
/// @cond
template <class DataType, class... Properties>
inline constexpr bool is_view_v<View<DataType, Properties...>> = true;
template <class T>
inline constexpr bool is_view_v<const T> = is_view_v<T>;
/// @endcond
/// `is_view_v` as a type trait.
template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

/// A View, or a class derived from one whose indices still begin at zero.
template <class T>
concept AnyView = requires { typename T::view_type; } && is_view_v<typename T::view_type> &&
                  std::is_base_of_v<typename T::view_type, T> && !requires { typename T::begins_type; };

namespace detail {

template <class To, class From>
constexpr bool static_extents_agree() {
  for (int r = heddle::max(To::rank_dynamic, From::rank_dynamic); r < To::rank; ++r)
    if (To::static_extent(r) != From::static_extent(r)) return false;
  return To::rank == From::rank;
}

template <class L>
concept BuiltInLayout = std::is_base_of_v<ListedExtents, L>;

template <class To, class From>
concept LayoutsConvert = std::is_same_v<typename To::array_layout, typename From::array_layout> ||
                         (BuiltInLayout<typename To::array_layout> && StridedMapping<typename From::mapping_type> &&
                          (To::extents_type::rank <= 1 || std::is_same_v<typename To::array_layout, LayoutStride> ||
                           std::is_same_v<typename From::array_layout, LayoutStride>));

template <class To, class From>
concept ViewConverts =
    (std::is_same_v<typename To::value_type, typename From::value_type> ||
     std::is_same_v<typename To::value_type, const typename From::value_type>) &&
    detail::static_extents_agree<typename To::extents_type, typename From::extents_type>() &&
    LayoutsConvert<To, From> && SpaceAccessibility<typename To::memory_space, typename From::memory_space>::assignable;

/// Extents, or a layout object that lists them.
template <class Layout, class... Sizes>
concept ShapeArguments =
    (std::is_convertible_v<Sizes, Index> && ...) || (sizeof...(Sizes) == 1 && (std::is_same_v<Sizes, Layout> && ...));

/// Memory for a view to wrap. A string literal is a label even where the elements are characters.
template <class P, class Pointer>
concept WrappedPointer = std::is_convertible_v<P, Pointer> && !std::is_class_v<std::remove_reference_t<P>> &&
                         !(std::is_array_v<std::remove_reference_t<P>> && std::is_same_v<std::decay_t<P>, const char*>);

template <class M, class Traits>
concept MdspanOfRank = requires {
  typename M::accessor_type;
  requires M::rank() == Traits::extents_type::rank;
};

/// Defined by Kokkos's headers.
template <class V>
struct ViewMap;

/// Defined by <heddle/mdspan.hpp>.
template <class V>
struct MdspanConversions;

}  // namespace detail

/// A reference-counted handle to an array of rank 0 to 8.
///
/// Copying a view is shallow, and a const view's elements can still be written. A kernel captures views by value. The
/// memory is freed when its last view is destroyed. Use deep_copy to copy the elements.
///
/// ```cpp
/// heddle::View<double**> a("a", n, m);  // The default space and layout, zeroed.
/// heddle::View<float* [3], heddle::LayoutRight, heddle::HostSpace> b("b", n);
/// heddle::View<const double**> read_only = a;
/// heddle::View<double*, heddle::HostSpace> wrapped(pointer, n);  // Not owned.
/// ```
///
/// Kernels may copy, index, slice and query a view. Only host code may allocate one, or call `label` and `use_count`.
///
/// Bad extents, slices and conversions throw an Error that names the view, in every build. Indices are checked only
/// where `HEDDLE_CHECK_BOUNDS` is defined, and so are slices and conversions on a GPU.
///
/// ViewTraits has the other member types, such as `value_type`, `array_layout` and `memory_space`, and `rank`.
///
/// @tparam DataType The element type, then a `*` for each extent given at run time, then an `[N]` for each fixed one.
/// @tparam Properties A layout, a space and MemoryTraits, in any order. Each is optional. The space is an execution
///   space, a memory space or a Device.
template <class DataType, class... Properties>
class View : public ViewTraits<DataType, Properties...> {
  using Traits = ViewTraits<DataType, Properties...>;
  template <class Data, class Memory = typename Traits::memory_space>
  using Uniform =
      View<Data, std::conditional_t<Traits::extents_type::rank == 0, LayoutLeft, typename Traits::array_layout>,
           Device<typename Traits::execution_space, Memory>, MemoryTraits<>>;
  template <class Value>
  using Runtime = detail::data_type_of<Value, Extents<Traits::extents_type::rank>>;

 public:
  /// The base class, which has the types that describe the view.
  using traits = Traits;
  /// @cond
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::extents_type;
  using typename traits::mapping_type;
  using typename traits::memory_traits;
  using typename traits::pointer_type;
  using typename traits::reference_type;
  using typename traits::value_type;
  /// @endcond

  /// This type. In a class derived from a view, it names that view.
  using view_type = View;
  /// This view with const elements.
  using const_type = View<typename traits::const_data_type, array_layout, device_type, memory_traits>;
  /// This view with writable elements.
  using non_const_type = View<typename traits::non_const_data_type, array_layout, device_type, memory_traits>;
  /// What `create_mirror(view)` returns: the same shape and layout, writable, in memory that the host reaches.
  ///@{
  using host_mirror_type = View<typename traits::non_const_data_type, array_layout,
                                Device<DefaultHostExecutionSpace, typename traits::host_mirror_space>>;
  using HostMirror = host_mirror_type;
  ///@}
  /// This view with its layout, Device and MemoryTraits all spelt out.
  ///@{
  using type = View<DataType, array_layout, device_type, memory_traits>;
  using array_type = type;
  ///@}

  /// Canonical forms of this type, so that a template of them is instantiated less often. All drop the MemoryTraits.
  /// `const` makes the elements const, `runtime` makes every extent dynamic, and `nomemspace` hides the memory space.
  ///@{
  using uniform_type = Uniform<DataType>;
  using uniform_const_type = Uniform<typename traits::const_data_type>;
  using uniform_runtime_type = Uniform<Runtime<value_type>>;
  using uniform_runtime_const_type = Uniform<Runtime<const value_type>>;
  using uniform_nomemspace_type = Uniform<DataType, AnonymousSpace>;
  using uniform_const_nomemspace_type = Uniform<typename traits::const_data_type, AnonymousSpace>;
  using uniform_runtime_nomemspace_type = Uniform<Runtime<value_type>, AnonymousSpace>;
  using uniform_runtime_const_nomemspace_type = Uniform<Runtime<const value_type>, AnonymousSpace>;
  ///@}

  /// A view of no memory. Its run-time extents are zero.
  View() = default;
  /// Copies or moves the handle, not the elements.
  ///@{
  HEDDLE_FUNCTION View(const View& other) noexcept
      : data_(other.data_), mapping_(other.mapping_), allocation_(other.allocation_) {
    HEDDLE_ON_HOST(notify_copy();)
  }
  View(View&&) = default;
  View& operator=(const View&) = default;
  View& operator=(View&&) = default;
  ///@}

  // Extents and indices are taken by value, so that a constexpr one needs no capture and no copy on the device.

  /// Allocates value-initialised elements, which for numbers are zeros. They are ready when it returns.
  ///
  /// `label` names the view in errors and profiles. `sizes` are an extent for each `*` of the data type, or one layout
  /// object. An empty view may leave extents out. Extents beyond the rank may be given if they are 0, 1 or -1.
  ///
  /// Throws an Error if an extent is negative or missing, or if memory runs out.
  template <class Label, class... Sizes>
    requires(std::is_convertible_v<Label, std::string_view> && !detail::WrappedPointer<Label, pointer_type> &&
             detail::ShapeArguments<array_layout, Sizes...>)
  explicit View(Label&& label, Sizes... sizes) : View(detail::ViewAlloc<>(std::string_view(label)), sizes...) {}

  /// Allocates with the `options` that view_alloc makes. `sizes` are the run-time extents, or one layout object.
  ///
  /// If the options name a queue that reaches the memory, the initialisation is ordered on that queue and may still be
  /// pending. Otherwise the elements are ready when it returns. Throws an Error for bad extents, or if memory runs out.
  template <class Options, class... Sizes>
    requires(detail::is_view_alloc<Options> && detail::ShapeArguments<array_layout, Sizes...>)
  explicit View(const Options& options, Sizes... sizes) : mapping_(map(options.label.c_str(), sizes...)) {
    static_assert(!std::is_const_v<value_type>, "A view of const cannot allocate: allocate a non-const view first.");
    static_assert(!memory_traits::is_unmanaged, "An unmanaged view cannot allocate: give it a pointer.");
    auto storage =
        detail::make_storage<std::remove_const_t<value_type>, device_type>(options, mapping_.required_span_size());
    data_ = storage.data;
    allocation_ = std::move(storage.allocation);
  }

  /// Wraps memory that the caller owns, which must be in the view's memory space. `sizes` are the run-time extents, or
  /// one layout object.
  ///@{
  template <detail::WrappedPointer<pointer_type> Pointer, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  HEDDLE_FUNCTION explicit View(Pointer&& data, Sizes... sizes) : data_(data), mapping_(map("", sizes...)) {}
  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  HEDDLE_FUNCTION explicit View(std::nullptr_t /*data*/, Sizes... sizes) : mapping_(map("", sizes...)) {}
  ///@}

  /// Takes the next piece of a team's or a thread's scratch, inside a kernel. The elements are not initialised.
  /// `scratch` is `team.team_scratch(level)` or `team.thread_scratch(level)`, and `shmem_size` gives the bytes to ask
  /// the policy for.
  template <class Space, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  HEDDLE_FUNCTION explicit View(const ScratchMemorySpace<Space>& scratch, Sizes... sizes)
      : mapping_(map("", sizes...)) {
    data_ = scratch.template take<value_type>(span());
  }

  /// @cond
  /// Shares `allocation` under another pointer and mapping.
  HEDDLE_FUNCTION View(const detail::Allocation& allocation, pointer_type data, const mapping_type& mapping)
      : data_(data), mapping_(mapping), allocation_(share(allocation)) {}
  /// @endcond

  /// Converts a view of another type, and shares its elements.
  ///
  /// The ranks and static extents must agree, and the elements may gain `const`. The other view's memory space must be
  /// `assignable` to this one's: see SpaceAccessibility. Built-in layouts convert to and from LayoutStride, and to each
  /// other at rank 0 or 1. Throws an Error if the other view's extents or strides do not fit this type.
  template <class... Other>
    requires detail::ViewConverts<traits, ViewTraits<Other...>>
  HEDDLE_FUNCTION View(const View<Other...>& other) : View(other.allocation(), other.data(), remap(other)) {}

  /// The same as `subview(parent, slices...)`.
  template <class... Other, class Slice, class... Slices>
  HEDDLE_FUNCTION View(const View<Other...>& parent, Slice slice, Slices... slices)
      : View(heddle::subview(parent, slice, slices...)) {}

  /// Wraps an mdspan's elements, and does not own them. It is implicit only for an `Unmanaged` view. Needs
  /// `<heddle/mdspan.hpp>`.
  template <detail::MdspanOfRank<traits> M>
    requires std::is_convertible_v<typename M::data_handle_type, pointer_type>
  HEDDLE_FUNCTION explicit(!memory_traits::is_unmanaged) View(const M& span)
      : View(detail::MdspanConversions<View>::from(span)) {}
  /// Converts to an mdspan of the same rank, which owns nothing. Throws an Error if the strides do not fit the mdspan's
  /// layout. Needs `<heddle/mdspan.hpp>`.
  template <detail::MdspanOfRank<traits> M>
    requires std::is_convertible_v<pointer_type, typename M::data_handle_type>
  HEDDLE_FUNCTION operator M() const {
    return M(detail::MdspanConversions<View>::template with_layout<typename M::layout_type>(*this));
  }
  /// An mdspan of the same elements, which owns nothing. Above rank 1 its layout is `layout_stride`. Needs
  /// `<heddle/mdspan.hpp>`.
  HEDDLE_FUNCTION auto to_mdspan() const { return detail::MdspanConversions<View>::template with_layout<void>(*this); }

  /// The element at these integer indices, one for each dimension. The calling code must be able to reach the view's
  /// memory space. Indices are checked only where `HEDDLE_CHECK_BOUNDS` is defined.
  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == dimensions, "A view takes one index for each of its dimensions.");
    static_assert(((std::is_convertible_v<Indices, Index> && !std::is_floating_point_v<Indices>) && ...),
                  "A view's indices are integers.");
    if constexpr (sizeof...(Indices) != dimensions)
      return reference_type(*data_);
    else
      return element(static_cast<Index>(indices)...);
  }

  /// The element at `index` of a view of rank 1.
  template <class I>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator[](I index) const {
    return (*this)(index);
  }

  /// Like `operator()`, but ignores indices beyond the rank.
  template <class... Indices>
  HEDDLE_FUNCTION reference_type access(Indices... indices) const {
    const Index all[max_rank + 1] = {static_cast<Index>(indices)...};
    return element_at(all, std::make_index_sequence<dimensions>());
  }

  /// The number of indices along dimension `r`, or 1 if `r` is at or beyond the rank.
  ///@{
  HEDDLE_FUNCTION constexpr std::size_t extent(int r) const { return static_cast<std::size_t>(extents().extent(r)); }
  HEDDLE_FUNCTION constexpr int extent_int(int r) const { return static_cast<int>(extents().extent(r)); }
  ///@}
  /// The compile-time extent of dimension `r`, or 0 if it is given at run time.
  HEDDLE_FUNCTION static constexpr std::size_t static_extent(int r) { return extents_type::static_extent(r); }
  /// The number of elements, which is the product of the extents.
  HEDDLE_FUNCTION constexpr std::size_t size() const { return static_cast<std::size_t>(extents().size()); }
  /// Whether `size()` is zero.
  HEDDLE_FUNCTION constexpr bool empty() const { return size() == 0; }
  /// The distance from the first element to just past the last, in elements. It includes any gaps.
  HEDDLE_FUNCTION constexpr std::size_t span() const { return static_cast<std::size_t>(mapping_.required_span_size()); }
  /// Whether the elements have no gaps between them.
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return span() == size(); }

  /// The distance between neighbours along dimension `r`, in elements. At or beyond the rank it is `span()`.
  HEDDLE_FUNCTION constexpr std::size_t stride(int r) const
    requires StridedMapping<mapping_type>
  {
    return r < dimensions ? static_cast<std::size_t>(mapping_.stride(r)) : span();
  }
  /// Writes every stride and then the span, so `strides` needs room for `rank + 1` numbers.
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    for (int r = 0; r <= dimensions; ++r) strides[r] = static_cast<Integer>(stride(r));
  }

#define HEDDLE_NUMBERED_STRIDE(r) \
  HEDDLE_FUNCTION constexpr std::size_t stride_##r() const { return stride(r); }
  /// `stride(r)` for the dimension `r` that the name ends with.
  ///@{
  HEDDLE_NUMBERED_STRIDE(0)
  HEDDLE_NUMBERED_STRIDE(1)
  HEDDLE_NUMBERED_STRIDE(2)
  HEDDLE_NUMBERED_STRIDE(3)
  HEDDLE_NUMBERED_STRIDE(4)
  HEDDLE_NUMBERED_STRIDE(5)
  HEDDLE_NUMBERED_STRIDE(6)
  HEDDLE_NUMBERED_STRIDE(7)
  ///@}
#undef HEDDLE_NUMBERED_STRIDE

  /// A layout object with this view's extents and strides, from which a view of the same shape can be made. With a
  /// layout of your own, it is what the mapping's `layout()` returns.
  ///@{
  HEDDLE_FUNCTION constexpr array_layout layout() const
    requires requires(const mapping_type& own) { own.layout(); }
  {
    return mapping_.layout();
  }
  HEDDLE_FUNCTION constexpr array_layout layout() const
    requires detail::BuiltInLayout<array_layout>
  {
    array_layout listed;
    for (int r = 0; r < dimensions; ++r) {
      listed.dimension[r] = extent(r);
      if constexpr (std::is_same_v<array_layout, LayoutStride>) listed.stride[r] = stride(r);
    }
    if constexpr (has_pitch)
      if (stride(second_fastest) != extent(fastest)) listed.stride = stride(second_fastest);
    return listed;
  }
  ///@}

  /// The address of the first element, in the view's memory space.
  ///@{
  HEDDLE_FUNCTION constexpr pointer_type data() const { return data_; }
  HEDDLE_FUNCTION constexpr pointer_type data_handle() const { return data_; }
  ///@}
  /// The function from indices to offsets from `data()`: see LayoutMapping.
  HEDDLE_FUNCTION constexpr const mapping_type& mapping() const { return mapping_; }
  HEDDLE_FUNCTION auto impl_map() const { return detail::ViewMap<View>{*this}; }
  /// The shape, as an Extents.
  HEDDLE_FUNCTION constexpr const extents_type& extents() const { return mapping_.extents(); }
  /// @cond
  HEDDLE_FUNCTION constexpr const detail::Allocation& allocation() const { return allocation_; }
  /// @endcond
  /// Whether `data()` is not null. That includes memory that the view does not own.
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return data_ != nullptr; }
  /// Points the view at other memory, which it does not own.
  HEDDLE_FUNCTION void assign_data(pointer_type data) { *this = View({}, data, mapping_); }
  /// The label of the allocation. It is empty if the view owns nothing.
  std::string label() const { return allocation_.label(); }
  /// How many handles share the allocation, or 0 if the view owns nothing.
  int use_count() const { return allocation_.use_count(); }

  /// @cond
  /// The mapping that a new view of these sizes would have. Bad sizes are refused in the name of `label`.
  template <class... Sizes>
  static mapping_type mapping_for(const char* label, Sizes... sizes) {
    return map(label, sizes...);
  }
  /// @endcond

  /// The bytes that a view of these extents, or of this layout object, needs.
  template <class... Sizes>
  HEDDLE_FUNCTION static std::size_t required_allocation_size(Sizes... sizes) {
    return static_cast<std::size_t>(map("", sizes...).required_span_size()) * sizeof(value_type);
  }
  /// The scratch bytes that a view of this shape takes.
  template <class... Sizes>
  HEDDLE_FUNCTION static std::size_t shmem_size(Sizes... sizes) {
    return detail::align_up(required_allocation_size(sizes...), 8);
  }

 private:
  static constexpr int dimensions = extents_type::rank;
  static constexpr bool is_left = std::is_same_v<array_layout, LayoutLeft>;
  static constexpr bool has_pitch = dimensions > 1 && (is_left || std::is_same_v<array_layout, LayoutRight>);
  static constexpr int fastest = is_left ? 0 : dimensions - 1;
  static constexpr int second_fastest = is_left ? 1 : dimensions - 2;

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION reference_type element(Indices... indices) const {
    HEDDLE_OBSERVE(view_element(data_, mapping_(indices...), &allocation_, extents(), indices...));
    if constexpr (detail::checks_bounds) {
      [[maybe_unused]] int r = 0;
      (check_index(r++, indices), ...);
    }
    return reference_type(data_[mapping_(indices...)]);
  }
  template <std::size_t... R>
  HEDDLE_FUNCTION reference_type element_at(const Index* indices, std::index_sequence<R...> /*ranks*/) const {
    return element(indices[R]...);
  }

  [[gnu::always_inline]] void notify_copy() const {
    using Memory = typename traits::memory_space;
    if constexpr (has_pitch && MemorySpace<Memory>)
      if (!allocation_.is_provably_local() && detail::CopyListener::current != nullptr) [[unlikely]]
        detail::CopyListener::current->on_copy({Memory::host_accessible, !std::is_same_v<Memory, HostSpace>, is_left,
                                                extents().extent(fastest), extents().size()});
  }

  HEDDLE_FUNCTION void check_index(int r, Index index) const {
    HEDDLE_EXPECT(0 <= index && index < extents().extent(r), "a view's index is out of bounds.",
                  detail::fail_index(allocation_.label(), r, index, extents().extent(r)));
  }

  HEDDLE_FUNCTION static detail::Allocation share([[maybe_unused]] const detail::Allocation& allocation) {
    if constexpr (memory_traits::is_unmanaged)
      return {};
    else
      return allocation;
  }

  /// `name` is a label, or the Allocation that knows it.
  template <class Name>
  HEDDLE_FUNCTION static extents_type checked_extents([[maybe_unused]] const Name& name, const Index* given) {
    for (int r = extents_type::rank_dynamic; r < dimensions; ++r)
      HEDDLE_EXPECT(given[r] == extents_type::static_extent(r), "an extent differs from the view's static one.",
                    detail::fail_static_extent(label_of(name), r, given[r], extents_type::static_extent(r)));
    return extents_type(given);
  }
  static const char* label_of(const char* label) { return label; }
  static const char* label_of(const detail::Allocation& allocation) { return allocation.label(); }

  /// Fills in the static extents that are not among the first `count`, or are `unspecified` there.
  HEDDLE_FUNCTION static void add_static_extents(Index* given, int count) {
    for (int r = extents_type::rank_dynamic; r < dimensions; ++r)
      if (r >= count || given[r] == static_cast<Index>(detail::ListedExtents::unspecified))
        given[r] = extents_type::static_extent(r);
  }

  /// An empty view may leave extents out. Generic code may give more than the rank, if they stand for nothing.
  HEDDLE_FUNCTION static void check_extent_count([[maybe_unused]] const char* label, const Index* given, int count) {
    bool is_empty = count == 0;
    for (int r = 0; r < count; ++r) is_empty = is_empty || given[r] == 0;
    bool fits = count >= extents_type::rank_dynamic || is_empty;
    for (int r = dimensions; r < count; ++r) fits = fits && -1 <= given[r] && given[r] <= 1;
    HEDDLE_REQUIRE(fits, "a view takes one extent for each * in its data type.",
                   detail::fail_extent_count(label, count, extents_type::rank_dynamic));
  }

  template <class... Sizes>
  HEDDLE_FUNCTION static mapping_type map(const char* label, Sizes... sizes) {
    constexpr int count = sizeof...(Sizes);
    Index given[max_rank + count] = {static_cast<Index>(sizes)...};
    if constexpr (count < extents_type::rank_dynamic || count > dimensions) check_extent_count(label, given, count);
    add_static_extents(given, count);
    HEDDLE_ON_HOST(check_shape(label, given, nullptr);)
    return mapping_type(checked_extents(label, given));
  }

  HEDDLE_FUNCTION static mapping_type map(const char* /*label*/, const array_layout& layout)
    requires(!detail::BuiltInLayout<array_layout>)
  {
    return mapping_type(layout);
  }

  HEDDLE_FUNCTION static mapping_type map(const char* label, const array_layout& layout)
    requires detail::BuiltInLayout<array_layout>
  {
    Index given[max_rank] = {};
    for (int r = 0; r < dimensions; ++r) given[r] = static_cast<Index>(layout.dimension[r]);
    for (int r = 0; r < extents_type::rank_dynamic; ++r)
      HEDDLE_EXPECT(layout.dimension[r] != array_layout::unspecified, "a view's layout lacks an extent.",
                    detail::fail_layout_extent(label, r));
    add_static_extents(given, dimensions);
    if constexpr (std::is_same_v<array_layout, LayoutStride>) {
      Index strides[max_rank] = {};
      for (int r = 0; r < dimensions; ++r) strides[r] = static_cast<Index>(layout.stride[r]);
      HEDDLE_ON_HOST(check_shape(label, given, strides);)
      return mapping_type(checked_extents(label, given), strides);
    } else {
      HEDDLE_ON_HOST(check_shape(label, given, nullptr);)
      if constexpr (has_pitch) {
        Index strides[max_rank] = {};
        strides[second_fastest] = static_cast<Index>(layout.stride);
        if (strides[second_fastest] > given[fastest]) {
          HEDDLE_EXPECT(extents_type::static_extent(fastest) == 0,
                        "a view whose fastest extent is static has no pitch.", detail::fail_static_pitch(label));
          return mapping_type(checked_extents(label, given), strides);
        }
      }
      return mapping_type(checked_extents(label, given));
    }
  }

  /// Views of scratch are made inside kernels, so the usual case must cost no call.
  static void check_shape(const char* label, const Index* given, const Index* strides) {
    constexpr std::size_t surely_fine = std::size_t{1} << (40 / heddle::max(dimensions, 1));
    bool is_small = strides == nullptr;
    for (int r = 0; r < dimensions; ++r) is_small = is_small && static_cast<std::size_t>(given[r]) < surely_fine;
    if (!is_small) detail::check_shape({label, dimensions, given}, strides, sizeof(value_type));
  }

  template <class Other>
  HEDDLE_FUNCTION static mapping_type remap(const Other& other) {
    if constexpr (std::is_same_v<mapping_type, typename Other::mapping_type>) {
      return other.mapping();
    } else {
      const auto given = other.extents().all();
      // A view that was never allocated converts whatever the static extents are.
      if (other.data() == nullptr && other.size() == 0)
        for (int r = extents_type::rank_dynamic; r < dimensions; ++r)
          if (given[r] != extents_type::static_extent(r)) return {};
      const extents_type shape = checked_extents(other.allocation(), given.data());
      if constexpr (detail::BuiltInLayout<array_layout>) {
        const auto strides = detail::strides_of(other.mapping());
        const mapping_type mapping(shape, strides.data());
        for (int r = 0; r < dimensions; ++r)
          HEDDLE_EXPECT(mapping.stride(r) == strides[r] || given[r] == 1 || other.size() == 0,
                        "a view's strides do not fit the layout that it is converted to.",
                        detail::fail_stride(other.allocation().label(), r, strides[r], mapping.stride(r)));
        return mapping;
      } else {
        return mapping_type(shape);
      }
    }
  }

  pointer_type data_ = nullptr;
  mapping_type mapping_;
  detail::Allocation allocation_;
};

/// Whether two views have the same data pointer, span, extents, layout type and element type, apart from `const`. It
/// does not compare the elements. A kernel may call it.
template <class... A, class... B>
HEDDLE_FUNCTION bool operator==(const View<A...>& a, const View<B...>& b) {
  using Left = View<A...>;
  using Right = View<B...>;
  if constexpr (std::is_same_v<typename Left::const_value_type, typename Right::const_value_type> &&
                std::is_same_v<typename Left::array_layout, typename Right::array_layout> &&
                Left::extents_type::rank == Right::extents_type::rank)
    return a.data() == b.data() && a.span() == b.span() && a.extents().all() == b.extents().all();
  else
    return false;
}

/// Tells the check back end that races anywhere in this view's allocation are deliberate. Elsewhere it does nothing.
template <class... Properties>
void allow_races([[maybe_unused]] const View<Properties...>& view) {
  HEDDLE_OBSERVE(exempt_from_races(view.data()));
}

namespace detail {

template <class A, class B>
void require_same_shape(const char* operation, const A& a, const B& b) {
  if constexpr (A::extents_type::rank == B::extents_type::rank)
    if (a.extents().all() == b.extents().all()) return;
  detail::check_same_shape(operation, {a.allocation().label(), A::extents_type::rank, a.extents().all().data()},
                           {b.allocation().label(), B::extents_type::rank, b.extents().all().data()});
}

}  // namespace detail
}  // namespace heddle
