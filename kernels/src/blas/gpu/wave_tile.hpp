// One wave's share of a block's tile: a grid of atoms, whose sums stay in registers.
#pragma once
#include "slabs.hpp"

namespace heddle::blas::detail::gpu_gemm {

/// A block's tile, and the depth of a slab. Its waves stand in `WaveRows` rows, and fill as many columns as they can
/// at 16 columns or more each. Any more waves than that form layers, which share out the depth.
template <int Rows, int Columns, int Depth, int WaveRows, int Stages, int BlocksPerProcessor, bool SumsInDouble = false,
          int Layers = 1>
struct Shape {
  static constexpr int rows = Rows, columns = Columns, depth = Depth, wave_rows = WaveRows, stages = Stages;
  static constexpr int blocks_per_processor = BlocksPerProcessor, layers = Layers;
  static constexpr bool sums_in_double = SumsInDouble;
};

template <class Element, class S>
class WaveTile {
  using Factor = std::conditional_t<S::sums_in_double, double, Element>;
  static constexpr int waves = block_size / AtomFor<Factor, 16, 16>::type::lanes;
  static constexpr int wave_rows = heddle::min(S::wave_rows, waves);
  static constexpr int wave_columns = heddle::clamp(waves / wave_rows / S::layers, 1, S::columns / 16);
  static constexpr int rows = S::rows / wave_rows;
  static constexpr int columns = S::columns / wave_columns;
  using Atom = typename AtomFor<Factor, rows, columns>::type;
  static constexpr int atom_rows = rows / Atom::rows;
  static constexpr int atom_columns = columns / Atom::columns;
  static constexpr bool reads_runs = Atom::a_run > 1 || Atom::b_run > 1;

 public:
  static constexpr bool reads_stages = false;
  static constexpr std::size_t stage_alignment = 0;
  static constexpr int layers = waves / wave_rows / wave_columns;
  static constexpr int steps = S::depth / layers / Atom::depth;
  static_assert(steps >= 1);
  /// How far to unroll them: a thousand or so of a lane's multiply-adds, unless matrix instructions do those.
  static constexpr int steps_unrolled = Atom::depth > 1
                                            ? steps
                                            : heddle::clamp<int>(4096 / (Atom::sum_count * sizeof(Element)), 1, steps);
  static constexpr int padding = sizeof(Element) == 16 ? 2 : S::sums_in_double ? 8 : 4;
  using ASlab = Slab<Element, S::rows, S::depth, !reads_runs, padding>;
  using BSlab = Slab<Element, S::columns, S::depth, !reads_runs, padding>;

  /// What a lane holds of a and b for one step.
  struct Fragments {
    Factor a[atom_rows * Atom::a_count];
    Factor b[atom_columns * Atom::b_count];
  };

  HEDDLE_FORCEINLINE_FUNCTION WaveTile(const Matrix<const Element>& a, const Matrix<const Element>& b)
      : a_slab(a), b_slab(b), conjugates_a_(a.is_conjugated), conjugates_b_(b.is_conjugated) {
    const int wave = vendor::thread_index() / Atom::lanes;
    lane_ = vendor::thread_index() % Atom::lanes;
    top_ = wave % wave_rows * rows;
    left_ = wave / wave_rows % wave_columns * columns;
    layer_ = layers == 1 ? 0 : wave / wave_rows / wave_columns;
  }

  /// A stage is a slab of a and then one of b.
  HEDDLE_FORCEINLINE_FUNCTION Fragments load(const Element* stage, int step) const {
    // A lane's place is split from the constant distances to its other elements, which go into the instructions.
    const int k = layer_ * steps * Atom::depth + Atom::depth_of(lane_);
    const Element* const a = stage + a_slab.offset(top_ + Atom::a_row(lane_, 0), k);
    const Element* const b = stage + ASlab::size + b_slab.offset(left_ + Atom::b_column(lane_, 0), k);
    Fragments held;
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_rows * Atom::a_count; n += Atom::a_run)
      load_run<Atom::a_run>(
          a + a_slab.offset(n / Atom::a_count * Atom::rows + Atom::a_row(0, n % Atom::a_count), step * Atom::depth),
          conjugates_a_, held.a + n);
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_columns * Atom::b_count; n += Atom::b_run)
      load_run<Atom::b_run>(b + b_slab.offset(n / Atom::b_count * Atom::columns + Atom::b_column(0, n % Atom::b_count),
                                              step * Atom::depth),
                            conjugates_b_, held.b + n);
    return held;
  }

  HEDDLE_FORCEINLINE_FUNCTION void multiply(const Fragments& held) {
    HEDDLE_UNROLL(64)
    for (int n = 0; n < atom_rows * atom_columns; ++n)
      Atom::multiply(held.a + n % atom_rows * Atom::a_count, held.b + n / atom_rows * Atom::b_count, sums_[n]);
  }

  HEDDLE_FORCEINLINE_FUNCTION int layer() const { return layer_; }

  /// Calls `use(row, column, sum)` for each of this lane's sums.
  template <class Use>
  HEDDLE_FORCEINLINE_FUNCTION void for_each_sum(const Use& use) {
    HEDDLE_UNROLL(128)
    for (int n = 0; n < atom_rows * atom_columns * Atom::sum_count; ++n) {
      const int atom = n / Atom::sum_count;
      const int i = n % Atom::sum_count;
      use(top_ + atom % atom_rows * Atom::rows + Atom::sum_row(lane_, i),
          left_ + atom / atom_rows * Atom::columns + Atom::sum_column(lane_, i), sums_[atom][i]);
    }
  }

  ASlab a_slab;
  BSlab b_slab;

 private:
  template <int Count>
  HEDDLE_FORCEINLINE_FUNCTION static void load_run(const Element* from, bool conjugates, Factor* to) {
    struct [[gnu::may_alias]] alignas(Count * sizeof(Element)) Run {
      Element elements[Count];
    };
    const Run run = *reinterpret_cast<const Run*>(from);
    HEDDLE_UNROLL(Count)
    for (int i = 0; i < Count; ++i) to[i] = conjugate_if(conjugates, run.elements[i]);
  }

  sum_of<Factor> sums_[atom_rows * atom_columns][Atom::sum_count] = {};
  bool conjugates_a_;
  bool conjugates_b_;
  int lane_;
  int top_;
  int left_;
  int layer_;
};

}  // namespace heddle::blas::detail::gpu_gemm
