// The GPU's gemm kernel. A block computes a tile of c over a slice of the depth. Slabs of a and b pass through a ring
// of stages in shared memory, element by element, so that any strides and any alignment will do.
#pragma once
#include <heddle/blas/detail/matrix.hpp>
#include <heddle/gpu/launch.hpp>

#include "atoms.hpp"
#if __CUDA_ARCH__ >= 800
#include "nvidia.hpp"
#elif defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
#include "amd.hpp"
#endif

namespace heddle::blas::detail::gpu_gemm {

using gpu::block_size;

#ifndef HEDDLE_HAS_ASYNC_COPY
struct AsyncCopy {
  template <class Element>
  HEDDLE_FORCEINLINE_FUNCTION static void start(Element* to, const Element* from, bool is_present) {
    *to = is_present ? *from : Element();
  }
  HEDDLE_FORCEINLINE_FUNCTION static void close_group() {}
  template <int PendingGroups>
  HEDDLE_FORCEINLINE_FUNCTION static void wait() {}
};
#endif

template <class Element, int Rows, int Columns, int ElementBytes = sizeof(Element)>
struct AtomFor : std::conditional<MatrixInstruction<Element>::lanes != 0, MatrixInstruction<Element>,
                                  PortableAtom<Element, Rows, Columns, ElementBytes>> {};
template <class Real, int Rows, int Columns>
struct AtomFor<complex<Real>, Rows, Columns>
    : std::type_identity<ComplexAtom<typename AtomFor<Real, Rows, Columns, 2 * sizeof(Real)>::type, Real>> {};

/// A block's tile, and the depth of a stage. Its waves stand in `WaveRows` rows, and fill as many columns as they can
/// at 16 columns or more each. Any more waves than that take turns along the depth.
template <int Rows, int Columns, int Depth, int WaveRows, int Stages, int BlocksPerProcessor>
struct Shape {
  static constexpr int rows = Rows, columns = Columns, depth = Depth, wave_rows = WaveRows, stages = Stages;
  static constexpr int blocks_per_processor = BlocksPerProcessor;
};

/// `Lines` rows of a, or columns of b, in shared memory: a line's neighbours are adjacent, and each depth is padded so
/// that the four that an instruction reads fall in different banks.
template <class Element, int Lines, int Depth>
struct Slab {
  static constexpr int pitch = Lines + (sizeof(Element) == 4 ? 16 : 32) / sizeof(Element);
  static constexpr int size = pitch * Depth;
};

/// One thread's part in filling slab after slab. Neighbouring threads read along whichever way is contiguous.
template <class Element, int Lines, int Depth>
class Loader {
  static constexpr int pitch = Slab<Element, Lines, Depth>::pitch;
  static constexpr int items = Lines * Depth / block_size;
  static constexpr int lines_apart = block_size / Depth;
  static constexpr int depths_apart = block_size / Lines;
  static_assert(items * block_size == Lines * Depth && depths_apart >= 1);

 public:
  /// The rows of `source` are the lines that remain from this tile on, and its columns are the slice's depth.
  HEDDLE_FORCEINLINE_FUNCTION explicit Loader(const Matrix<const Element>& source) {
    const int thread = vendor::thread_index();
    const bool by_line = source.row_stride <= source.column_stride;
    const int line = by_line ? thread % Lines : thread / Depth;
    const int k = by_line ? thread / Lines : thread % Depth;
    const int lines_left = static_cast<int>(heddle::min<Index>(source.rows, Lines)) - line;
    from_ = source.data + (line * source.row_stride + k * source.column_stride);
    item_stride_ = by_line ? depths_apart * source.column_stride : lines_apart * source.row_stride;
    slab_stride_ = Depth * source.column_stride;
    to_ = k * pitch + line;
    to_stride_ = by_line ? depths_apart * pitch : lines_apart;
    depth_left_ = static_cast<int>(source.columns) - k;
    depth_stride_ = by_line ? depths_apart : 0;
    items_in_range_ = lines_left <= 0 ? 0 : by_line ? items : (lines_left - 1) / lines_apart + 1;
  }

