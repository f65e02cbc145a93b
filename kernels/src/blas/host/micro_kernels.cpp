// Each kernel is written once, on the compilers' generic vectors, and inlined into a function of each instruction set.
#include "micro_kernels.hpp"

#include <bit>
#include <cstdlib>
#include <cstring>

#include "instruction_sets.hpp"

namespace heddle::blas::detail::cpu {
namespace {

template <class Isa, class Real, int Vectors, int Columns, bool IsRagged>
struct Multiply {
  using Vector = typename Simd<Real, Isa::vector_bytes>::Vector;
  using Part = typename Isa::template Part<Real>;
  static constexpr int lanes = Isa::vector_bytes / sizeof(Real);

  [[gnu::always_inline]] static void run(const MicroTile<Real>& given) {
    const MicroTile<Real> tile = given;
    const Part last(tile.last_lanes);
    for (Index n = 0; n < tile.count; ++n)
      multiply(tile, last, tile.a + n * tile.a_step, tile.b + n * tile.b_step, tile.c + n * tile.c_step);
  }

  [[gnu::always_inline]] static void load(const Part& last, bool is_masked, const Real* column, int v, Vector& to) {
    if (is_masked && v == Vectors - 1)
      last.load(column + v * lanes, to);
    else
      to = reinterpret_cast<const Vector*>(column)[v];
  }

  [[gnu::always_inline]] static void multiply(const MicroTile<Real>& tile, const Part& last, const Real* a,
                                              const Real* b, Real* c) {
    if (!IsRagged && tile.depth > 64) {
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j)
        for (int byte = 0; byte <= Vectors * Isa::vector_bytes; byte += 64)
          __builtin_prefetch(
              c + j * tile.c_column_stride + heddle::min(byte, Vectors * Isa::vector_bytes - 1) / sizeof(Real), 1);
    }
    Vector sums[Columns][Vectors] = {};
    const auto add_step = [&](bool is_masked) __attribute__((always_inline)) {
      Vector column[Vectors];
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) load(last, is_masked, a, v, column[v]);
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) sums[j][v] += column[v] * b[j * tile.b_column_stride];
      }
      a += tile.a_column_stride;
      b += tile.b_row_stride;
    };
    if constexpr (!IsRagged) {
#pragma GCC unroll 4
      for (Index k = 0; k < tile.depth; ++k) add_step(false);
    } else if (Vectors * Columns >= 8 && tile.last_lanes == lanes) {
      // A masked load takes a turn on a port that multiplies.
#pragma GCC unroll 2
      for (Index k = 0; k < tile.depth; ++k) add_step(false);
    } else {
#pragma GCC unroll 1
      for (Index k = 0; k < tile.depth; ++k) add_step(true);
    }

#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
      Real* const column = c + j * tile.c_column_stride;
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) {
        Vector result = tile.alpha * sums[j][v];
        if (tile.beta != 0) {
          Vector before;
          load(last, IsRagged, column, v, before);
          result += tile.beta * before;
        }
        if (IsRagged && v == Vectors - 1)
          last.store(column + v * lanes, result);
        else
          reinterpret_cast<Vector*>(column)[v] = result;
      }
    }
  }
};

/// The sums have 64 bytes of lanes on any instruction set, as that decides the order of the additions.
template <class Isa, class Real>
struct AddDots {
  using Vector = typename Simd<Real, Isa::vector_bytes>::Vector;
  static constexpr int lanes = 64 / sizeof(Real), vectors = 64 / Isa::vector_bytes;

  [[gnu::always_inline]] static void run(const Real* const* rows, const Real* const* columns, Index depth, Real* sums) {
    Vector parts[4][vectors] = {};
    Index k = 0;
    for (; k + lanes <= depth; k += lanes) {
#pragma GCC unroll 16
      for (int n = 0; n < 4 * vectors; ++n)
        parts[n % 4][n / 4] += reinterpret_cast<const Vector*>(rows[n % 2] + k)[n / 4] *
                               reinterpret_cast<const Vector*>(columns[n % 4 / 2] + k)[n / 4];
    }
#pragma GCC unroll 4
    for (int n = 0; n < 4; ++n) {
      Real each[lanes];
      std::memcpy(each, parts[n], sizeof each);
      heddle::detail::halve<lanes / 2>(heddle::detail::Plus<Real>(), each);
      for (Index rest = k; rest < depth; ++rest) each[0] += rows[n % 2][rest] * columns[n / 2][rest];
      sums[n] += each[0];
    }
  }
};

