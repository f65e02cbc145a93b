// What a simd is made of: the compiler's vectors on a CPU, and plain numbers on a GPU. Both take the same operators.
// The few instructions that no operator reaches are here too, each as an overload for the registers that have it.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/base/utility.hpp>

#ifndef HEDDLE_DEVICE_DIALECT
#if defined(__AVX__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif
#endif

namespace heddle::detail::registers {

/// Zero where kernels have no vectors.
#if defined(HEDDLE_DEVICE_DIALECT)
inline constexpr int widest_bytes = 0;
#elif defined(__AVX512F__)
inline constexpr int widest_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int widest_bytes = 32;
#else
inline constexpr int widest_bytes = 16;
#endif

/// The lanes in each register of a simd: as many as divide it evenly, or one if that would be less than a vector.
template <class T>
constexpr int lanes_for(int width) {
  const int lanes = heddle::min<int>(width & -width, widest_bytes / sizeof(T));
  return lanes * sizeof(T) >= 16 ? lanes : 1;
}

template <class T, int Lanes>
struct RegisterOf {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias.
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));
};
template <class T>
struct RegisterOf<T, 1> : std::type_identity<T> {};

template <class T, int Lanes>
using Register = typename RegisterOf<T, Lanes>::type;

template <class R>
HEDDLE_FORCEINLINE_FUNCTION auto lane_of(const R& value, [[maybe_unused]] int lane) {
  if constexpr (std::is_arithmetic_v<R>)
    return value;
  else
    return value[lane];
}

/// Whether any bit is set.
template <class T, int Lanes>
HEDDLE_FORCEINLINE_FUNCTION bool any_bit(const Register<T, Lanes>& bits) {
  if constexpr (Lanes == 1) {
    return bits != 0;
  } else {
    using Half = std::conditional_t<sizeof(bits) == 16, std::uint64_t, Register<T, Lanes / 2>>;
    Half halves[2];
    __builtin_memcpy(halves, &bits, sizeof(bits));
    if constexpr (sizeof(bits) == 16)
      return (halves[0] | halves[1]) != 0;
    else
      return registers::any_bit<T, Lanes / 2>(halves[0] | halves[1]);
  }
}

// Each of these names an operation, so that a call can ask whether a register has it.
struct Sqrt {};
struct Nearest {};
struct Floor {};
struct Ceil {};
struct Trunc {};
void instruction();
void masked_gather();

// NOLINTBEGIN(portability-simd-intrinsics)
#ifndef HEDDLE_DEVICE_DIALECT
#define HEDDLE_INSTRUCTION(Operation, Type, ...) \
  [[gnu::always_inline]] inline Type instruction(Operation, Type x) { return __VA_ARGS__; }

#if defined(__SSE2__)
#define HEDDLE_ROUNDINGS(Type, round)                                                        \
  HEDDLE_INSTRUCTION(Nearest, Type, round(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)) \
  HEDDLE_INSTRUCTION(Floor, Type, round(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC))       \
  HEDDLE_INSTRUCTION(Ceil, Type, round(x, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC))        \
  HEDDLE_INSTRUCTION(Trunc, Type, round(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC))

HEDDLE_INSTRUCTION(Sqrt, __m128, _mm_sqrt_ps(x))
HEDDLE_INSTRUCTION(Sqrt, __m128d, _mm_sqrt_pd(x))
#ifdef __AVX__
HEDDLE_INSTRUCTION(Sqrt, __m256, _mm256_sqrt_ps(x))
HEDDLE_INSTRUCTION(Sqrt, __m256d, _mm256_sqrt_pd(x))
HEDDLE_ROUNDINGS(__m128, _mm_round_ps)
HEDDLE_ROUNDINGS(__m128d, _mm_round_pd)
HEDDLE_ROUNDINGS(__m256, _mm256_round_ps)
HEDDLE_ROUNDINGS(__m256d, _mm256_round_pd)
#endif
#ifdef __AVX512F__
// The masked forms, as g++ 12 warns about the plain ones.
#define HEDDLE_ROUND_PS(x, mode) _mm512_maskz_roundscale_ps(0xFFFF, x, mode)
#define HEDDLE_ROUND_PD(x, mode) _mm512_maskz_roundscale_pd(0xFF, x, mode)
HEDDLE_INSTRUCTION(Sqrt, __m512, _mm512_maskz_sqrt_ps(0xFFFF, x))
HEDDLE_INSTRUCTION(Sqrt, __m512d, _mm512_maskz_sqrt_pd(0xFF, x))
HEDDLE_ROUNDINGS(__m512, HEDDLE_ROUND_PS)
HEDDLE_ROUNDINGS(__m512d, HEDDLE_ROUND_PD)
#undef HEDDLE_ROUND_PS
#undef HEDDLE_ROUND_PD

// On narrower vectors, single loads are as fast.
[[gnu::always_inline]] inline __m512d masked_gather(const double* base, Register<std::int32_t, 8> indices,
                                                    Register<std::int64_t, 8> mask) {
  const auto bits = reinterpret_cast<__m512i>(mask);
  return _mm512_mask_i32gather_pd(__m512d{}, _mm512_test_epi64_mask(bits, bits), reinterpret_cast<__m256i>(indices),
                                  base, 8);
}
[[gnu::always_inline]] inline __m512 masked_gather(const float* base, Register<std::int32_t, 16> indices,
                                                   Register<std::int32_t, 16> mask) {
  const auto bits = reinterpret_cast<__m512i>(mask);
  return _mm512_mask_i32gather_ps(__m512{}, _mm512_test_epi32_mask(bits, bits), reinterpret_cast<__m512i>(indices),
                                  base, 4);
}
#endif
#undef HEDDLE_ROUNDINGS

#elif defined(__aarch64__)
#define HEDDLE_NEON(Operation, name)                        \
  HEDDLE_INSTRUCTION(Operation, float32x4_t, name##_f32(x)) \
  HEDDLE_INSTRUCTION(Operation, float64x2_t, name##_f64(x))

HEDDLE_NEON(Sqrt, vsqrtq)
HEDDLE_NEON(Nearest, vrndnq)
HEDDLE_NEON(Floor, vrndmq)
HEDDLE_NEON(Ceil, vrndpq)
HEDDLE_NEON(Trunc, vrndq)
#undef HEDDLE_NEON
#endif

#undef HEDDLE_INSTRUCTION
#endif
// NOLINTEND(portability-simd-intrinsics)

}  // namespace heddle::detail::registers
