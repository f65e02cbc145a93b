#pragma once
#include <heddle/containers/instance_of.hpp>
#include <heddle/view/mirror.hpp>
#include <heddle/view/resize.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {
namespace detail {

enum class NewerSide : char { neither, host, device };

/// Which side of a DualView was changed last, shared among its copies. An empty note says neither.
class ModifiedFlag {
 public:
  static ModifiedFlag make() {
    ModifiedFlag note;
    note.side_ = new NewerSide();
    note.owner_ = Allocation("", note.side_, sizeof(NewerSide),
                             [](void* side, std::size_t) { delete static_cast<NewerSide*>(side); });
    return note;
  }

  NewerSide get() const { return side_ != nullptr ? *side_ : NewerSide::neither; }
  void set(NewerSide side) {
    if (side == get()) return;
    if (side_ == nullptr) *this = make();
    *side_ = side;
  }

 private:
  Allocation owner_;
  NewerSide* side_ = nullptr;
};

/// The DualView that a slice was cut from, with its type erased. Empty in one that is whole.
class WholeDualView {
 public:
  WholeDualView() = default;
  template <class Dual>
  explicit WholeDualView(const Dual& whole)
      : owner_("", new Dual(whole), sizeof(Dual), [](void* dual, std::size_t) { delete static_cast<Dual*>(dual); }),
        sync_([](const void* dual) {
          static_cast<const Dual*>(dual)->sync_host();
          static_cast<const Dual*>(dual)->sync_device();
        }) {}

  explicit operator bool() const { return sync_ != nullptr; }
  /// Brings the older side up to date.
  void sync() const { sync_(owner_.data()); }

 private:
  Allocation owner_;
  void (*sync_)(const void* dual) = nullptr;
};

}  // namespace detail

/// A view, its host mirror, and a flag that says which was modified last.
///
/// The template arguments are those of a `View`. Call `modify_host` or `modify_device` when you change a side, and
/// `sync_device` or `sync_host` before you use the other. Copies and slices share both views and the flag. If the host
/// can reach the view's memory, the mirror is the view itself and a sync copies nothing.
///
/// ```cpp
/// heddle::DualView<double*> x("x", n);
/// x.view_host()(0) = 1;
/// x.modify_host();
/// x.sync_device();
/// const auto on_device = x.view_device();
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { on_device(i) *= 2; });
/// x.modify_device();
/// x.sync_host();
/// ```
template <class DataType, class... Properties>
class DualView : public ViewTraits<DataType, Properties...> {
  /// Memory that both sides reach is the host's when it is named with the host's execution space.
  template <class Space>
  static constexpr bool is_device =
      !detail::runs_on_host<typename Space::execution_space> ||
      (std::is_same_v<typename Space::memory_space, typename ViewTraits<DataType, Properties...>::memory_space> &&
       (MemorySpace<Space> || detail::runs_on_host<typename ViewTraits<DataType, Properties...>::execution_space>));

 public:
  /// The `ViewTraits` of the device's view.
  using traits = ViewTraits<DataType, Properties...>;
  /// The type of the device's view.
  using t_dev = View<DataType, Properties...>;
  /// The type of the host's view.
  using t_host = View<DataType, typename traits::array_layout, typename t_dev::host_mirror_type::device_type>;
  /// A variant of `t_dev` or `t_host`. `const` has const elements, and `um` is unmanaged. `randomread` is a hint that
  /// has no effect.
  ///@{
  using t_dev_const = typename t_dev::const_type;
  using t_host_const = typename t_host::const_type;
  using t_dev_const_randomread = View<typename traits::const_data_type, typename traits::array_layout,
                                      typename traits::device_type, MemoryTraits<RandomAccess>>;
  using t_host_const_randomread = t_host_const;
  using t_dev_um = View<DataType, typename traits::array_layout, typename traits::device_type, MemoryUnmanaged>;
  using t_host_um = View<DataType, typename traits::array_layout, typename t_host::device_type, MemoryUnmanaged>;
  using t_dev_const_um = typename t_dev_um::const_type;
  using t_host_const_um = typename t_host_um::const_type;
  using t_dev_const_randomread_um = t_dev_const_um;
  using t_host_const_randomread_um = t_host_const_um;
  ///@}

  /// Whether the two sides have the same type of device.
  static constexpr bool impl_dualview_is_single_device =
      std::is_same_v<typename t_dev::device_type, typename t_host::device_type>;

  /// The device's view.
  t_dev d_view;
  /// The host's view.
  t_host h_view;

