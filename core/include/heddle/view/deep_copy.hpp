// deep_copy: between any layouts, strides and spaces, even where the two sides overlap.
#pragma once
#include <heddle/base/runtime.hpp>
#include <heddle/view/strided_copy.hpp>
#include <heddle/view/view.hpp>

namespace heddle {
namespace detail {

template <class V>
Strided lower(const V& view) {
  using Value = typename V::non_const_value_type;
  Strided lowered{
      reinterpret_cast<char*>(const_cast<Value*>(view.data())), sizeof(Value), V::extents_type::rank, {}, {}};
  for (int r = 0; r < lowered.rank; ++r) {
    lowered.extents[r] = view.extents().extent(r);
    lowered.strides[r] = view.mapping().stride(r);
  }
  return lowered;
}

/// The execution space that carries bytes between two memory spaces: the one with a device behind it, if any.
template <class To, class From>
using CopyQueue =
    typename std::conditional_t<!To::host_accessible ||
                                    (From::host_accessible && !std::is_same_v<typename To::device_space, HostSpace>),
                                typename To::device_space, typename From::device_space>::execution_space;

/// Whether a queue can do a copy itself: it reaches one side, and the other is there too or on the host.
template <class Queue, class To, class From>
inline constexpr bool can_copy = (reaches<Queue, To> && (reaches<Queue, From> || From::host_accessible)) ||
                                 (reaches<Queue, From> && To::host_accessible);

/// Runs `work` on a queue of another kind, in `queue`'s order.
template <class Other, class Queue, class Work>
void run_on_other_queue(const Queue& queue, const Work& work) {
  queue.fence();
  const Other other;
  work(other);
  other.fence();
}

/// The same on the other device that holds `data`.
template <class Queue, class Work>
void on_device_of(const void* data, const Queue& queue, const Work& work) {
  queue.fence();
  const auto other = detail::queue_at<Queue>(data);
  work(other);
  other.fence();
}

/// What crosses is packed. Each device does the reordering on its own side.
template <class Queue>
void copy_between_devices(const Queue& queue, const Strided& to, const Strided& from) {
  const std::size_t bytes = to.packed_bytes();
  if (to.is_packed() && to.has_strides_of(from)) return queue.copy(to.data, from.data, bytes);
  const auto sender = detail::queue_at<Queue>(from.data), receiver = detail::queue_at<Queue>(to.data);
  const Workspace<Queue, char> sent(sender, static_cast<Index>(bytes)), received(receiver, static_cast<Index>(bytes));
  queue.fence();
  receiver.fence();  // Its earlier work may still be using the workspace.
  detail::run_copy_plan(sender, CopyPlan::copy(to.packed_at(sent.data()), from));
  sender.copy(received.data(), sent.data(), bytes);
  sender.fence();
  detail::run_copy_plan(receiver, CopyPlan::copy(to, to.packed_at(received.data())));
  receiver.fence();
}

template <class Queue>
void copy_within(const Queue& queue, const Strided& to, const Strided& from) {
  if (!to.may_overlap(from)) return detail::run_copy_plan(queue, CopyPlan::copy(to, from));
  if (to.data == from.data && to.has_strides_of(from)) return;
  const Workspace<Queue, char> storage(queue, static_cast<Index>(to.packed_bytes()));
  const Strided aside = to.packed_at(storage.data());
  detail::run_copy_plan(queue, CopyPlan::copy(aside, from));
  detail::run_copy_plan(queue, CopyPlan::copy(to, aside));
}

template <class Host, class Queue>
void copy_bytes(const Queue& queue, void* to, const void* from, std::size_t bytes, [[maybe_unused]] bool to_host,
                [[maybe_unused]] const Allocation* host_owner) {
  if constexpr (requires(HostTransfer transfer) { queue.copy(transfer); })
    queue.copy({to, from, bytes, to_host, host_owner, Host::concurrency(),
                [](void* into, const void* source, std::size_t count) { Host().copy(into, source, count); }});
  else
    queue.copy(to, from, bytes);
}

/// One side is out of the queue's reach, on the host. What crosses is packed in the host side's order, so that any
/// reordering falls to the device.
template <class Host, class Queue>
void copy_across(const Queue& queue, const Strided& to, const Strided& from, bool to_host,
                 const Allocation* host_owner) {
  const Strided& host_side = to_host ? to : from;
  const Strided& device_side = to_host ? from : to;
  const std::size_t bytes = to.packed_bytes();
  const bool stage_host = !host_side.is_packed();
  const bool stage_device = !device_side.has_strides_of(host_side.packed_at(nullptr));
  const Host host;
  const Workspace<Host, char> host_storage(host, stage_host ? static_cast<Index>(bytes) : 0);
  const Workspace<Queue, char> device_storage(queue, stage_device ? static_cast<Index>(bytes) : 0);
  const Strided on_host = stage_host ? host_side.packed_at(host_storage.data()) : host_side;
  const Strided on_device = stage_device ? host_side.packed_at(device_storage.data()) : device_side;
  if (to_host) {
    if (stage_device) detail::run_copy_plan(queue, CopyPlan::copy(on_device, from));
    detail::copy_bytes<Host>(queue, on_host.data, on_device.data, bytes, to_host, stage_host ? nullptr : host_owner);
    if (stage_host)
      detail::run_on_other_queue<Host>(
          queue, [&](const Host& other) { detail::run_copy_plan(other, CopyPlan::copy(to, on_host)); });
  } else {
    if (stage_host)
      detail::run_on_other_queue<Host>(
          queue, [&](const Host& other) { detail::run_copy_plan(other, CopyPlan::copy(on_host, from)); });
    detail::copy_bytes<Host>(queue, on_device.data, on_host.data, bytes, to_host, stage_host ? nullptr : host_owner);
    if (stage_device) detail::run_copy_plan(queue, CopyPlan::copy(to, on_device));
    if (stage_host) queue.fence();
  }
}

/// A view's indices as a box, in the order that suits its layout.
template <class V>
HEDDLE_FUNCTION auto box_of(const V& view) {
  constexpr int rank = V::extents_type::rank;
  constexpr bool left = std::is_same_v<typename V::array_layout, LayoutLeft>;
  IndexBox<heddle::max(rank, 1), Index, left ? Iterate::Left : Iterate::Right> box{.end = {1}};
  for (int d = 0; d < rank; ++d) box.end[d] = view.extents().extent(left ? d : rank - 1 - d);
  return box;
}

template <class To, class From>
struct AssignElements {
  To to;
  From from;

