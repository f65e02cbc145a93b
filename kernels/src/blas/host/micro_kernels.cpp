// Each kernel is written once, on the compilers' generic vectors, and inlined into a function of each instruction set.
#include "micro_kernels.hpp"

#include <cstdlib>
#include <cstring>

namespace heddle::blas::detail::cpu {
namespace {

struct Portable {
  static constexpr int vector_bytes = 16;
  static constexpr int vectors = 2;
  static constexpr Index block_bytes = 192 << 10;

  template <class Kernel, class... Arguments>
  static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};

#ifdef __x86_64__
struct Avx2 {
  static constexpr int vector_bytes = 32;
  static constexpr int vectors = 2;
  static constexpr Index block_bytes = 192 << 10;

  template <class Kernel, class... Arguments>
  [[gnu::target("avx2,fma")]] static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};

struct Avx512 {
  static constexpr int vector_bytes = 64;
  static constexpr int vectors = 4;
  static constexpr Index block_bytes = 512 << 10;

  template <class Kernel, class... Arguments>
  [[gnu::target("avx512f,fma")]] static void compiled(Arguments... arguments) {
    Kernel::run(arguments...);
  }
};
#endif

template <class Real, int Bytes>
struct Simd {
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attributes from an alias.
  typedef Real Vector __attribute__((vector_size(Bytes), aligned(sizeof(Real)), may_alias));
};

template <class Real, int VectorBytes, int Vectors, int Columns>
struct Multiply {
  using Vector = typename Simd<Real, VectorBytes>::Vector;

  [[gnu::always_inline]] static void run(const MicroTile<Real>& tile) {
    Vector sums[Columns][Vectors] = {};
    Real* const c = tile.c;
    const Index c_stride = tile.c_column_stride;
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j)
      for (int byte = 0; byte <= Vectors * VectorBytes; byte += 64)
        __builtin_prefetch(c + j * c_stride + heddle::min(byte, Vectors * VectorBytes - 1) / sizeof(Real), 1);

    const auto* a = reinterpret_cast<const Vector*>(tile.a);
    const Real* b = tile.b;
#pragma GCC unroll 4
    for (Index k = 0; k < tile.depth; ++k, a += Vectors, b += tile.b_row_stride) {
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) sums[j][v] += a[v] * b[j * tile.b_column_stride];
      }
    }

    const Real alpha = tile.alpha;
    const Real beta = tile.beta;
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
      auto* const column = reinterpret_cast<Vector*>(c + j * c_stride);
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v)
        column[v] = beta == 0 ? alpha * sums[j][v] : alpha * sums[j][v] + beta * column[v];
    }
  }
};

/// Writes panels of `Width` rows, each column after column.
template <class Real, int Width>
struct Pack {
  [[gnu::always_inline]] static void run(const Matrix<const Real>& given, Real* __restrict to) {
    const auto [data, rows, depth, row_stride, column_stride, is_conjugated] = given;
    if (row_stride == 1) {
      // A few columns at a time, so that both sides move whole cache lines.
      constexpr Index together = 8;
      for (Index first = 0; first < depth; first += together)
        for (Index top = 0; top < rows; top += Width)
          for (Index k = first; k < heddle::min(first + together, depth); ++k)
            std::memcpy(to + top * depth + k * Width, data + top + k * column_stride, Width * sizeof(Real));
      return;
    }
    constexpr int together = Width % 8 == 0 ? 8 : Width;
    for (Index top = 0; top < rows; top += together) {
      Real* const panel = to + top / Width * Width * depth + top % Width;
      for (Index k = 0; k < depth; ++k) {
#pragma GCC unroll 8
        for (int i = 0; i < together; ++i) panel[k * Width + i] = data[(top + i) * row_stride + k * column_stride];
      }
    }
  }
};

template <class Isa, class Real>
constexpr MicroKernels<Real> table_for() {
  using Table = MicroKernels<Real>;
  constexpr int lanes = Isa::vector_bytes / sizeof(Real);
  Table table{lanes,
              Isa::vectors,
              Isa::block_bytes,
              {},
              &Isa::template compiled<Pack<Real, Isa::vectors * lanes>>,
              &Isa::template compiled<Pack<Real, Table::columns>>};
  [&]<int... K>(std::integer_sequence<int, K...>) {
    ((table.multiply[K / Table::columns][K % Table::columns] =
          &Isa::template compiled<Multiply<Real, Isa::vector_bytes, K / Table::columns + 1, K % Table::columns + 1>>),
     ...);
  }(std::make_integer_sequence<int, Isa::vectors * Table::columns>());
  return table;
}

template <class Real>
MicroKernels<Real> choose() {
  const char* const setting = std::getenv("HEDDLE_BLAS_ISA");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  const auto may_be = [&](std::string_view name) { return wanted.empty() || wanted == name; };
#ifdef __x86_64__
  __builtin_cpu_init();
  if (may_be("avx512") && __builtin_cpu_supports("avx512f")) return table_for<Avx512, Real>();
  if (may_be("avx2") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return table_for<Avx2, Real>();
#endif
  if (may_be("portable")) return table_for<Portable, Real>();
  heddle::detail::fail(
      "HEDDLE_BLAS_ISA is '%s', which this CPU does not have. The choices are avx512, avx2 and portable.", setting);
}

}  // namespace

template <class Real>
const MicroKernels<Real>& micro_kernels() {
  static const MicroKernels<Real> chosen = choose<Real>();
  return chosen;
}

template const MicroKernels<float>& micro_kernels();
template const MicroKernels<double>& micro_kernels();

}  // namespace heddle::blas::detail::cpu