  /// Makes a `DualView` with no memory.
  DualView() = default;

  /// Allocates both sides with these extents. `label` is a string or a `view_alloc`.
  ///
  /// For elements that are themselves views, give `view_alloc(label, SequentialHostInit)`. The host's elements are then
  /// constructed, and the device's are copies of their bytes.
  template <class Label, class... Sizes>
    requires(std::is_convertible_v<Label, std::string_view> || detail::is_view_alloc<Label>)
  explicit DualView(const Label& label, Sizes... sizes) : newer_(detail::ModifiedFlag::make()) {
    const auto options = as_options(label);
    d_view = t_dev(device_option(options), sizes...);
    h_view = heddle::create_mirror_view(host_option(options), d_view);
    if constexpr (is_made_on_host<decltype(options)>) heddle::deep_copy(d_view, h_view);
  }

  /// Pairs two views, which it takes to hold the same values. Throws `Error` if their extents differ.
  DualView(const t_dev& on_device, const t_host& on_host)
      : d_view(on_device), h_view(on_host), newer_(detail::ModifiedFlag::make()) {
    detail::require_same_shape("DualView", d_view, h_view);
  }

  /// Converts from another `DualView`, or with `slices` takes a subview of it. The two share their memory and the flag.
  template <class... Other, class... Slices>
    requires(sizeof...(Slices) > 0 || std::is_convertible_v<View<Other...>, t_dev>)
  DualView(const DualView<Other...>& other, Slices... slices)
      : d_view(other.d_view, slices...), h_view(other.h_view, slices...), newer_(other.newer_), whole_(other.whole_) {
    if constexpr (sizeof...(Slices) > 0)
      if (!whole_ && !other.has_one_side() && d_view.size() != other.d_view.size())
        whole_ = detail::WholeDualView(other);
  }

  /// The device's view. This does not sync it.
  HEDDLE_FUNCTION const t_dev& view_device() const { return d_view; }
  /// The host's view. This does not sync it.
  HEDDLE_FUNCTION const t_host& view_host() const { return h_view; }
  /// The view of the side that `Space` names. This does not sync it. The result is const, so that `auto&` binds to it.
  template <class Space>
  HEDDLE_FUNCTION std::add_const_t<std::conditional_t<is_device<Space>, t_dev, t_host>> view() const {
    if constexpr (is_device<Space>)
      return d_view;
    else
      return h_view;
  }

  /// 1 if `Space` names the device's side, and 0 if it names the host's.
  template <class Space>
  static constexpr int get_device_side() {
    return is_device<Space> ? 1 : 0;
  }

  /// Marks this side as modified, so that the next sync of the other side copies it. Throws `Error` if the other side
  /// is marked, as one change would be lost. Does nothing if both sides are the same memory.
  ///@{
  void modify_host() const { modify(Newer::host); }
  void modify_device() const { modify(Newer::device); }
  ///@}
  /// Marks neither side as modified, and copies nothing.
  void clear_sync_state() const { newer_.set(Newer::neither); }
  /// Whether the device's side is marked as modified.
  bool need_sync_host() const { return newer_.get() == Newer::device; }
  /// Whether the host's side is marked as modified.
  bool need_sync_device() const { return newer_.get() == Newer::host; }

  /// Brings this side up to date if the other is marked as modified, and clears the mark.
  ///
  /// With no queue the copy waits for all earlier work, and has finished on return. With a queue it runs there, and may
  /// not have finished. The mark covers the whole `DualView`, so a slice syncs all of it, and waits.
  ///
  /// Throws `Error` if a copy is needed and the elements are const. A graph cannot record it.
  ///@{
  template <class... Queue>
  void sync_host(const Queue&... queue) const {
    copy_if(need_sync_host(), h_view, d_view, queue...);
  }
  template <class... Queue>
  void sync_device(const Queue&... queue) const {
    copy_if(need_sync_device(), d_view, h_view, queue...);
  }
  ///@}

  /// Does `modify_device` or `modify_host`, for the side that `Space` names.
  template <class Space>
  void modify() const {
    modify(is_device<Space> ? Newer::device : Newer::host);
  }
  /// Whether the side that `Space` names is out of date.
  template <class Space>
  bool need_sync() const {
    return is_device<Space> ? need_sync_device() : need_sync_host();
  }
  /// Does `sync_device` or `sync_host`, for the side that `Space` names. It takes an optional queue.
  template <class Space, class... Queue>
  void sync(const Queue&... queue) const {
    if constexpr (is_device<Space>)
      sync_device(queue...);
    else
      sync_host(queue...);
  }

