// Memory with no view, for code that manages its own.
#pragma once
#include <heddle/base/runtime.hpp>
#include <heddle/view/storage.hpp>

namespace heddle {
namespace detail {

void keep_raw(void* data, std::size_t bytes, const Allocation& allocation);
/// Each refuses a pointer that `keep_raw` does not hold.
std::size_t raw_bytes(void* data);
const char* raw_label(void* data);
void drop_raw(void* data);

}  // namespace detail

/// Allocates uninitialised memory with no view, in the memory space of `Space`. Returns null for no bytes, and throws
/// an Error if memory runs out. The label is optional, and names the memory in errors and profiles. Release it with
/// free_raw.
///@{
template <class Space = DefaultExecutionSpace>
void* allocate_raw(std::string_view label, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const auto storage = detail::allocate_storage<char, typename Space::memory_space>(std::string(label).c_str(),
                                                                                    static_cast<Index>(bytes));
  detail::keep_raw(storage.data, bytes, storage.allocation);
  return storage.data;
}

template <class Space = DefaultExecutionSpace>
void* allocate_raw(std::size_t bytes) {
  return heddle::allocate_raw<Space>("", bytes);
}
///@}

/// Frees what allocate_raw or reallocate_raw returned. It does nothing for null. Throws an Error for a pointer that
/// came from elsewhere.
template <class Space = DefaultExecutionSpace>
void free_raw(void* data) {
  if (data != nullptr) detail::drop_raw(data);
}

/// Moves memory from allocate_raw to a new allocation of `bytes`, and returns that. It keeps the label and the bytes
/// that fit, and frees `data`, which may be null. It waits for all earlier work, and has finished when it returns.
template <class Space = DefaultExecutionSpace>
void* reallocate_raw(void* data, std::size_t bytes) {
  const std::size_t kept = data == nullptr ? 0 : heddle::min(bytes, detail::raw_bytes(data));
  void* const moved = heddle::allocate_raw<Space>(data == nullptr ? "" : detail::raw_label(data), bytes);
  const typename Space::execution_space queue;
  fence();
  if (kept != 0) queue.copy(moved, data, kept);
  queue.fence();
  heddle::free_raw<Space>(data);
  return moved;
}

}  // namespace heddle
