// CUB's radix sort. Each call returns null, or what went wrong. With null storage it only sets `bytes`.
#pragma once
#include <cub/device/device_radix_sort.cuh>

namespace heddle::vendor {

using cub::DoubleBuffer;

template <class T>
T* current(DoubleBuffer<T>& buffers) {
  return buffers.Current();
}

template <class T>
T* spare(DoubleBuffer<T>& buffers) {
  return buffers.Alternate();
}

inline const char* problem_of(cudaError_t status) {
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

template <class Key>
const char* sort_keys(void* storage, size_t& bytes, DoubleBuffer<Key>& keys, Index count, int low_bit, int end_bit,
                      void* stream) {
  return problem_of(
      cub::DeviceRadixSort::SortKeys(storage, bytes, keys, count, low_bit, end_bit, static_cast<cudaStream_t>(stream)));
}

template <class Key, class Value>
const char* sort_pairs(void* storage, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, Index count,
                       int low_bit, int end_bit, void* stream) {
  const auto sort = [&](auto typed_count) {
    return problem_of(cub::DeviceRadixSort::SortPairs(storage, bytes, keys, values, typed_count, low_bit, end_bit,
                                                      static_cast<cudaStream_t>(stream)));
  };
  // Only these are faster with narrow offsets, and each form takes seconds to compile.
  if constexpr (sizeof(Key) == 4)
    if (count <= INT32_MAX) return sort(static_cast<int>(count));
  return sort(count);
}

}  // namespace heddle::vendor
