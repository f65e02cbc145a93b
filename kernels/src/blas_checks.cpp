#include <heddle/blas/checks.hpp>

#include <algorithm>
#include <cinttypes>
#include <numeric>

namespace heddle::blas::detail {
namespace {

std::string name_of(const Operand& operand) {
  return operand.label.empty() ? operand.role : operand.role + (" (view \"" + operand.label + "\")");
}

Index address_of(const Operand& operand) { return static_cast<Index>(reinterpret_cast<std::uintptr_t>(operand.data)); }
Index end_of(const Operand& operand) {
  return address_of(operand) + operand.span * static_cast<Index>(operand.element_bytes);
}

/// Whether the element `offset` places from the operand's first is one of its own.
bool holds(const Operand& operand, Index offset) {
  const int slow = operand.strides[1] > operand.strides[0] && operand.extents[1] > 1 ? 1
                   : operand.extents[0] > 1                                          ? 0
                                                                                     : 1;
  if (offset < 0) return false;
  for (const int r : {slow, 1 - slow})
    if (operand.strides[r] > 0)
      offset -= std::min(offset / operand.strides[r], operand.extents[r] - 1) * operand.strides[r];
  return offset == 0;
}

/// Rows or columns of one matrix interleave without sharing, so address ranges alone would refuse too much.
bool share_an_element(const Operand& vector, const Operand& other) {
  if (address_of(vector) >= end_of(other) || address_of(other) >= end_of(vector)) return false;
  const auto bytes = static_cast<Index>(vector.element_bytes);
  const Index distance = address_of(vector) - address_of(other);
  if (vector.element_bytes != other.element_bytes || distance % bytes != 0 || vector.strides[0] == 0 ||
      other.strides[0] == 0)
    return true;
  const Index lattice = std::gcd(vector.strides[0], std::gcd(other.strides[0], other.strides[1]));
  if (distance / bytes % lattice != 0) return false;
  for (Index i = 0; i < vector.extents[0]; ++i)
    if (holds(other, distance / bytes + i * vector.strides[0])) return true;
  return false;
}

}  // namespace

void require_length(const char* routine, const Operand& vector, const Operand& other, int dimension) {
  if (vector.extents[0] == other.extents[dimension]) return;
  heddle::detail::fail("blas::%s: %s has length %" PRId64 ", but %s has extent %" PRId64 " in dimension %d.", routine,
                       name_of(vector).c_str(), vector.extents[0], name_of(other).c_str(), other.extents[dimension],
                       dimension);
}

void require_apart(const char* routine, const Operand& output, const Operand& input, bool may_be_same) {
  const bool is_same =
      output.data == input.data && output.strides[0] == input.strides[0] && output.element_bytes == input.element_bytes;
  if ((may_be_same && is_same) || output.span == 0 || input.span == 0 || !share_an_element(output, input)) return;
  heddle::detail::fail("blas::%s: the output %s overlaps the input %s. Write to a separate view.", routine,
                       name_of(output).c_str(), name_of(input).c_str());
}

}  // namespace heddle::blas::detail
