// Taylor series, for arguments that are already small.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

template <int N>
inline constexpr double factorial = N * factorial<N - 1>;
template <>
inline constexpr double factorial<0> = 1;

/// 1/First! + x/(First + Step)! + ... as far as Last, by Horner's rule. `Value` is a `Real` or a vector of them.
template <class Real, int First, int Last, int Step, class Value>
HEDDLE_FORCEINLINE_FUNCTION Value factorial_series(const Value& x) {
  constexpr auto coefficient = static_cast<Real>(1 / factorial<First>);
  if constexpr (First + Step > Last)
    return Value(coefficient);
  else
    return coefficient + x * detail::factorial_series<Real, First + Step, Last, Step>(x);
}

// Accurate to the last place or so for |x| <= pi/4.
template <class Real, class Value>
HEDDLE_FORCEINLINE_FUNCTION Value small_sine(const Value& x) {
  const Value square = -(x * x);
  return x + x * square * detail::factorial_series < Real, 3, sizeof(Real) == 4 ? 9 : 17, 2 > (square);
}
template <class Real, class Value>
HEDDLE_FORCEINLINE_FUNCTION Value small_cosine(const Value& x) {
  return detail::factorial_series < Real, 0, sizeof(Real) == 4 ? 10 : 16, 2 > (-(x * x));
}

}  // namespace heddle::detail
