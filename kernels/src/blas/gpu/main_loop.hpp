// The GPU's gemm kernel. A block computes a tile of c over a slice of the depth. Slabs of a and b pass through a ring
// of stages in shared memory, and from there into registers a step before they are multiplied.
#pragma once
#include <heddle/blas/detail/tuned.hpp>

#include "wave_tile.hpp"

namespace heddle::blas::detail::gpu_gemm {

template <class Element, class T = sum_of<Element>>
struct Problem {
  T alpha;
  Matrix<const Element> a;
  Matrix<const Element> b;  // Transposed.
  T beta;
  Matrix<T> c;
  Index slice_stride;  // Between the slices' copies of c.
  int slice_depth;
  Bands bands = {};
  int tile_rows = 0;
  int tile_columns = 0;
  /// If not zero, a slice has blocks only for the tiles that meet c's band, and this many of them.
  int tiles_in_band = 0;

  struct TileColumns {
    int begin, end;
  };
  /// The tiles of a row that meet c's band, if c is small.
  template <class S>
  HEDDLE_FORCEINLINE_FUNCTION TileColumns columns_in_band(int tile_row) const {
    const auto lowest = static_cast<int>(heddle::max(bands.c.lowest, -c.rows));
    const auto highest = static_cast<int>(heddle::min(bands.c.highest, c.columns));
    const auto left = static_cast<unsigned>(heddle::max(tile_row * S::rows + lowest, 0));
    const auto right = static_cast<unsigned>((tile_row + 1) * S::rows + highest - 1);
    return {static_cast<int>(left / S::columns), heddle::min(static_cast<int>(right / S::columns) + 1, tile_columns)};
  }
};

template <class Element, class S>
struct MainLoop {
  using T = sum_of<Element>;
  using Wave = WaveTile<Element, S>;
  static constexpr int a_size = Wave::ASlab::size;
  static constexpr int stage_size = a_size + Wave::BSlab::size;
  /// A small tile's sums leave through shared memory, where layers meet, and from where the stores always coalesce.
  static constexpr bool stages_sums = S::rows * S::columns * sizeof(T) <= 32768;
  static constexpr int sum_pitch = S::rows + 1;
  static constexpr int layer_size = sum_pitch * S::columns;
  /// How many of those sums a thread stores, and how many of them at a time.
  static constexpr int sums_each = S::rows * S::columns / block_size, together = heddle::min(sums_each, 8);
  static_assert(stages_sums || Wave::layers == 1);

  /// A shallow slice needs fewer stages, and so lets more blocks run at once.
  static constexpr std::size_t shared_bytes(Index slice_depth) {
    const std::size_t ring =
        heddle::min<Index>(S::stages, ceil_div(slice_depth, S::depth)) * stage_size * sizeof(Element);
    return heddle::max(ring + Wave::stage_alignment, stages_sums ? Wave::layers * layer_size * sizeof(T) : 0);
  }

  HEDDLE_DEVICE void operator()(const Problem<Element>& p) const {
    const int tiles = p.tiles_in_band != 0 ? p.tiles_in_band : p.tile_rows * p.tile_columns;
    const int slice = vendor::block_index() / tiles;
    const auto [tile_row, tile_column] = place_of(p, vendor::block_index() % tiles);
    // Of a triangular factor, the tiles with the most depth start first.
    const Index top = Index{p.bands.a.highest == 0 ? p.tile_rows - 1 - tile_row : tile_row} * S::rows;
    const Index left = Index{p.bands.b.lowest == 0 ? p.tile_columns - 1 - tile_column : tile_column} * S::columns;
    const Band kept = p.bands.c.from_row(top - left);
    if (kept.highest <= -S::rows || kept.lowest >= S::columns) return;
    const Index front = heddle::max({Index{slice} * p.slice_depth, top + p.bands.a.lowest, left - p.bands.b.highest});
    const Index back = heddle::min({Index{slice + 1} * p.slice_depth, p.a.columns, top + S::rows + p.bands.a.highest,
                                    left + S::columns - p.bands.b.lowest});
    const auto depth = static_cast<int>(back - front);

    const Matrix<const Element> a = p.a.block(top, front, p.a.rows - top, depth);
    const Matrix<const Element> b = p.b.transposed().block(front, left, depth, p.b.rows - left).transposed();
    Wave wave(a, b);
    accumulate(wave, a, b);
    Matrix<T> c = p.c.block(top, left, p.c.rows - top, p.c.columns - left);
    c.data += slice * p.slice_stride;
    store(wave, p, c, kept);
  }