  /// Changes the extents, and keeps the newer side's values within both the old extents and the new.
  ///
  /// That side, or the device's if neither was newer, is then marked as modified, so sync the other before you use it.
  /// `option` is as for a view's `resize`, and with `SequentialHostInit` both sides are up to date. Other copies and
  /// slices keep the old memory. It does nothing if the extents are the same.
  ///@{
  template <detail::AllocOption Option, class... Sizes>
  void resize(const Option& option, Sizes... sizes) {
    if (detail::has_shape(d_view, sizes...)) return;
    if constexpr (is_made_on_host<Option>) sync_host();
    if (is_made_on_host<Option> || need_sync_device()) {
      t_host resized = h_view;
      heddle::resize(host_option(option), resized, sizes...);
      heddle::realloc(device_option(option), d_view, sizes...);
      *this = DualView(d_view, resized);
      modify_host();
      if constexpr (is_made_on_host<Option>) sync_device();
    } else {
      t_dev resized = d_view;
      heddle::resize(device_option(option), resized, sizes...);
      *this = DualView(resized, heddle::create_mirror_view(host_option(option), resized));
      modify_device();
    }
  }
  template <class... Sizes>
    requires(!(detail::AllocOption<Sizes> || ...))
  void resize(Sizes... sizes) {
    resize(view_alloc(), sizes...);
  }
  ///@}

  /// Changes the extents, drops the values, and marks neither side as modified. `option` is as for a view's `realloc`.
  /// Other copies and slices keep the old memory.
  ///@{
  template <detail::AllocOption Option, class... Sizes>
  void realloc(const Option& option, Sizes... sizes) {
    // A mirror that is the view itself would keep the old memory from being reused or freed first.
    const bool had_one_side = has_one_side();
    if (had_one_side) h_view = {};
    try {
      heddle::realloc(device_option(option), d_view, sizes...);
    } catch (...) {
      if (had_one_side) h_view = heddle::create_mirror_view(host_option(option), d_view);
      throw;
    }
    *this = DualView(d_view, heddle::create_mirror_view(host_option(option), d_view));
    if constexpr (is_made_on_host<Option>) heddle::deep_copy(d_view, h_view);
  }
  template <class... Sizes>
    requires(!(detail::AllocOption<Sizes> || ...))
  void realloc(Sizes... sizes) {
    realloc(view_alloc(), sizes...);
  }
  ///@}

  /// @cond
  /// What `deep_copy` does. It takes an optional queue.
  template <class... Other, class... Queue>
  void copy_from(const DualView<Other...>& from, const Queue&... queue) const {
    detail::refuse_recording("a deep_copy of a DualView");
    const Newer side = from.need_sync_device() ? Newer::host : Newer::device;
    if (side == Newer::host)
      heddle::deep_copy(queue..., h_view, from.h_view);
    else
      heddle::deep_copy(queue..., d_view, from.d_view);
    if (!whole_ || newer_.get() == Newer::neither || newer_.get() == side) {
      clear_sync_state();
      modify(side);
    } else if (side == Newer::host) {
      // The rest of the whole is newer on the other side, so the note stands and both sides get the values.
      heddle::deep_copy(queue..., d_view, h_view);
    } else {
      heddle::deep_copy(queue..., h_view, d_view);
    }
  }
  /// @endcond

