// gemm over a batch. It is bound by memory, so what matters is how the matrices are read.
#pragma once
#include <heddle/batched/launch.hpp>
#include <heddle/blas/strided_gemm.hpp>

namespace heddle::batched::detail {

template <class A, class B, class T>
struct Products {
  Index count;
  T alpha;
  Batch<const A> a;
  Batch<const B> b;
  T beta;
  Batch<T> c;

  Products<B, A, T> transposed() const { return {count, alpha, b.transposed(), a.transposed(), beta, c.transposed()}; }
};

inline constexpr int patch = 4;

/// A thread computes a patch of one c straight from memory. Neighbouring threads take whichever lies nearer: the
/// same patch of the next problem, or the next patch.
template <class A, class B, class T>
struct DirectPatches {
  Products<A, B, T> p;
  int patch_rows;
  int patches;
  bool is_interleaved;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index index) const {
    const Index problem = is_interleaved ? index % p.count : index / patches;
    const auto which = static_cast<int>(is_interleaved ? index / p.count : index % patches);
    const int top = which % patch_rows * patch;
    const int left = which / patch_rows * patch;
    const Small<const A> a = p.a[problem];
    const Small<const B> b = p.b[problem];
    const Small<T> c = p.c[problem];
    widened<T> sums[patch][patch] = {};
    for (int k = 0; k < a.columns; ++k) {
      HEDDLE_UNROLL(patch * patch)
      for (int n = 0; n < patch * patch; ++n)
        sums[n / patch][n % patch] += operands::times<widened<T>>(a(heddle::min(top + n % patch, c.rows - 1), k),
                                                                  b(k, heddle::min(left + n / patch, c.columns - 1)));
    }
    HEDDLE_UNROLL(patch * patch)
    for (int n = 0; n < patch * patch; ++n)
      if (top + n % patch < c.rows && left + n / patch < c.columns)
        detail::update<widened<T>>(c(top + n % patch, left + n / patch), p.alpha, sums[n / patch][n % patch], p.beta);
  }
};

/// For matrices that each lie together and fit `Side` x `Side`. A team reads 1024 elements of a and of b into scratch,
/// whole lines at a time, each thread computes a patch from there, and the results leave the same way.
template <class T, int Side>
struct StagedPatches {
  static constexpr int threads = 64;
  static constexpr int resident_teams =
      sizeof(T) <= 8 ? operands::gpu_tuning.batched.gemm_teams : operands::gpu_tuning.batched.wide_gemm_teams;
  static constexpr int items = patch * patch;
  static constexpr int problems = threads * items / (Side * Side);
  static constexpr int pitch = Side + 1;
  static constexpr int matrix_size = Side * pitch + (Side == 8 ? 2 : Side == 16 ? 4 : 0);
  static constexpr int spread = Side / patch;

  Products<T, T, T> p;

  /// Calls `move(item, is_present, element in memory, element in scratch)` for this thread's share of an operand.
  template <class Element, class Move>
  HEDDLE_FORCEINLINE_FUNCTION void for_each(const Batch<Element>& batch, Index first, int thread, T* scratch,
                                            const Move& move) const {
    const Small<Element> m = batch[first];
    const bool down = m.row_stride <= m.column_stride;
    const int near = thread % Side;
    const int far = thread / Side;
    const Index far_stride = down ? m.column_stride : m.row_stride;
    const int lines = near < (down ? m.rows : m.columns) ? (down ? m.columns : m.rows) - far : 0;
    const auto present = static_cast<int>(heddle::min<Index>(problems, p.count - first));
    T* const here = scratch + (down ? near + far * pitch : far + near * pitch);
    const auto each = [&](Element* there, bool is_whole, Index problem_stride, Index line_stride, int line_pitch) {
      HEDDLE_UNROLL(items)
      for (int item = 0; item < items; ++item) {
        const int problem = item * threads / (Side * Side);
        const int line = item * threads / Side % Side;
        move(item, is_whole || (problem < present && line < lines), there,
             problem * problem_stride + line * line_stride, here[problem * matrix_size + line * line_pitch]);
      }
    };
    // Whole matrices with no gaps need no tests, and lie at constant distances.
    if (present == problems && m.rows == Side && m.columns == Side && m.row_stride == 1 && m.column_stride == Side)
      each(m.data + thread, true, batch.stride, Side, pitch);
    else
      each(m.data + (near * (down ? m.row_stride : m.column_stride) + far * far_stride), false, batch.stride,
           far_stride, down ? pitch : 1);
  }

