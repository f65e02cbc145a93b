#pragma once
#include <heddle/containers/instance_of.hpp>
#include <heddle/view/mirror.hpp>
#include <heddle/view/resize.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {
namespace detail {

enum class NewerSide : char { neither, host, device };

/// Which side of a DualView was changed last, shared among its copies. An empty note says neither.
class SyncNote {
 public:
  static SyncNote make() {
    SyncNote note;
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

/// A view and its host mirror, and a note of which was changed last. Copies and slices share all three.
template <class DataType, class... Properties>
class DualView : public ViewTraits<DataType, Properties...> {
  /// Memory that both sides reach is the host's when it is named with the host's execution space.
  template <class Space>
  static constexpr bool is_device =
      !detail::runs_on_host<typename Space::execution_space> ||
      (std::is_same_v<typename Space::memory_space, typename ViewTraits<DataType, Properties...>::memory_space> &&
       (MemorySpace<Space> || detail::runs_on_host<typename ViewTraits<DataType, Properties...>::execution_space>));

 public:
  using traits = ViewTraits<DataType, Properties...>;
  using t_dev = View<DataType, Properties...>;
  using t_host = View<DataType, typename traits::array_layout, typename t_dev::host_mirror_type::device_type>;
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

  /// Whether the two sides have the same type of device.
  static constexpr bool impl_dualview_is_single_device =
      std::is_same_v<typename t_dev::device_type, typename t_host::device_type>;

  t_dev d_view;
  t_host h_view;

  DualView() = default;

  /// With SequentialHostInit the host's elements are constructed, and the device's are copies of their bytes.
  template <class Label, class... Sizes>
    requires(std::is_convertible_v<Label, std::string_view> || detail::is_view_alloc<Label>)
  explicit DualView(const Label& label, Sizes... sizes) : newer_(detail::SyncNote::make()) {
    const auto options = as_options(label);
    d_view = t_dev(device_option(options), sizes...);
    h_view = heddle::create_mirror_view(host_option(options), d_view);
    if constexpr (is_made_on_host<decltype(options)>) heddle::deep_copy(d_view, h_view);
  }

  /// Takes the two to hold the same values.
  DualView(const t_dev& on_device, const t_host& on_host)
      : d_view(on_device), h_view(on_host), newer_(detail::SyncNote::make()) {
    detail::require_same_shape("DualView", d_view, h_view);
  }

  /// Converts, or with slices takes a subview.
  template <class... Other, class... Slices>
    requires(sizeof...(Slices) > 0 || std::is_convertible_v<View<Other...>, t_dev>)
  DualView(const DualView<Other...>& other, Slices... slices)
      : d_view(other.d_view, slices...), h_view(other.h_view, slices...), newer_(other.newer_), whole_(other.whole_) {
    if constexpr (sizeof...(Slices) > 0)
      if (!whole_ && !other.has_one_side() && d_view.size() != other.d_view.size())
        whole_ = detail::WholeDualView(other);
  }

  HEDDLE_FUNCTION const t_dev& view_device() const { return d_view; }
  HEDDLE_FUNCTION const t_host& view_host() const { return h_view; }
  /// Const, so that `auto&` binds to it.
  template <class Space>
  HEDDLE_FUNCTION std::add_const_t<std::conditional_t<is_device<Space>, t_dev, t_host>> view() const {
    if constexpr (is_device<Space>)
      return d_view;
    else
      return h_view;
  }

  /// 1 for the device's side, and 0 for the host's.
  template <class Space>
  static constexpr int get_device_side() {
    return is_device<Space> ? 1 : 0;
  }

  void modify_host() const { modify(Newer::host); }
  void modify_device() const { modify(Newer::device); }
  void clear_sync_state() const { newer_.set(Newer::neither); }
  bool need_sync_host() const { return newer_.get() == Newer::device; }
  bool need_sync_device() const { return newer_.get() == Newer::host; }

  /// Each takes an optional queue. The note covers the whole DualView, so a slice syncs all of it, and waits.
  template <class... Queue>
  void sync_host(const Queue&... queue) const {
    copy_if(need_sync_host(), h_view, d_view, queue...);
  }
  template <class... Queue>
  void sync_device(const Queue&... queue) const {
    copy_if(need_sync_device(), d_view, h_view, queue...);
  }

  template <class Space>
  void modify() const {
    modify(is_device<Space> ? Newer::device : Newer::host);
  }
  template <class Space>
  bool need_sync() const {
    return is_device<Space> ? need_sync_device() : need_sync_host();
  }
  template <class Space, class... Queue>
  void sync(const Queue&... queue) const {
    if constexpr (is_device<Space>)
      sync_device(queue...);
    else
      sync_host(queue...);
  }

  // Each of these takes an optional option first, as a view's does. Other copies and slices keep the old memory.

  /// Keeps the newer side's values, and marks the other side as needing them. With SequentialHostInit both have them.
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

  HEDDLE_FUNCTION std::size_t extent(int r) const { return d_view.extent(r); }
  HEDDLE_FUNCTION int extent_int(int r) const { return d_view.extent_int(r); }
  HEDDLE_FUNCTION std::size_t span() const { return d_view.span(); }
  template <class Integer>
  HEDDLE_FUNCTION void stride(Integer* strides) const {
    d_view.stride(strides);
  }
  HEDDLE_FUNCTION bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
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
      detail::tell_of_modify(d_view.allocation().label(), side == Newer::device ? d_view.data() : h_view.data(),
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
      detail::tell_of_sync(d_view.allocation().label(), to.data(), need_sync_device());
    if constexpr (std::is_const_v<typename traits::value_type>)
      detail::fail("DualView \"%s\" is of const, and cannot be synced.", d_view.allocation().label());
    else
      heddle::deep_copy(queue..., to, from);
    clear_sync_state();
  }

  mutable detail::SyncNote newer_;
  detail::WholeDualView whole_;
};

template <class T>
inline constexpr bool is_dual_view_v = detail::is_instance_of<DualView, T>;
template <class T>
struct is_dual_view : std::bool_constant<is_dual_view_v<T>> {};

template <class... Properties, class... Slices>
auto subview(const DualView<Properties...>& parent, Slices... slices) {
  using Slice = Subview<typename DualView<Properties...>::t_dev, Slices...>;
  return DualView<typename Slice::data_type, typename Slice::array_layout, typename Slice::device_type>(parent,
                                                                                                        slices...);
}

/// Copies the source's newer side.
template <class... To, class... From>
void deep_copy(const DualView<To...>& to, const DualView<From...>& from) {
  to.copy_from(from);
}
template <ExecutionSpace Queue, class... To, class... From>
void deep_copy(const Queue& queue, const DualView<To...>& to, const DualView<From...>& from) {
  to.copy_from(from, queue);
}

template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, DualView<Properties...>& view, Sizes... sizes) {
  view.resize(option, sizes...);
}
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, DualView<Properties...>& view, Sizes... sizes) {
  view.realloc(option, sizes...);
}
template <class... Properties, class... Sizes>
void resize(DualView<Properties...>& view, Sizes... sizes) {
  view.resize(sizes...);
}
template <class... Properties, class... Sizes>
void realloc(DualView<Properties...>& view, Sizes... sizes) {
  view.realloc(sizes...);
}

}  // namespace heddle