  /// What the `View` member of this name gives for the device's view.
  ///@{
  HEDDLE_FUNCTION std::size_t extent(int r) const { return d_view.extent(r); }
  HEDDLE_FUNCTION int extent_int(int r) const { return d_view.extent_int(r); }
  HEDDLE_FUNCTION std::size_t span() const { return d_view.span(); }
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    d_view.stride(strides);
  }
  HEDDLE_FUNCTION bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  ///@}
  /// Whether both sides have memory.
  HEDDLE_FUNCTION bool is_allocated() const { return d_view.is_allocated() && h_view.is_allocated(); }

 private:
  template <class, class...>
  friend class DualView;

  using Newer = detail::NewerSide;

  static constexpr bool is_one_view = traits::memory_space::host_accessible;

  bool has_one_side() const { return d_view.data() == h_view.data(); }

  template <class Option>
  static auto as_options(const Option& option) {
    if constexpr (detail::is_view_alloc<Option>)
      return option;
    else
      return heddle::view_alloc(option);
  }
  template <class Option>
  using Options = decltype(as_options(std::declval<Option>()));

  /// Elements such as views belong to the host's side, and the device's side only borrows their bytes.
  template <class Option>
  static constexpr bool is_made_on_host = Options<Option>::is_sequential && !is_one_view;

  /// A queue or a memory space is for the device's side only.
  template <class Option>
  static auto host_option(const Option& /*option*/) {
    return detail::ViewAlloc<detail::NoQueue, void, Options<Option>::initializes, Options<Option>::is_sequential>();
  }

  template <class Option>
  static auto device_option(const Option& option) {
    using Given = Options<Option>;
    Given given = as_options(option);
    if constexpr (is_made_on_host<Option>)
      return detail::ViewAlloc<typename Given::queue_type, typename Given::memory_space, false>{
          given.label, given.queue, given.device};
    else
      return given;
  }

  void modify(Newer side) const {
    detail::refuse_recording("marking a DualView");
    if (has_one_side()) return;
    if (newer_.get() != Newer::neither && newer_.get() != side)
      detail::fail("DualView \"%s\" was modified on both sides, and one change would be lost. Sync it between the two.",
                   d_view.allocation().label());
    newer_.set(side);
    if (detail::is_watched(detail::topic::dual_views)) [[unlikely]]
      detail::notify_modify(d_view.allocation().label(), side == Newer::device ? d_view.data() : h_view.data(),
                            side == Newer::device);
  }

  template <class To, class From, class... Queue>
  void copy_if(bool is_needed, [[maybe_unused]] const To& to, [[maybe_unused]] const From& from,
               [[maybe_unused]] const Queue&... queue) const {
    detail::refuse_recording("syncing a DualView");
    if constexpr (is_one_view && sizeof...(Queue) == 0 && !std::is_same_v<typename traits::memory_space, HostSpace>)
      heddle::fence();
    if (!is_needed) return;
    if (whole_) return whole_.sync();
    if (detail::is_watched(detail::topic::dual_views)) [[unlikely]]
      detail::notify_sync(d_view.allocation().label(), to.data(), need_sync_device());
    if constexpr (std::is_const_v<typename traits::value_type>)
      detail::fail("DualView \"%s\" is of const, and cannot be synced.", d_view.allocation().label());
    else
      heddle::deep_copy(queue..., to, from);
    clear_sync_state();
  }

  mutable detail::ModifiedFlag newer_;
  detail::WholeDualView whole_;
};

/// Whether `T`, which may be const, is a `DualView`.
template <class T>
inline constexpr bool is_dual_view_v = detail::is_instance_of<DualView, T>;
/// `is_dual_view_v` as a type trait.
template <class T>
struct is_dual_view : std::bool_constant<is_dual_view_v<T>> {};

/// Slices both sides of a `DualView`. The result shares the parent's flag, so syncing it syncs the whole parent.
template <class... Properties, class... Slices>
auto subview(const DualView<Properties...>& parent, Slices... slices) {
  using Slice = Subview<typename DualView<Properties...>::t_dev, Slices...>;
  return DualView<typename Slice::data_type, typename Slice::array_layout, typename Slice::device_type>(parent,
                                                                                                        slices...);
}

/// Copies the newer side of a `DualView` to the same side of `to`, and marks that side as modified.
///
/// If neither side of `from` is newer, it copies the device's. A copy into a slice keeps the unsynced changes in the
/// rest of the parent. With no queue it waits. A graph cannot record it.
///@{
template <class... To, class... From>
void deep_copy(const DualView<To...>& to, const DualView<From...>& from) {
  to.copy_from(from);
}
template <ExecutionSpace Queue, class... To, class... From>
void deep_copy(const Queue& queue, const DualView<To...>& to, const DualView<From...>& from) {
  to.copy_from(from, queue);
}
///@}

/// Changes a `DualView`'s extents and keeps its values, as `DualView::resize` does with this option.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, DualView<Properties...>& view, Sizes... sizes) {
  view.resize(option, sizes...);
}
/// Changes a `DualView`'s extents and drops its values, as `DualView::realloc` does with this option.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, DualView<Properties...>& view, Sizes... sizes) {
  view.realloc(option, sizes...);
}
/// Changes a `DualView`'s extents and keeps its values, as `DualView::resize` does.
template <class... Properties, class... Sizes>
void resize(DualView<Properties...>& view, Sizes... sizes) {
  view.resize(sizes...);
}
/// Changes a `DualView`'s extents and drops its values, as `DualView::realloc` does.
template <class... Properties, class... Sizes>
void realloc(DualView<Properties...>& view, Sizes... sizes) {
  view.realloc(sizes...);
}

}  // namespace heddle