  HEDDLE_FORCEINLINE_FUNCTION void load(const Batch<const T>& batch, Index first, int thread, T* scratch) const {
    // All the loads come first, so that they are in flight together.
    T held[items];
    for_each(batch, first, thread, scratch, [&](int item, bool is_present, const T* data, Index offset, T& /*here*/) {
      held[item] = is_present ? data[offset] : T();
    });
    for_each(batch, first, thread, scratch,
             [&](int item, bool /*is_present*/, const T* /*data*/, Index /*offset*/, T& here) { here = held[item]; });
  }

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    T* const all_a = static_cast<T*>(team.team_scratch(0).get_shmem_aligned(scratch_bytes(), 16));
    T* const all_b = all_a + problems * matrix_size;
    const int thread = team.team_rank();
    const Index first = team.league_rank() * problems;
    load(p.a, first, thread, all_a);
    load(p.b, first, thread, all_b);
    team.team_barrier();

    // A patch's rows and columns are spread out, so that a wave reads neighbouring banks. Threads pair off on their
    // rows one way and on their columns another, which lets the hardware serve each load in one go.
    const int in_problem = thread % (spread * spread);
    const int own = thread / (spread * spread) * matrix_size;
    const int left = in_problem / (2 * spread) * 2 + in_problem % 2;
    T* const a = all_a + own + in_problem / 2 % spread;
    const T* const b = all_b + own + left * pitch;
    T sums[items] = {};
    HEDDLE_UNROLL(Side)
    for (int k = 0; k < Side; ++k) {
      HEDDLE_UNROLL(items)
      for (int n = 0; n < items; ++n) sums[n] += a[n % patch * spread + k * pitch] * b[k + n / patch * spread * pitch];
    }
    team.team_barrier();
    HEDDLE_UNROLL(items)
    for (int n = 0; n < items; ++n) a[n % patch * spread + (left + n / patch * spread) * pitch] = sums[n];
    team.team_barrier();
    for_each(p.c, first, thread, all_a, [&](int /*item*/, bool is_present, T* data, Index offset, const T& sum) {
      if (is_present) detail::update(data[offset], p.alpha, sum, p.beta);
    });
  }

  HEDDLE_FUNCTION static constexpr std::size_t scratch_bytes() { return 2 * sizeof(T) * problems * matrix_size; }
};

template <class T>
blas::extensions::Strided<T> as_strided(const Batch<T>& batch) {
  const Small<T>& m = batch.first;
  return {{m.data, m.rows, m.columns, m.row_stride, m.column_stride}, batch.stride};
}

template <class Queue, class A, class B, class T>
void batch_gemm(const Queue& queue, Products<A, B, T> p) {
  constexpr std::string_view label = "heddle::batched::gemm";
  constexpr bool is_uniform = std::is_same_v<A, T> && std::is_same_v<B, T> && operands::BlasScalar<T>;
  if (p.alpha == T()) p.a.first.columns = p.b.first.rows = 0;
  const int rows = p.c.first.rows;
  const int columns = p.c.first.columns;
  const int depth = p.a.first.columns;
  if (p.count == 0 || rows == 0 || columns == 0) return;
  if constexpr (is_uniform && host::Forks<Queue>) {
    if (heddle::min({rows, columns, depth}) > patch)
      return blas::extensions::strided_gemm(label, host::AnyQueue(queue), p.count, p.alpha, detail::as_strided(p.a),
                                            detail::as_strided(p.b), p.beta, detail::as_strided(p.c));
  } else if constexpr (is_uniform && !runs_on_host<Queue>) {
    const auto staged = [&]<int Side>(std::integral_constant<int, Side> /*side*/) {
      using Kernel = StagedPatches<T, Side>;
      TeamPolicy<Queue, IndexType<Index>, LaunchBounds<Kernel::threads, Kernel::resident_teams>> teams(
          queue, detail::ceil_div(p.count, Kernel::problems), Kernel::threads);
      heddle::parallel_for(label, teams.set_scratch_size(0, heddle::PerTeam(Kernel::scratch_bytes())),
                           Kernel{p.c.first.row_stride == 1 ? p : p.transposed()});
    };
    const int side = heddle::max({rows, columns, depth});
    if (!p.a.is_interleaved() && patch < side && side <= 32) {
      if (side <= 8) return staged(std::integral_constant<int, 8>());
      if (side <= 16) return staged(std::integral_constant<int, 16>());
      return staged(std::integral_constant<int, 32>());
    }
  }
  const auto patch_rows = static_cast<int>(ceil_div(rows, patch));
  const auto patches = static_cast<int>(patch_rows * ceil_div(columns, patch));
  heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, p.count * patches),
                       DirectPatches<A, B, T>{p, patch_rows, patches, !runs_on_host<Queue> && p.a.is_interleaved()});
}

}  // namespace heddle::batched::detail
