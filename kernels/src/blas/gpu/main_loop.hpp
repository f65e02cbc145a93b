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
  static constexpr int tile_size = S::rows * S::columns;

  /// A shallow slice needs fewer stages, and so lets more blocks run at once.
  static std::size_t shared_bytes(Index slice_depth) {
    const std::size_t ring =
        heddle::min<Index>(S::stages, ceil_div(slice_depth, S::depth)) * stage_size * sizeof(Element);
    return heddle::max(ring, Wave::layers == 1 ? 0 : Wave::layers * tile_size * sizeof(T));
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
    const Matrix<const Element> b = p.b.block(left, front, p.b.rows - left, depth);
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
      HEDDLE_UNROLL(Wave::steps)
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
    if constexpr (Wave::layers == 1) {
      wave.for_each_sum([&](int row, int column, const T& sum) {
        if (row < rows && column < columns) update(c(row, column), p.alpha, sum, p.beta);
      });
    } else {
      // The layers' sums meet in the ring's memory.
      auto* const layers = reinterpret_cast<T*>(vendor::shared_memory());
      vendor::sync_block();
      wave.for_each_sum(
          [&](int row, int column, const T& sum) { layers[wave.layer() * tile_size + column * S::rows + row] = sum; });
      vendor::sync_block();
      for (int n = vendor::thread_index(); n < tile_size; n += block_size) {
        T sum = layers[n];
        for (int layer = 1; layer < Wave::layers; ++layer) sum += layers[layer * tile_size + n];
        if (n % S::rows < rows && n / S::rows < columns) update(c(n % S::rows, n / S::rows), p.alpha, sum, p.beta);
      }
    }
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
