// Division by a number that is known ahead, at the cost of three multiplications.
#pragma once
#include <heddle/operands/scalars.hpp>

namespace heddle::operands {

/// A product with the reciprocal is corrected by its remainder, so that a quotient which is exact comes out so. A
/// number whose reciprocal would lose digits or overflow is divided by.
template <class T>
class Divisor {
 public:
  Divisor() = default;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION explicit Divisor(const T& value) : value_(value), reciprocal_() {
    if constexpr (BlasScalar<T>) {
      const real_of<T> size = operands::magnitude(value);
      if (size >= norm_min_v<real_of<T>> && size <= 1 / norm_min_v<real_of<T>>) reciprocal_ = T(1) / value;
    }
  }

  HEDDLE_CALLS_USER_CODE
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION U divide(const U& dividend) const {
    if (reciprocal_ == T()) [[unlikely]]
      return divide_slowly(dividend, value_);
    const U estimate = dividend * reciprocal_;
    const U corrected = estimate + (dividend - estimate * value_) * reciprocal_;
    // An infinity has no remainder.
    return corrected == corrected ? corrected : estimate;  // NOLINT(misc-redundant-expression)
  }

 private:
  /// Out of line, as it is long and unrolled loops would hold many copies.
  HEDDLE_CALLS_USER_CODE
  template <class U>
  __attribute__((noinline)) HEDDLE_FUNCTION static U divide_slowly(U dividend, T divisor) {
    return dividend / divisor;
  }

  T value_;
  T reciprocal_;  // Zero if it cannot be used.
};

}  // namespace heddle::operands
