// Bit counting that any device can run.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

HEDDLE_FORCEINLINE_FUNCTION int count_bits(std::uint32_t word) {
  word -= word >> 1 & 0x55555555;
  word = (word & 0x33333333) + (word >> 2 & 0x33333333);
  return static_cast<int>(((word + (word >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}

}  // namespace heddle::detail
