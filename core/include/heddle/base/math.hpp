// The standard mathematical functions, on any device.
//
// Most are the standard library's own, which every device compiler supplies. The rest are written here, because nvcc
// drops a kernel that reaches the library's version, or takes its result to be zero.
#pragma once
#include <heddle/base/half.hpp>
#include <heddle/base/numbers.hpp>

#include <cmath>

/// @defgroup cmath Standard mathematical functions
/// The functions of `<cmath>` are in namespace `heddle`, and work on the host and in kernels.
///
/// In a kernel, write `heddle::` and not `std::`, as some of the standard library's versions do not work with CUDA. The
/// functions take any mix of integers and reals, and promote them as `<cmath>` does. `long double` is for CPUs only.
///
/// These are the standard library's own: `abs`, `acos`, `acosh`, `asin`, `asinh`, `atan`, `atan2`, `atanh`, `cbrt`,
/// `ceil`, `copysign`, `cos`, `cosh`, `erf`, `erfc`, `exp`, `exp2`, `expm1`, `fabs`, `fdim`, `floor`, `fma`, `fmax`,
/// `fmin`, `fmod`, `frexp`, `ilogb`, `isfinite`, `isinf`, `isnan`, `ldexp`, `lgamma`, `llrint`, `llround`, `log`,
/// `log10`, `log1p`, `log2`, `logb`, `lrint`, `lround`, `modf`, `nan`, `nearbyint`, `nextafter`, `pow`, `remainder`,
/// `rint`, `round`, `scalbln`, `scalbn`, `signbit`, `sin`, `sinh`, `sqrt`, `tan`, `tanh`, `tgamma` and `trunc`. So are
/// C's forms for `float` and `long double`, such as `sqrtf` and `sqrtl`.
///
/// The others, such as heddle::hypot() and heddle::rsqrt(), have their own entries in namespace `heddle`.
///
/// `heddle::numbers` is `std::numbers`, with `pi` and the other constants.