  HEDDLE_CALLS_USER_CODE
  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    if constexpr (!AnyView<From> || std::is_same_v<From, typename To::value_type>)
      to.access(indices...) = from;
    else if constexpr (std::is_convertible_v<typename From::value_type, typename To::value_type> &&
                       !std::is_same_v<std::remove_cvref_t<typename From::reference_type>, typename To::value_type>)
      to.access(indices...) = static_cast<typename To::value_type>(from.access(indices...));
    else
      to.access(indices...) = from.access(indices...);
  }
};

/// For elements that no constructor has made, and so cannot be assigned to.
template <class To, class From>
struct CopyConstructElements {
  To to;
  From from;

  HEDDLE_CALLS_USER_CODE
  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    if constexpr (To::extents_type::rank == 0)
      new (to.data()) typename To::value_type(*from.data());
    else
      new (to.data() + to.mapping()(indices...)) typename To::value_type(from.data()[from.mapping()(indices...)]);
  }
};

template <class Queue, class Box, class To, class From>
void assign_elements(const Queue& queue, const Box& box, const To& to, const From& from) {
  const Operation operation(Activity::loop, copy_label, queue);
  dispatch::for_each(queue, box, AssignElements<To, From>{to, from});
}

template <class Queue, class To, class From>
void assign_elements(const Queue& queue, const To& to, const From& from) {
  detail::assign_elements(queue, detail::box_of(to), to, from);
}

template <class A, class B>
bool spans_overlap(const A& a, const B& b) {
  const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  return address(a.data()) < address(b.data() + b.span()) && address(b.data()) < address(a.data() + a.span());
}

/// For elements that convert or have their own assignment, and for layouts without strides.
template <class Queue, class To, class From>
void copy_elements(const Queue& queue, const To& to, const From& from) {
  using Value = typename From::non_const_value_type;
  using Near = View<typename From::non_const_data_type, typename From::array_layout, Queue>;
  const auto fetch_first = [&](const auto& near) {
    const Workspace<Queue, Value> storage(queue, static_cast<Index>(from.span()));
    queue.copy(storage.data(), from.data(), from.span() * sizeof(Value));
    detail::assign_elements(near, to, Near({}, storage.data(), from.mapping()));
  };
  if constexpr (HasDevices<Queue> && reaches<Queue, typename To::memory_space>)
    if (detail::is_on_other_device(queue, from.data())) return fetch_first(queue);
  if constexpr (!reaches<Queue, typename From::memory_space>) {
    fetch_first(queue);
  } else if constexpr (!reaches<Queue, typename To::memory_space>) {
    using Host = typename To::execution_space;
    using Fetched = View<typename From::non_const_data_type, typename From::array_layout, HostSpace>;
    const auto storage =
        detail::allocate_storage<Value, HostSpace>(from.allocation().label(), static_cast<Index>(from.span()));
    queue.copy(storage.data, from.data(), from.span() * sizeof(Value));
    detail::run_on_other_queue<Host>(
        queue, [&](const Host& host) { detail::assign_elements(host, to, Fetched({}, storage.data, from.mapping())); });
  } else if (detail::spans_overlap(to, from)) {
    const typename Near::mapping_type packed(from.extents());
    constexpr bool assigns = std::is_default_constructible_v<Value>;
    const auto storage = detail::make_storage<Value, typename Near::device_type>(
        ViewAlloc<Queue, void, assigns>({}, queue), packed.required_span_size());
    const Near aside({}, storage.data, packed);
    if constexpr (assigns) {
      detail::assign_elements(queue, aside, from);
    } else {
      dispatch::for_each(queue, detail::box_of(aside), CopyConstructElements<Near, From>{aside, from});
      storage.allocation.set_destructor(&destroy_elements<Queue, Value>);
    }
    detail::assign_elements(queue, to, aside);
    queue.fence();
  } else {
    detail::assign_elements(queue, to, from);
  }
}

