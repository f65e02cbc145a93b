// Random numbers for use inside kernels.
#pragma once
#include <heddle/base/complex.hpp>
#include <heddle/random/uniform.hpp>
#include <heddle/view/deep_copy.hpp>

namespace heddle {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits as a function of a key and a counter.
HEDDLE_FUNCTION constexpr Array<std::uint32_t, 4> philox(std::uint64_t key, std::uint64_t counter_low,
                                                         std::uint64_t counter_high) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  const auto high = [](std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); };
  Array<std::uint32_t, 4> words{low(counter_low), high(counter_low), low(counter_high), high(counter_high)};
  std::uint32_t key_low = low(key);
  std::uint32_t key_high = high(key);
  for (int round = 0; round < 10; ++round, key_low += 0x9E3779B9, key_high += 0xBB67AE85) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {high(second) ^ words[1] ^ key_low, low(second), high(first) ^ words[3] ^ key_high, low(first)};
  }
  return words;
}

/// One thread's stream of numbers. Ranges are half-open, and with no bounds a real number lies in [0, 1).
class RandomGenerator {
 public:
  static constexpr std::uint32_t MAX_URAND = UINT32_MAX;
  static constexpr std::uint64_t MAX_URAND64 = UINT64_MAX;
  static constexpr std::int32_t MAX_RAND = INT32_MAX;
  static constexpr std::int64_t MAX_RAND64 = INT64_MAX;

  HEDDLE_FUNCTION explicit RandomGenerator(std::uint64_t seed, int /*index*/ = 0) : state_(seed) {}

  /// SplitMix64.
  HEDDLE_FUNCTION std::uint64_t urand64() { return detail::scramble(state_ += 0x9E3779B97F4A7C15); }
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

  /// By Box and Muller's transform.
  HEDDLE_FUNCTION double normal(double mean = 0, double deviation = 1) {
    const double radius = sqrt(-2 * log(1 - drand()));
    return mean + deviation * (radius * cos(drand(2 * numbers::pi)));
  }

 private:
  std::uint64_t state_;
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

/// Hands out generators that have not been handed out before. Copies of a pool are the same pool.
template <class Space = DefaultExecutionSpace>
class RandomPool {
 public:
  using generator_type = RandomGenerator;
  using device_type = typename Space::device_type;

  RandomPool() = default;
  RandomPool(std::uint64_t seed, Index streams = 0) { init(seed, streams); }
  template <ExecutionSpace Queue>
  RandomPool(const Queue& queue, std::uint64_t seed, Index streams = 0) {
    start(detail::device_of_queue(queue), seed, streams);
  }

  /// The pool stays on its device.
  void init(std::uint64_t seed, Index streams = 0) {
    start(detail::device_of<typename Counts::execution_space>(handed_out_.data()), seed, streams);
  }

  /// Which generator an iteration gets depends on the schedule. Given the iteration's index it does not, so long as no
  /// two iterations of a kernel give indices that are equal modulo the number of streams.
  HEDDLE_FUNCTION generator_type get_state() const { return get_state(detail::thread_hint()); }
  HEDDLE_FUNCTION generator_type get_state(Index stream) const {
    expect_seed();
    const std::uint64_t count =
        heddle::atomic_fetch_inc(&handed_out_(static_cast<std::size_t>(stream) % handed_out_.extent(0), 0));
    const auto words = heddle::philox(~seed_, stream, count);
    return generator_type(std::uint64_t{words[0]} << 32 | words[1]);
  }
  /// A generator holds nothing of the pool's, so there is nothing to give back.
  HEDDLE_FUNCTION void free_state(const generator_type& /*generator*/) const {}

  std::uint64_t seed() const { return seed_; }
  std::uint64_t next_fill() const {
    expect_seed();
    return heddle::atomic_fetch_inc(&fills_());
  }

 private:
  static constexpr bool is_host = Space::memory_space::host_accessible;
  /// On a CPU each count has a cache line.
  using Counts = View<std::uint64_t * [is_host ? 8 : 1], LayoutRight, device_type>;

  void start(int device, std::uint64_t seed, Index streams) {
    seed_ = seed;
    handed_out_ =
        Counts(detail::alloc_on(device, "heddle::RandomPool"), heddle::max<Index>(streams, is_host ? 256 : 1 << 16));
    fills_ = View<std::uint64_t, HostSpace>("heddle::RandomPool");
  }

  HEDDLE_FUNCTION void expect_seed() const {
    HEDDLE_REQUIRE(
        handed_out_.extent(0) != 0, "the random pool has not been given a seed.",
        detail::fail("the random pool has not been given a seed. Construct it with one, or call init(seed)."));
  }

  std::uint64_t seed_ = 0;
  Counts handed_out_;
  View<std::uint64_t, HostSpace> fills_;
};

}  // namespace heddle
