// Giving a view new extents. Other views of the old allocation keep it.
#pragma once
#include <heddle/view/deep_copy.hpp>

namespace heddle {
namespace detail {

template <class T>
concept AllocOption = is_view_alloc<T> || std::is_same_v<T, WithoutInitializing_t> ||
                      std::is_same_v<T, SequentialHostInit_t> || std::is_same_v<T, AllowPadding_t> || ExecutionSpace<T>;

template <AllocOption Option>
auto as_view_alloc(const Option& option) {
  if constexpr (is_view_alloc<Option>)
    return option;
  else
    return heddle::view_alloc(option);
}

template <class Option, class V>
auto options_for(const Option& option, const V& view) {
  auto options = detail::as_view_alloc(option);
  options.label = view.label();
  options.device = detail::device_of<typename V::execution_space>(view.data());
  detail::require_on_device(options.queue, view);
  return options;
}

template <class Mapping>
bool have_same_strides([[maybe_unused]] const Mapping& a, [[maybe_unused]] const Mapping& b) {
  if constexpr (StridedMapping<Mapping>)
    return detail::strides_of(a) == detail::strides_of(b);
  else
    return true;
}

/// Refuses bad sizes while the view is still whole. Only a layout asks for particular strides.
template <class V, class... Sizes>
bool has_shape(const V& view, Sizes... sizes) {
  const auto wanted = V::mapping_for(view.allocation().label(), sizes...);
  return view.is_allocated() && wanted.extents().all() == view.extents().all() &&
         ((std::is_convertible_v<Sizes, Index> && ...) || detail::have_same_strides(wanted, view.mapping()));
}

/// Whether nothing could tell the view's memory from a new allocation of these sizes.
template <class V, class... Sizes>
bool is_as_good_as_new(const V& view, Sizes... sizes) {
  using T = typename V::value_type;
  return detail::has_shape(view, sizes...) && std::is_trivial_v<T> && view.use_count() == 1 &&
         view.allocation().bytes() == view.size() * sizeof(T) &&
         detail::have_same_strides(V::mapping_for("", sizes...), view.mapping());
}

template <class Options, class Queue, class V>
void copy_common_part(const Queue& queue, const V& to, const V& from) {
  using T = typename V::value_type;
  if (to.size() == 0 || from.size() == 0 || !from.is_allocated()) return;
  const Operation operation(Activity::loop, "heddle::resize", queue);
  if constexpr (std::is_trivially_copyable_v<T> && StridedMapping<typename V::mapping_type>) {
    Strided target = detail::lower(to);
    Strided source = detail::lower(from);
    for (int r = 0; r < target.rank; ++r)
      target.extents[r] = source.extents[r] = heddle::min(target.extents[r], source.extents[r]);
    detail::run_copy_plan(queue, CopyPlan::copy(target, source));
  } else {
    auto box = detail::box_of(to);
    for (int d = 0; d < box.rank; ++d) box.end[d] = heddle::min(box.end[d], detail::box_of(from).end[d]);
    const std::conditional_t<Options::initializes, AssignElements<V, V>, CopyConstructElements<V, V>> copy{to, from};
    if constexpr (is_sequential<T, Options>) {
      queue.fence();
      for (Index k = 0; k < box.size(); ++k) box.call(copy, box.point_at(k));
    } else {
      dispatch::for_each(queue, box, copy);
    }
  }
}

}  // namespace detail

// `option` is a view_alloc or one of its options, and `sizes` are extents or a layout.

/// Keeps the elements that are within both the old extents and the new.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, View<Properties...>& view, Sizes... sizes) {
  using V = View<Properties...>;
  if (detail::has_shape(view, sizes...)) return;
  const auto options = detail::options_for(option, view);
  const V resized(options, sizes...);
  using Given = typename decltype(options)::queue_type;
  if constexpr (detail::QueueThatReaches<Given, typename V::memory_space>) {
    detail::copy_common_part<decltype(options)>(options.queue, resized, view);
  } else {
    const auto queue = detail::queue_for(resized);
    fence();
    detail::copy_common_part<decltype(options)>(queue, resized, view);
    queue.fence();
  }
  view = resized;
}

/// Keeps nothing. The old memory is let go first, so that the two need not fit at once.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, View<Properties...>& view, Sizes... sizes) {
  using V = View<Properties...>;
  const auto options = detail::options_for(option, view);
  if constexpr (decltype(options)::initializes) detail::refuse_recording_initialisation();
  if (detail::is_as_good_as_new(view, sizes...) && detail::recording == nullptr) {
    fence();  // Pending work holds no share in the memory, but may still use it.
    if constexpr (std::is_trivial_v<typename V::value_type>)
      detail::initialise<typename V::device_type>(
          options, detail::Storage<typename V::value_type>{view.data(), view.allocation()}, view.size());
  } else {
    view = {};
    view = V(options, sizes...);
  }
}

template <class... Properties, class... Sizes>
void resize(View<Properties...>& view, Sizes... sizes) {
  heddle::resize(view_alloc(), view, sizes...);
}

template <class... Properties, class... Sizes>
void realloc(View<Properties...>& view, Sizes... sizes) {
  heddle::realloc(view_alloc(), view, sizes...);
}

}  // namespace heddle
