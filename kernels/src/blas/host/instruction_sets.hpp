// What differs between a CPU's instruction sets: their sizes, and how to reach only the first lanes of a vector.
#pragma once
#include <heddle/base/macros.hpp>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace heddle::blas::detail::cpu {

template <class Real, int Bytes>
struct Simd {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attributes from an alias.
  typedef Real Vector __attribute__((vector_size(Bytes), aligned(sizeof(Real)), may_alias));
};

struct Portable {
  static constexpr int vector_bytes = 16;
  static constexpr int vectors = 2;
  static constexpr Index block_bytes = 192 << 10;

  /// The first lanes of a vector. The others touch no memory, and load as zero.
  template <class Real>
  struct Part {
    using Vector = typename Simd<Real, vector_bytes>::Vector;
    static constexpr int lanes = vector_bytes / sizeof(Real);
    int count;

    explicit Part(int first_lanes) : count(first_lanes) {}
    void load(const Real* from, Vector& to) const {
      to = Vector{};
      if (count == lanes) return void(to = *reinterpret_cast<const Vector*>(from));
      for (int k = 0; k + 1 < lanes; ++k) to[k] = k < count ? from[k] : 0;
    }
    void store(Real* to, const Vector& from) const {
      for (int k = 0; k < lanes; ++k)
        if (k < count) to[k] = from[k];
    }
  };

  template <class Kernel, class... Arguments>
  [[gnu::flatten]] static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)
struct Avx2 {
  static constexpr int vector_bytes = 32;
  static constexpr int vectors = 2;
  static constexpr Index block_bytes = 192 << 10;

  template <class Real>
  struct Part {
    using Vector = typename Simd<Real, vector_bytes>::Vector;
    int words;
    __m256i mask;

    [[gnu::target("avx2")]] explicit Part(int first_lanes)
        : words(first_lanes * int{sizeof(Real) / 4}),
          mask(_mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))) {}
    [[gnu::target("avx2")]] void load(const Real* from, Vector& to) const {
      to = reinterpret_cast<Vector>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask));
    }
    /// In pieces, as a masked store is slow on AMD's processors.
    [[gnu::target("avx2")]] void store(Real* to, const Vector& from) const {
      const auto whole = reinterpret_cast<__m256>(from);
      auto* place = reinterpret_cast<float*>(to);
      if (words == 8) return _mm256_storeu_ps(place, whole);
      __m128 rest = _mm256_castps256_ps128(whole);
      if ((words & 4) != 0) _mm_storeu_ps(place, rest), rest = _mm256_extractf128_ps(whole, 1), place += 4;
      if ((words & 2) != 0)
        _mm_storeu_si64(place, _mm_castps_si128(rest)), rest = _mm_movehl_ps(rest, rest), place += 2;
      if (sizeof(Real) == 4 && (words & 1) != 0) _mm_store_ss(place, rest);
    }
  };

  template <class Kernel, class... Arguments>
  [[gnu::target("avx2,fma"), gnu::flatten]] static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};

struct Avx512 {
  static constexpr int vector_bytes = 64;
  static constexpr int vectors = 4;
  static constexpr Index block_bytes = 512 << 10;

  template <class Real>
  struct Part {
    using Vector = typename Simd<Real, vector_bytes>::Vector;
    __mmask16 mask;

    explicit Part(int first_lanes) : mask(static_cast<__mmask16>((1U << first_lanes * (sizeof(Real) / 4)) - 1)) {}
    [[gnu::target("avx512f")]] void load(const Real* from, Vector& to) const {
      to = reinterpret_cast<Vector>(_mm512_maskz_loadu_ps(mask, from));
    }
    [[gnu::target("avx512f")]] void store(Real* to, const Vector& from) const {
      _mm512_mask_storeu_ps(to, mask, reinterpret_cast<__m512>(from));
    }
  };

  template <class Kernel, class... Arguments>
  [[gnu::target("avx512f,fma"), gnu::flatten]] static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};
// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace heddle::blas::detail::cpu
