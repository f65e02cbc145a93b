// 16-bit floating-point numbers for any device. They are for storage: arithmetic on them is float's.
#pragma once
#include <heddle/base/macros.hpp>

#include <limits>
#include <type_traits>

namespace heddle {

/// A sign, `ExponentBits` of exponent and the rest fraction. Conversion from float rounds to nearest, ties to even.
template <int ExponentBits>
class Float16 {
 public:
  static constexpr int fraction_bits = 15 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr std::uint16_t infinity_bits = ((1 << ExponentBits) - 1) << fraction_bits;

  Float16() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  HEDDLE_FUNCTION constexpr Float16(Number value) : bits_(narrow(static_cast<float>(value))) {}

  template <int Other>
  HEDDLE_FUNCTION constexpr explicit Float16(Float16<Other> value) : bits_(narrow(value)) {}

  HEDDLE_FUNCTION static constexpr Float16 from_bits(std::uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
  HEDDLE_FUNCTION constexpr std::uint16_t bits() const { return bits_; }

  HEDDLE_FUNCTION constexpr operator float() const {
    if constexpr (rebias == 0) {
      return as_float(std::uint32_t{bits_} << dropped_bits);
    } else {
      const std::uint32_t magnitude = bits_ & 0x7FFFU;
      const std::uint32_t wide = magnitude >= infinity_bits ? magnitude << dropped_bits | float_infinity
                                 : magnitude >> fraction_bits != 0
                                     ? (magnitude << dropped_bits) + rebias
                                     : as_bits(as_float(rounder + magnitude) - as_float(rounder));
      return as_float(wide | (bits_ & 0x8000U) << 16);
    }
  }

  HEDDLE_FUNCTION constexpr Float16& operator+=(float x) { return *this = *this + x; }
  HEDDLE_FUNCTION constexpr Float16& operator-=(float x) { return *this = *this - x; }
  HEDDLE_FUNCTION constexpr Float16& operator*=(float x) { return *this = *this * x; }
  HEDDLE_FUNCTION constexpr Float16& operator/=(float x) { return *this = *this / x; }

 private:
  static constexpr int dropped_bits = 23 - fraction_bits;
  static constexpr std::uint32_t float_infinity = 0xFFU << 23;
  static constexpr std::uint32_t rebias = std::uint32_t{127 - bias} << 23;
  /// The float whose last place is worth the least subnormal.
  static constexpr std::uint32_t rounder = rebias + ((dropped_bits + 1U) << 23);

  HEDDLE_FUNCTION static constexpr float as_float(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }
  HEDDLE_FUNCTION static constexpr std::uint32_t as_bits(float value) {
    return __builtin_bit_cast(std::uint32_t, value);
  }

  HEDDLE_FUNCTION static constexpr std::uint16_t narrow(float value) {
    const std::uint32_t sign = as_bits(value) >> 16 & 0x8000U;
    const std::uint32_t magnitude = as_bits(value) & 0x7FFFFFFFU;
    if (magnitude > float_infinity) return sign | infinity_bits | 1U << (fraction_bits - 1);
    if (magnitude < rebias + (1U << 23)) return sign | (as_bits(as_float(magnitude) + as_float(rounder)) - rounder);
    const std::uint32_t just_under_half = (1U << (dropped_bits - 1)) - 1;
    const std::uint32_t rounded =
        (magnitude - rebias + just_under_half + (magnitude >> dropped_bits & 1)) >> dropped_bits;
    return sign | (rounded < infinity_bits ? rounded : infinity_bits);
  }

  std::uint16_t bits_ = 0;
};

/// IEEE 754's binary16.
using half_t = Float16<5>;
/// bfloat16, which has float's range.
using bhalf_t = Float16<8>;

}  // namespace heddle

template <int ExponentBits>
class std::numeric_limits<heddle::Float16<ExponentBits>> : public std::numeric_limits<float> {
  using T = heddle::Float16<ExponentBits>;

 public:
  static constexpr bool is_iec559 = ExponentBits == 5;
  static constexpr int digits = T::fraction_bits + 1;
  static constexpr int digits10 = T::fraction_bits * 301 / 1000;
  static constexpr int max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int min_exponent = 2 - T::bias;
  static constexpr int max_exponent = T::bias + 1;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

  static constexpr T min() { return T::from_bits(1 << T::fraction_bits); }
  static constexpr T max() { return T::from_bits(T::infinity_bits - 1); }
  static constexpr T lowest() { return -max(); }
  static constexpr T epsilon() { return 1.0F / (1 << T::fraction_bits); }
  static constexpr T round_error() { return 0.5F; }
  static constexpr T infinity() { return T::from_bits(T::infinity_bits); }
  static constexpr T quiet_NaN() { return T::from_bits(T::infinity_bits | 1 << (T::fraction_bits - 1)); }
  static constexpr T signaling_NaN() { return T::from_bits(T::infinity_bits | 1); }
  static constexpr T denorm_min() { return T::from_bits(1); }
};
