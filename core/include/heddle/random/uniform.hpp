// Uniform numbers of any real type, from 64 random bits. Every back end computes the same values.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/base/math.hpp>

namespace heddle::detail {

/// Maps bits to [begin, end), or to `begin` if that is empty. It trusts its bounds.
template <class T>
struct Uniform;

template <std::integral T>
struct Uniform<T> {
  static_assert(sizeof(T) <= 8, "Random integers have at most 64 bits.");

  HEDDLE_FUNCTION Uniform(T begin, T end)
      : first(static_cast<std::uint64_t>(+begin)), count(static_cast<std::uint64_t>(+end) - first) {}

  HEDDLE_FUNCTION static bool accepts(T begin, T end) { return begin <= end; }
  HEDDLE_FUNCTION T operator()(std::uint64_t bits) const {
    return static_cast<T>(first + static_cast<std::uint64_t>(__uint128_t{bits} * count >> 64));
  }

  std::uint64_t first;
  std::uint64_t count;
};

template <Floating T>
struct Uniform<T> {
  using Wide = computed_in<T>;

  HEDDLE_FUNCTION Uniform(T from, T to) : begin(from), end(to), width(to - from) {
    // Bounds too far apart to subtract are large, and so can be halved exactly.
    if (!is_finite_width(from, to)) [[unlikely]] {
      width = to / 2 - from / 2;
      is_halved = true;
    }
  }

  HEDDLE_FUNCTION static bool accepts(Wide from, Wide to) {
    return from <= to && (is_finite_width(from, to) || (std::isfinite(from) && std::isfinite(to)));
  }
  HEDDLE_FUNCTION T operator()(std::uint64_t bits) const {
    const Wide unit = to_unit(bits), start = begin;
    const T value = is_halved ? 2 * std::fma(unit, width, start / 2) : std::fma(unit, width, start);
    // So many halves round up to the end that sending them to the start would shift the mean.
    if constexpr (std::is_same_v<T, half_t>) return value < end ? value : heddle::nextafter(end, begin);
    return value < end ? value : begin;
  }

  /// In [0, 1), or for bhalf_t in [0, 1]. These roundings decide users' results.
  HEDDLE_FUNCTION static Wide to_unit(std::uint64_t bits) {
    if constexpr (std::is_same_v<T, bhalf_t>) {
      return T(static_cast<float>(bits >> 11)) * 0x1p-53F;
    } else {
      constexpr int kept = std::is_same_v<Wide, float> ? 24 : 53;
      return static_cast<Wide>(static_cast<std::conditional_t<kept == 24, int, Index>>(bits >> (64 - kept))) /
             static_cast<Wide>(std::uint64_t{1} << kept);
    }
  }
  HEDDLE_FUNCTION static bool is_finite_width(Wide from, Wide to) { return to - from <= finite_max_v<Wide>; }

  T begin;
  T end;
  Wide width;
  bool is_halved = false;
};

[[noreturn]] void fail_draw_bounds(long double begin, long double end);
/// Throws unless the bounds are finite, in order, and within [lowest, highest].
void check_fill_bounds(const char* label, long double begin, long double end, long double lowest, long double highest);

/// One draw, whose bounds are checked on any device and in any build.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T uniform(std::uint64_t bits, T begin, T end) {
  HEDDLE_REQUIRE(Uniform<T>::accepts(begin, end),
                 "a random number's bounds must be finite, and the lower must come first.",
                 detail::fail_draw_bounds(begin, end));
  return Uniform<T>{begin, end}(bits);
}

}  // namespace heddle::detail
