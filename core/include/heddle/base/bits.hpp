// The functions of <bit>, and byteswap, in constant expressions and on any device.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>

namespace heddle {

namespace detail {

template <class T>
concept BitWord = std::is_unsigned_v<T> && !std::is_same_v<std::remove_cv_t<T>, bool> && sizeof(T) <= 8;

/// The word that processors count a T's bits in.
template <class T>
using counted_in = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr int bits_in = 8 * sizeof(T);

}  // namespace detail

/// The bytes of `from` as a `To`, like `std::bit_cast`, on the host and in kernels.
///
/// It is a constant expression unless `from` is a built-in array.
template <class To, class From>
  requires(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>)
HEDDLE_FORCEINLINE_FUNCTION constexpr To bit_cast(const From& from) noexcept {
  if constexpr (std::is_array_v<From>) {
    // nvcc fails on the built-in with a plain array.
    struct {
      unsigned char bytes[sizeof(From)];
    } copy;
    __builtin_memcpy(&copy, &from, sizeof(From));
    return __builtin_bit_cast(To, copy);
  } else {
    return __builtin_bit_cast(To, from);
  }
}

/// The number of bits that are set in an unsigned integer.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int popcount(T x) noexcept {
  using Word = detail::counted_in<T>;
  Word word = x;
  HEDDLE_ON_DEVICE(if (!__builtin_is_constant_evaluated()) return vendor::popcount(word);)
  // Compilers make this one instruction where there is one. Where there is none, their built-in is a call.
  constexpr Word ones = ~Word{0};
  word -= word >> 1 & ones / 3;
  word = (word & ones / 5) + (word >> 2 & ones / 5);
  return static_cast<int>(((word + (word >> 4)) & ones / 17) * (ones / 255) >> (detail::bits_in<Word> - 8));
}

/// The number of bits that the unsigned integer `x` needs, which is none for zero.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int bit_width(T x) noexcept {
  HEDDLE_ON_HOST(return x == 0 ? 0 : 64 - __builtin_clzll(x);)
  HEDDLE_ON_DEVICE(using Word = detail::counted_in<T>;
                   if (!__builtin_is_constant_evaluated()) return detail::bits_in<Word> - vendor::countl_zero(Word{x});
                   int width = 0; for (Word rest = x; rest != 0; rest >>= 1)++ width; return width;)
}

/// The number of leading zeros in an unsigned integer.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int countl_zero(T x) noexcept {
  return detail::bits_in<T> - heddle::bit_width(x);
}
/// The number of trailing zeros in an unsigned integer.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int countr_zero(T x) noexcept {
  HEDDLE_ON_HOST(return x == 0 ? detail::bits_in<T> : __builtin_ctzll(x);)
  HEDDLE_ON_DEVICE(return heddle::popcount(static_cast<T>(~x & (x - 1)));)
}
/// The number of leading ones in an unsigned integer.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int countl_one(T x) noexcept {
  return heddle::countl_zero(static_cast<T>(~x));
}
/// The number of trailing ones in an unsigned integer.
template <detail::BitWord T>
HEDDLE_FORCEINLINE_FUNCTION constexpr int countr_one(T x) noexcept {
  return heddle::countr_zero(static_cast<T>(~x));
}

/// Whether an unsigned integer is a power of two.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr bool has_single_bit(T x) noexcept {
  return x != 0 && (x & (x - 1)) == 0;
}
/// The greatest power of two that is at most `x`, or zero if `x` is zero.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_floor(T x) noexcept {
  return x == 0 ? T{0} : static_cast<T>(T{1} << (heddle::bit_width(x) - 1));
}
/// The least power of two that is at least `x`, or zero if that does not fit.
template <detail::BitWord T>
HEDDLE_FUNCTION constexpr T bit_ceil(T x) noexcept {
  return x <= 1 ? T{1} : static_cast<T>(heddle::bit_floor(static_cast<T>(x - 1)) << 1);
}

/// Rotates the bits of `x` to the left. `distance` may be negative, or more than the width.
template <detail::BitWord T>
[[nodiscard]] HEDDLE_FUNCTION constexpr T rotl(T x, int distance) noexcept {
  constexpr unsigned mask = detail::bits_in<T> - 1;
  const auto left = static_cast<unsigned>(distance);
  return static_cast<T>(x << (left & mask) | x >> (-left & mask));
}
/// Rotates the bits of `x` to the right. `distance` may be negative, or more than the width.
template <detail::BitWord T>
[[nodiscard]] HEDDLE_FUNCTION constexpr T rotr(T x, int distance) noexcept {
  return heddle::rotl(x, -(distance % detail::bits_in<T>));
}

/// Reverses the bytes of an integer of up to 64 bits.
template <class T>
  requires std::is_integral_v<T> && (sizeof(T) <= 8)
HEDDLE_FUNCTION constexpr T byteswap(T x) noexcept {
  // Compilers know this pattern too.
  auto word = static_cast<std::uint64_t>(x);
  word = word << 32 | word >> 32;
  word = (word & 0x0000FFFF0000FFFF) << 16 | (word >> 16 & 0x0000FFFF0000FFFF);
  word = (word & 0x00FF00FF00FF00FF) << 8 | (word >> 8 & 0x00FF00FF00FF00FF);
  return static_cast<T>(word >> (64 - detail::bits_in<T>));
}

}  // namespace heddle