  HEDDLE_FORCEINLINE_FUNCTION void start_next(Element* slab) {
    const int present = depth_left_ <= 0     ? 0
                        : depth_stride_ == 0 ? items_in_range_
                                             : heddle::min(items_in_range_, (depth_left_ - 1) / depths_apart + 1);
    const Element* from = from_;
    if (present >= items) {
      HEDDLE_UNROLL(items)
      for (int i = 0; i < items; ++i, from += item_stride_) AsyncCopy::start(slab + to_ + i * to_stride_, from, true);
    } else {
      HEDDLE_UNROLL(1)
      for (int i = 0; i < items; ++i, from += item_stride_)
        AsyncCopy::start(slab + to_ + i * to_stride_, from, i < present);
    }
    from_ += slab_stride_;
    depth_left_ -= Depth;
  }

 private:
  const Element* from_;
  Index item_stride_;
  Index slab_stride_;
  int to_;
  int to_stride_;
  int depth_left_;
  int depth_stride_;
  int items_in_range_;
};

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

/// One wave's share of a tile: a grid of atoms, whose sums stay in registers.
template <class Element, class S>
class WaveTile {
  using T = sum_of<Element>;
  static constexpr int waves = block_size / AtomFor<Element, 16, 16>::type::lanes;
  static constexpr int wave_rows = heddle::min(S::wave_rows, waves);
  static constexpr int wave_columns = heddle::min(waves / wave_rows, S::columns / 16);
  static constexpr int rows = S::rows / wave_rows;
  static constexpr int columns = S::columns / wave_columns;
  using Atom = typename AtomFor<Element, rows, columns>::type;
  static constexpr int atom_rows = rows / Atom::rows;
  static constexpr int atom_columns = columns / Atom::columns;
  static constexpr int a_pitch = Slab<Element, S::rows, S::depth>::pitch;
  static constexpr int b_pitch = Slab<Element, S::columns, S::depth>::pitch;

 public:
  static constexpr int layers = waves / wave_rows / wave_columns;
  static constexpr int steps = S::depth / layers / Atom::depth;
  static_assert(steps >= 1);

  HEDDLE_FORCEINLINE_FUNCTION WaveTile() {
    const int wave = vendor::thread_index() / Atom::lanes;
    lane_ = vendor::thread_index() % Atom::lanes;
    top_ = wave % wave_rows * rows;
    left_ = wave / wave_rows % wave_columns * columns;
    layer_ = layers == 1 ? 0 : wave / wave_rows / wave_columns;
  }

  HEDDLE_FORCEINLINE_FUNCTION void multiply(int step, const Element* a_slab, const Element* b_slab,
                                            const Problem<Element>& p) {
    const int k = (layer_ * steps + step) * Atom::depth + Atom::depth_of(lane_);
    Element a[atom_rows][Atom::a_count];
    Element b[atom_columns][Atom::b_count];
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_rows * Atom::a_count; n += Atom::a_run)
      load<Atom::a_run>(
          a_slab + k * a_pitch + top_ + n / Atom::a_count * Atom::rows + Atom::a_row(lane_, n % Atom::a_count),
          p.a.is_conjugated, &a[n / Atom::a_count][n % Atom::a_count]);
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_columns * Atom::b_count; n += Atom::b_run)
      load<Atom::b_run>(
          b_slab + k * b_pitch + left_ + n / Atom::b_count * Atom::columns + Atom::b_column(lane_, n % Atom::b_count),
          p.b.is_conjugated, &b[n / Atom::b_count][n % Atom::b_count]);
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_rows * atom_columns; ++n) Atom::multiply(a[n % atom_rows], b[n / atom_rows], sums_[n]);
  }

  HEDDLE_FORCEINLINE_FUNCTION int layer() const { return layer_; }

  /// Calls `use(row, column, sum)` for each of this lane's sums.
  template <class Use>
  HEDDLE_FORCEINLINE_FUNCTION void for_each_sum(const Use& use) const {
    HEDDLE_UNROLL(128)
    for (int n = 0; n < atom_rows * atom_columns * Atom::sum_count; ++n) {
      const int atom = n / Atom::sum_count;
      const int i = n % Atom::sum_count;
      use(top_ + atom % atom_rows * Atom::rows + Atom::sum_row(lane_, i),
          left_ + atom / atom_rows * Atom::columns + Atom::sum_column(lane_, i), sums_[atom][i]);
    }
  }

 private:
  template <int Count>
  HEDDLE_FORCEINLINE_FUNCTION static void load(const Element* from, bool is_conjugated, Element* to) {
    struct alignas(Count * sizeof(Element)) Run {
      Element elements[Count];
    };
    const Run run = *reinterpret_cast<const Run*>(from);
    HEDDLE_UNROLL(Count)
    for (int i = 0; i < Count; ++i) to[i] = conjugate_if(is_conjugated, run.elements[i]);
  }

  T sums_[atom_rows * atom_columns][Atom::sum_count] = {};
  int lane_;
  int top_;
  int left_;
  int layer_;
};

