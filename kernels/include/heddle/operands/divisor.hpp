// Division by a number that is known ahead, at the cost of four multiplications and no branch.
#pragma once
#include <heddle/operands/scalars.hpp>

namespace heddle::operands {

/// Of a type that BLAS does not have, it only divides.
template <class T>
class Divisor {
 public:
  Divisor() = default;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION explicit Divisor(const T& value) : value_(value) {}

  HEDDLE_CALLS_USER_CODE
  template <class U>
  HEDDLE_FUNCTION U divide(const U& dividend) const {
    return dividend / value_;
  }

 private:
  T value_;
};

/// A product with the reciprocal is corrected by its remainder, so that a quotient which is exact comes out so.
template <BlasScalar T>
class Divisor<T> {
  using Real = real_of<T>;

 public:
  Divisor() = default;
  HEDDLE_FUNCTION explicit Divisor(const T& value)
      : scale_(scale_for(operands::magnitude(value))), value_(value * scale_), reciprocal_(T(1) / value_) {}

  HEDDLE_CALLS_USER_CODE
  template <class U>
  HEDDLE_FORCEINLINE_FUNCTION U divide(const U& dividend) const {
    const U scaled = dividend * scale_, estimate = scaled * reciprocal_;
    const U corrected = estimate + (scaled - estimate * value_) * reciprocal_;
    // An infinity has no remainder.
    return corrected == corrected ? corrected : estimate;  // NOLINT(misc-redundant-expression)
  }

 private:
  /// A power of two for both operands, so that the reciprocal neither overflows nor loses digits.
  HEDDLE_FUNCTION static Real scale_for(Real size) {
    return size < norm_min_v<Real> ? 1 / epsilon_v<Real> : size > 1 / norm_min_v<Real> ? Real(0.125) : Real(1);
  }

  Real scale_;
  T value_;
  T reciprocal_;
};

}  // namespace heddle::operands
