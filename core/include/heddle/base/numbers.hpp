// Numeric limits and constants as variables, which device code can read.
#pragma once
#include <limits>
#include <numbers>

namespace heddle {

namespace numbers = std::numbers;

/// The values of `std::numeric_limits`, as constants that kernels can read.
///
/// Each is spelled `epsilon_v<T>` or `epsilon<T>::value`. The namespace is inline, so `heddle::epsilon_v<T>` works. A
/// trait that a type lacks, such as the infinity of an `int` or the epsilon of a `complex`, does not compile.
///
/// | trait | is |
/// |---|---|
/// | `finite_min`, `finite_max` | the lowest and the highest finite value |
/// | `norm_min`, `denorm_min` | the least positive normal and subnormal value |
/// | `epsilon` | the gap between 1 and the next value |
/// | `round_error` | the largest rounding error, in units in the last place |
/// | `infinity`, `quiet_NaN`, `signaling_NaN` | those special values |
/// | `radix`, `digits` | the base of the representation, and the number of digits in that base |
/// | `digits10` | the number of decimal digits that survive a round trip through a `T` |
/// | `max_digits10` | the number of decimal digits that tell all values apart |
/// | `min_exponent`, `max_exponent` | one more than the least and the greatest power of `radix` that is normal |
/// | `min_exponent10`, `max_exponent10` | the least and the greatest power of ten that is normal |
inline namespace numeric_traits {

#define HEDDLE_NUMERIC_TRAIT_IF(condition, name, member)                             \
  /** A limit of `T`. The description of `numeric_traits` defines each one. */       \
  template <class T>                                                                 \
    requires(std::numeric_limits<T>::condition)                                      \
  inline constexpr auto name##_v = std::numeric_limits<T>::member;                   \
  /** A limit of `T`, as the member `value`. It has none if `T` lacks that limit. */ \
  template <class T>                                                                 \
  struct name {};                                                                    \
  /** A limit that `T` has. */                                                       \
  template <class T>                                                                 \
    requires(std::numeric_limits<T>::condition)                                      \
  struct name<T> {                                                                   \
    /** The limit. */                                                                \
    static constexpr auto value = name##_v<T>;                                       \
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