 private:
  struct Place {
    int row, column;
  };

  HEDDLE_FORCEINLINE_FUNCTION static Place place_of(const Problem<Element>& p, int tile) {
    if (p.tiles_in_band != 0) {
      for (int row = 0;; ++row) {
        const auto [begin, end] = p.template columns_in_band<S>(row);
        if (tile < end - begin) return {row, begin + tile};
        tile -= end - begin;
      }
    }
    // Consecutive blocks go down a group of a few tile rows and then across, so that they share operands in cache.
    constexpr int group_rows = 8;
    const int top = tile / (group_rows * p.tile_columns) * group_rows, in_group = tile % (group_rows * p.tile_columns);
    const int height = heddle::min(int{group_rows}, p.tile_rows - top);
    return {top + in_group % height, in_group / height};
  }

  HEDDLE_FORCEINLINE_FUNCTION static void accumulate(Wave& wave, const Matrix<const Element>& a,
                                                     const Matrix<const Element>& b) {
    auto* ring = reinterpret_cast<Element*>(vendor::shared_memory());
    if constexpr (Wave::stage_alignment != 0)
      ring += -reinterpret_cast<std::uintptr_t>(ring) % Wave::stage_alignment / sizeof(Element);
    Loader<typename Wave::ASlab> a_loader(a, wave.a_slab);
    Loader<typename Wave::BSlab> b_loader(b, wave.b_slab);
    const int slabs = (static_cast<int>(a.columns) - 1) / S::depth + 1;
    const auto start_filling = [&](int stage, int slab) {
      if (slab < slabs) {
        a_loader.start_next(ring + stage);
        b_loader.start_next(ring + stage + a_size);
      }
      AsyncCopy::close_group();
    };
    if constexpr (Wave::reads_stages)
      multiply_in_place(wave, ring, slabs, start_filling);
    else
      multiply_from_registers(wave, ring, slabs, start_filling);
  }

  /// For instructions that read a stage while the threads go on. One stage more than is waited for is thus in use.
  template <class Fill>
  HEDDLE_FORCEINLINE_FUNCTION static void multiply_in_place(Wave& wave, const Element* ring, int slabs,
                                                            const Fill& start_filling) {
    constexpr int ahead = S::stages - 2;
    HEDDLE_UNROLL(1)
    for (int slab = 0; slab < ahead; ++slab) start_filling(slab * stage_size, slab);
    HEDDLE_UNROLL(1)
    for (int slab = 0; slab < slabs; ++slab) {
      AsyncCopy::wait<ahead - 1>();
      wave.publish_stage();
      vendor::sync_block();
      wave.start_multiplying(ring + slab % S::stages * stage_size);
      start_filling((slab + ahead) % S::stages * stage_size, slab + ahead);
      wave.template wait<1>();
    }
    wave.template wait<0>();
  }

