// Random numbers for use inside kernels.
#pragma once
#include <heddle/base/complex.hpp>
#include <heddle/random/philox.hpp>
#include <heddle/random/uniform.hpp>
#include <heddle/random/ziggurat.hpp>

namespace heddle {

/// One thread's stream of numbers. Ranges are half-open, and with no bounds a real number lies in [0, 1).
class RandomGenerator {
 public:
  static constexpr std::uint32_t MAX_URAND = UINT32_MAX;
  static constexpr std::uint64_t MAX_URAND64 = UINT64_MAX;
  static constexpr std::int32_t MAX_RAND = INT32_MAX;
  static constexpr std::int64_t MAX_RAND64 = INT64_MAX;

  HEDDLE_FUNCTION explicit RandomGenerator(std::uint64_t seed, int /*index*/ = 0) : state_(detail::scramble(seed)) {}
  /// The stream of one iteration in one time step. It depends on these three numbers alone, so it is the same on any
  /// back end and thread count, and after a restart.
  HEDDLE_FUNCTION RandomGenerator(std::uint64_t seed, std::uint64_t index, std::uint64_t step) {
    const auto words = heddle::philox(seed, index, ~step);  // `fill_random` counts its fills up from zero.
    state_ = std::uint64_t{words[1]} << 32 | words[0];
  }

  /// Wang Yi's wyrand.
  HEDDLE_FUNCTION std::uint64_t urand64() {
    state_ += 0xA0761D6478BD642F;
    const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xE7037ED1A0B428DB);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }
  HEDDLE_FUNCTION std::uint32_t urand() { return static_cast<std::uint32_t>(urand64() >> 32); }
  HEDDLE_FUNCTION std::int32_t rand() { return static_cast<std::int32_t>(urand64() >> 33); }
  HEDDLE_FUNCTION std::int64_t rand64() { return static_cast<std::int64_t>(urand64() >> 1); }
  HEDDLE_FUNCTION float frand() { return detail::Uniform<float>::to_unit(urand64()); }
  HEDDLE_FUNCTION double drand() { return detail::Uniform<double>::to_unit(urand64()); }

#define HEDDLE_DRAW(name, T)                               \
  HEDDLE_FUNCTION T name(T end) { return name(T(), end); } \
  HEDDLE_FUNCTION T name(T begin, T end) { return detail::uniform(urand64(), begin, end); }

  HEDDLE_DRAW(urand, std::uint32_t)
  HEDDLE_DRAW(urand64, std::uint64_t)
  HEDDLE_DRAW(rand, std::int32_t)
  HEDDLE_DRAW(rand64, std::int64_t)
  HEDDLE_DRAW(frand, float)
  HEDDLE_DRAW(drand, double)

#undef HEDDLE_DRAW

  /// A template only so that a file that never calls it builds no table.
  template <class Table = detail::Ziggurat>
  HEDDLE_FUNCTION double normal(double mean = 0, double deviation = 1) {
    return mean + deviation * detail::draw_normal<Table>(*this);
  }

 private:
  std::uint64_t state_ = 0;
};

/// Draws a T from a generator.
template <class Generator, class T>
struct rand {
  HEDDLE_FUNCTION static constexpr T max() { return std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1); }
  HEDDLE_FUNCTION static T draw(Generator& generator, T begin, T end) {
    return detail::uniform(generator.urand64(), begin, end);
  }
  HEDDLE_FUNCTION static T draw(Generator& generator, T end) { return draw(generator, T(), end); }
  HEDDLE_FUNCTION static T draw(Generator& generator) {
    // [false, true) would hold only false.
    if constexpr (std::is_same_v<T, bool>)
      return generator.urand64() >> 63 != 0;
    else
      return draw(generator, max());
  }
};

template <class Generator, class T>
struct rand<Generator, complex<T>> {
  HEDDLE_FUNCTION static constexpr complex<T> max() { return {1, 1}; }
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, complex<T> begin, complex<T> end) {
    return {rand<Generator, T>::draw(generator, begin.real(), end.real()),
            rand<Generator, T>::draw(generator, begin.imag(), end.imag())};
  }
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, complex<T> end = max()) {
    return draw(generator, {}, end);
  }
};

}  // namespace heddle
