// Giving a view new extents. Other views of the old allocation keep it.
#pragma once
#include <heddle/view/deep_copy.hpp>

namespace heddle {
namespace detail {

template <class T>
concept AllocOption = is_view_alloc<T> || std::is_same_v<T, WithoutInitializing_t> || ExecutionSpace<T>;

template <class Option, class V>
auto options_for(const Option& option, const V& view) {
  auto options = [&] {
    if constexpr (is_view_alloc<Option>)
      return option;
    else
      return view_alloc(option);
  }();
  options.label = view.label();
  return options;
}

template <class V, class... Sizes>
bool has_shape(const V& view, Sizes... sizes) {
  const V wanted(nullptr, sizes...);  // Refuses bad extents while the view is still whole.
  return view.is_allocated() && wanted.extents().all() == view.extents().all();
}

template <class Queue, class V>
void copy_common_part(const Queue& queue, const V& to, const V& from) {
  if (to.size() == 0 || from.size() == 0 || !from.is_allocated()) return;
  const Operation operation(Activity::loop, "heddle::resize", queue);
  if constexpr (std::is_trivially_copyable_v<typename V::value_type> && StridedMapping<typename V::mapping_type>) {
    Strided target = lower(to);
    Strided source = lower(from);
    for (int r = 0; r < target.rank; ++r)
      target.extents[r] = source.extents[r] = heddle::min(target.extents[r], source.extents[r]);
    run_copy_plan(queue, CopyPlan::copy(target, source));
  } else {
    auto box = box_of(to);
    for (int d = 0; d < box.rank; ++d) box.end[d] = heddle::min(box.end[d], box_of(from).end[d]);
    assign_elements(queue, box, to, from);
  }
}

}  // namespace detail

// `option` is WithoutInitializing, a queue or a view_alloc, and `sizes` are extents or a layout.

/// Keeps the elements that are within both the old extents and the new.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, View<Properties...>& view, Sizes... sizes) {
  using V = View<Properties...>;
  if (detail::has_shape(view, sizes...)) return;
  const auto options = detail::options_for(option, view);
  const V resized(options, sizes...);
  if constexpr (ExecutionSpace<decltype(options.queue)>) {
    detail::copy_common_part(options.queue, resized, view);
  } else {
    const typename V::execution_space queue;
    fence();
    detail::copy_common_part(queue, resized, view);
    queue.fence();
  }
  view = resized;
}

/// Keeps nothing. The old memory is let go first, so that the two need not fit at once.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, View<Properties...>& view, Sizes... sizes) {
  const auto options = detail::options_for(option, view);
  if (!detail::has_shape(view, sizes...)) {
    view = {};
    view = View<Properties...>(options, sizes...);
  } else if constexpr (decltype(options)::initializes && ExecutionSpace<decltype(options.queue)>) {
    deep_copy(options.queue, view, typename View<Properties...>::value_type());
  } else if constexpr (decltype(options)::initializes) {
    deep_copy(view, typename View<Properties...>::value_type());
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