  template <class Fill>
  HEDDLE_FORCEINLINE_FUNCTION static void multiply_from_registers(Wave& wave, const Element* ring, int slabs,
                                                                  const Fill& start_filling) {
    // After this the next slab has arrived for all, and all have read their last from the one before.
    const auto await_slab = [] {
      AsyncCopy::wait<S::stages - 2>();
      vendor::sync_block();
    };

    HEDDLE_UNROLL(1)
    for (int slab = 0; slab < S::stages - 1; ++slab) start_filling(slab * stage_size, slab);
    await_slab();
    int reading = 0;
    int spent = (S::stages - 1) * stage_size;
    typename Wave::Fragments next = wave.load(ring, 0);
    HEDDLE_UNROLL(1)
    for (int slab = 0; slab < slabs; ++slab) {
      start_filling(spent, slab + S::stages - 1);
      HEDDLE_UNROLL(Wave::steps_unrolled)
      for (int step = 1; step <= Wave::steps; ++step) {
        const typename Wave::Fragments held = next;
        if (step == Wave::steps) {
          await_slab();
          spent = reading;
          // The last slab is read again, which is cheaper than a branch.
          if (slab + 1 < slabs) reading = reading == (S::stages - 1) * stage_size ? 0 : reading + stage_size;
        }
        next = wave.load(ring + reading, step % Wave::steps);
        wave.multiply(held);
      }
    }
  }

  /// `c` is what remains from this tile on.
  HEDDLE_FORCEINLINE_FUNCTION static void store(Wave& wave, const Problem<Element>& p, const Matrix<T>& c, Band kept) {
    const auto rows = static_cast<int>(heddle::min<Index>(c.rows, S::rows));
    const auto columns = static_cast<int>(heddle::min<Index>(c.columns, S::columns));
    const auto lowest = static_cast<int>(heddle::max<Index>(kept.lowest, -S::rows));
    const auto highest = static_cast<int>(heddle::min<Index>(kept.highest, S::columns));
    const auto is_kept = [&](int row, int column) {
      return row < rows && column < columns && lowest <= column - row && column - row <= highest;
    };
    // A triangle's one edge within a tile is the diagonal.
    const auto as_stored = [&](int row, int column, const T& value) {
      return real_part_if(p.bands.is_hermitian && (column - row == lowest || column - row == highest), value);
    };
    // All of c is read before any is written, or each load would wait for the store before it.
    const auto write = [&](const auto& for_each_sum) {
      if (p.beta == T()) {
        for_each_sum([&](int /*row*/, int /*column*/, auto& sum) { sum = p.alpha * sum; });
      } else {
        for_each_sum([&](int row, int column, auto& sum) {
          sum = p.alpha * sum + p.beta * (is_kept(row, column) ? as_stored(row, column, c(row, column)) : T());
        });
      }
      for_each_sum([&](int row, int column, const auto& sum) {
        if (is_kept(row, column)) c(row, column) = as_stored(row, column, static_cast<T>(sum));
      });
    };
    if constexpr (!stages_sums) {
      write([&](const auto& use) { wave.for_each_sum(use); });
    } else {
      auto* const layers = reinterpret_cast<T*>(vendor::shared_memory());
      vendor::sync_block();
      wave.for_each_sum([&](int row, int column, const auto& sum) {
        layers[wave.layer() * layer_size + column * sum_pitch + row] = static_cast<T>(sum);
      });
      vendor::sync_block();
      const bool down = c.row_stride <= c.column_stride;
      const int thread = vendor::thread_index();
      const int top = down ? thread % S::rows : thread / S::columns, row_step = down ? 0 : block_size / S::columns;
      const int left = down ? thread / S::rows : thread % S::columns, column_step = down ? block_size / S::rows : 0;
      HEDDLE_UNROLL(1)
      for (int first = 0; first < sums_each; first += together) {
        T sums[together];
        const auto for_each_sum = [&](const auto& use) {
          HEDDLE_UNROLL(together)
          for (int n = 0; n < together; ++n)
            use(top + (first + n) * row_step, left + (first + n) * column_step, sums[n]);
        };
        for_each_sum([&](int row, int column, T& sum) {
          sum = layers[column * sum_pitch + row];
          for (int layer = 1; layer < Wave::layers; ++layer)
            sum += layers[layer * layer_size + column * sum_pitch + row];
        });
        write(for_each_sum);
      }
    }
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