template <class Queue, class To, class From>
void copy_view(const Queue& queue, const To& to, const From& from) {
  using ToMemory = typename To::memory_space;
  using FromMemory = typename From::memory_space;
  using Value = typename To::value_type;
  constexpr bool within = reaches<Queue, ToMemory> && reaches<Queue, FromMemory>;
  // Between memory spaces elements travel as bytes whatever their type: no constructor can run on both sides.
  constexpr bool as_bytes = std::is_same_v<Value, typename From::non_const_value_type> &&
                            (std::is_trivially_copyable_v<Value> || !within) &&
                            StridedMapping<typename To::mapping_type> && StridedMapping<typename From::mapping_type>;
  if constexpr (HasDevices<Queue> && can_copy<Queue, ToMemory, FromMemory>) {
    const int to_device = Queue::device_of(to.data()), from_device = Queue::device_of(from.data());
    if constexpr (as_bytes && within)
      if (to_device != from_device && to_device != -1 && from_device != -1)
        return detail::copy_between_devices(queue, detail::lower(to), detail::lower(from));
    const void* const device_side = to_device != -1 ? static_cast<const void*>(to.data()) : from.data();
    if (detail::is_on_other_device(queue, device_side))
      return detail::on_device_of(device_side, queue, [&](const Queue& other) { detail::copy_view(other, to, from); });
  }
  if constexpr (!can_copy<Queue, ToMemory, FromMemory>) {
    detail::run_on_other_queue<CopyQueue<ToMemory, FromMemory>>(
        queue, [&](const auto& carrier) { detail::copy_view(carrier, to, from); });
  } else if constexpr (!as_bytes) {
    detail::copy_elements(queue, to, from);
  } else if constexpr (within) {
    detail::copy_within(queue, detail::lower(to), detail::lower(from));
  } else {
    const Allocation* const host_owner = std::is_same_v<ToMemory, HostSpace>     ? &to.allocation()
                                         : std::is_same_v<FromMemory, HostSpace> ? &from.allocation()
                                                                                 : nullptr;
    detail::copy_across<typename DefaultHostSpace<Queue>::type>(queue, detail::lower(to), detail::lower(from),
                                                                !reaches<Queue, ToMemory>, host_owner);
  }
}

template <class Queue, class To>
void fill_view(const Queue& queue, const To& to, const typename To::value_type& value) {
  using Value = typename To::value_type;
  if constexpr (HasDevices<Queue>)
    if (detail::is_on_other_device(queue, to.data()))
      return detail::on_device_of(to.data(), queue, [&](const Queue& other) { detail::fill_view(other, to, value); });
  if constexpr (!reaches<Queue, typename To::memory_space>)
    detail::run_on_other_queue<typename To::execution_space>(
        queue, [&](const auto& own) { detail::fill_view(own, to, value); });
  else if constexpr (std::is_trivially_copyable_v<Value> && is_word<Value> && StridedMapping<typename To::mapping_type>)
    detail::run_copy_plan(queue, CopyPlan::fill(detail::lower(to), &value));
  else
    detail::assign_elements(queue, to, value);
}

template <class To>
bool has_elements_to_write(const To& to) {
  static_assert(!std::is_const_v<typename To::value_type>, "deep_copy cannot write to a view of const.");
  // A default-constructed view with static extents has a size and no memory.
  if (to.size() != 0 && to.data() == nullptr) fail("deep_copy was given a view that has not been allocated.");
  return to.size() != 0;
}

template <class V>
Place place_of(const V& view) {
  return {V::memory_space::name(), view.allocation().label(), view.data()};
}

template <class To>
Transfer transfer_to(const To& to, const Place& from) {
  return {detail::place_of(to), from, to.size() * sizeof(typename To::value_type)};
}

