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

HEDDLE_BY_INSTRUCTION(sqrt, Sqrt)
HEDDLE_BY_INSTRUCTION(nearbyint, Nearest)
HEDDLE_BY_INSTRUCTION(floor, Floor)
HEDDLE_BY_INSTRUCTION(ceil, Ceil)
HEDDLE_BY_INSTRUCTION(trunc, Trunc)

HEDDLE_BY_SERIES(exp, true, Series::exp(x))
HEDDLE_BY_SERIES(exp2, true, Series::exp2(x))
HEDDLE_BY_SERIES(log, Series::suits_log(x), Series::log(x))
HEDDLE_BY_SERIES(sin, Series::suits_sine(x), Series::sine(x, 0))
HEDDLE_BY_SERIES(cos, Series::suits_sine(x), Series::sine(x, 1))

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

HEDDLE_SIMD_FUNCTION(hypot, const basic_simd<T, Abi>& x, const basic_simd<T, Abi>& y, const basic_simd<T, Abi>& z) {
  return HEDDLE_EACH_LANE(heddle::hypot(x[k], y[k], z[k]));
}
/// Compilers make one instruction of this where there is one.
HEDDLE_SIMD_FUNCTION(fma, const basic_simd<T, Abi>& x, const std::type_identity_t<basic_simd<T, Abi>>& y,
                     const std::type_identity_t<basic_simd<T, Abi>>& z) {
  return HEDDLE_EACH_LANE(heddle::fma(x[k], y[k], z[k]));
}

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

HEDDLE_SIMD_FUNCTION(fabs, const basic_simd<T, Abi>& x) { return heddle::copysign(x, basic_simd<T, Abi>(0)); }
HEDDLE_SIMD_FUNCTION(rint, const basic_simd<T, Abi>& x) { return heddle::nearbyint(x); }

/// A half goes to the even neighbour, as in Kokkos and unlike <cmath>.
HEDDLE_SIMD_FUNCTION(round, const basic_simd<T, Abi>& x) { return heddle::nearbyint(x); }

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> abs(const basic_simd<T, Abi>& x) {
  if constexpr (std::is_floating_point_v<T>)
    return heddle::fabs(x);
  else
    return heddle::select(x < 0, -x, x);
}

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
