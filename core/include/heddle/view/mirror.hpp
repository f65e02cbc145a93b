// Mirrors: a view's shape and layout in another memory space.
#pragma once
#include <heddle/view/deep_copy.hpp>

namespace heddle {
namespace detail {

/// A space that is not in a view_alloc says where the mirror lives, but no work is queued on it.
template <class Space, class... More>
auto alloc_in(const Space& space, const More&... more) {
  auto options = heddle::view_alloc(typename Space::memory_space(), more...);
  options.device = detail::device_of_queue(space);
  return options;
}

/// Turns the first argument of a mirror function into view_alloc options.
template <class Where>
auto mirror_options(const Where& where) {
  if constexpr (is_view_alloc<Where>)
    return where;
  else if constexpr (ExecutionSpace<Where>)
    return detail::alloc_in(where);
  else
    return heddle::view_alloc(where);
}

template <class V, class Options, class Memory = typename Options::memory_space>
struct Mirror {
  using type = View<typename V::non_const_data_type, typename V::array_layout, Memory>;
  static constexpr bool is_needed = !std::is_same_v<Memory, typename V::memory_space>;
};
template <class V, class Options>
struct Mirror<V, Options, void> {
  using type = typename V::host_mirror_type;
  static constexpr bool is_needed = !V::memory_space::host_accessible;
};

/// A mapping of the same shape with no gaps, and with a strided view's dimensions in the same order.
template <class V>
typename V::mapping_type packed_mapping(const V& view) {
  if constexpr (std::is_same_v<typename V::array_layout, LayoutStride>)
    return {view.extents(), detail::lower(view).packed_at(nullptr).strides};
  else
    return typename V::mapping_type(view.extents());
}

}  // namespace detail

/// Allocates a view with the extents and layout of `view`, in the space that `where` names. It does not copy the
/// elements.
///
/// `where` is a memory space, an execution space, `WithoutInitializing` or a view_alloc. If it names no memory, the
/// mirror is in memory that the host reaches. An execution space only places the mirror, and no work is queued on it.
/// In a view_alloc, a queue orders the initialisation and only a memory space chooses the memory.
///
/// The mirror is writable, and does not keep the gaps of a slice. Its label is the view's with `_mirror` added, unless
/// a view_alloc gives one.
template <class Where, class... Properties>
auto create_mirror(const Where& where, const View<Properties...>& view) {
  auto options = detail::mirror_options(where);
  using Result = typename detail::Mirror<View<Properties...>, decltype(options)>::type;
  if (options.label.empty()) options.label = view.label() + "_mirror";
  const auto mapping = detail::packed_mapping(view);
  const auto storage = detail::make_storage<typename Result::value_type, typename Result::device_type>(
      options, mapping.required_span_size());
  return Result(storage.allocation, storage.data, mapping);
}

/// Returns `view` itself if it is in the space that `where` names, and otherwise `create_mirror(where, view)`. It does
/// not copy the elements.
///
/// `where` is a memory space, an execution space, `WithoutInitializing` or a view_alloc. If it names no memory, the
/// mirror is in memory that the host reaches. A view of const then always gets a new, writable mirror.
template <class Where, class... Properties>
auto create_mirror_view(const Where& where, const View<Properties...>& view) {
  using Source = View<Properties...>;
  using Options = decltype(detail::mirror_options(where));
  // A host mirror is for writing to, so one of a view of const is a new view.
  constexpr bool needs_writable =
      std::is_void_v<typename Options::memory_space> && std::is_const_v<typename Source::value_type>;
  if constexpr (detail::Mirror<Source, Options>::is_needed || needs_writable)
    return heddle::create_mirror(where, view);
  else if constexpr (std::is_void_v<typename Options::memory_space>)
    return typename Source::host_mirror_type(view);
  else
    return view;
}

/// Allocates a view with the extents and layout of `view`, in memory that the host reaches. Its elements are
/// value-initialised, not copied.
template <class... Properties>
auto create_mirror(const View<Properties...>& view) {
  return heddle::create_mirror(view_alloc(), view);
}
/// Returns a view of the same elements if the host reaches `view`, and otherwise `create_mirror(view)`. A view of const
/// always gets a new, writable mirror.
///
/// It does not copy the elements. Follow it with deep_copy.
///
/// ```cpp
/// const auto host = heddle::create_mirror_view(x);
/// heddle::deep_copy(host, x);
/// ```
template <class... Properties>
auto create_mirror_view(const View<Properties...>& view) {
  return heddle::create_mirror_view(view_alloc(), view);
}
/// Allocates a view with the extents and layout of `view` in `space`, and leaves its elements uninitialised.
template <class Space, class... Properties>
auto create_mirror(WithoutInitializing_t bare, const Space& space, const View<Properties...>& view) {
  return heddle::create_mirror(detail::alloc_in(space, bare), view);
}
/// Returns `view` itself if it is in `space`, and otherwise an uninitialised view of the same extents and layout there.
template <class Space, class... Properties>
auto create_mirror_view(WithoutInitializing_t bare, const Space& space, const View<Properties...>& view) {
  return heddle::create_mirror_view(detail::alloc_in(space, bare), view);
}

/// The values of `view` in the space that `where` names. That is `view` itself if it is there already, and otherwise a
/// new copy.
///
/// `where` is a memory space, an execution space or a view_alloc, and `label` names a new copy. The call waits for all
/// earlier work, and the result is ready to read. If a view_alloc names a queue, the copy is ordered on that queue
/// instead.
///
/// ```cpp
/// const auto host = heddle::create_mirror_view_and_copy(heddle::HostSpace(), u);
/// ```
template <class Where, class... Properties>
auto create_mirror_view_and_copy(const Where& where, const View<Properties...>& view, std::string_view label = {}) {
  using Source = View<Properties...>;
  const auto options = detail::mirror_options(where);
  using Options = std::remove_const_t<decltype(options)>;
  constexpr bool is_queued = ExecutionSpace<typename Options::queue_type>;
  if constexpr (detail::Mirror<Source, Options>::is_needed) {
    // A copy within one space assigns, and so needs elements that have been constructed.
    using Value = typename Source::non_const_value_type;
    constexpr bool constructs = !std::is_trivially_copyable_v<Value> && std::is_default_constructible_v<Value>;
    detail::ViewAlloc<typename Options::queue_type, typename Options::memory_space, constructs, Options::is_sequential>
        bare{label.empty() ? std::string_view(options.label) : label, options.queue, options.device};
    auto mirror = heddle::create_mirror(bare, view);
    if constexpr (is_queued)
      heddle::deep_copy(options.queue, mirror, view);
    else
      heddle::deep_copy(mirror, view);
    return mirror;
  } else {
    if constexpr (!is_queued) fence();
    return view;
  }
}

}  // namespace heddle
