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
bool can_reuse_allocation(const V& view, Sizes... sizes) {
  using T = typename V::value_type;
  return detail::has_shape(view, sizes...) && std::is_trivial_v<T> && view.use_count() == 1 &&
         view.allocation().bytes() == view.size() * sizeof(T) &&
         detail::have_same_strides(V::mapping_for("", sizes...), view.mapping());
}

/// Whether a resize zeroes only the elements that it does not copy. On a CPU all are zeroed first, so that each page is
/// first touched by the thread that will work on it.
template <class V, class Options, class T = typename V::value_type>
inline constexpr bool zeroes_only_new_part = Options::initializes && std::is_trivial_v<T> && is_word<T> &&
                                             !V::memory_space::host_accessible && V::rank() > 0 &&
                                             (std::is_same_v<typename V::array_layout, LayoutLeft> ||
                                              std::is_same_v<typename V::array_layout, LayoutRight>);

/// A slab for each dimension that has grown.
template <class Queue, class V>
void zero_new_part(const Queue& queue, const V& to, const V& from) {
  const Operation operation(Activity::loop, "heddle::initialize_view", queue);
  constexpr char zeros[CopyPlan::widest_word] = {};
  Strided rest = detail::lower(to);
  for (int r = 0; r < rest.rank; ++r) {
    Strided slab = rest;
    rest.extents[r] = heddle::min<Index>(rest.extents[r], from.is_allocated() ? from.extent(r) : 0);
    slab.extents[r] -= rest.extents[r];
    if (slab.packed_bytes() == 0) continue;
    slab.data += rest.extents[r] * slab.strides[r] * slab.element_bytes;
    detail::run_copy_plan(queue, CopyPlan::fill(slab, zeros));
  }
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

/// `resize(view, sizes...)` with options for the new allocation.
///
/// `option` is a view_alloc, `WithoutInitializing`, `SequentialHostInit`, `AllowPadding` or a queue. With a queue that
/// reaches the view, the work is ordered on that queue. Otherwise it has finished when the call returns.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void resize(const Option& option, View<Properties...>& view, Sizes... sizes) {
  using V = View<Properties...>;
  if (detail::has_shape(view, sizes...)) return;
  const auto options = detail::options_for(option, view);
  using Options = std::remove_const_t<decltype(options)>;
  using Given = typename Options::queue_type;
  constexpr bool zeroes_later = detail::zeroes_only_new_part<V, Options>;
  if constexpr (zeroes_later) detail::refuse_recording_initialisation();
  using Bare = detail::ViewAlloc<Given, typename Options::memory_space, false>;
  const V resized(std::conditional_t<zeroes_later, Bare, Options>(options.label, options.queue, options.device),
                  sizes...);
  const auto fill = [&](const auto& queue) {
    if constexpr (zeroes_later) detail::zero_new_part(queue, resized, view);
    detail::copy_common_part<Options>(queue, resized, view);
  };
  if constexpr (detail::QueueThatReaches<Given, typename V::memory_space>) {
    fill(options.queue);
  } else {
    const auto queue = detail::queue_for(resized);
    fence();
    fill(queue);
    queue.fence();
  }
  view = resized;
}

/// `realloc(view, sizes...)` with options for the new allocation.
///
/// `option` is a view_alloc, `WithoutInitializing`, `SequentialHostInit`, `AllowPadding` or a queue. With a queue that
/// reaches the view, the work is ordered on that queue. Otherwise it has finished when the call returns.
template <detail::AllocOption Option, class... Properties, class... Sizes>
void realloc(const Option& option, View<Properties...>& view, Sizes... sizes) {
  using V = View<Properties...>;
  const auto options = detail::options_for(option, view);
  if constexpr (decltype(options)::initializes) detail::refuse_recording_initialisation();
  if (detail::can_reuse_allocation(view, sizes...) && detail::recording == nullptr) {
    fence();  // Pending work holds no share in the memory, but may still use it.
    if constexpr (std::is_trivial_v<typename V::value_type>)
      detail::initialise<typename V::device_type>(
          options, detail::Storage<typename V::value_type>{view.data(), view.allocation()}, view.size());
  } else {
    view = {};
    view = V(options, sizes...);
  }
}

/// Gives `view` new extents, and keeps the elements that are within both the old extents and the new.
///
/// `sizes` are the run-time extents, or one layout object. It does nothing if the view is allocated and has that shape.
/// Otherwise it makes a new allocation with the same label on the same device, and value-initialises the other
/// elements. It then waits for all earlier work, and has finished when it returns. Other handles keep the old
/// allocation and its values.
///
/// ```cpp
/// heddle::View<double**> a("a", n, m);
/// heddle::resize(a, 2 * n, m);  // The new rows are zero.
/// ```
template <class... Properties, class... Sizes>
void resize(View<Properties...>& view, Sizes... sizes) {
  heddle::resize(view_alloc(), view, sizes...);
}

/// Gives `view` new extents and value-initialised elements, even if its shape is the same. It has finished when it
/// returns.
///
/// `sizes` are the run-time extents, or one layout object. The view keeps its label and its device. It releases the old
/// memory first, so that the two need not fit at once. Other handles keep the old allocation and its values.
template <class... Properties, class... Sizes>
void realloc(View<Properties...>& view, Sizes... sizes) {
  heddle::realloc(view_alloc(), view, sizes...);
}

}  // namespace heddle
