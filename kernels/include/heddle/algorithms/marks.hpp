// The two passes behind every compaction. The first marks indices, a bit each, and counts each tile's marks. In the
// second a team lists its tile's marked indices in scratch, so that neighbouring threads write neighbouring outputs.
#pragma once
#include <heddle/algorithms/sequence.hpp>
#include <heddle/base/bits.hpp>

namespace heddle::algorithms::detail {

inline constexpr int word_bits = 32;
inline constexpr int tile_length = word_bits * word_bits;
using Word = std::uint32_t;

/// A GPU gives each of a tile's words a thread.
template <class Queue>
inline constexpr int tile_threads = operands::runs_on_host<Queue> ? 1 : word_bits;

/// The marks, as kernels see them.
struct MarkedTiles {
  Index length;
  Word* words;
  Index* before;  // The marks in earlier tiles, with the total at the end.

  HEDDLE_FUNCTION int length_of(Index tile) const {
    return static_cast<int>(heddle::min<Index>(tile_length, length - tile * tile_length));
  }
  HEDDLE_FUNCTION int count_of(Index tile) const { return static_cast<int>(before[tile + 1] - before[tile]); }

  /// The places within the team's tile that are marked, in order, and after them, if asked for, the others.
  template <int Threads, bool ListsOthers = false, class Team>
  HEDDLE_FORCEINLINE_FUNCTION const std::uint16_t* list(const Team& team) const {
    auto* const places = static_cast<std::uint16_t*>(team.team_scratch(0).get_shmem(list_bytes));
    const Word* const own = words + team.league_rank() * word_bits;
    const int count = ListsOthers ? count_of(team.league_rank()) : 0;
    int marked = Threads == 1 ? 0 : team.team_scan(heddle::popcount(own[team.team_rank()]));
    for (int w = team.team_rank(); w < word_bits; w += Threads) {
      const Word word = own[w];
      HEDDLE_UNROLL(word_bits)
      for (int bit = 0; bit < word_bits; ++bit) {
        const int place = w * word_bits + bit;
        const bool is_marked = (word >> bit & 1) != 0;
        // A lone thread writes in any case, to spare a branch, as the next mark overwrites it.
        if (is_marked || ListsOthers || Threads == 1)
          places[is_marked || !ListsOthers ? marked : count + place - marked] = static_cast<std::uint16_t>(place);
        marked += is_marked ? 1 : 0;
      }
    }
    team.team_barrier();
    return places;
  }

  static constexpr std::size_t list_bytes = tile_length * sizeof(std::uint16_t);
};

template <class IsMarked, int Threads>
struct MarkTile {
  MarkedTiles tiles;
  IsMarked is_marked;

  /// The marks of `word_bits` places that lie `Step` apart. With no branch between them, the loads overlap.
  HEDDLE_CALLS_USER_CODE
  template <int Step>
  HEDDLE_FORCEINLINE_FUNCTION Word mark(Index first) const {
    Word word = 0;
    if (first + (word_bits - 1) * Step < tiles.length) {
      HEDDLE_UNROLL(word_bits)
      for (int bit = 0; bit < word_bits; ++bit) word |= Word{is_marked(first + bit * Step)} << bit;
    } else {
      HEDDLE_UNROLL(1)
      for (int bit = 0; first + bit * Step < tiles.length; ++bit) word |= Word{is_marked(first + bit * Step)} << bit;
    }
    return word;
  }

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index first = team.league_rank() * tile_length;
    Word* const words = tiles.words + team.league_rank() * word_bits;
    int count = 0;
    if constexpr (Threads == 1) {
      for (int w = 0; w < word_bits; ++w) count += heddle::popcount(words[w] = mark<1>(first + w * word_bits));
    } else {
      // Neighbouring threads read neighbouring elements, which leaves the square of bits transposed.
      auto* const square = static_cast<Word*>(team.team_scratch(0).get_shmem_aligned(word_bits * sizeof(Word), 16));
      const int thread = team.team_rank();
      square[thread] = mark<word_bits>(first + thread);
      team.team_barrier();
      Word word = 0;
      HEDDLE_UNROLL(word_bits)
      for (int bit = 0; bit < word_bits; ++bit) word |= (square[bit] >> thread & 1) << bit;
      words[thread] = word;
      count = heddle::popcount(word);
      team.team_reduce(Sum<int>(count));
    }
    if (team.team_rank() == 0) tiles.before[team.league_rank() + 1] = count;
  }
};

struct AddUpCounts {
  Index* before;

  HEDDLE_FUNCTION void operator()(Index tile, Index& running, bool is_final) const {
    running += tile == 0 ? 0 : before[tile];
    if (is_final) before[tile] = running;
  }
};

/// Calls `is_marked(i)` once for each index of the range.
template <class Queue>
class Selection {
 public:
  static constexpr int threads = tile_threads<Queue>;

  template <class IsMarked>
  Selection(std::string_view label, const RangePolicy<Queue>& range, const IsMarked& is_marked)
      : label_(label),
        queue_(range.space()),
        length_(range.end()),
        words_(queue_, tile_count() * word_bits),
        before_(queue_, tile_count() + 1) {
    for_each_tile(word_bits * sizeof(Word), MarkTile<IsMarked, threads>{tiles(), is_marked});
    heddle::detail::refuse_recording_a_result(label);
    const heddle::detail::Operation operation(heddle::detail::Activity::scan, label, queue_);
    dispatch::scan(queue_, heddle::range_of(tile_count() + 1, heddle::grain_of_bytes(sizeof(Index))),
                   AddUpCounts{before_.data()}, heddle::detail::Plus<Index>(), Destination<Index>{&count_, true});
  }

  Index count() const { return count_; }
  Index tile_count() const { return heddle::detail::ceil_div(length_, tile_length); }
  MarkedTiles tiles() const { return {length_, words_.data(), before_.data()}; }

  template <class Body>
  void for_each_tile(std::size_t scratch_bytes, const Body& body) const {
    TeamPolicy<Queue, IndexType<Index>, LaunchBounds<128, 8>> teams(queue_, tile_count(), threads);
    heddle::parallel_for(label_, teams.set_scratch_size(0, PerTeam(scratch_bytes)), body);
  }

 private:
  std::string_view label_;
  Queue queue_;
  Index length_;
  Workspace<Queue, Word> words_;
  Workspace<Queue, Index> before_;
  Index count_ = 0;
};

/// Moves `count` values, `write(k, read(k))`. A thread reads several before it writes any, so that the loads overlap.
HEDDLE_CALLS_USER_CODE
template <int Threads, class T, class Read, class Write>
HEDDLE_FORCEINLINE_FUNCTION void move_values(int thread, int count, const Read& read, const Write& write) {
  if constexpr (Threads == 1 || !std::is_arithmetic_v<T>) {
    for (int k = thread; k < count; k += Threads) write(k, read(k));
  } else {
    constexpr int together = sizeof(T) <= 4 ? 16 : 8;
    HEDDLE_UNROLL(1)
    for (int first = thread; first < count; first += together * Threads) {
      T held[together];
      HEDDLE_UNROLL(together)
      for (int k = 0; k < together; ++k) held[k] = read(heddle::min(first + k * Threads, count - 1));
      HEDDLE_UNROLL(together)
      for (int k = 0; k < together; ++k)
        if (first + k * Threads < count) write(first + k * Threads, held[k]);
    }
  }
}

}  // namespace heddle::algorithms::detail
