// A merge sort's tile on a GPU. A team holds it in scratch, and each thread merges a few elements into its registers.
#pragma once
#include <heddle/policy/tiles.hpp>
#include <heddle/sort/merging.hpp>

namespace heddle::detail {

template <class T>
concept FitsTeamTile = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && sizeof(T) <= 32;

template <class T>
struct TeamTile {
  static constexpr int threads = 128;
  /// Odd, so that neighbouring threads' elements are in different banks.
  static constexpr int depth = sizeof(T) <= 8 ? 15 : sizeof(T) <= 16 ? 7 : 3;
  static constexpr int size = threads * depth;

  T items[size];
  int starts[threads];  // Where each thread's merge began in its first run.
  int is_broken;        // Whether some thread stopped where the next had not begun, so that elements were lost.

  static TeamShape shape(Index tiles) {
    TeamShape league = TeamShape::of_league(tiles);
    league.team_size = threads;
    league.scratch[0].per_team = sizeof(TeamTile);
    return league;
  }
};

/// One thread's part in a tile of `count` elements. The whole team makes each call.
template <class T, class Team, class Less>
class TileWorker {
  using Tile = TeamTile<T>;
  static constexpr int depth = Tile::depth;

 public:
  HEDDLE_FORCEINLINE_FUNCTION TileWorker(const Team& team, int count, const Less& less)
      : team_(team),
        less_(less),
        tile_(*static_cast<Tile*>(team.team_scratch(0).get_shmem_aligned(sizeof(Tile), alignof(Tile)))),
        rank_(team.template rank<Across::team>()),
        count_(count),
        held_(count - rank_ * depth) {}

  /// `source(k)` is the address of the tile's element k. All loads are in flight before the first store.
  template <class Source>
  HEDDLE_FORCEINLINE_FUNCTION void load(const Source& source) {
    each_coalesced([&](int k, int place) { own_[k] = *source(place); });
    each_coalesced([&](int k, int place) { tile_.items[place] = own_[k]; });
    if (rank_ == 0) tile_.is_broken = 0;
    team_.team_barrier();
  }

  /// By odd-even transposition, which is stable, and indexes registers by constants.
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void sort_own() {
    each_own([&](int k, int place) { own_[k] = tile_.items[place]; });
    HEDDLE_UNROLL(depth)
    for (int round = 0; round < depth; ++round) {
      HEDDLE_UNROLL(depth)
      for (int k = round % 2; k + 1 < depth; k += 2)
        if (k + 1 < held_ && less_(own_[k + 1], own_[k])) heddle::swap_values(own_[k], own_[k + 1]);
    }
    put_back();
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void merge(const RunPair<int>& runs) {
    int a = 0;
    if (held_ > 0) {
      const int taken = rank_ * depth - runs.a;
      tile_.starts[rank_] = a = detail::merge_path(tile_.items, runs, taken, less_);
      int b = runs.b + taken - (a - runs.a);
      T first = item_near(a), second = item_near(b);
      HEDDLE_UNROLL(depth)
      for (int k = 0; k < depth; ++k) {
        const bool takes_b = b < runs.b_end && (a >= runs.a_end || less_(second, first));
        own_[k] = takes_b ? second : first;
        const T next = item_near(takes_b ? ++b : ++a);
        first = takes_b ? first : next;
        second = takes_b ? next : second;
      }
    }
    team_.team_barrier();
    if ((rank_ + 1) * depth < runs.b_end && a != tile_.starts[rank_ + 1]) heddle::atomic_store(&tile_.is_broken, 1);
    put_back();
  }

  /// Returns false, and writes nothing, if elements were lost.
  HEDDLE_FORCEINLINE_FUNCTION bool store(T* to) const {
    if (tile_.is_broken != 0) return false;
    each_coalesced([&](int /*k*/, int place) { to[place] = tile_.items[place]; });
    return true;
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION const T& item_near(int place) const {
    return tile_.items[heddle::min(place, count_ - 1)];
  }

  HEDDLE_FORCEINLINE_FUNCTION void put_back() {
    each_own([&](int k, int place) { tile_.items[place] = own_[k]; });
    team_.team_barrier();
  }

  template <class Work>
  HEDDLE_FORCEINLINE_FUNCTION void each_own(const Work& work) const {
    HEDDLE_UNROLL(depth)
    for (int k = 0; k < depth; ++k)
      if (k < held_) work(k, rank_ * depth + k);
  }
  template <class Work>
  HEDDLE_FORCEINLINE_FUNCTION void each_coalesced(const Work& work) const {
    HEDDLE_UNROLL(depth)
    for (int k = 0; k < depth; ++k)
      if (k * Tile::threads + rank_ < count_) work(k, k * Tile::threads + rank_);
  }

  const Team& team_;
  const Less& less_;
  Tile& tile_;
  int rank_;
  int count_;
  int held_;  // How many of the tile's elements lie at or after this thread's first.
  T own_[depth];
};

template <class T, class Less>
struct SortTileInTeam {
  using launch_bounds = ExactTeams<TeamTile<T>::threads, 0>;

  T* items;
  Index count;
  Index* failed_pass;
  Less less;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    constexpr int depth = TeamTile<T>::depth, size = TeamTile<T>::size;
    const int rank = team.template rank<Across::team>();
    const Index begin = team.wide_league_rank() * size;
    if (begin == 0 && rank == 0) *failed_pass = 0;
    const auto length = static_cast<int>(heddle::min<Index>(count - begin, +size));
    TileWorker<T, Team, Less> worker(team, length, less);
    worker.load([first = items + begin](int k) { return first + k; });
    worker.sort_own();
    HEDDLE_UNROLL(1)
    for (int threads_per_run = 1; threads_per_run * depth < length; threads_per_run *= 2) {
      const int origin = (rank & -(2 * threads_per_run)) * depth,
                middle = heddle::min(origin + threads_per_run * depth, length);
      worker.merge({origin, middle, middle, heddle::min(middle + threads_per_run * depth, length)});
    }
    worker.store(items + begin);
  }
};

template <class T, class Less>
struct MergeTileInTeam {
  using launch_bounds = ExactTeams<TeamTile<T>::threads, 0>;

  MergePass<T> pass;
  Less less;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const RunPair<Index> inputs = pass.inputs_of(team.wide_league_rank());
    if (pass.follows_a_failure() || !pass.accepts(inputs)) return;
    const auto middle = static_cast<int>(inputs.a_end - inputs.a);
    const auto length = static_cast<int>(middle + inputs.b_end - inputs.b);
    TileWorker<T, Team, Less> worker(team, length, less);
    worker.load([a = pass.from + inputs.a, b = pass.from + inputs.b, middle](int k) {
      return k < middle ? a + k : b + (k - middle);
    });
    worker.merge({0, middle, middle, length});
    if (!worker.store(pass.to + team.wide_league_rank() * pass.tile)) pass.fail();
  }
};

}  // namespace heddle::detail
