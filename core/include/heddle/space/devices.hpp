// Back ends with several devices, each of which has memory that only its own queues reach.
#pragma once
#include <heddle/base/macros.hpp>

#include <concepts>

namespace heddle::detail {

/// An id of -1 is the default device, or memory that every device reaches.
template <class Queue>
concept HasDevices = requires(const Queue& queue, const void* data, int id) {
  { queue.device_id() } -> std::same_as<int>;
  { Queue::device_of(data) } -> std::same_as<int>;
  { Queue::default_on(id) } -> std::same_as<Queue>;
};

template <class Queue>
int device_of([[maybe_unused]] const void* data) {
  if constexpr (HasDevices<Queue>)
    return Queue::device_of(data);
  else
    return -1;
}

/// The default queue of the device that holds this memory.
template <class Queue>
Queue queue_at([[maybe_unused]] const void* data) {
  if constexpr (HasDevices<Queue>)
    return Queue::default_on(Queue::device_of(data));
  else
    return Queue();
}

/// Where a call that names no queue works on a view.
template <class V>
typename V::execution_space queue_for(const V& view) {
  return detail::queue_at<typename V::execution_space>(view.data());
}

/// Whether the memory belongs to another device than the queue does.
template <class Queue>
bool is_on_other_device([[maybe_unused]] const Queue& queue, [[maybe_unused]] const void* data) {
  if constexpr (HasDevices<Queue>) {
    const int id = Queue::device_of(data);
    return id != -1 && id != queue.device_id();
  } else {
    return false;
  }
}

[[noreturn]] void fail_other_device(const char* label, int views, int queues);

/// For the operands of a call that runs on `queue`.
template <class Queue, class... Views>
void require_on_device([[maybe_unused]] const Queue& queue, [[maybe_unused]] const Views&... views) {
  if constexpr (HasDevices<Queue>)
    ((detail::is_on_other_device(queue, views.data())
          ? detail::fail_other_device(views.allocation().label(), Queue::device_of(views.data()), queue.device_id())
          : void()),
     ...);
}

}  // namespace heddle::detail
