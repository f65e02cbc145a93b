/// @file
/// Copies and fills of strided memory with the element type erased. The built-in back ends compile them once.
#pragma once
#include <heddle/launch/dispatch.hpp>
#include <heddle/view/extents.hpp>

namespace heddle::detail {

/// A strided view of trivially copyable elements.
struct Strided {
  char* data;
  std::size_t element_bytes;
  int rank;
  Index extents[max_rank];
  Index strides[max_rank];  // In elements.

  std::size_t packed_bytes() const;
  /// The same shape packed at `storage`, with the dimensions in this one's order.
  Strided packed_at(void* storage) const;
  bool is_packed() const;
  bool has_strides_of(const Strided& other) const;
  /// Whether the address ranges meet.
  bool may_overlap(const Strided& other) const;
};

/// A copy in as few dimensions and as wide words as possible. Dimension 0 is the destination's fastest.
struct CopyPlan {
  static constexpr int most_dimensions = max_rank + 1;
  static constexpr std::size_t widest_word = 16;

  char* to;
  const char* from;  // Null in a fill.
  alignas(widest_word) char pattern[widest_word];
  std::size_t word_bytes;
  int rank;
  bool transposes;  // The source's fastest dimension is the last, and both are long enough to tile.
  Index extents[most_dimensions];
  Index to_strides[most_dimensions];  // In words.
  Index from_strides[most_dimensions];

  static CopyPlan copy(const Strided& to, const Strided& from);
  /// The elements are words: see `is_word`.
  static CopyPlan fill(const Strided& to, const void* value);

  bool is_contiguous() const { return rank == 1 && to_strides[0] == 1 && (from == nullptr || from_strides[0] == 1); }
  bool fills_with_zeros() const;
  /// Whether dimension 0 is contiguous on both sides, and long enough for a CPU to move as a block.
  bool has_long_rows() const;
  /// A CPU cuts such rows into pieces of at most this many bytes.
  static constexpr Index piece_bytes = Index{32} << 10;
  Index pieces() const;
  void move_piece(Index number) const;
  /// Inserts dimensions of extent one before the last, up to `new_rank`.
  CopyPlan widened(int new_rank) const;
};

template <class T>
inline constexpr bool is_word = sizeof(T) <= CopyPlan::widest_word && sizeof(T) == alignof(T);

template <std::size_t Bytes>
struct __attribute__((aligned(Bytes), may_alias)) CopyWord {
  char bytes[Bytes];
};

template <class Word>
struct FillWords {
  Word* to;
  Word value;
  HEDDLE_FUNCTION void operator()(Index i) const { to[i] = value; }
};

template <class Word, int Rank>
struct MoveWords {
  Word* to;
  const Word* from;
  Word value;
  Index to_strides[Rank];
  Index from_strides[Rank];

  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    const Index at[] = {indices...};
    Index to_offset = 0;
    Index from_offset = 0;
    for (int d = 0; d < Rank; ++d) {
      to_offset += at[d] * to_strides[d];
      from_offset += at[d] * from_strides[d];
    }
    if (from == nullptr)
      to[to_offset] = value;
    else
      to[to_offset] = from[from_offset];
  }
};

template <int Rank, class Queue, class Word>
void move_words(const Queue& queue, const CopyPlan& narrow, const Word& value) {
  const CopyPlan plan = narrow.widened(Rank);
  MoveWords<Word, Rank> body{reinterpret_cast<Word*>(plan.to), reinterpret_cast<const Word*>(plan.from), value, {}, {}};
  IndexBox<Rank> box{.grain = grain_of_bytes(8)};
  for (int d = 0; d < Rank; ++d) {
    box.end[d] = plan.extents[d];
    body.to_strides[d] = plan.to_strides[d];
    body.from_strides[d] = plan.from_strides[d];
  }
  dispatch::for_each(queue, box, body);
}

/// A team moves one square of the two sides' fastest dimensions, using whole cache lines of both. A GPU turns the
/// square in scratch, so that its reads and its writes coalesce.
template <class Word>
struct TransposeSquares {
  static constexpr int side = 32;
  static constexpr int gpu_threads = 128;
  using Square = Word[side][side + 1];  // Padded, so that a column spans all the banks.

  CopyPlan plan;
  Index squares_down;
  Index squares_across;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const int last = plan.rank - 1;
    Index rest = team.wide_league_rank();
    const Index top = take_digit(rest, squares_down) * side;
    const Index left = take_digit(rest, squares_across) * side;
    const Index to_down = plan.to_strides[0], to_across = plan.to_strides[last];
    const Index from_down = plan.from_strides[0], from_across = plan.from_strides[last];
    Word* __restrict to = reinterpret_cast<Word*>(plan.to) + top * to_down + left * to_across;
    const Word* __restrict from = reinterpret_cast<const Word*>(plan.from) + top * from_down + left * from_across;
    HEDDLE_UNROLL(1)
    for (int d = 1; d < last; ++d) {
      const Index at = take_digit(rest, plan.extents[d]);
      to += at * plan.to_strides[d];
      from += at * plan.from_strides[d];
    }
    const auto rows = static_cast<int>(heddle::min<Index>(side, plan.extents[0] - top));
    const auto columns = static_cast<int>(heddle::min<Index>(side, plan.extents[last] - left));

