// The elementary functions of complex numbers. None overflows or underflows on the way to a result that fits.
//
// Branch cuts, signed zeros and infinities follow Annex G of the C standard. The formulas for sqrt, tanh and the
// inverse functions are from Kahan, "Branch cuts for complex elementary functions" (1987).
#pragma once
#include <heddle/base/complex.hpp>

namespace heddle {
namespace detail {

/// The functions for float, double and long double.
template <class T>
struct Elementary {
  using Z = complex<T>;

  HEDDLE_FUNCTION static Z polar(T radius, T angle) {
    if (angle == 0) return {radius, times(radius, angle)};
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

  HEDDLE_FUNCTION static Z exp(Z z) {
    const auto [x, y] = z;
    if (std::fabs(x) > exp_limit) [[unlikely]] {
      if (std::isinf(x) && !std::isfinite(y)) return x < 0 ? Z() : Z(x, not_a_number);
      if (x > 0) return {times_exp(std::cos(y), x, 1), times_exp(std::sin(y), x, 1)};
    }
    return polar(std::exp(x), y);
  }

  HEDDLE_FUNCTION static Z log(Z z) { return {log_abs(z), heddle::arg(z)}; }
  HEDDLE_FUNCTION static Z log10(Z z) { return log(z) / T(numbers::ln10_v<T>); }

  HEDDLE_FUNCTION static Z sqrt(Z z) {
    const auto [x, y] = z;
    if (z == Z()) return {0, y};
    if (std::isinf(y)) return {infinity, y};
    const T scale = root_of_safe_scale(z);
    const Z scaled = z * (scale * scale);
    // The larger part first, so that nothing cancels.
    const T larger = std::sqrt((magnitude(scaled) + std::fabs(scaled.real())) / 2) / scale;
    const T smaller = y / (2 * larger);
    return x >= 0 ? Z(larger, smaller) : Z(std::fabs(smaller), std::copysign(larger, y));
  }

  HEDDLE_FUNCTION static Z pow(Z z, Z exponent) {
    const auto [p, q] = exponent;
    if (exponent == Z()) return {1, 0};
    if (z == Z()) return p > 0 ? Z() : p < 0 ? Z(infinity, 0) : Z(not_a_number, not_a_number);
    if (q == 0) {
      // The real power keeps the digits that exp would lose from a large logarithm.
      const T size = magnitude(z), radius = std::pow(size, p);
      if (size >= norm_min_v<T> && std::isfinite(size + radius)) return polar(radius, p * heddle::arg(z));
    }
    const auto [u, v] = log(z);
    return exp({times(p, u) - times(q, v), times(p, v) + times(q, u)});
  }

  /// By squaring, which is exact for small whole numbers.
  HEDDLE_FUNCTION static Z whole_power(Z z, T exponent) {
    if (std::fabs(exponent) <= 64) {
      Z power = T(1), square = exponent < 0 ? T(1) / z : z;
      for (auto left = static_cast<unsigned>(std::fabs(exponent)); left != 0; left /= 2) {
        if (left % 2 == 1) power *= square;
        if (left > 1) square *= square;
      }
      if (std::isfinite(power.real()) && std::isfinite(power.imag())) return power;
    }
    return pow(z, exponent);
  }

  HEDDLE_FUNCTION static Z cosh(Z z) { return hyperbolic(z.real(), std::cos(z.imag()), std::sin(z.imag())); }
  HEDDLE_FUNCTION static Z sinh(Z z) {
    if (std::isinf(z.real()) && !std::isfinite(z.imag())) return {z.real(), not_a_number};
    return swapped(hyperbolic(z.real(), std::sin(z.imag()), std::cos(z.imag())));
  }
  HEDDLE_FUNCTION static Z tanh(Z z) {
    const auto [x, y] = z;
    if (y == 0) return {std::tanh(x), y};
    if (x == 0) return {x, std::tan(y)};
    if (std::isinf(x) && !std::isfinite(y)) return {std::copysign(T(1), x), 0};
    // Beyond this the real part rounds to one.
    if (std::fabs(x) > T(0.4) * digits_v<T> && std::isfinite(y))
      return {std::copysign(T(1), x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::fabs(x))};
    const auto [c, s] = cosh_and_sinh(x);
    const T t = std::tan(y), secant_squared = 1 + t * t;
    return Z(secant_squared * c * s, t) / (1 + secant_squared * s * s);
  }
  HEDDLE_FUNCTION static Z cos(Z z) { return cosh({-z.imag(), z.real()}); }
  HEDDLE_FUNCTION static Z sin(Z z) { return swapped(sinh(swapped(z))); }
  HEDDLE_FUNCTION static Z tan(Z z) { return swapped(tanh(swapped(z))); }

  HEDDLE_FUNCTION static Z asin(Z z) {
    const auto [x, y] = z;
    if (x == 0) return {x, std::asinh(y)};
    if (is_large(z)) return {std::atan2(x, std::fabs(y)), std::copysign(log_abs(z) + ln2, y)};
    const auto [a, b] = sqrt(T(1) - z);
    const auto [c, d] = sqrt(T(1) + z);
    return {std::atan2(x, a * c - b * d), std::asinh(a * d - b * c)};
  }
  HEDDLE_FUNCTION static Z acos(Z z) {
    const auto [x, y] = z;
    if (x == 0) return {half_pi, -std::asinh(y)};
    if (is_large(z)) return {std::atan2(std::fabs(y), x), std::copysign(log_abs(z) + ln2, -y)};
    const auto [a, b] = sqrt(T(1) - z);
    const auto [c, d] = sqrt(T(1) + z);
    return {2 * std::atan2(a, c), std::asinh(b * c - a * d)};
  }
  HEDDLE_FUNCTION static Z atanh(Z z) {
    const T x = std::fabs(z.real()), y = z.imag();
    if (x == 0) return {z.real(), std::atan(y)};
    Z result;
    if (is_large(z)) {
      const T half_size = heddle::abs(z / T(2));
      result = {std::isinf(half_size) ? 0 : x / half_size / 4 / half_size,
                std::isnan(y) || std::isnan(half_size) ? not_a_number : std::copysign(half_pi, y)};
    } else {
      const bool is_beside_pole = x == 1 && std::fabs(y) < epsilon_v<T>;
      result = {is_beside_pole ? (ln2 - std::log(std::fabs(y))) / 2 : std::log1p(4 * x / heddle::norm(Z(1 - x, y))) / 4,
                std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
    }
    return {std::copysign(result.real(), z.real()), result.imag()};
  }
  HEDDLE_FUNCTION static Z acosh(Z z) {
    const auto [angle, size] = acos(z);
    return {std::fabs(size), std::copysign(angle, z.imag())};
  }
  HEDDLE_FUNCTION static Z asinh(Z z) { return swapped(asin(swapped(z))); }
  HEDDLE_FUNCTION static Z atan(Z z) { return swapped(atanh(swapped(z))); }

 private:
  static constexpr T infinity = infinity_v<T>;
  static constexpr T not_a_number = quiet_NaN_v<T>;
  static constexpr T ln2 = numbers::ln2_v<T>;
  static constexpr T half_pi = numbers::pi_v<T> / 2;
  /// Up to here, exp does not overflow.
  static constexpr T exp_limit = (max_exponent_v<T> - 1) * ln2;

  /// Swapping the parts of its argument and of its result turns an odd hyperbolic function into the circular one.
  HEDDLE_FUNCTION static Z swapped(Z z) { return {z.imag(), z.real()}; }

  /// A product in which zero beats infinity and NaN.
  HEDDLE_FUNCTION static T times(T a, T b) {
    return a == 0 || b == 0 ? std::copysign(T(), a) * std::copysign(T(1), b) : a * b;
  }

  /// factor * e^x * share, where e^x itself may overflow.
  HEDDLE_FUNCTION static T times_exp(T factor, T x, T share) {
    const T root = std::exp(x / 4);
    return factor == 0 ? factor : factor * root * (root * share) * root * root;
  }

  /// Both from one exponential.
  HEDDLE_FUNCTION static Z cosh_and_sinh(T x) {
    const T excess = std::expm1(std::fabs(x)), inverse = 1 / (excess + 1);
    return Z(excess + 1 + inverse, std::copysign(excess + excess * inverse, x)) / T(2);
  }

  /// (cosh(x) * a, sinh(x) * b).
  HEDDLE_FUNCTION static Z hyperbolic(T x, T a, T b) {
    const T size = std::fabs(x);
    if (size > exp_limit) [[unlikely]] {
      if (std::isinf(x) && std::isnan(a)) return {size, a};
      return {times_exp(a, size, T(0.5)), times_exp(x < 0 ? -b : b, size, T(0.5))};
    }
    const auto [c, s] = cosh_and_sinh(x);
    return {times(c, a), times(s, b)};
  }

  /// Quicker than abs, and within an ulp or two of it.
  HEDDLE_FUNCTION static T magnitude(Z z) {
    return detail::are_moderate(z.real(), z.imag()) ? std::sqrt(heddle::norm(z)) : heddle::abs(z);
  }

  HEDDLE_FUNCTION static bool is_large(Z z) {
    return std::fabs(z.real()) > 1 / epsilon_v<T> || std::fabs(z.imag()) > 1 / epsilon_v<T>;
  }

  /// The square root of a power of four that keeps z's magnitude from overflowing, and from being subnormal.
  HEDDLE_FUNCTION static T root_of_safe_scale(Z z) {
    const T size = heddle::max(std::fabs(z.real()), std::fabs(z.imag()));
    return size > finite_max_v<T> / 4 ? T(0.5) : size < 4 * norm_min_v<T> ? 1 / epsilon_v<T> : 1;
  }

  HEDDLE_FUNCTION static T log_abs(Z z) {
    const T x = std::fabs(z.real()), y = std::fabs(z.imag());
    const T larger = x < y ? y : x, smaller = x < y ? x : y;
    if (T(0.5) < larger && larger < 2) return std::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2;
    const T scale = root_of_safe_scale(z);
    if (scale == 1) return std::log(magnitude(z));
    return std::log(heddle::abs(z * (scale * scale))) - 2 * std::log(scale);
  }
};

template <class T>
using ElementaryOf = Elementary<computed_in<T>>;

}  // namespace detail

/// The complex number with magnitude `radius` and phase `angle`, in radians.
template <detail::Floating T>
HEDDLE_FUNCTION complex<T> polar(T radius, T angle = T()) {
  return detail::ElementaryOf<T>::polar(radius, angle);
}

#define HEDDLE_COMPLEX_FUNCTION(name)                    \
  template <detail::Floating T>                          \
  HEDDLE_FUNCTION complex<T> name(const complex<T>& z) { \
    return detail::ElementaryOf<T>::name(z);             \
  }

/// An elementary function of a complex number, on the host and in kernels.
///
/// Branch cuts and infinities are those of `std::complex`. Nothing overflows or underflows on the way to a result that
/// fits. The error is a few units in the last place of the result's magnitude.
///@{
HEDDLE_COMPLEX_FUNCTION(exp)
HEDDLE_COMPLEX_FUNCTION(log)
HEDDLE_COMPLEX_FUNCTION(log10)
HEDDLE_COMPLEX_FUNCTION(sqrt)
HEDDLE_COMPLEX_FUNCTION(sin)
HEDDLE_COMPLEX_FUNCTION(cos)
HEDDLE_COMPLEX_FUNCTION(tan)
HEDDLE_COMPLEX_FUNCTION(asin)
HEDDLE_COMPLEX_FUNCTION(acos)
HEDDLE_COMPLEX_FUNCTION(atan)
HEDDLE_COMPLEX_FUNCTION(sinh)
HEDDLE_COMPLEX_FUNCTION(cosh)
HEDDLE_COMPLEX_FUNCTION(tanh)
HEDDLE_COMPLEX_FUNCTION(asinh)
HEDDLE_COMPLEX_FUNCTION(acosh)
HEDDLE_COMPLEX_FUNCTION(atanh)
///@}

#undef HEDDLE_COMPLEX_FUNCTION

/// The principal value of a power whose base or exponent is complex.
///
/// The error grows with the exponent times the logarithm of the base. An exponent of integer type, from -64 to 64, is
/// applied by repeated squaring.
///@{
template <detail::Floating A, detail::Floating B>
HEDDLE_FUNCTION complex<std::common_type_t<A, B>> pow(const complex<A>& z, const complex<B>& exponent) {
  return detail::ElementaryOf<std::common_type_t<A, B>>::pow(z, exponent);
}
template <detail::Floating A, detail::Floating B>
HEDDLE_FUNCTION auto pow(const complex<A>& z, B exponent) {
  return heddle::pow(z, complex<B>(exponent));
}
template <detail::Floating T, std::integral Integer>
HEDDLE_FUNCTION complex<T> pow(const complex<T>& z, Integer exponent) {
  return detail::ElementaryOf<T>::whole_power(z, exponent);
}
template <detail::Real A, detail::Floating B>
HEDDLE_FUNCTION auto pow(A x, const complex<B>& exponent) {
  return heddle::pow(complex<std::common_type_t<A, B>>(x), exponent);
}
///@}

}  // namespace heddle
