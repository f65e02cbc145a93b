// Puts a question about batches to the exact test of two matrices.
#include <heddle/operands/checks.hpp>
#include <heddle/operands/footprint.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace heddle::operands {
namespace {

/// A footprint as `count` matrices, `step` bytes apart.
struct Sheets {
  Operand first;
  Index count;
  Index step;

  Operand operator[](Index n) const {
    Operand sheet = first;
    sheet.data = static_cast<const char*>(first.data) + n * step;
    return sheet;
  }
};

struct Axis {
  Index stride;
  Index count;
};

/// From the least stride to the greatest. An axis that continues the one before becomes a part of it.
std::array<Axis, 3> axes_of(const Footprint& footprint) {
  std::array<Axis, 3> axes{};
  for (int r = 0; r < 3; ++r) axes[r] = {footprint.counts[r] == 1 ? 0 : footprint.strides[r], footprint.counts[r]};
  std::ranges::sort(axes, {}, &Axis::stride);
  for (int r = 2; r > 0; --r)
    if (axes[r].stride == axes[r - 1].stride * axes[r - 1].count) axes[r - 1].count *= std::exchange(axes[r].count, 1);
  return axes;
}

/// Cuts across the shortest axis. Most batches have one of length one, and stay whole.
Sheets sheets_of(const Footprint& footprint) {
  std::array<Axis, 3> axes = axes_of(footprint);
  std::ranges::sort(axes, {}, &Axis::count);
  Operand first(footprint.role, footprint.label, footprint.data, footprint.element_bytes);
  for (int r = 0; r < 2; ++r) {
    first.counts[r] = axes[r + 1].count;
    first.strides[r] = axes[r + 1].stride;
  }
  return {first, axes[0].count, axes[0].stride * footprint.element_bytes};
}

bool ends_before(const Footprint& a, const Footprint& b) {
  Index span = 1;
  for (int r = 0; r < 3; ++r) span += (a.counts[r] - 1) * a.strides[r];
  return reinterpret_cast<std::uintptr_t>(a.data) + span * a.element_bytes <= reinterpret_cast<std::uintptr_t>(b.data);
}

/// Whether every stride is beyond the reach of the lesser ones.
bool is_nested(const Footprint& footprint) {
  Index reach = 0;
  for (const auto& [stride, count] : axes_of(footprint)) {
    if (count > 1 && stride <= reach) return false;
    reach += stride * (count - 1);
  }
  return true;
}

}  // namespace

void require_disjoint(const char* module, const char* routine, const Footprint& output, const Footprint& other) {
  if (ends_before(output, other) || ends_before(other, output)) return;
  const Require require(routine, module);
  const Sheets ours = sheets_of(output);
  const Sheets theirs = sheets_of(other);
  for (Index i = 0; i < ours.count; ++i)
    for (Index j = 0; j < theirs.count; ++j) require.disjoint(ours[i], theirs[j]);
}

void require_distinct(const char* module, const char* routine, const Footprint& output) {
  if (std::ranges::min(output.counts) == 0 || is_nested(output)) return;
  // Two indices of one element differ on some axis. Moved back along it, one of them lies in its first slice.
  for (int r = 0; r < 3; ++r) {
    if (output.counts[r] == 1) continue;
    Footprint first = output;
    first.counts[r] = 1;
    Footprint rest = output;
    rest.role = "itself";
    rest.label = "";
    rest.data += output.strides[r] * output.element_bytes;
    --rest.counts[r];
    require_disjoint(module, routine, first, rest);
  }
}

}  // namespace heddle::operands
