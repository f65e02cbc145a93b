// Philox on a CPU's vectors. Each 32-bit word has a 64-bit lane, whose high half is ignored until the end.
#include <heddle/random/philox.hpp>

#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace heddle::detail {
namespace {

struct PhiloxJob {
  std::uint64_t key;
  std::uint64_t counter_high;
  int count;
  std::uint64_t* counters;
  std::uint64_t* more;
};

template <class Isa, bool WantsMore>
[[gnu::always_inline]] inline void run_philox(const PhiloxJob job) {
  using Words = typename Isa::Words;
  constexpr int width = sizeof(Words) / 8;
  constexpr int chains = 4;  // One chain of multiplications alone would leave the multipliers idle.
  static_assert(Philox::batch % (chains * width) == 0);
  constexpr std::uint64_t low_half = 0xFFFFFFFF;
  for (int first = 0; first < job.count; first += chains * width) {
    Words words[chains][4] = {};
#pragma GCC unroll 4
    for (int c = 0; c < chains; ++c) {
      std::memcpy(&words[c][0], job.counters + first + c * width, sizeof(Words));
      words[c][1] = words[c][0] >> 32;
      words[c][2] = Words{} + job.counter_high;
      words[c][3] = words[c][2] >> 32;
    }
#pragma GCC unroll 10
    for (std::uint64_t round = 0; round < Philox::rounds; ++round) {
      const std::uint64_t key_low = job.key + round * Philox::low_key_step;
      const std::uint64_t key_high = (job.key >> 32) + round * Philox::high_key_step;
#pragma GCC unroll 4
      for (auto& word : words) {
        Words one = word[0], other = word[2];
        Isa::multiply_low_halves(one, Philox::first_multiplier);
        Isa::multiply_low_halves(other, Philox::second_multiplier);
        word[0] = other >> 32 ^ word[1] ^ key_low;
        word[2] = one >> 32 ^ word[3] ^ key_high;
        word[1] = other;
        word[3] = one;
      }
    }
#pragma GCC unroll 4
    for (int c = 0; c < chains; ++c) {
      const Words low = words[c][1] << 32 | (words[c][0] & low_half);
      const Words high = words[c][3] << 32 | (words[c][2] & low_half);
      std::memcpy(job.counters + first + c * width, &low, sizeof(Words));
      if (WantsMore) std::memcpy(job.more + first + c * width, &high, sizeof(Words));
    }
  }
}

template <class Isa>
[[gnu::always_inline]] inline void run_philox(const PhiloxJob& job) {
  job.more == nullptr ? run_philox<Isa, false>(job) : run_philox<Isa, true>(job);
}

struct ScalarWords {
  using Words = std::uint64_t;
  static void multiply_low_halves(Words& words, std::uint64_t factor) { words = (words & 0xFFFFFFFF) * factor; }
};

// Compilers do not find this multiplication by themselves.
#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)
struct Avx2Words {
  using Words [[gnu::vector_size(32)]] = std::uint64_t;
  [[gnu::target("avx2")]] static void multiply_low_halves(Words& words, std::uint32_t factor) {
    words = reinterpret_cast<Words>(_mm256_mul_epu32(reinterpret_cast<__m256i>(words), _mm256_set1_epi64x(factor)));
  }
  [[gnu::target("avx2")]] static void run(const PhiloxJob& job) { run_philox<Avx2Words>(job); }
};

struct Avx512Words {
  using Words [[gnu::vector_size(64)]] = std::uint64_t;
  [[gnu::target("avx512f")]] static void multiply_low_halves(Words& words, std::uint32_t factor) {
    words = reinterpret_cast<Words>(
        _mm512_maskz_mul_epu32(0xFF, reinterpret_cast<__m512i>(words), _mm512_set1_epi64(factor)));
  }
  [[gnu::target("avx512f")]] static void run(const PhiloxJob& job) { run_philox<Avx512Words>(job); }
};
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

void Philox::in_bulk(std::uint64_t key, std::uint64_t counter_high, int count, std::uint64_t* counters,
                     std::uint64_t* more) {
  const PhiloxJob job{key, counter_high, count, counters, more};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return Avx512Words::run(job);
  if (__builtin_cpu_supports("avx2")) return Avx2Words::run(job);
#endif
  run_philox<ScalarWords>(job);
}

}  // namespace heddle::detail
