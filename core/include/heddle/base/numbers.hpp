// Numeric limits and constants as variables, which device code can read.
#pragma once
#include <limits>
#include <numbers>

namespace heddle {

namespace numbers = std::numbers;

/// `epsilon_v<T>`, `epsilon<T>::value`, and so on. A type has none where `std::numeric_limits` would give a false zero.
inline namespace numeric_traits {

#define HEDDLE_NUMERIC_TRAIT_IF(condition, name, member)           \
  template <class T>                                               \
    requires(std::numeric_limits<T>::condition)                    \
  inline constexpr auto name##_v = std::numeric_limits<T>::member; \
  template <class T>                                               \
  struct name {};                                                  \
  template <class T>                                               \
    requires(std::numeric_limits<T>::condition)                    \
  struct name<T> {                                                 \
    static constexpr auto value = name##_v<T>;                     \
  }
#define HEDDLE_NUMERIC_TRAIT(name, member) HEDDLE_NUMERIC_TRAIT_IF(is_specialized, name, member)

HEDDLE_NUMERIC_TRAIT_IF(has_infinity, infinity, infinity());
HEDDLE_NUMERIC_TRAIT(finite_min, lowest());
HEDDLE_NUMERIC_TRAIT(finite_max, max());
HEDDLE_NUMERIC_TRAIT(epsilon, epsilon());
HEDDLE_NUMERIC_TRAIT(round_error, round_error());
HEDDLE_NUMERIC_TRAIT(norm_min, min());
HEDDLE_NUMERIC_TRAIT(denorm_min, denorm_min());
HEDDLE_NUMERIC_TRAIT_IF(has_quiet_NaN, quiet_NaN, quiet_NaN());
HEDDLE_NUMERIC_TRAIT_IF(has_signaling_NaN, signaling_NaN, signaling_NaN());
HEDDLE_NUMERIC_TRAIT(digits, digits);
HEDDLE_NUMERIC_TRAIT(digits10, digits10);
HEDDLE_NUMERIC_TRAIT(max_digits10, max_digits10);
HEDDLE_NUMERIC_TRAIT(radix, radix);
HEDDLE_NUMERIC_TRAIT(min_exponent, min_exponent);
HEDDLE_NUMERIC_TRAIT(max_exponent, max_exponent);
HEDDLE_NUMERIC_TRAIT(min_exponent10, min_exponent10);
HEDDLE_NUMERIC_TRAIT(max_exponent10, max_exponent10);

#undef HEDDLE_NUMERIC_TRAIT
#undef HEDDLE_NUMERIC_TRAIT_IF

}  // namespace numeric_traits
}  // namespace heddle
