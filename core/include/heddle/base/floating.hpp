// Which types have NaNs and two zeros.
#pragma once
#include <heddle/base/half.hpp>

namespace heddle::detail {

template <class T>
concept HasNaN = std::is_floating_point_v<T> || std::is_same_v<T, half_t> || std::is_same_v<T, bhalf_t>;

/// False for whatever is not floating-point.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (std::numeric_limits<T>::has_quiet_NaN)
    return value != value;  // NOLINT(misc-redundant-expression)
  else
    return false;
}

}  // namespace heddle::detail
