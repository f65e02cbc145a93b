// rocPRIM's radix sort. Each call returns null, or what went wrong. With null storage it only sets `bytes`.
#pragma once
// rocPRIM 5 uses this without including it.
#include <iostream>

#include <rocprim/device/device_radix_sort.hpp>

namespace heddle::vendor {

template <class T>
using DoubleBuffer = rocprim::double_buffer<T>;

template <class T>
T* current(DoubleBuffer<T>& buffers) {
  return buffers.current();
}

template <class T>
T* spare(DoubleBuffer<T>& buffers) {
  return buffers.alternate();
}

inline const char* problem_of(hipError_t status) { return status == hipSuccess ? nullptr : hipGetErrorString(status); }

template <class Key>
const char* sort_keys(void* storage, size_t& bytes, DoubleBuffer<Key>& keys, size_t count, int low_bit, int end_bit,
                      void* stream) {
  return problem_of(
      rocprim::radix_sort_keys(storage, bytes, keys, count, low_bit, end_bit, static_cast<hipStream_t>(stream)));
}

template <class Key, class Value>
const char* sort_pairs(void* storage, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, size_t count,
                       int low_bit, int end_bit, void* stream) {
  return problem_of(rocprim::radix_sort_pairs(storage, bytes, keys, values, count, low_bit, end_bit,
                                              static_cast<hipStream_t>(stream)));
}

}  // namespace heddle::vendor
