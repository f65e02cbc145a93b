// The checks on views' shapes and the wording of their errors, compiled once.
#pragma once
#include <heddle/base/error.hpp>

namespace heddle::detail {

struct NamedShape {
  const char* label;
  int rank;
  const Index* extents;
};

/// Refuses negative extents, negative strides, and sizes that overflow. `strides` may be null.
void check_shape(const NamedShape& view, const Index* strides, std::size_t element_bytes);
void check_same_shape(const char* operation, const NamedShape& a, const NamedShape& b);

[[noreturn]] void fail_extent_count(const char* label, int given, int needed);
[[noreturn]] void fail_static_pitch(const char* label);
[[noreturn]] void fail_layout_extent(const char* label, int dimension);
[[noreturn]] void fail_static_extent(const char* label, int dimension, Index given, Index fixed);
[[noreturn]] void fail_stride(const char* label, int dimension, Index given, Index needed);
[[noreturn]] void fail_index(const char* label, int dimension, Index index, Index extent);
[[noreturn]] void fail_slice(const char* label, int dimension, Index begin, Index end, Index extent);
[[noreturn]] void fail_allocation(const char* label, const char* space, Index count, std::size_t element_bytes);

}  // namespace heddle::detail
