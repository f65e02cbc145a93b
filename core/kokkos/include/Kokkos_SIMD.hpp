// Kokkos's names for simd. Each of its ABIs is Heddle's one of that width.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/simd.hpp>
#include <heddle_kokkos/simd_memory.hpp>
#include <heddle_kokkos/simd_where.hpp>

#include <functional>

namespace heddle {

namespace simd_abi {

template <int Width>
using avx512_fixed_size = fixed_size<Width>;
template <int Width>
using avx2_fixed_size = fixed_size<Width>;
template <int Width>
using neon_fixed_size = fixed_size<Width>;
template <int Width>
using sve_fixed_size = fixed_size<Width>;
template <class T>
using native = fixed_size<simd_width<double>>;
template <class T, class Space>
using ForSpace = native<T>;

}  // namespace simd_abi

namespace detail {

template <class Join, template <class> class Operation>
inline constexpr bool is_operation = false;
template <template <class> class Operation, class T>
inline constexpr bool is_operation<Operation<T>, Operation> = true;

}  // namespace detail

/// With one of the standard library's operations, the identity may be left out.
template <class T, class Abi, std::invocable<T, T> Join>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask,
                                     const Join& join) {
  using detail::is_operation;
  constexpr bool is_product = is_operation<Join, std::multiplies>, is_and = is_operation<Join, std::bit_and>;
  static_assert(is_product || is_and || is_operation<Join, std::plus> || is_operation<Join, std::bit_or> ||
                    is_operation<Join, std::bit_xor>,
                "Give this masked reduce its operation's identity as a fourth argument.");
  return heddle::reduce(x, mask, join, static_cast<T>(is_product ? 1 : is_and ? -1 : 0));
}

/// Kokkos 4 also takes the identity first.
template <class T, class Abi, std::invocable<T, T> Join = detail::AddLanes>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask,
                                     std::type_identity_t<T> identity, const Join& join = {}) {
  return heddle::reduce(x, mask, join, identity);
}

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> condition(const basic_simd_mask<T, Abi>& mask,
                                                         const std::type_identity_t<basic_simd<T, Abi>>& a,
                                                         const std::type_identity_t<basic_simd<T, Abi>>& b) {
  return heddle::select(mask, a, b);
}

// Kokkos's vector ABIs let a plain number stand for either argument of these.
#define HEDDLE_WITH_A_NUMBER(name)                                                                              \
  template <std::floating_point T, class Abi>                                                                   \
  HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> name(const basic_simd<T, Abi>& a, std::type_identity_t<T> b) { \
    return heddle::name(a, basic_simd<T, Abi>(b));                                                              \
  }                                                                                                             \
  template <std::floating_point T, class Abi>                                                                   \
  HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> name(std::type_identity_t<T> a, const basic_simd<T, Abi>& b) { \
    return heddle::name(basic_simd<T, Abi>(a), b);                                                              \
  }

HEDDLE_WITH_A_NUMBER(min)
HEDDLE_WITH_A_NUMBER(max)
HEDDLE_WITH_A_NUMBER(copysign)

#undef HEDDLE_WITH_A_NUMBER

template <std::floating_point T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> fma(std::type_identity_t<T> a, const basic_simd<T, Abi>& x,
                                                   const std::type_identity_t<basic_simd<T, Abi>>& y) {
  return heddle::fma(basic_simd<T, Abi>(a), x, y);
}

namespace Experimental {

namespace simd_abi = heddle::simd_abi;
using heddle::basic_simd, heddle::basic_simd_mask, heddle::simd, heddle::simd_mask, heddle::all_of, heddle::any_of,
    heddle::none_of, heddle::condition, heddle::reduce, heddle::reduce_min, heddle::reduce_max;

template <class T>
using native_simd = basic_simd<T, simd_abi::native<T>>;
template <class T>
using native_simd_mask = basic_simd_mask<T, simd_abi::native<T>>;

// Generic code uses a plain number as a simd of one lane.
template <heddle::detail::Real T>
HEDDLE_FORCEINLINE_FUNCTION constexpr T condition(bool holds, T a, T b) {
  return holds ? a : b;
}
HEDDLE_FORCEINLINE_FUNCTION constexpr bool all_of(bool holds) { return holds; }
HEDDLE_FORCEINLINE_FUNCTION constexpr bool any_of(bool holds) { return holds; }
HEDDLE_FORCEINLINE_FUNCTION constexpr bool none_of(bool holds) { return !holds; }

template <class T>
HEDDLE_FORCEINLINE_FUNCTION auto round_half_to_nearest_even(const T& x) {
  return heddle::nearbyint(x);
}

}  // namespace Experimental
}  // namespace heddle
