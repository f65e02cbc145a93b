// 16-bit floating-point numbers for any device. They are for storage: arithmetic on them is float's.
#pragma once
#include <heddle/base/utility.hpp>

#include <iosfwd>
#include <limits>
#include <type_traits>

namespace heddle {

/// A 16-bit floating-point number, for storage on the host and in kernels. Use it as `half_t` or `bhalf_t`.
///
/// It has a sign, `ExponentBits` bits of exponent and the rest as fraction. A conversion to it rounds once, to nearest
/// even. Arithmetic and the mathematical functions treat it as a `float`, so `a * b` is a `float`. `?:` needs a cast to
/// choose between it and a `float`. `std::numeric_limits` is specialised for it.
template <int ExponentBits>
class Float16 {
 public:
  static constexpr int fraction_bits = 15 - ExponentBits;     ///< The number of stored bits of fraction.
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;  ///< The exponent's bias.
  /// The encoding of positive infinity.
  static constexpr std::uint16_t infinity_bits = ((1 << ExponentBits) - 1) << fraction_bits;

  /// Zero.
  Float16() = default;
  /// Rounds any arithmetic value to nearest even.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  HEDDLE_FUNCTION constexpr Float16(Number value) : bits_(narrow(round_to_odd(value))) {}

  /// Converts from the other 16-bit format, rounding to nearest even.
  template <int Other>
  HEDDLE_FUNCTION constexpr explicit Float16(Float16<Other> value) : bits_(narrow(value)) {}

  /// The number whose encoding is `bits`.
  HEDDLE_FUNCTION static constexpr Float16 from_bits(std::uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
  /// The number's encoding.
  HEDDLE_FUNCTION constexpr std::uint16_t bits() const { return bits_; }

  /// Converts to `float`, which is exact.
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

  /// Unary plus and minus, which keep the 16-bit type.
  ///@{
  HEDDLE_FUNCTION constexpr Float16 operator+() const { return *this; }
  HEDDLE_FUNCTION constexpr Float16 operator-() const { return from_bits(bits_ ^ 0x8000U); }
  ///@}

#define HEDDLE_HALF_ASSIGNMENT(op)                                      \
  template <std::convertible_to<float> Number>                          \
  HEDDLE_FUNCTION constexpr Float16& operator op##=(const Number & x) { \
    return *this = static_cast<float>(*this) op x;                      \
  }

  /// Compound assignment. It computes as a `float` would, and rounds the result to 16 bits.
  ///@{
  HEDDLE_HALF_ASSIGNMENT(+)
  HEDDLE_HALF_ASSIGNMENT(-)
  HEDDLE_HALF_ASSIGNMENT(*)
  HEDDLE_HALF_ASSIGNMENT(/)
  ///@}

#undef HEDDLE_HALF_ASSIGNMENT

  /// Adds or subtracts one, and rounds the result to 16 bits.
  ///@{
  HEDDLE_FUNCTION constexpr Float16& operator++() { return *this += 1; }
  HEDDLE_FUNCTION constexpr Float16& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION constexpr Float16 operator++(int) { return std::exchange(*this, *this + 1); }
  HEDDLE_FUNCTION constexpr Float16 operator--(int) { return std::exchange(*this, *this - 1); }
  ///@}

  /// Reads a real number. One that rounds to infinity sets `failbit`.
  template <class Char>
  friend std::basic_istream<Char>& operator>>(std::basic_istream<Char>& in, Float16& x) {
    if (double wide = 0; in >> wide) {
      x = wide;
      if ((x.bits_ & 0x7FFFU) == infinity_bits) in.setstate(in.failbit);
    }
    return in;
  }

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

  /// Truncates, and sets the last bit if anything was lost, so that a number near a tie does not become the tie.
  template <class Number>
  HEDDLE_FUNCTION static constexpr float round_to_odd(Number value) {
    constexpr int digits = std::numeric_limits<Number>::digits;
    if constexpr (digits <= std::numeric_limits<float>::digits) {
      return static_cast<float>(value);
    } else if constexpr (std::is_floating_point_v<Number>) {
      const auto nearest = static_cast<float>(value);
      const bool is_too_far = as_bits(nearest) >> 31 != 0 ? nearest < value : nearest > value;
      return as_float((as_bits(nearest) - (is_too_far ? 1 : 0)) | (nearest != value ? 1 : 0));
    } else {
      // In two's complement, dropping low bits rounds down, and setting the last one left then picks the odd neighbour.
      double scale = 1;
      if constexpr (digits > 53)
        for (; value >> 52 != 0 && (value > 0 || ~value >> 52 != 0); scale *= 2) value = value >> 1 | (value & 1);
      return round_to_odd(static_cast<double>(value) * scale);
    }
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

/// IEEE 754's binary16: 11 bits of precision, and a largest value of 65504.
using half_t = Float16<5>;
/// The bfloat16 format: 8 bits of precision, and the exponent range of a `float`.
using bhalf_t = Float16<8>;

namespace detail {

template <class T>
concept Half = std::is_same_v<T, half_t> || std::is_same_v<T, bhalf_t>;
template <class T>
concept Floating = std::is_floating_point_v<T> || Half<T>;
template <class T>
concept Real = std::is_arithmetic_v<T> || Half<T>;

/// The type that arithmetic on a T is done in.
template <class T>
using computed_in = std::conditional_t<Half<T>, float, T>;

template <class... T>
concept MixedWithHalf =
    (Real<T> && ...) && (Half<T> || ...) && !(std::is_same_v<T, half_t> && ...) && !(std::is_same_v<T, bhalf_t> && ...);

}  // namespace detail

// The leading pack keeps these out of a call that names its type.

/// Takes a 16-bit real beside numbers of other types, as in `max(a, a * b)`, and returns their common type.
///@{
template <int&..., class A, class B>
  requires detail::MixedWithHalf<A, B>
HEDDLE_FUNCTION constexpr auto min(A a, B b) {
  return heddle::min<std::common_type_t<A, B>>(a, b);
}
template <int&..., class A, class B>
  requires detail::MixedWithHalf<A, B>
HEDDLE_FUNCTION constexpr auto max(A a, B b) {
  return heddle::max<std::common_type_t<A, B>>(a, b);
}
template <int&..., class T, class Low, class High>
  requires detail::MixedWithHalf<T, Low, High>
HEDDLE_FUNCTION constexpr auto clamp(T value, Low low, High high) {
  return heddle::clamp<std::common_type_t<float, T, Low, High>>(value, low, high);
}
///@}

}  // namespace heddle

/// @cond
// Beside any other type, a half counts as a float.
template <int ExponentBits, heddle::detail::Real T>
  requires(!std::is_same_v<T, heddle::Float16<ExponentBits>>)
struct std::common_type<heddle::Float16<ExponentBits>, T> : std::common_type<float, heddle::detail::computed_in<T>> {};
template <class T, int ExponentBits>
  requires std::is_arithmetic_v<T>
struct std::common_type<T, heddle::Float16<ExponentBits>> : std::common_type<T, float> {};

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
/// @endcond
