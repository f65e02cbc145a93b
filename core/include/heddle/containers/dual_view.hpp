#pragma once
#include <heddle/view/mirror.hpp>
#include <heddle/view/resize.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {
namespace detail {

enum class NewerSide : char { neither, host, device };

}  // namespace detail

/// A view and its host mirror, and a note of which was changed last. Copies of a DualView share all three.
template <class DataType, class... Properties>
class DualView : public ViewTraits<DataType, Properties...> {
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

  using Newer = detail::NewerSide;
  using Note = View<Newer, HostSpace>;

  t_dev d_view;
  t_host h_view;

  DualView() = default;

  template <class Label, class... Sizes>
    requires(!AnyView<Label> && !requires { typename Label::Note; })
  explicit DualView(const Label& label, Sizes... sizes) : d_view(label, sizes...), h_view(create_mirror_view(d_view)) {}

  /// Takes the two to hold the same values.
  DualView(const t_dev& on_device, const t_host& on_host) : d_view(on_device), h_view(on_host) {
    detail::require_same_shape("DualView", d_view, h_view);
  }

  /// Converts, or with slices takes a subview.
  template <class... Other, class... Slices>
    requires(sizeof...(Slices) > 0 || std::is_convertible_v<View<Other...>, t_dev>)
  DualView(const DualView<Other...>& other, Slices... slices)
      : d_view(other.d_view, slices...), h_view(other.h_view, slices...), newer_(other.note()) {}

  HEDDLE_FUNCTION const t_dev& view_device() const { return d_view; }
  HEDDLE_FUNCTION const t_host& view_host() const { return h_view; }
  template <class Space>
  HEDDLE_FUNCTION const auto& view() const {
    if constexpr (is_device<Space>)
      return d_view;
    else
      return h_view;
  }

  void modify_host() const { modify(Newer::host); }
  void modify_device() const { modify(Newer::device); }
  void clear_sync_state() const { newer_() = Newer::neither; }
  bool need_sync_host() const { return newer_() == Newer::device; }
  bool need_sync_device() const { return newer_() == Newer::host; }

  /// Each takes an optional queue.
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

  /// Keeps the newer side's values, and marks the other side as needing them.
  template <class... Sizes>
  void resize(Sizes... sizes) {
    if (detail::has_shape(d_view, sizes...)) return;
    const bool host_is_newer = need_sync_device();
    newer_ = Note("");
    if (host_is_newer) {
      heddle::resize(h_view, sizes...);
      heddle::realloc(d_view, sizes...);
      modify_host();
    } else {
      heddle::resize(d_view, sizes...);
      h_view = create_mirror_view(d_view);
      modify_device();
    }
  }
  template <class... Sizes>
  void realloc(Sizes... sizes) {
    heddle::realloc(d_view, sizes...);
    h_view = create_mirror_view(d_view);
    newer_ = Note("");
  }

  HEDDLE_FUNCTION std::size_t extent(int r) const { return d_view.extent(r); }
  HEDDLE_FUNCTION int extent_int(int r) const { return d_view.extent_int(r); }
  HEDDLE_FUNCTION std::size_t span() const { return d_view.span(); }
  HEDDLE_FUNCTION bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  HEDDLE_FUNCTION bool is_allocated() const { return d_view.is_allocated() && h_view.is_allocated(); }
  const Note& note() const { return newer_; }

 private:
  static constexpr bool is_one_view = traits::memory_space::host_accessible;
  template <class Space>
  static constexpr bool is_device = std::is_same_v<typename Space::memory_space, typename traits::memory_space> ||
                                    !detail::runs_on_host<typename Space::execution_space>;

  void modify(Newer side) const {
    detail::refuse_recording("marking a DualView");
    if (d_view.data() == h_view.data()) return;
    if (newer_() != Newer::neither && newer_() != side)
      detail::fail("DualView \"%s\" was modified on both sides, and one change would be lost. Sync it between the two.",
                   d_view.allocation().label());
    newer_() = side;
  }

  template <class To, class From, class... Queue>
  void copy_if(bool is_needed, [[maybe_unused]] const To& to, [[maybe_unused]] const From& from,
               [[maybe_unused]] const Queue&... queue) const {
    detail::refuse_recording("syncing a DualView");
    if constexpr (is_one_view && sizeof...(Queue) == 0 && !std::is_same_v<typename traits::memory_space, HostSpace>)
      fence();
    if (!is_needed) return;
    if constexpr (std::is_const_v<typename traits::value_type>)
      detail::fail("DualView \"%s\" is of const, and cannot be synced.", d_view.allocation().label());
    else
      deep_copy(queue..., to, from);
    clear_sync_state();
  }

  Note newer_{""};
};

template <class... Properties, class... Slices>
auto subview(const DualView<Properties...>& parent, Slices... slices) {
  using Slice = Subview<typename DualView<Properties...>::t_dev, Slices...>;
  return DualView<typename Slice::data_type, typename Slice::array_layout, typename Slice::device_type>(parent,
                                                                                                        slices...);
}

/// Copies the source's newer side.
template <class... To, class... From>
void deep_copy(const DualView<To...>& to, const DualView<From...>& from) {
  to.clear_sync_state();
  if (from.need_sync_device()) {
    deep_copy(to.h_view, from.h_view);
    to.modify_host();
  } else {
    deep_copy(to.d_view, from.d_view);
    to.modify_device();
  }
}

template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& /*option*/, DualView<Properties...>& view, Sizes... sizes) {
  view.resize(sizes...);
}
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& /*option*/, DualView<Properties...>& view, Sizes... sizes) {
  view.realloc(sizes...);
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