namespace heddle {

using ::acosf, ::acoshf, ::asinf, ::asinhf, ::atanf, ::atan2f, ::atanhf, ::cbrtf, ::ceilf, ::copysignf, ::cosf, ::coshf,
    ::erff, ::erfcf, ::expf, ::exp2f, ::expm1f, ::fabsf, ::fdimf, ::floorf, ::fmaf, ::fmaxf, ::fminf, ::fmodf, ::frexpf,
    ::hypotf, ::ilogbf, ::ldexpf, ::lgammaf, ::llrintf, ::llroundf, ::logf, ::log10f, ::log1pf, ::log2f, ::logbf,
    ::lrintf, ::lroundf, ::modff, ::nanf, ::nearbyintf, ::nextafterf, ::powf, ::remainderf, ::remquof, ::rintf,
    ::roundf, ::scalblnf, ::scalbnf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf, ::tgammaf, ::truncf;
using ::acosl, ::acoshl, ::asinl, ::asinhl, ::atanl, ::atan2l, ::atanhl, ::cbrtl, ::ceill, ::copysignl, ::cosl, ::coshl,
    ::erfl, ::erfcl, ::expl, ::exp2l, ::expm1l, ::fabsl, ::fdiml, ::floorl, ::fmal, ::fmaxl, ::fminl, ::fmodl, ::frexpl,
    ::hypotl, ::ilogbl, ::ldexpl, ::lgammal, ::llrintl, ::llroundl, ::logl, ::log10l, ::log1pl, ::log2l, ::logbl,
    ::lrintl, ::lroundl, ::modfl, ::nanl, ::nearbyintl, ::nextafterl, ::powl, ::remainderl, ::remquol, ::rintl,
    ::roundl, ::scalblnl, ::scalbnl, ::sinl, ::sinhl, ::sqrtl, ::tanl, ::tanhl, ::tgammal, ::truncl;
using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::fabs, std::fdim,
    std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::frexp, std::ilogb, std::isfinite, std::isinf,
    std::isnan, std::ldexp, std::lgamma, std::llrint, std::llround, std::log, std::log10, std::log1p, std::log2,
    std::logb, std::lrint, std::lround, std::modf, std::nan, std::nearbyint, std::nextafter, std::pow, std::remainder,
    std::rint, std::round, std::scalbln, std::scalbn, std::signbit, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::tgamma, std::trunc;

namespace detail {

/// The type that a function of <cmath> computes these in.
template <class... T>
using promoted = decltype((std::fabs(std::declval<T>()) + ...));

/// A half beside a double, for which the standard library has no best overload.
template <class... T>
concept HalfAndWider = MixedWithHalf<T...> && (sizeof(std::common_type_t<T...>) > sizeof(float));

}  // namespace detail

#define HEDDLE_MIXED_WITH_HALF(name)                             \
  template <class... T>                                          \
    requires detail::HalfAndWider<T...>                          \
  HEDDLE_FUNCTION auto name(T... x) {                            \
    return std::name(static_cast<detail::promoted<T...>>(x)...); \
  }

/// The function of `<cmath>`, for a 16-bit real beside a type that is wider than `float`. It computes in the wider
/// type.
///@{
HEDDLE_MIXED_WITH_HALF(atan2)
HEDDLE_MIXED_WITH_HALF(copysign)
HEDDLE_MIXED_WITH_HALF(fdim)
HEDDLE_MIXED_WITH_HALF(fma)
HEDDLE_MIXED_WITH_HALF(fmax)
HEDDLE_MIXED_WITH_HALF(fmin)
HEDDLE_MIXED_WITH_HALF(fmod)
HEDDLE_MIXED_WITH_HALF(nextafter)
HEDDLE_MIXED_WITH_HALF(pow)
HEDDLE_MIXED_WITH_HALF(remainder)
///@}

#undef HEDDLE_MIXED_WITH_HALF

/// The square root of `x * x + y * y`, with no overflow or underflow on the way.
template <class A, class B>
  requires requires { typename detail::promoted<A, B>; }
HEDDLE_FUNCTION auto hypot(A x, B y) {
  using T = detail::promoted<A, B>;
  return std::hypot(static_cast<T>(x), static_cast<T>(y));
}

/// The square root of `a * a + b * b + c * c`, with no overflow or underflow on the way.
template <class A, class B, class C>
  requires requires { typename detail::promoted<A, B, C>; }
HEDDLE_FUNCTION auto hypot(A a, B b, C c) {
  using T = detail::promoted<A, B, C>;
  const T x = a, y = b, z = c;
  // Away from the ends of the range, no square overflows, and one that underflows is too small to count.
  constexpr T most = finite_max_v<T>, least = norm_min_v<T>;
  const T largest = heddle::max({std::fabs(x), std::fabs(y), std::fabs(z)});
  if (std::sqrt(least) < largest && largest < std::sqrt(most) / 2) return std::sqrt(x * x + y * y + z * z);
  return std::hypot(std::hypot(x, y), z);
}

/// The IEEE remainder of `x / y`. It stores the sign and low bits of the quotient in `*quotient`.
///
/// With `long double` it is for the host only.
HEDDLE_CALLS_USER_CODE
template <detail::Real A, detail::Real B>
HEDDLE_FUNCTION auto remquo(A x, B y, int* quotient) {
  using T = detail::promoted<A, B>;
  return std::remquo(static_cast<T>(x), static_cast<T>(y), quotient);
}

/// The reciprocal square root, `1 / sqrt(x)`. A type of your own may supply its `sqrt`.
template <class T>
HEDDLE_FUNCTION auto rsqrt(T x) {
  return 1 / sqrt(x);  // Unqualified, so that a number of the user's own type finds its own.
}
/// The reciprocal, `1 / x`. An integer counts as a `double`.
template <detail::Real T>
HEDDLE_FUNCTION auto rcp(T x) {
  return 1 / static_cast<detail::promoted<T>>(x);
}

// Templates, so that a platform's own function of the name wins in a file that uses namespace heddle.

/// The reciprocal square root, `1 / sqrt(x)`. The `long double` form is for the host only.
///@{
template <class = void>
HEDDLE_FUNCTION float rsqrtf(float x) {
  return heddle::rsqrt(x);
}
template <class = void>
long double rsqrtl(long double x) {
  return 1 / std::sqrt(x);
}
///@}
/// The reciprocal, `1 / x`. The `long double` form is for the host only.
///@{
HEDDLE_INLINE_FUNCTION float rcpf(float x) { return 1 / x; }
inline long double rcpl(long double x) { return 1 / x; }
///@}

/// The next value after `from` in the direction of `to`. It has the type of `from`, or `double` if that is an integer.
template <detail::Real A, detail::Real B>
HEDDLE_FUNCTION auto nexttoward(A from, B to) {
  using T = std::conditional_t<std::is_integral_v<A>, double, A>;
  const detail::promoted<A, B> x = from, y = to;
  if (!(x < y || x > y)) return static_cast<T>(std::isnan(x) ? x : y);
  if constexpr (detail::Half<T>)
    return x == 0 ? T::from_bits(y < 0 ? 0x8001 : 1) : T::from_bits(from.bits() + ((x < y) == (x > 0) ? 1 : -1));
  else
    return std::nextafter(static_cast<T>(from), x < y ? infinity_v<T> : -infinity_v<T>);
}

/// The next 16-bit value after `from` in the direction of `to`.
template <detail::Half T, detail::Real To>
HEDDLE_FUNCTION T nextafter(T from, To to) {
  return heddle::nexttoward(from, to);
}

/// Returns the fractional part of a 16-bit real, and stores its integral part in `*whole`.
template <detail::Half T>
HEDDLE_FUNCTION float modf(T x, T* whole) {
  float wide = 0;
  const float fraction = std::modf(static_cast<float>(x), &wide);
  *whole = wide;
  return fraction;
}

/// The class of `x`: `FP_NAN`, `FP_INFINITE`, `FP_ZERO`, `FP_SUBNORMAL` or `FP_NORMAL`.
template <detail::Real T>
HEDDLE_FUNCTION int fpclassify(T x) {
  const detail::promoted<T> size = std::fabs(static_cast<detail::promoted<T>>(x));
  if (std::isnan(size)) return FP_NAN;
  if (std::isinf(size)) return FP_INFINITE;
  if (size == 0) return FP_ZERO;
  return detail::Floating<T> && size < std::numeric_limits<T>::min() ? FP_SUBNORMAL : FP_NORMAL;
}
/// Whether `x` is finite, and neither zero nor subnormal.
template <detail::Real T>
HEDDLE_FUNCTION bool isnormal(T x) {
  return heddle::fpclassify(x) == FP_NORMAL;
}

#define HEDDLE_COMPARISON(name, holds)         \
  template <detail::Real A, detail::Real B>    \
  HEDDLE_FUNCTION bool name(A a, B b) {        \
    const detail::promoted<A, B> x = a, y = b; \
    return holds;                              \
  }

/// Whether `a` or `b` is NaN.
HEDDLE_COMPARISON(isunordered, std::isnan(x) || std::isnan(y))
/// The comparison of `<cmath>`. It is false if `a` or `b` is NaN.
///@{
HEDDLE_COMPARISON(isgreater, !heddle::isunordered(x, y) && x > y)
HEDDLE_COMPARISON(isgreaterequal, !heddle::isunordered(x, y) && x >= y)
HEDDLE_COMPARISON(isless, !heddle::isunordered(x, y) && x < y)
HEDDLE_COMPARISON(islessequal, !heddle::isunordered(x, y) && x <= y)
HEDDLE_COMPARISON(islessgreater, !heddle::isunordered(x, y) && x != y)
///@}

#undef HEDDLE_COMPARISON

}  // namespace heddle
