// A test for NaN that takes any type.
#pragma once
#include <heddle/base/half.hpp>

namespace heddle::detail {

/// False for whatever is not floating-point.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (std::numeric_limits<T>::has_quiet_NaN)
    return value != value;  // NOLINT(misc-redundant-expression)
  else
    return false;
}

}  // namespace heddle::detail
