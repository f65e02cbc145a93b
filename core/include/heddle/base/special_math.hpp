// The error functions of a complex number, and the exponential integral.
#pragma once
#include <heddle/base/complex_math.hpp>

namespace heddle {
namespace detail {

/// A term of `exp(-negligible<T>)` does not change a sum of about one. Series and fractions take their lengths from it.
template <class T>
inline constexpr T negligible = (digits_v<T> + 1) * numbers::ln2_v<T>;

/// factor * e^z, where e^z itself may overflow. A part that is zero stays so.
template <class T>
HEDDLE_FUNCTION complex<T> times_exp(complex<T> factor, complex<T> z) {
  const T root = std::exp(z.real() / 2);
  if (root == 0) return {};
  const auto [x, y] = factor * heddle::polar(T(1), z.imag());
  return {x == 0 ? x : x * root * root, y == 0 ? y : y * root * root};
}

/// The real part does not cancel, and the square of an infinity on an axis is real.
template <class T>
HEDDLE_FUNCTION complex<T> squared(complex<T> z) {
  const auto [x, y] = z;
  return {(x - y) * (x + y), x == 0 || y == 0 ? 0 : 2 * x * y};
}

/// In the right half-plane, erfcx(z) is z / pi times the integral of exp(-t^2) / (z^2 + t^2) over all t. The
/// trapezoidal rule is exact for that to within exp(-(pi / step)^2), once the residue at the pole is added.
template <class T>
HEDDLE_FUNCTION complex<T> erfcx_on_right(complex<T> z) {
  constexpr T pi = numbers::pi_v<T>, step = digits_v<T> <= 24 ? 0.75 : digits_v<T> <= 53 ? 0.5 : 0.25;
  const T x = z.real(), y = std::fabs(z.imag());
  if (!(x + y < 1 / epsilon_v<T>)) return T(numbers::inv_sqrtpi_v<T>) / z;

  // Of the whole steps and the midpoints, take the nodes that lie further from the pole.
  const bool takes_midpoints = std::fabs(y / step - std::round(y / step)) < T(0.25);
  const complex<T> square = detail::squared(z);
  complex<T> sum = takes_midpoints ? T() : T(0.5) / square;
  for (T t = takes_midpoints ? step / 2 : step; t * t < negligible<T>; t += step)
    sum += std::exp(-t * t) / (square + t * t);
  sum *= z * (2 * step / pi);
  if (x >= pi / step) return sum;
  const complex<T> wave = heddle::exp(z * (2 * pi / step));
  return sum + 2 * heddle::exp(square) / (1 + (takes_midpoints ? wave : -wave));
}

}  // namespace detail

/// The scaled complementary error function, exp(z^2) erfc(z), of a complex number. Faddeeva's w(z) is erfcx(-iz).
template <std::floating_point T>
HEDDLE_FUNCTION complex<T> erfcx(const complex<T>& z) {
  if (!(z.real() < 0)) return detail::erfcx_on_right(z);
  return detail::times_exp<T>(2, detail::squared(z)) - detail::erfcx_on_right(-z);
}
/// The scaled complementary error function, exp(x^2) erfc(x), of a real number.
template <detail::Real T>
HEDDLE_FUNCTION auto erfcx(T x) {
  return heddle::erfcx(complex<detail::promoted<T>>(x)).real();
}

/// The error function of a complex number.
template <std::floating_point T>
HEDDLE_FUNCTION complex<T> erf(const complex<T>& z) {
  const complex<T> square = detail::squared(z);
  if (heddle::norm(z) < 1) {
    // Taylor's series, where 1 - erfc(z) would cancel.
    complex<T> sum;
    for (int k = digits_v<T> / 3 + 3; k >= 0; --k) sum = T(1) / (2 * k + 1) - sum * square / (k + 1);
    return z * sum * (2 * numbers::inv_sqrtpi_v<T>);
  }
  const T sign = z.real() < 0 ? -1 : 1;
  const auto [x, y] = sign * (1 - detail::times_exp(detail::erfcx_on_right(sign * z), -square));
  return {z.real() == 0 ? z.real() : x, y};
}

/// The exponential integral E1: the integral of exp(-t) / t from `given` to infinity.
///
/// Below zero the integral diverges, and the result is minus infinity.
template <detail::Real Number>
HEDDLE_FUNCTION auto expint1(Number given) {
  using T = detail::promoted<Number>;
  const auto x = static_cast<T>(given);
  if (x < 0) return -infinity_v<T>;
  T tail = 0;
  if (!(x > 1)) {
    for (int k = digits_v<T> / 3 + 3; k > 0; --k) tail = (T(1) / k - tail) * x / k;
    return tail - numbers::egamma_v<T> - std::log(x);
  }
  // A continued fraction, whose error at depth k is about exp(-4 sqrt(k x)).
  constexpr T reach = detail::negligible<T> / 4;
  for (int k = static_cast<int>(reach * reach / x + reach) + 2; k > 0; --k) tail = k * k / (x + (2 * k + 1) - tail);
  return std::exp(-x) / (x + 1 - tail);
}

}  // namespace heddle