/// Writes rows of any strides as columns. Where the rows are contiguous, squares of four are turned in registers.
template <class Real>
struct PackPanel {
  using Four = typename Simd<Real, 4 * sizeof(Real)>::Vector;

  [[gnu::always_inline]] static void run(const Matrix<const Real>& given, Real* __restrict to, Index pitch) {
    const auto [data, rows, depth, row_stride, column_stride, is_conjugated] = given;
    if (column_stride != 1 || rows < 4 || depth < 4) {
      for (Index i = 0; i < rows; ++i)
        for (Index k = 0; k < depth; ++k) to[k * pitch + i] = data[i * row_stride + k * column_stride];
      return;
    }
    // A last square that would be ragged overlaps the one before.
    for (Index next_row = 0; next_row < rows; next_row += 4) {
      const Index top = heddle::min(next_row, rows - 4);
      for (Index next = 0; next < depth; next += 4) {
        const Index k = heddle::min(next, depth - 4);
        turn(data + top * row_stride + k, row_stride, to + k * pitch + top, pitch);
      }
    }
  }

  [[gnu::always_inline]] static void turn(const Real* from, Index from_pitch, Real* to, Index to_pitch) {
    Four rows[4], pairs[4];
    for (int i = 0; i < 4; ++i) rows[i] = *reinterpret_cast<const Four*>(from + i * from_pitch);
    for (int i = 0; i < 4; i += 2) {
      pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 4, 2, 6);
      pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 1, 5, 3, 7);
    }
    for (int k = 0; k < 2; ++k) {
      *reinterpret_cast<Four*>(to + k * to_pitch) = __builtin_shufflevector(pairs[k], pairs[k + 2], 0, 1, 4, 5);
      *reinterpret_cast<Four*>(to + (k + 2) * to_pitch) = __builtin_shufflevector(pairs[k], pairs[k + 2], 2, 3, 6, 7);
    }
  }
};

/// Writes panels of `Width` rows, each column after column.
template <class Real, int Width>
struct Pack {
  [[gnu::always_inline]] static void run(const Matrix<const Real>& given, Real* __restrict to) {
    const auto [data, rows, depth, row_stride, column_stride, is_conjugated] = given;
    if (row_stride != 1) {
      for (Index top = 0; top < rows; top += Width)
        PackPanel<Real>::run(given.some_rows(top, Width), to + top * depth, Width);
      return;
    }
    // A few columns at a time, so that both sides move whole cache lines.
    constexpr Index together = 8;
    for (Index first = 0; first < depth; first += together)
      for (Index top = 0; top < rows; top += Width)
        for (Index k = first; k < heddle::min(first + together, depth); ++k)
          std::memcpy(to + top * depth + k * Width, data + top + k * column_stride, Width * sizeof(Real));
  }
};

template <class Isa, class Real>
constexpr MicroKernels<Real> table_for() {
  using Table = MicroKernels<Real>;
  constexpr unsigned lanes = Isa::vector_bytes / sizeof(Real);
  Table table{std::countr_zero(lanes),
              Isa::vectors,
              Isa::block_bytes,
              &Isa::template compiled<Multiply<Isa, Real, Isa::vectors, Table::columns, false>>,
              {},
              &Isa::template compiled<Pack<Real, Isa::vectors * lanes>>,
              &Isa::template compiled<Pack<Real, Table::columns>>,
              &Isa::template compiled<PackPanel<Real>>,
              &Isa::template compiled<AddDots<Isa, Real>>};
  [&]<int... K>(std::integer_sequence<int, K...>) {
    ((table.multiply[K / Table::columns][K % Table::columns] =
          &Isa::template compiled<Multiply<Isa, Real, K / Table::columns + 1, K % Table::columns + 1, true>>),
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