template <class Queue, class... Views>
void refuse_recording_out_of_reach() {
  if constexpr (!(reaches<Queue, typename Views::memory_space> && ...))
    refuse_recording("a copy of memory that the queue cannot reach", "Keep the host's side in SharedHostPinnedSpace.");
}

}  // namespace detail

/// Copies the elements of `from` to `to`, in `queue`'s order. It may return before the copy is done.
///
/// The views may differ in layout, strides, memory space and element type, and may overlap. A copy that the queue
/// cannot do itself waits for the queue, and has finished when it returns.
///
/// Throws an Error if the extents differ or one view is unallocated. It does nothing if both are empty or both are
/// unallocated.
template <ExecutionSpace Queue, class... To, class... From>
void deep_copy(const Queue& queue, const View<To...>& to, const View<From...>& from) {
  constexpr bool ranks_match = View<To...>::extents_type::rank == View<From...>::extents_type::rank;
  static_assert(ranks_match, "deep_copy needs two views of the same rank.");
  if constexpr (ranks_match) {
    // Nothing to copy on either side is no mismatch, whatever the other extents of an unallocated view are.
    if (to.data() == nullptr && from.data() == nullptr) return;
    if (to.size() == 0 && from.size() == 0) return;
    detail::require_same_shape("deep_copy", to, from);
    if (from.data() == nullptr) detail::fail("deep_copy was given a source that has not been allocated.");
    if (!detail::has_elements_to_write(to)) return;
    detail::refuse_recording_out_of_reach<Queue, View<To...>, View<From...>>();
    HEDDLE_RECORDABLE(queue, heddle::deep_copy(queue, to, from));
    const detail::Transfer transfer = detail::transfer_to(to, detail::place_of(from));
    const detail::Operation operation(detail::Activity::copy, detail::copy_label, queue, &transfer);
    detail::copy_view(queue, to, from);
  }
}

/// Sets every element of `to` to `value`, in `queue`'s order. It may return before that is done.
template <ExecutionSpace Queue, class... To>
void deep_copy(const Queue& queue, const View<To...>& to, const typename View<To...>::value_type& value) {
  if (!detail::has_elements_to_write(to)) return;
  detail::refuse_recording_out_of_reach<Queue, View<To...>>();
  HEDDLE_RECORDABLE(queue, heddle::deep_copy(queue, to, value));
  const detail::Transfer transfer = detail::transfer_to(to, {nullptr, "Scalar", &value});
  const detail::Operation operation(detail::Activity::copy, detail::copy_label, queue, &transfer);
  detail::fill_view(queue, to, value);
}

/// Reads the element of a view of rank 0 into the host variable `to`, in `queue`'s order. Fence the queue before you
/// use `to`. Throws an Error while a graph is being recorded.
template <ExecutionSpace Queue, class... From>
void deep_copy(const Queue& queue, typename View<From...>::non_const_value_type& to, const View<From...>& from) {
  detail::refuse_recording_a_wait();
  heddle::deep_copy(queue, View<std::remove_reference_t<decltype(to)>, HostSpace>(&to), from);
}

/// Copies the elements of `from` to `to`. It waits for all earlier work, and has finished when it returns.
///
/// The views may differ in layout, strides, memory space and element type, and may overlap. They may be on different
/// GPUs. Only host code may call it: a kernel uses local_deep_copy.
///
/// Throws an Error if the extents differ or one view is unallocated. It does nothing if both are empty or both are
/// unallocated.
///
/// ```cpp
/// const auto host = heddle::create_mirror_view(x);
/// for (int i = 0; i < n; ++i) host(i) = i;
/// heddle::deep_copy(x, host);
/// ```
template <class... To, class... From>
void deep_copy(const View<To...>& to, const View<From...>& from) {
  using Queue = detail::CopyQueue<typename View<To...>::memory_space, typename View<From...>::memory_space>;
  const auto queue = detail::queue_at<Queue>(
      View<To...>::memory_space::host_accessible ? static_cast<const void*>(from.data()) : to.data());
  detail::run_fenced(queue, [&] { heddle::deep_copy(queue, to, from); });
}

/// Sets every element of `to` to `value`. It waits for all earlier work, and has finished when it returns.
template <class... To>
void deep_copy(const View<To...>& to, const typename View<To...>::value_type& value) {
  const auto queue = detail::queue_for(to);
  detail::run_fenced(queue, [&] { heddle::deep_copy(queue, to, value); });
}

/// Reads the element of a view of rank 0 into the host variable `to`. It waits for all earlier work, and has finished
/// when it returns. Throws an Error while a graph is being recorded.
template <class... From>
void deep_copy(typename View<From...>::non_const_value_type& to, const View<From...>& from) {
  detail::refuse_recording_a_wait();
  heddle::deep_copy(View<std::remove_reference_t<decltype(to)>, HostSpace>(&to), from);
}

}  // namespace heddle
