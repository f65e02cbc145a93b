#include <heddle/space/devices.hpp>
#include <heddle/view/checks.hpp>

#include <algorithm>
#include <cinttypes>

namespace heddle::detail {
namespace {

std::string name_of(const char* label) {
  return *label == '\0' ? "an unlabelled view" : "view \"" + std::string(label) + '"';
}

std::string extents_of(const NamedShape& view) {
  std::string text;
  for (int r = 0; r < view.rank; ++r) text += (r == 0 ? "" : " x ") + std::to_string(view.extents[r]);
  return text;
}

}  // namespace

void check_shape(const NamedShape& view, const Index* strides, std::size_t element_bytes) {
  const std::string name = name_of(view.label);
  for (int r = 0; r < view.rank; ++r) {
    if (view.extents[r] < 0)
      fail("%s has the negative extent %" PRId64 " in dimension %d.", name.c_str(), view.extents[r], r);
    if (strides != nullptr && strides[r] < 0)
      fail("%s has the negative stride %" PRId64 " in dimension %d.", name.c_str(), strides[r], r);
  }
  auto bytes = static_cast<Index>(element_bytes);
  Index span = 1;
  bool overflows = false;
  for (int r = 0; r < view.rank; ++r) {
    // An empty view's strides must not overflow either.
    const Index extent = std::max<Index>(view.extents[r], 1);
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
    Index reach = 0;
    if (strides != nullptr)
      overflows |= __builtin_mul_overflow(extent - 1, strides[r], &reach) || __builtin_add_overflow(span, reach, &span);
  }
  if (overflows || __builtin_mul_overflow(span, element_bytes, &span))
    fail("%s is too large: %s elements of %zu bytes overflow 64 bits.", name.c_str(), extents_of(view).c_str(),
         element_bytes);
}

void check_same_shape(const char* operation, const NamedShape& a, const NamedShape& b) {
  if (std::equal(a.extents, a.extents + a.rank, b.extents, b.extents + b.rank)) return;
  fail("%s needs equal extents, but %s has %s and %s has %s.", operation, name_of(a.label).c_str(),
       extents_of(a).c_str(), name_of(b.label).c_str(), extents_of(b).c_str());
}

void fail_extent_count(const char* label, int given, int needed) {
  fail("%s takes one extent for each * in its data type, which is %d, and was given %d.", name_of(label).c_str(),
       needed, given);
}

void fail_static_pitch(const char* label) {
  fail(
      "view \"%s\" was given a pitch, which it cannot hold as its fastest extent is static. Make that extent dynamic, "
      "or use LayoutStride.",
      label);
}

void fail_layout_extent(const char* label, int dimension) {
  fail("the layout given to %s has no extent for dimension %d.", name_of(label).c_str(), dimension);
}

void fail_static_extent(const char* label, int dimension, Index given, Index fixed) {
  fail("%s has the extent %" PRId64 " in dimension %d, where the type fixes it at %" PRId64 ".", name_of(label).c_str(),
       given, dimension, fixed);
}

void fail_stride(const char* label, int dimension, Index given, Index needed) {
  fail("%s has the stride %" PRId64 " in dimension %d, where the layout that it is converted to needs %" PRId64
       ". Use LayoutStride, or deep_copy it.",
       name_of(label).c_str(), given, dimension, needed);
}

void fail_index(const char* label, int dimension, Index index, Index extent) {
  fail("index %" PRId64 " is outside dimension %d of %s, whose extent is %" PRId64 ".", index, dimension,
       name_of(label).c_str(), extent);
}

void fail_slice(const char* label, int dimension, Index begin, Index end, Index extent) {
  fail("the slice [%" PRId64 ", %" PRId64 ") does not lie within dimension %d of %s, whose extent is %" PRId64 ".",
       begin, end, dimension, name_of(label).c_str(), extent);
}

void fail_other_device(const char* label, int views, int queues) {
  fail("%s is on GPU %d, and the call's queue is on GPU %d. Use a queue of the view's GPU, or deep_copy it.",
       name_of(label).c_str(), views, queues);
}

void fail_allocation(const char* label, const char* space, Index count, std::size_t element_bytes) {
  constexpr double gibibyte = 1 << 30;
  fail("%s memory has no room for %s: %" PRId64 " elements of %zu bytes (%.3g GiB).", space, name_of(label).c_str(),
       count, element_bytes, static_cast<double>(count) * static_cast<double>(element_bytes) / gibibyte);
}

}  // namespace heddle::detail
