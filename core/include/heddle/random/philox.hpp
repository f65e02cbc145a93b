// The counter-based generator behind `fill_random` and reproducible draws.
#pragma once
#include <heddle/base/array.hpp>

namespace heddle {
namespace detail {

struct Philox {
  static constexpr int rounds = 10;
  static constexpr std::uint32_t first_multiplier = 0xD2511F53, second_multiplier = 0xCD9E8D57;
  static constexpr std::uint32_t low_key_step = 0x9E3779B9, high_key_step = 0xBB67AE85;

  /// How many counters `in_bulk` takes at a time.
  static constexpr int batch = 32;
  /// Replaces each of `count` low counters by the first 64 of its bits, and leaves the rest in `more` unless that is
  /// null. It uses the CPU's widest vectors, and goes on to the end of the last batch.
  static void in_bulk(std::uint64_t key, std::uint64_t counter_high, int count, std::uint64_t* counters,
                      std::uint64_t* more);
};

}  // namespace detail

/// Gives 128 random bits that depend only on a key and a counter.
///
/// The algorithm is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). It has no state, so the same arguments give
/// the same bits on every back end. A kernel may call it, as in `philox(seed, i, step)`. For numbers in a range, use
/// `RandomGenerator`.
HEDDLE_FUNCTION constexpr Array<std::uint32_t, 4> philox(std::uint64_t key, std::uint64_t counter_low,
                                                         std::uint64_t counter_high) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  const auto high = [](std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32); };
  Array<std::uint32_t, 4> words{low(counter_low), high(counter_low), low(counter_high), high(counter_high)};
  std::uint32_t key_low = low(key);
  std::uint32_t key_high = high(key);
  for (int round = 0; round < detail::Philox::rounds; ++round) {
    const std::uint64_t first = std::uint64_t{detail::Philox::first_multiplier} * words[0];
    const std::uint64_t second = std::uint64_t{detail::Philox::second_multiplier} * words[2];
    words = {high(second) ^ words[1] ^ key_low, low(second), high(first) ^ words[3] ^ key_high, low(first)};
    key_low += detail::Philox::low_key_step;
    key_high += detail::Philox::high_key_step;
  }
  return words;
}

}  // namespace heddle
