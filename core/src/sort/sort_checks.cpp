#include <heddle/sort/bin_ops.hpp>
#include <heddle/sort/stable_sort.hpp>

#include <cmath>
#include <numeric>

namespace heddle::detail {
namespace {

bool share_an_element(const Strided& a, const Strided& b) {
  if (!a.may_overlap(b)) return false;
  const auto a_bytes = static_cast<Index>(a.element_bytes);
  const auto b_bytes = static_cast<Index>(b.element_bytes);
  const Index a_step = a.strides[0] * a_bytes;
  const Index b_step = b.strides[0] * b_bytes;
  if (a_step == 0 || b_step == 0) return true;
  // From the first element of `a` that reaches `b`'s span, the way in which the two interleave repeats.
  const Index gap = b.data - a.data;
  const Index first = ceil_div(max<Index>(gap - a_bytes + 1, 0), a_step);
  for (Index i = first; i < min(a.extents[0], first + 1 + b_step / std::gcd(a_step, b_step)); ++i) {
    const Index begin = i * a_step - gap;
    const Index last_reached = min((begin + a_bytes - 1) / b_step, b.extents[0] - 1);
    if (last_reached * b_step + b_bytes > begin) return true;
  }
  return false;
}

}  // namespace

void require_disjoint_for_sort(const Strided& keys, const char* keys_label, const Strided& values,
                               const char* values_label) {
  if (share_an_element(keys, values))
    fail(R"(sort_by_key: the values "%s" overlap the keys "%s". Keep them in separate elements.)", values_label,
         keys_label);
}

void check_bin_axis(const char* op, int count, long double least, long double greatest) {
  if (count < 1) fail("%s needs at least one bin along each axis, not %d.", op, count);
  if (!(std::isfinite(least) && std::isfinite(greatest) && least <= greatest))
    fail("%s was given the bounds [%Lg, %Lg]. They must be finite, with the least first.", op, least, greatest);
}

void check_bin_total(const char* op, double bins) {
  if (bins > INT32_MAX) fail("%s would have %.0f bins, and can count only 2^31 - 1. Use fewer.", op, bins);
}

}  // namespace heddle::detail