    if constexpr (Member::interleaves) {
      constexpr int pace = gpu_threads / side;
      Square& square = *static_cast<Square*>(team.team_scratch(0).get_shmem_aligned(sizeof(Square), alignof(Word)));
      const int fast = team.team_rank() % side;
      const int slow = team.team_rank() / side;
      // Indices are clamped rather than tested, so that no branch parts the loads.
      for (int k = 0; k < side; k += pace)
        square[slow + k][fast] =
            from[heddle::min(slow + k, rows - 1) * from_down + heddle::min(fast, columns - 1) * from_across];
      team.team_barrier();
      for (int k = 0; k < side; k += pace)
        if (fast < rows && slow + k < columns) to[fast * to_down + (slow + k) * to_across] = square[fast][slow + k];
    } else {
      // The next square's rows are too short, and too far apart, for the hardware to foresee.
      [[maybe_unused]] constexpr int line = heddle::max<int>(64 / sizeof(Word), 1);
      [[maybe_unused]] const bool has_next = top + 2 * side <= plan.extents[0] && columns == side;
      for (int column = 0; column < columns; ++column) {
        HEDDLE_ON_HOST(for (int k = 0; has_next && k < side; k += line) {
          __builtin_prefetch(from + (side + column) * from_down + k * from_across);
          __builtin_prefetch(to + (side + k) * to_down + column * to_across, 1);
        })
        for (int row = 0; row < rows; ++row)
          to[row * to_down + column * to_across] = from[row * from_down + column * from_across];
      }
    }
  }

  HEDDLE_FUNCTION static Index take_digit(Index& number, Index base) {
    const Index whole = number;
    number /= base;
    return whole - number * base;
  }
};

template <class Word, class Queue>
void transpose_words(const Queue& queue, const CopyPlan& plan) {
  using Body = TransposeSquares<Word>;
  const Body body{plan, detail::ceil_div(plan.extents[0], Body::side),
                  detail::ceil_div(plan.extents[plan.rank - 1], Body::side)};
  Index squares = body.squares_down * body.squares_across;
  for (int d = 1; d + 1 < plan.rank; ++d) squares *= plan.extents[d];
  TeamShape shape = TeamShape::of_league(squares);
  shape.team_size = Queue::team_member::interleaves ? Body::gpu_threads : 1;
  if (Queue::team_member::interleaves) shape.scratch[0].per_team = sizeof(typename Body::Square);
  dispatch::teams(queue, shape, body);
}

struct MovePieces {
  CopyPlan plan;
  void operator()(Index number) const { plan.move_piece(number); }
};

template <std::size_t Bytes = 1, class Queue>
void run_in_words(const Queue& queue, const CopyPlan& plan) {
  if constexpr (Bytes < CopyPlan::widest_word)
    if (plan.word_bytes > Bytes) return detail::run_in_words<2 * Bytes>(queue, plan);
  using Word = CopyWord<Bytes>;
  Word value;
  __builtin_memcpy(&value, plan.pattern, Bytes);
  if (plan.is_contiguous())
    dispatch::for_each(queue, range_of(plan.extents[0], grain_of_bytes(Bytes)),
                       FillWords<Word>{reinterpret_cast<Word*>(plan.to), value});
  else if (plan.transposes)
    detail::transpose_words<Word>(queue, plan);
  else if (plan.rank <= 3)
    detail::move_words<3>(queue, plan, value);
  else
    detail::move_words<CopyPlan::most_dimensions>(queue, plan, value);
}

/// The queue reaches both sides, and they do not overlap.
template <class Queue>
void run_copy_plan(const Queue& queue, const CopyPlan& plan) {
  const KernelScope scope(copy_label);
  const std::size_t row_bytes = plan.extents[0] * plan.word_bytes;
  if (plan.from != nullptr && plan.is_contiguous()) return queue.copy(plan.to, plan.from, row_bytes);
  if constexpr (requires { queue.zero(plan.to, row_bytes); })
    if (plan.is_contiguous() && plan.fills_with_zeros()) return queue.zero(plan.to, row_bytes);
  if constexpr (runs_on_host<Queue>)
    if (plan.has_long_rows())
      return dispatch::for_each(queue, range_of(plan.pieces(), grain_of_bytes(row_bytes)), MovePieces{plan});
  detail::run_in_words(queue, plan);
}

}  // namespace heddle::detail

/// Compiles the kernels of `deep_copy` once for the back end `Queue`. Write it after `extern` in the back end's header,
/// and alone in one of its sources.
/// @ingroup macros
#define HEDDLE_COPY_KERNELS(Queue) \
  template void heddle::detail::run_copy_plan(const Queue&, const heddle::detail::CopyPlan&)
