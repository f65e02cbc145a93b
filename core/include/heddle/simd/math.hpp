// The mathematical functions of a simd. Those with no vector form here call the plain function for each lane.
#pragma once
#include <heddle/simd/elementary.hpp>

namespace heddle {
namespace detail {

/// A function of integers gives doubles, as in <cmath>.
template <class T, class Abi>
using RealSimd = basic_simd<promoted<T>, Abi>;

template <class T, class Abi>
concept RealVectors = std::is_floating_point_v<T> && (basic_simd<T, Abi>::Packed::lanes > 1);

}  // namespace detail

#define HEDDLE_EACH_LANE(...) detail::RealSimd<T, Abi>([&](std::size_t k) { return __VA_ARGS__; })
#define HEDDLE_SIMD_FUNCTION(name, ...) \
  template <class T, class Abi>         \
  HEDDLE_FORCEINLINE_FUNCTION detail::RealSimd<T, Abi> name(__VA_ARGS__)

#define HEDDLE_BY_LANES(name) \
  HEDDLE_SIMD_FUNCTION(name, const basic_simd<T, Abi>& x) { return HEDDLE_EACH_LANE(heddle::name(x[k])); }

#define HEDDLE_BY_LANES_OF_TWO(name)                                                                           \
  HEDDLE_SIMD_FUNCTION(name, const basic_simd<T, Abi>& x, const std::type_identity_t<basic_simd<T, Abi>>& y) { \
    return HEDDLE_EACH_LANE(heddle::name(x[k], y[k]));                                                         \
  }

#define HEDDLE_BY_INSTRUCTION(name, Operation)                                                             \
  HEDDLE_SIMD_FUNCTION(name, const basic_simd<T, Abi>& x) {                                                \
    using Packed = typename basic_simd<T, Abi>::Packed;                                                    \
    constexpr detail::registers::Operation operation;                                                      \
    if constexpr (detail::RealVectors<T, Abi> && requires { instruction(operation, x.packed().part[0]); }) \
      return basic_simd<T, Abi>(                                                                           \
          Packed::by_registers([&](int r) { return instruction(operation, x.packed().part[r]); }));        \
    else                                                                                                   \
      return HEDDLE_EACH_LANE(heddle::name(x[k]));                                                         \
  }

#define HEDDLE_BY_SERIES(name, suits, value)                \
  HEDDLE_SIMD_FUNCTION(name, const basic_simd<T, Abi>& x) { \
    if constexpr (detail::RealVectors<T, Abi>) {            \
      using Series = detail::VectorSeries<T, Abi>;          \
      if (suits) [[likely]]                                 \
        return value;                                       \
    }                                                       \
    return HEDDLE_EACH_LANE(heddle::name(x[k]));            \
  }

/// Applies the function to each lane, by a vector instruction where there is one. The results are the scalar
/// function's.
///@{
HEDDLE_BY_INSTRUCTION(sqrt, Sqrt)
HEDDLE_BY_INSTRUCTION(nearbyint, Nearest)
HEDDLE_BY_INSTRUCTION(floor, Floor)
HEDDLE_BY_INSTRUCTION(ceil, Ceil)
HEDDLE_BY_INSTRUCTION(trunc, Trunc)
///@}

/// The exponential of each lane, computed on whole vectors to within two units in the last place.
///@{
HEDDLE_BY_SERIES(exp, true, Series::exp(x))
HEDDLE_BY_SERIES(exp2, true, Series::exp2(x))
///@}
/// The natural logarithm of each lane, computed on whole vectors to within two units in the last place.
///
/// It goes lane by lane if any lane is not a positive, normal number.
HEDDLE_BY_SERIES(log, Series::suits_log(x), Series::log(x))
/// The sine or cosine of each lane, computed on whole vectors to within three units in the last place.
///
/// It goes lane by lane if the magnitude of any angle exceeds 10^6, or 6,000 in `float`.
///@{
HEDDLE_BY_SERIES(sin, Series::suits_sine(x), Series::sine(x, 0))
HEDDLE_BY_SERIES(cos, Series::suits_sine(x), Series::sine(x, 1))
///@}

/// Calls the scalar function for each lane in turn. Integer lanes give doubles.
///@{
HEDDLE_BY_LANES(expm1)
HEDDLE_BY_LANES(log1p)
HEDDLE_BY_LANES(log2)
HEDDLE_BY_LANES(log10)
HEDDLE_BY_LANES(cbrt)
HEDDLE_BY_LANES(tan)
HEDDLE_BY_LANES(asin)
HEDDLE_BY_LANES(acos)
HEDDLE_BY_LANES(atan)
HEDDLE_BY_LANES(sinh)
HEDDLE_BY_LANES(cosh)
HEDDLE_BY_LANES(tanh)
HEDDLE_BY_LANES(asinh)
HEDDLE_BY_LANES(acosh)
HEDDLE_BY_LANES(atanh)
HEDDLE_BY_LANES(erf)
HEDDLE_BY_LANES(erfc)
HEDDLE_BY_LANES(tgamma)
HEDDLE_BY_LANES(lgamma)
HEDDLE_BY_LANES_OF_TWO(pow)
HEDDLE_BY_LANES_OF_TWO(hypot)
HEDDLE_BY_LANES_OF_TWO(atan2)
HEDDLE_BY_LANES_OF_TWO(fmod)
HEDDLE_BY_LANES_OF_TWO(fmin)
HEDDLE_BY_LANES_OF_TWO(fmax)
///@}

/// Calls the scalar `hypot` of three numbers for each lane in turn.
HEDDLE_SIMD_FUNCTION(hypot, const basic_simd<T, Abi>& x, const basic_simd<T, Abi>& y, const basic_simd<T, Abi>& z) {
  return HEDDLE_EACH_LANE(heddle::hypot(x[k], y[k], z[k]));
}
/// `x * y + z` in each lane, rounded once. Compilers make it one instruction where there is one.
HEDDLE_SIMD_FUNCTION(fma, const basic_simd<T, Abi>& x, const std::type_identity_t<basic_simd<T, Abi>>& y,
                     const std::type_identity_t<basic_simd<T, Abi>>& z) {
  return HEDDLE_EACH_LANE(heddle::fma(x[k], y[k], z[k]));
}

/// The magnitude of `size` with the sign of `sign`, in each lane.
HEDDLE_SIMD_FUNCTION(copysign, const basic_simd<T, Abi>& size, const basic_simd<T, Abi>& sign) {
  if constexpr (detail::RealVectors<T, Abi>) {
    using Bits = typename detail::VectorSeries<T, Abi>::Bits;
    constexpr auto sign_bit = detail::VectorSeries<T, Abi>::sign_bit;
    return heddle::bit_cast<basic_simd<T, Abi>>((heddle::bit_cast<Bits>(size) & ~sign_bit) |
                                                (heddle::bit_cast<Bits>(sign) & sign_bit));
  } else {
    return HEDDLE_EACH_LANE(heddle::copysign(size[k], sign[k]));
  }
}

/// The absolute value of each lane. Integer lanes give doubles.
HEDDLE_SIMD_FUNCTION(fabs, const basic_simd<T, Abi>& x) { return heddle::copysign(x, basic_simd<T, Abi>(0)); }
/// Rounds each lane to an integer, as `nearbyint` does.
HEDDLE_SIMD_FUNCTION(rint, const basic_simd<T, Abi>& x) { return heddle::nearbyint(x); }

/// Rounds each lane to the nearest integer. A tie goes to the even neighbour, as in Kokkos and unlike `std::round`.
HEDDLE_SIMD_FUNCTION(round, const basic_simd<T, Abi>& x) { return heddle::nearbyint(x); }

/// The absolute value of each lane. Integer lanes stay integers.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> abs(const basic_simd<T, Abi>& x) {
  if constexpr (std::is_floating_point_v<T>)
    return heddle::fabs(x);
  else
    return heddle::select(x < 0, -x, x);
}

/// A mask that is true in the lanes that hold NaN.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask<T, Abi> isnan(const basic_simd<T, Abi>& x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

#undef HEDDLE_BY_SERIES
#undef HEDDLE_BY_INSTRUCTION
#undef HEDDLE_BY_LANES_OF_TWO
#undef HEDDLE_BY_LANES
#undef HEDDLE_SIMD_FUNCTION
#undef HEDDLE_EACH_LANE

}  // namespace heddle
