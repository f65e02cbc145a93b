// Numeric limits and constants as variables, which device code can read.
#pragma once
#include <limits>
#include <numbers>
#include <type_traits>

namespace heddle {

namespace numbers = std::numbers;

/// `epsilon_v<T>`, `epsilon<T>::value`, and so on.
inline namespace numeric_traits {

#define HEDDLE_NUMERIC_TRAIT(name, member)                                           \
  template <class T>                                                                 \
  inline constexpr auto name##_v = std::numeric_limits<std::remove_cv_t<T>>::member; \
  template <class T>                                                                 \
  struct name {                                                                      \
    static constexpr auto value = name##_v<T>;                                       \
  }

HEDDLE_NUMERIC_TRAIT(infinity, infinity());
HEDDLE_NUMERIC_TRAIT(finite_min, lowest());
HEDDLE_NUMERIC_TRAIT(finite_max, max());
HEDDLE_NUMERIC_TRAIT(epsilon, epsilon());
HEDDLE_NUMERIC_TRAIT(round_error, round_error());
HEDDLE_NUMERIC_TRAIT(norm_min, min());
HEDDLE_NUMERIC_TRAIT(denorm_min, denorm_min());
HEDDLE_NUMERIC_TRAIT(quiet_NaN, quiet_NaN());
HEDDLE_NUMERIC_TRAIT(signaling_NaN, signaling_NaN());
HEDDLE_NUMERIC_TRAIT(digits, digits);
HEDDLE_NUMERIC_TRAIT(digits10, digits10);
HEDDLE_NUMERIC_TRAIT(max_digits10, max_digits10);
HEDDLE_NUMERIC_TRAIT(radix, radix);
HEDDLE_NUMERIC_TRAIT(min_exponent, min_exponent);
HEDDLE_NUMERIC_TRAIT(max_exponent, max_exponent);

#undef HEDDLE_NUMERIC_TRAIT

}  // namespace numeric_traits
}  // namespace heddle
