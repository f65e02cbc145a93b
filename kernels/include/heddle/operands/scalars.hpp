// What the kernels need to know of real, complex and 16-bit numbers.
#pragma once
#include <heddle/base/complex.hpp>
#include <heddle/base/half.hpp>
#include <heddle/base/math.hpp>
#include <heddle/base/numbers.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle::operands {

using heddle::detail::ceil_div, heddle::detail::runs_on_host;

template <class T>
concept Complex = requires(const T& value) { value.imag(); };

template <class T>
concept Narrow = std::is_same_v<T, half_t> || std::is_same_v<T, bhalf_t>;

/// The four types of the BLAS standard.
template <class T>
concept BlasScalar = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, complex<float>> ||
                     std::is_same_v<T, complex<double>>;

/// The type that arithmetic on a T is done in.
template <class T>
using widened = std::conditional_t<Narrow<T>, float, T>;

template <class X, class Y>
using product_of = decltype(std::declval<X>() * std::declval<Y>());

template <class T>
struct RealOf : std::conditional<std::is_integral_v<T>, double, widened<T>> {};
template <Complex T>
struct RealOf<T> : std::type_identity<typename T::value_type> {};
/// The type of a T's norm.
template <class T>
using real_of = typename RealOf<T>::type;

template <class T>
struct Canonical : std::type_identity<T> {};
template <Complex T>
  requires(sizeof(T) <= 16 && requires(T z) { z.imag(z.real()); })
struct Canonical<T> : std::type_identity<complex<typename T::value_type>> {};
/// The type that the kernels see. std::complex has the layout of Heddle's own, and so shares its kernels.
template <class T>
using canonical = typename Canonical<std::remove_const_t<T>>::type;

HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T conjugate_if([[maybe_unused]] bool is_wanted, const T& value) {
  if constexpr (Complex<T>)
    return T(value.real(), is_wanted ? -value.imag() : value.imag());
  else
    return value;
}

HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FORCEINLINE_FUNCTION auto real_part(const T& value) {
  if constexpr (Complex<T>)
    return value.real();
  else
    return value;
}

HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T real_part_if(bool is_wanted, const T& value) {
  return is_wanted ? T(operands::real_part(value)) : value;
}

template <class T>
using part_of = decltype(operands::real_part(std::declval<T>()));

/// Whether a T has more range or more precision than a U.
template <class T, class U>
concept Wider =
    std::is_arithmetic_v<part_of<T>> && std::is_arithmetic_v<part_of<U>> &&
    (std::is_integral_v<part_of<T>> == std::is_integral_v<part_of<U>> ? sizeof(part_of<T>) > sizeof(part_of<U>)
                                                                      : std::is_integral_v<part_of<U>>);

/// A term of a sum of T. It is formed in T if that is the wider, so that it cannot overflow where the sum would not.
HEDDLE_CALLS_USER_CODE
template <class T, class X, class Y>
HEDDLE_FORCEINLINE_FUNCTION T times(const X& x, const Y& y) {
  if constexpr (Wider<T, product_of<X, Y>>)
    return static_cast<std::conditional_t<Complex<X>, T, part_of<T>>>(x) *
           static_cast<std::conditional_t<Complex<Y>, T, part_of<T>>>(y);
  else
    return static_cast<T>(x * y);
}

/// Whether it has no imaginary part. A real NaN has none.
template <class T>
bool is_real([[maybe_unused]] const T& value) {
  if constexpr (Complex<T>)
    return value.imag() == 0;
  else
    return true;
}

/// BLAS's cheap measure of size: |real| + |imaginary|.
HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FORCEINLINE_FUNCTION real_of<T> magnitude(const T& value) {
  if constexpr (Complex<T>)
    return abs(value.real()) + abs(value.imag());
  else
    return abs(static_cast<real_of<T>>(value));
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_finite(const T& value) {
  return operands::magnitude(value) <= finite_max_v<real_of<T>>;
}

/// alpha * sum + beta * target. With beta zero the target is never read.
HEDDLE_CALLS_USER_CODE
template <class T, class Target>
HEDDLE_FORCEINLINE_FUNCTION void update(Target& target, const T& alpha, const T& sum, const T& beta) {
  target = beta == T() ? alpha * sum : alpha * sum + beta * target;
}

}  // namespace heddle::operands