template <class Element, class S>
struct MainLoop {
  using T = sum_of<Element>;
  using Wave = WaveTile<Element, S>;
  static constexpr int a_size = Slab<Element, S::rows, S::depth>::size;
  static constexpr int stage_size = a_size + Slab<Element, S::columns, S::depth>::size;

  /// A shallow slice needs fewer stages, and so lets more blocks run at once.
  static std::size_t shared_bytes(Index slice_depth) {
    return heddle::min<Index>(S::stages, ceil_div(slice_depth, S::depth)) * stage_size * sizeof(Element);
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

    Wave wave;
    accumulate(wave, p, p.a.block(top, front, p.a.rows - top, depth), p.b.block(left, front, p.b.rows - left, depth));
    Matrix<T> c = p.c.block(top, left, p.c.rows - top, p.c.columns - left);
    c.data += slice * p.slice_stride;
    store(wave, p, c);
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION static void accumulate(Wave& wave, const Problem<Element>& p,
                                                     const Matrix<const Element>& a, const Matrix<const Element>& b) {
    auto* const ring = reinterpret_cast<Element*>(vendor::shared_memory());
    Loader<Element, S::rows, S::depth> a_loader(a);
    Loader<Element, S::columns, S::depth> b_loader(b);
    const int slabs = (static_cast<int>(a.columns) - 1) / S::depth + 1;
    HEDDLE_UNROLL(1)
    for (int stage = 0; stage < S::stages - 1; ++stage) {
      if (stage < slabs) {
        a_loader.start_next(ring + stage * stage_size);
        b_loader.start_next(ring + stage * stage_size + a_size);
      }
      AsyncCopy::close_group();
    }
    Element* reading = ring;
    Element* filling = ring + (S::stages - 1) * stage_size;
    HEDDLE_UNROLL(1)
    for (int slab = 0; slab < slabs; ++slab) {
      // After this barrier the slab has arrived for all, and all have finished with the one before.
      AsyncCopy::wait<S::stages - 2>();
      vendor::sync_block();
      const bool has_more = slab + S::stages - 1 < slabs;
      HEDDLE_UNROLL(Wave::steps)
      for (int step = 0; step < Wave::steps; ++step) {
        wave.multiply(step, reading, reading + a_size, p);
        // The copies are issued in the shadow of the arithmetic.
        if (step == 0 && has_more) a_loader.start_next(filling);
        if (step == Wave::steps / 2 && has_more) b_loader.start_next(filling + a_size);
      }
      AsyncCopy::close_group();
      filling = reading;
      reading = reading == ring + (S::stages - 1) * stage_size ? ring : reading + stage_size;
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
      // The layers' sums meet in the ring's memory, and each thread adds up one element.
      static_assert(S::rows * S::columns == block_size &&
                    Wave::layers * block_size * sizeof(T) <= stage_size * sizeof(Element));
      auto* const layers = reinterpret_cast<T*>(vendor::shared_memory());
      vendor::sync_block();
      wave.for_each_sum(
          [&](int row, int column, const T& sum) { layers[wave.layer() * block_size + column * S::rows + row] = sum; });
      vendor::sync_block();
      const int thread = vendor::thread_index();
      T sum = layers[thread];
      for (int layer = 1; layer < Wave::layers; ++layer) sum += layers[layer * block_size + thread];
      if (thread % S::rows < rows && thread / S::rows < columns)
        update(c(thread % S::rows, thread / S::rows), p.alpha, sum, p.beta);
    }
  }
};

}  // namespace heddle::blas::detail::gpu_gemm
