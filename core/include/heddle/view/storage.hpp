// Allocating a view's elements, and constructing and destroying them where they live.
#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/launch/dispatch.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/devices.hpp>
#include <heddle/view/checks.hpp>
#include <heddle/view/placement.hpp>

namespace heddle::detail {

template <class T>
struct ConstructElements {
  T* data;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { new (data + i) T(); }
};

template <class T>
struct DestroyElements {
  T* data;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { data[i].~T(); }
};

template <class Queue>
void zero_bytes(const Queue& queue, void* data, std::size_t bytes) {
  if constexpr (requires { queue.zero(data, bytes); }) {
    if (bytes != 0) queue.zero(data, bytes);
  } else {
    dispatch::for_each(queue, range_of(static_cast<Index>(bytes)), ConstructElements<char>{static_cast<char*>(data)});
  }
}

template <class Queue, class T>
void destroy_elements(void* data, std::size_t bytes) {
  const auto queue = detail::queue_at<Queue>(data);
  dispatch::for_each(queue, range_of(static_cast<Index>(bytes / sizeof(T))), DestroyElements<T>{static_cast<T*>(data)});
  queue.fence();
}

template <class T>
void destroy_in_order(void* data, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes / sizeof(T); ++i) static_cast<T*>(data)[i].~T();
}

template <class T>
struct Storage {
  T* data;
  Allocation allocation;
};

template <class T, class Memory>
Storage<T> allocate_storage(const char* label, Index count, [[maybe_unused]] int device = -1) {
  static_assert(alignof(T) <= memory_alignment, "A view's elements may need an alignment of at most 64 bytes.");
  Index bytes = 0;
  const bool overflows = count < 0 || __builtin_mul_overflow(count, sizeof(T), &bytes);
  void* data = nullptr;
  if constexpr (requires { Memory::allocate(bytes, device); })
    data = overflows ? nullptr : Memory::allocate(bytes, device);
  else
    data = overflows ? nullptr : Memory::allocate(bytes);
  if (data == nullptr) detail::fail_allocation(label, Memory::name(), count, sizeof(T));
  HEDDLE_OBSERVE(view_allocated(data, bytes, label));
  return {static_cast<T*>(data), Allocation(label, data, bytes, &Memory::deallocate, Memory::name())};
}

inline void refuse_recording_initialisation() {
  refuse_recording("a view's initialisation", "Make the view before the graph, or make it WithoutInitializing.");
}

template <class Queue, class T>
void construct_elements(const Queue& queue, const Storage<T>& storage, Index count) {
  refuse_recording_initialisation();
  const Operation operation(Activity::loop, "heddle::initialize_view", queue);
  if constexpr (std::is_trivially_default_constructible_v<T>)
    detail::zero_bytes(queue, storage.data, count * sizeof(T));
  else
    dispatch::for_each(queue, range_of(count), ConstructElements<T>{storage.data});
  if constexpr (!std::is_trivially_destructible_v<T>) storage.allocation.set_destructor(&destroy_elements<Queue, T>);
}

template <class T>
void construct_in_order(const Storage<T>& storage, Index count) {
  refuse_recording_initialisation();
  Index made = 0;
  try {
    for (; made < count; ++made) new (storage.data + made) T();
  } catch (...) {
    detail::destroy_in_order<T>(storage.data, made * sizeof(T));
    throw;
  }
  storage.allocation.set_destructor(&destroy_in_order<T>);
}

/// Whether SequentialHostInit was asked for, and the elements have code of their own that could tell.
template <class T, class Options>
inline constexpr bool is_sequential = Options::is_sequential && !std::is_trivial_v<T>;

template <class Device, class Options, class T>
void initialise([[maybe_unused]] const Options& options, [[maybe_unused]] const Storage<T>& storage,
                [[maybe_unused]] Index count) {
  using Memory = typename Device::memory_space;
  using Given = typename Options::queue_type;
  if (count == 0) return;
  if constexpr (!Options::initializes) {
    return;
  } else if constexpr (is_sequential<T, Options>) {
    static_assert(Memory::host_accessible, "SequentialHostInit needs memory that the host can reach.");
    detail::construct_in_order(storage, count);
  } else if constexpr (QueueThatReaches<Given, Memory>) {
    detail::construct_elements(options.queue, storage, count);
  } else {
    const auto queue = detail::queue_at<typename Device::execution_space>(storage.data);
    detail::construct_elements(queue, storage, count);
    queue.fence();
  }
}

template <class T, class Device, class Options>
Storage<T> make_storage(const Options& options, Index count) {
  using Memory = typename Device::memory_space;
  static_assert(
      std::is_void_v<typename Options::memory_space> || std::is_same_v<typename Options::memory_space, Memory>,
      "view_alloc names a memory space that is not the view's.");
  Storage<T> storage =
      detail::allocate_storage<T, Memory>(options.label.c_str(), count, detail::device_named_by(options));
  detail::initialise<Device>(options, storage, count);
  return storage;
}

}  // namespace heddle::detail
