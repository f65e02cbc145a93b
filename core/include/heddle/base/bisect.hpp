// Binary search over indices.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// The first index in [low, high) at which `is_before` fails, if it holds for all earlier ones and no later ones.
HEDDLE_CALLS_USER_CODE
template <class IsBefore>
HEDDLE_FORCEINLINE_FUNCTION Index bisect(Index low, Index high, const IsBefore& is_before) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (is_before(middle))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

}  // namespace heddle::detail
