// The vendor's radix sort, compiled once for each kind of key and width of value.
#include <heddle/gpu/device_guard.hpp>

#include HEDDLE_VENDOR_SORT

namespace heddle::gpu {
namespace {

template <class Key, class Value>
void sort(const Queue& queue, Key* keys, Value values, Index count, int bits) {
  constexpr bool has_values = !std::is_null_pointer_v<Value>;
  using Stored = std::conditional_t<has_values, std::remove_pointer_t<Value>, char>;
  const Workspace<Queue, Key> spare_keys(queue, count);
  const Workspace<Queue, Stored> spare_values(queue, has_values ? count : 0);
  vendor::DoubleBuffer<Key> key_buffers(keys, spare_keys.data());
  vendor::DoubleBuffer<Stored> value_buffers(nullptr, nullptr);
  if constexpr (has_values) value_buffers = vendor::DoubleBuffer<Stored>(values, spare_values.data());

  std::size_t bytes = 0;
  const auto run = [&](void* storage) {
    const char* problem = nullptr;
    if constexpr (has_values)
      problem = vendor::sort_pairs(storage, bytes, key_buffers, value_buffers, count, bits, queue.stream());
    else
      problem = vendor::sort_keys(storage, bytes, key_buffers, count, bits, queue.stream());
    if (problem != nullptr) detail::fail("the GPU reported \"%s\" while sorting.", problem);
  };
  run(nullptr);
  const Workspace<Queue, char> storage(queue, static_cast<Index>(bytes) + 1);
  run(storage.data());

  if (vendor::current(key_buffers) != keys) queue.copy(keys, spare_keys.data(), count * sizeof(Key));
  if constexpr (has_values)
    if (vendor::current(value_buffers) != values) queue.copy(values, spare_values.data(), count * sizeof(Stored));
}

}  // namespace

void radix_sort(const Queue& queue, const RadixSort& job) {
  const DeviceGuard guard(queue);
  job.visit([&](auto* keys, auto values) { sort(queue, keys, values, job.count, job.key_bits); });
}

}  // namespace heddle::gpu
