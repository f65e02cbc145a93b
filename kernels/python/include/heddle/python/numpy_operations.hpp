// The operations that NumPy defines otherwise than C++ does.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/base/complex_math.hpp>
#include <heddle/operands/scalars.hpp>

namespace heddle::python::detail::numpy {

using operands::Complex;

template <class To, class From>
HEDDLE_FORCEINLINE_FUNCTION To convert(From x) {
  if constexpr (std::is_same_v<To, bool>)
    return x != From(0);
  else if constexpr (Complex<To> && !Complex<From>)
    return To(static_cast<typename To::value_type>(x), 0);
  else
    return static_cast<To>(x);
}

/// An operand of an operation on T.
template <class T, class From>
HEDDLE_FORCEINLINE_FUNCTION operands::widened<T> as(From x) {
  return numpy::convert<T>(x);
}

/// Integers wrap round when they overflow.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION auto wrapping(T x) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<std::make_unsigned_t<decltype(+x)>>(x);
  else
    return x;
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_negative(T x) {
  if constexpr (std::is_unsigned_v<T>)
    return false;
  else
    return x < 0;
}

/// The operands' types differ only where one is int64 and the other uint64.
template <class A, class B>
HEDDLE_FORCEINLINE_FUNCTION bool less(A a, B b) {
  if constexpr (std::is_same_v<A, B>)
    return a < b;
  else
    return numpy::is_negative(a) || (!numpy::is_negative(b) && numpy::wrapping(a) < numpy::wrapping(b));
}
template <class A, class B>
HEDDLE_FORCEINLINE_FUNCTION bool equal(A a, B b) {
  if constexpr (std::is_same_v<A, B>)
    return a == b;
  else
    return !numpy::less(a, b) && !numpy::less(b, a);
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION auto absolute(T x) {
  if constexpr (std::is_integral_v<T>)
    return numpy::is_negative(x) ? 0 - numpy::wrapping(x) : numpy::wrapping(x);
  else
    return heddle::abs(x);
}

/// With the dividend's sign.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T fmod(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    return b == 0 || (numpy::is_negative(b) && b == T(-1)) ? T(0) : static_cast<T>(a % b);
  else
    return heddle::fmod(a, b);
}

/// Whether a division that truncates has rounded up.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool rounds_up(T rest, T divisor) {
  return rest != 0 && numpy::is_negative(rest) != numpy::is_negative(divisor);
}

/// With the divisor's sign.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T remainder(T a, T b) {
  const T rest = numpy::fmod(a, b);
  if constexpr (!std::is_integral_v<T>)
    if (rest == 0) return heddle::copysign(T(0), b);
  return numpy::rounds_up(rest, b) ? static_cast<T>(rest + b) : rest;
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T floor_divide(T a, T b) {
  const T rest = numpy::fmod(a, b);
  const T excess = numpy::rounds_up(rest, b) ? 1 : 0;
  if constexpr (std::is_integral_v<T>) {
    if (numpy::is_negative(b) && b == T(-1)) return static_cast<T>(0 - numpy::wrapping(a));
    return b == 0 ? T(0) : static_cast<T>(a / b - excess);
  } else {
    if (b == 0) return a / b;
    // The quotient is whole but for rounding, and a tie goes down.
    const T quotient = (a - rest) / b - excess, whole = heddle::floor(quotient);
    return quotient == 0 ? heddle::copysign(T(0), a / b) : quotient - whole > T(0.5) ? whole + 1 : whole;
  }
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T power(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    HEDDLE_REQUIRE(!numpy::is_negative(exponent), "an integer cannot be raised to a negative power.",
                   heddle::detail::fail("an integer cannot be raised to a negative power."));
    decltype(numpy::wrapping(base)) result = 1;
    for (auto square = numpy::wrapping(base), bits = numpy::wrapping(exponent); bits != 0; bits /= 2, square *= square)
      if (bits % 2 != 0) result *= square;
    return static_cast<T>(result);
  } else {
    return heddle::pow(base, exponent);
  }
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T left_shift(T x, T count) {
  return numpy::wrapping(count) < 8 * sizeof(T) ? static_cast<T>(numpy::wrapping(x) << count) : T(0);
}
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T right_shift(T x, T count) {
  return static_cast<T>(numpy::wrapping(count) < 8 * sizeof(T) ? x >> count : T(numpy::is_negative(x) ? -1 : 0));
}

}  // namespace heddle::python::detail::numpy
