// The exponential, the logarithm, the sine and the cosine on whole vectors, to within three units in the last place.
// Each brings its argument close to zero or one, and then sums a Taylor series.
#pragma once
#include <heddle/base/math.hpp>
#include <heddle/simd/reductions.hpp>
#include <heddle/simd/series.hpp>

namespace heddle::detail {

template <class T, class Abi>
struct VectorSeries {
  using V = basic_simd<T, Abi>;
  using Word = std::make_unsigned_t<SignedOfSize<sizeof(T)>>;
  using Bits = basic_simd<Word, Abi>;

  static constexpr bool is_float = std::is_same_v<T, float>;
  static constexpr int fraction_bits = digits_v<T> - 1;
  static constexpr int bias = max_exponent_v<T> - 1;
  static constexpr Word sign_bit = Word{1} << (bits_in<Word> - 1);
  /// Adding this rounds to a whole number, and leaves it in the low bits.
  static constexpr T rounder = T{3} * static_cast<T>(Word{1} << (fraction_bits - 1));

  // The leading parts have so few digits that their products with a whole number are exact.
  static constexpr T ln2_high = is_float ? 0x1.62e4p-1 : 0x1.62e42fefa4p-1;
  static constexpr T ln2_low = is_float ? 0x1.7f7d1cp-20 : -0x1.8432a1b0e2634p-43;
  static constexpr T half_pi[] = {is_float ? 0x1.922p+0 : 0x1.921fb544p+0, is_float ? -0x1.2aep-18 : 0x1.0b4611a6p-34,
                                  is_float ? -0x1.deap-31 : 0x1.3198a2ep-69,
                                  is_float ? 0x1.184698p-44 : 0x1.b839a252049c1p-104};
  static constexpr T largest_angle = is_float ? 6000 : 1e6;

  /// Keeps -ffast-math from undoing a step that is there for its rounding.
  [[gnu::always_inline]] static V opaque(V x) {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
    asm("" : "+m"(x));
#endif
    return x;
  }

  [[gnu::always_inline]] static V exp(const V& given) {
    const V x = heddle::clamp(given, V(lowest_power * numbers::ln2), V(highest_power * numbers::ln2));
    const V rounded = opaque(x * numbers::log2e + rounder), whole = rounded - rounder;
    return times_power_of_two(small_exp(opaque(x - whole * ln2_high) - whole * ln2_low), rounded);
  }

  [[gnu::always_inline]] static V exp2(const V& given) {
    const V x = heddle::clamp(given, V(lowest_power), V(highest_power));
    const V rounded = opaque(x + rounder);
    return times_power_of_two(small_exp((x - opaque(rounded - rounder)) * numbers::ln2), rounded);
  }

  [[gnu::always_inline]] static bool suits_log(const V& x) {
    return heddle::all_of(x >= norm_min_v<T> && x <= finite_max_v<T>);
  }

  [[gnu::always_inline]] static V log(const V& x) {
    // x = 2^power (1 + f), with 1 + f between the roots of a half and of two.
    constexpr auto root_of_half = heddle::bit_cast<Word>(static_cast<T>(numbers::sqrt2 / 2));
    const Bits moved = heddle::bit_cast<Bits>(x) + (heddle::bit_cast<Word>(T{1}) - root_of_half);
    const V power =
        opaque(heddle::bit_cast<V>(heddle::bit_cast<Word>(rounder) + (moved >> fraction_bits)) - (rounder + bias));
    const V f = opaque(heddle::bit_cast<V>((moved & ((Word{1} << fraction_bits) - 1)) + root_of_half) - 1);
    // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
    const V s = f / (2 + f), square = s * s;
    return power * ln2_high + opaque(f - (s * (f - square * atanh_series<3>(square)) - power * ln2_low));
  }

  [[gnu::always_inline]] static bool suits_sine(const V& x) {
    return heddle::all_of(x >= -largest_angle && x <= largest_angle);
  }

  /// The sine of x plus so many quarter turns.
  [[gnu::always_inline]] static V sine(const V& x, Word quarters) {
    const V rounded = opaque(x * (2 / numbers::pi) + rounder), whole = rounded - rounder;
    V rest = x;
    for (const T part : half_pi) rest = opaque(rest - whole * part);
    const Bits quadrant = heddle::bit_cast<Bits>(rounded) + quarters;
    const V size = heddle::select(typename V::mask_type((quadrant & 1) == 0), detail::small_sine<T>(rest),
                                  detail::small_cosine<T>(rest));
    const V value = heddle::bit_cast<V>(heddle::bit_cast<Bits>(size) ^ ((quadrant << (bits_in<Word> - 2)) & sign_bit));
    return quarters == 0 ? heddle::select(x == 0, x, value) : value;  // A zero keeps its sign.
  }

 private:
  // Just beyond where the result becomes zero or infinite.
  static constexpr int lowest_power = -bias - fraction_bits - 2, highest_power = bias + 2;

  [[gnu::always_inline]] static V small_exp(const V& x) {
    return detail::factorial_series<T, 0, is_float ? 7 : 13, 1>(x);
  }

  /// In two steps, as the power may be beyond T's range while the product is not.
  [[gnu::always_inline]] static V times_power_of_two(const V& x, const V& rounded_power) {
    const Bits both = heddle::bit_cast<Bits>(rounded_power) + 2 * bias, one = both >> 1;
    return opaque(x * heddle::bit_cast<V>(one << fraction_bits)) * heddle::bit_cast<V>((both - one) << fraction_bits);
  }

  /// 2/N + 2 x/(N + 2) + ...
  template <int N>
  [[gnu::always_inline]] static V atanh_series([[maybe_unused]] const V& x) {
    if constexpr (N == (is_float ? 11 : 21))
      return T{2} / N;
    else
      return T{2} / N + x * atanh_series<N + 2>(x);
  }
};

}  // namespace heddle::detail
