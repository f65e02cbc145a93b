// Random numbers for use inside kernels.
#pragma once
#include <heddle/base/complex.hpp>
#include <heddle/random/philox.hpp>
#include <heddle/random/uniform.hpp>
#include <heddle/random/ziggurat.hpp>

namespace heddle {

/// One thread's stream of random numbers, for use in a kernel or on the host.
///
/// Take one from `RandomPool::get_state`, or make one from a seed, an index and a step for numbers that are
/// reproducible. Each draw changes the generator, so make it a local variable of the kernel's body. A copy repeats the
/// numbers of the original.
///
/// ```cpp
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) {
///   heddle::RandomGenerator generator(seed, i, step);
///   x(i) = generator.drand(-1.0, 1.0);  // A double in [-1, 1).
///   die(i) = generator.rand(1, 7);      // An int from 1 to 6.
///   v(i) = generator.normal(0.0, 2.0);  // Mean 0, standard deviation 2.
/// });
/// ```
///
/// Each uniform draw takes no bounds, or `(end)` for [0, end), or `(begin, end)` for [begin, end).
///
/// | call | type | with no bounds |
/// |---|---|---|
/// | `drand` | `double` | [0, 1) |
/// | `frand` | `float` | [0, 1) |
/// | `rand` | `std::int32_t` | any value that is not negative |
/// | `rand64` | `std::int64_t` | any value that is not negative |
/// | `urand` | `std::uint32_t` | any value |
/// | `urand64` | `std::uint64_t` | any value |
///
/// `heddle::rand` draws other types. The algorithm is Wang Yi's wyrand, which has 64 bits of state and is not
/// cryptographic.
class RandomGenerator {
 public:
  /// The largest value that the draw of this name gives with no bounds. The draw can give this value itself.
  ///@{
  static constexpr std::uint32_t MAX_URAND = UINT32_MAX;
  static constexpr std::uint64_t MAX_URAND64 = UINT64_MAX;
  static constexpr std::int32_t MAX_RAND = INT32_MAX;
  static constexpr std::int64_t MAX_RAND64 = INT64_MAX;
  ///@}

  /// Starts the stream that `seed` selects. The second argument is ignored, so `RandomGenerator(seed, i)` gives every
  /// iteration the same numbers. For a stream in each iteration, use the constructor with three arguments.
  HEDDLE_FUNCTION explicit RandomGenerator(std::uint64_t seed, int /*index*/ = 0) : state_(detail::mix64(seed)) {}
  /// Starts the stream of iteration `index` in time step `step`. It needs no pool.
  ///
  /// The stream depends on these three numbers alone, so it is the same on any back end and thread count, and after a
  /// restart. Two kernels in one step need different seeds, or they draw the same numbers.
  HEDDLE_FUNCTION RandomGenerator(std::uint64_t seed, std::uint64_t index, std::uint64_t step) {
    const auto words = heddle::philox(seed, index, ~step);  // `fill_random` counts its fills up from zero.
    state_ = std::uint64_t{words[1]} << 32 | words[0];
  }

  /// Draws 64 random bits: a uniform integer in [0, 2^64).
  HEDDLE_FUNCTION std::uint64_t urand64() {
    state_ += 0xA0761D6478BD642F;
    const __uint128_t product = __uint128_t{state_} * (state_ ^ 0xE7037ED1A0B428DB);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }
  /// Draws a uniform integer in [0, 2^32).
  HEDDLE_FUNCTION std::uint32_t urand() { return static_cast<std::uint32_t>(urand64() >> 32); }
  /// Draws a uniform integer in [0, 2^31).
  HEDDLE_FUNCTION std::int32_t rand() { return static_cast<std::int32_t>(urand64() >> 33); }
  /// Draws a uniform integer in [0, 2^63).
  HEDDLE_FUNCTION std::int64_t rand64() { return static_cast<std::int64_t>(urand64() >> 1); }
  /// Draws a uniform `float` in [0, 1). It is a multiple of 2^-24.
  HEDDLE_FUNCTION float frand() { return detail::Uniform<float>::to_unit(urand64()); }
  /// Draws a uniform `double` in [0, 1). It is a multiple of 2^-53.
  HEDDLE_FUNCTION double drand() { return detail::Uniform<double>::to_unit(urand64()); }

#define HEDDLE_DRAW(name, T)                               \
  HEDDLE_FUNCTION T name(T end) { return name(T(), end); } \
  HEDDLE_FUNCTION T name(T begin, T end) { return detail::uniform(urand64(), begin, end); }

  /// Draws a uniform number in [begin, end), or in [0, end) if it is given one bound.
  ///
  /// The result is below `end` even after rounding, but equal bounds give that value. Reversed, infinite and NaN bounds
  /// are errors in every build: the host throws `Error`, and a GPU stops the kernel.
  ///@{
  HEDDLE_DRAW(urand, std::uint32_t)
  HEDDLE_DRAW(urand64, std::uint64_t)
  HEDDLE_DRAW(rand, std::int32_t)
  HEDDLE_DRAW(rand64, std::int64_t)
  HEDDLE_DRAW(frand, float)
  HEDDLE_DRAW(drand, double)
  ///@}

#undef HEDDLE_DRAW

  /// Draws a normally distributed `double` with this `mean` and standard `deviation`.
  ///
  /// It uses the ziggurat method, so it takes a varying number of draws from the stream. Its last bits may differ
  /// between platforms. Leave out `Table`: it is there so that a file that never calls this builds no table.
  template <class Table = detail::Ziggurat>
  HEDDLE_FUNCTION double normal(double mean = 0, double deviation = 1) {
    return mean + deviation * detail::draw_normal<Table>(*this);
  }

 private:
  std::uint64_t state_ = 0;
};

/// Draws a uniform number of type `T` from a generator, for code that is generic in `T`.
///
/// `T` is an integer of up to 64 bits, `bool`, a real type or `heddle::complex`. Specialise this for a type of your
/// own, and `fill_random` fills views of that type through `draw(generator, begin, end)`.
///
/// ```cpp
/// auto generator = pool.get_state();
/// x(i) = heddle::rand<heddle::RandomGenerator, float>::draw(generator, -1.0F, 1.0F);
/// ```
template <class Generator, class T>
struct rand {
  /// The upper bound of a draw that is given none: 1 for a real type, and the largest value for an integer.
  HEDDLE_FUNCTION static constexpr T max() { return std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1); }
  /// Draws a number in [begin, end). Equal bounds give that value. Reversed, infinite and NaN bounds are errors: the
  /// host throws `Error`, and a GPU stops the kernel.
  HEDDLE_FUNCTION static T draw(Generator& generator, T begin, T end) {
    return detail::uniform(generator.urand64(), begin, end);
  }
  /// Draws a number in [0, end).
  HEDDLE_FUNCTION static T draw(Generator& generator, T end) { return draw(generator, T(), end); }
  /// Draws a number in [0, max()), or a `bool` that is true half of the time.
  HEDDLE_FUNCTION static T draw(Generator& generator) {
    // [false, true) would hold only false.
    if constexpr (std::is_same_v<T, bool>)
      return generator.urand64() >> 63 != 0;
    else
      return draw(generator, max());
  }
};

/// Draws a complex number, whose real and imaginary parts are independent and uniform.
template <class Generator, class T>
struct rand<Generator, complex<T>> {
  /// The upper bound of a draw that is given none: 1 + i.
  HEDDLE_FUNCTION static constexpr complex<T> max() { return {1, 1}; }
  /// Draws each part between the same part of `begin` and of `end`. So real bounds give a real number.
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, complex<T> begin, complex<T> end) {
    return {rand<Generator, T>::draw(generator, begin.real(), end.real()),
            rand<Generator, T>::draw(generator, begin.imag(), end.imag())};
  }
  /// Draws each part between zero and the same part of `end`.
  HEDDLE_FUNCTION static complex<T> draw(Generator& generator, complex<T> end = max()) {
    return draw(generator, {}, end);
  }
};

}  // namespace heddle
