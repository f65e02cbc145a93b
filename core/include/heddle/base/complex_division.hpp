// Complex division that overflows and underflows only where a part of the quotient does.
#pragma once
#include <heddle/base/math.hpp>

namespace heddle::detail {

/// `fraction * 2^exponent`, for numbers beyond the range of a T.
template <class T>
struct Scaled {
  T fraction;
  int exponent;

  HEDDLE_FUNCTION static Scaled product(T a, T b) {
    // A zero must not set the scale of a sum.
    if (a == 0 || b == 0) return {a * b, 4 * min_exponent_v<T>};
    const int of_a = std::ilogb(a), of_b = std::ilogb(b);
    return {std::ldexp(a, -of_a) * std::ldexp(b, -of_b), of_a + of_b};
  }
  /// a * b + c * d.
  HEDDLE_FUNCTION static Scaled dot(T a, T b, T c, T d) {
    const Scaled x = product(a, b), y = product(c, d);
    const int larger = heddle::max(x.exponent, y.exponent);
    return {std::ldexp(x.fraction, x.exponent - larger) + std::ldexp(y.fraction, y.exponent - larger), larger};
  }
  HEDDLE_FUNCTION T over(Scaled divisor) const {
    return std::ldexp(fraction / divisor.fraction, exponent - divisor.exponent);
  }
};

/// Infinities follow Annex G of the C standard: a number with an infinite part is infinite, whatever its other part.
template <class T>
[[gnu::noinline]] HEDDLE_FUNCTION pair<T, T> divide_extreme_complex(T a, T b, T c, T d) {
  const bool is_finite_above = std::isfinite(a) && std::isfinite(b);
  const bool is_finite_below = std::isfinite(c) && std::isfinite(d);
  if (is_finite_above && is_finite_below) {
    const auto norm = Scaled<T>::dot(c, c, d, d);
    return {Scaled<T>::dot(a, c, b, d).over(norm), Scaled<T>::dot(b, c, -a, d).over(norm)};
  }
  const auto direction = [](T x) { return std::copysign(T(std::isinf(x) ? 1 : 0), x); };
  if (is_finite_above && (std::isinf(c) || std::isinf(d)))
    return {std::copysign(T(), a * direction(c) + b * direction(d)),
            std::copysign(T(), b * direction(c) - a * direction(d))};
  // With no infinity above, this is infinity times zero.
  const T size = is_finite_below ? infinity_v<T> : quiet_NaN_v<T>;
  return {size * (direction(a) * c + direction(b) * d), size * (direction(b) * c - direction(a) * d)};
}

template <class T>
HEDDLE_FUNCTION constexpr T power_of_two(int exponent) {
  if (exponent == 0) return 1;
  const T root = detail::power_of_two<T>(exponent / 2);
  return root * root * (exponent % 2 == 0 ? 1 : 2);
}

/// Whether the products of these numbers, and sums of two products, stay in T's normal range.
template <class T, class... Same>
HEDDLE_FORCEINLINE_FUNCTION constexpr bool are_moderate(T first, Same... rest) {
  constexpr T most = detail::power_of_two<T>(max_exponent_v<T> / 2 - 1), least = 1 / most;
  const auto size = [](T x) { return std::is_constant_evaluated() ? heddle::max(x, -x) : std::fabs(x); };
  const auto is_tiny = [&](T x) { return x != T() && size(x) < least; };
  T smallest = size(first);
  ((smallest = heddle::min(smallest, size(rest))), ...);
  return (size(first) + ... + size(rest)) <= most && (smallest >= least || !(is_tiny(first) || ... || is_tiny(rest)));
}

/// (a + ib) / (c + id), for a d that is not zero.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION constexpr pair<T, T> divide_complex(T a, T b, T c, T d) {
  if constexpr (std::is_floating_point_v<T>) {
    if (!detail::are_moderate(a, b, c, d)) [[unlikely]]
      return detail::divide_extreme_complex(a, b, c, d);
  }
  const T norm = c * c + d * d;
  return {(a * c + b * d) / norm, (b * c - a * d) / norm};
}

}  // namespace heddle::detail
