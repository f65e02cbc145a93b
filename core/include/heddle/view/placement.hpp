// Puts a container's views on the device that its queue or its view_alloc names. An id of -1 is the default device.
#pragma once
#include <heddle/space/devices.hpp>
#include <heddle/view/view_alloc.hpp>

namespace heddle::detail {

template <class Queue>
int device_of_queue([[maybe_unused]] const Queue& queue) {
  if constexpr (HasDevices<Queue>)
    return queue.device_id();
  else
    return -1;
}

template <class Options>
int device_named_by(const Options& options) {
  return HasDevices<typename Options::queue_type> ? detail::device_of_queue(options.queue) : options.device;
}

/// For a view that is initialised, and ready for any queue, when its constructor returns.
inline ViewAlloc<> alloc_on(int device, std::string_view label) { return {label, {}, device}; }

}  // namespace heddle::detail
