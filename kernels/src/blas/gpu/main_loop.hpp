// The GPU's gemm kernel. A block computes a tile of c over a slice of the depth. Slabs of a and b pass through a ring
// of stages in shared memory, and from there into registers a step before they are multiplied.
#pragma once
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
  int tile_rows = 0;
  int tile_columns = 0;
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
  static_assert(stages_sums || Wave::layers == 1);

  /// A shallow slice needs fewer stages, and so lets more blocks run at once.
  static constexpr std::size_t shared_bytes(Index slice_depth) {
    const std::size_t ring =
        heddle::min<Index>(S::stages, ceil_div(slice_depth, S::depth)) * stage_size * sizeof(Element);
    return heddle::max(ring, stages_sums ? Wave::layers * layer_size * sizeof(T) : 0);
  }

  HEDDLE_DEVICE void operator()(const Problem<Element>& p) const {
    // Consecutive blocks go down a band of a few tile rows and then across, so that they share operands in cache.
    constexpr int band_rows = 8;
    const int tiles = p.tile_rows * p.tile_columns;
    const int slice = vendor::block_index() / tiles;
    const int tile = vendor::block_index() % tiles;
    const int band_top = tile / (band_rows * p.tile_columns) * band_rows;
    const int in_band = tile % (band_rows * p.tile_columns);
    const int band_height = heddle::min(int{band_rows}, p.tile_rows - band_top);
    const Index top = Index{band_top + in_band % band_height} * S::rows;
    const Index left = Index{in_band / band_height} * S::columns;
    const Index front = Index{slice} * p.slice_depth;
    const auto depth = static_cast<int>(heddle::min<Index>(p.slice_depth, p.a.columns - front));

    const Matrix<const Element> a = p.a.block(top, front, p.a.rows - top, depth);
    const Matrix<const Element> b = p.b.transposed().block(front, left, depth, p.b.rows - left).transposed();
    Wave wave(a, b);
    accumulate(wave, a, b);
    Matrix<T> c = p.c.block(top, left, p.c.rows - top, p.c.columns - left);
    c.data += slice * p.slice_stride;
    store(wave, p, c);
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION static void accumulate(Wave& wave, const Matrix<const Element>& a,
                                                     const Matrix<const Element>& b) {
    auto* const ring = reinterpret_cast<Element*>(vendor::shared_memory());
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
  HEDDLE_FORCEINLINE_FUNCTION static void store(const Wave& wave, const Problem<Element>& p, const Matrix<T>& c) {
    const auto rows = static_cast<int>(heddle::min<Index>(c.rows, S::rows));
    const auto columns = static_cast<int>(heddle::min<Index>(c.columns, S::columns));
    if constexpr (!stages_sums) {
      wave.for_each_sum([&](int row, int column, const T& sum) {
        if (row < rows && column < columns) update(c(row, column), p.alpha, sum, p.beta);
      });
    } else {
      auto* const layers = reinterpret_cast<T*>(vendor::shared_memory());
      vendor::sync_block();
      wave.for_each_sum([&](int row, int column, const T& sum) {
        layers[wave.layer() * layer_size + column * sum_pitch + row] = sum;
      });
      vendor::sync_block();
      const bool down = c.row_stride <= c.column_stride;
      const int thread = vendor::thread_index();
      int row = down ? thread % S::rows : thread / S::columns;
      int column = down ? thread / S::rows : thread % S::columns;
      HEDDLE_UNROLL(4)
      for (int n = 0; n < S::rows * S::columns; n += block_size) {
        T sum = layers[column * sum_pitch + row];
        for (int layer = 1; layer < Wave::layers; ++layer) sum += layers[layer * layer_size + column * sum_pitch + row];
        if (row < rows && column < columns) update(c(row, column), p.alpha, sum, p.beta);
        row += down ? 0 : block_size / S::columns;
        column += down ? block_size / S::rows : 0;
      }
    }
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
