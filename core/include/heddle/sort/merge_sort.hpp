// A stable sort for any element and comparison, on any back end: tiles are sorted, and then merged in pairs of runs.
// Each pass finds by bisection where each tile of its output starts in the two inputs, and then fills the tiles.
//
// Under a comparison that is no order, those places may not fit together, and elements would be lost. Merging then
// stops, and that pass's input is the result.
#pragma once
#include <heddle/parallel/for.hpp>
#include <heddle/sort/team_merging.hpp>

namespace heddle::detail {

template <class T, class Less>
struct SortTile {
  static constexpr Index shortest_run = 8;

  T* items;
  T* spare;
  Index count;
  Index tile;
  Index* failed_pass;
  Less less;

  /// Brings the latest whole copy of a tile home, even if the comparison throws.
  struct Latest {
    T* home;
    T* copy;
    Index length;

    HEDDLE_CALLS_USER_CODE
    HEDDLE_FUNCTION ~Latest() {
      for (Index i = 0; copy != home && i < length; ++i) home[i] = copy[i];
    }
  };

  HEDDLE_FUNCTION void operator()(Index t) const {
    if (t == 0) *failed_pass = 0;
    const Index begin = t * tile, length = heddle::min(tile, count - begin);
    for (Index first = 0; first < length; first += shortest_run)
      detail::insertion_sort(items + begin + first, heddle::min(+shortest_run, length - first), less);
    Latest latest{items + begin, items + begin, length};
    T* other = spare + begin;
    for (Index run = shortest_run; run < length; run *= 2, heddle::swap_values(latest.copy, other)) {
      for (Index first = 0; first < length; first += 2 * run) {
        const Index middle = heddle::min(first + run, length);
        detail::merge(latest.copy, {first, middle, middle, heddle::min(middle + run, length)}, other + first, less);
      }
    }
  }
};

template <class T, class Less>
struct FindSplit {
  MergePass<T> pass;
  Less less;

  HEDDLE_FUNCTION void operator()(Index t) const {
    if (pass.follows_a_failure()) return;
    const RunPair<Index> runs = pass.runs_around(t);
    pass.splits[t] = detail::merge_path(pass.from, runs, t * pass.tile - runs.a, less);
  }
};

template <class T, class Less>
struct MergeTile {
  MergePass<T> pass;
  Less less;

  HEDDLE_FUNCTION void operator()(Index t) const {
    const RunPair<Index> inputs = pass.inputs_of(t);
    if (!pass.follows_a_failure() && pass.accepts(inputs))
      detail::merge(pass.from, inputs, pass.to + t * pass.tile, less);
  }
};

/// Hands over the output of the last pass that held.
template <class T, class Store>
struct StoreSorted {
  const T* items;
  const T* spare;
  int passes;
  const Index* failed_pass;
  Store store;

  HEDDLE_FUNCTION void operator()(Index i) const {
    const Index held = *failed_pass == 0 ? passes : *failed_pass - 1;
    store(i, (held % 2 == 0 ? items : spare)[i]);
  }
};

template <class T>
struct StoreAt {
  T* items;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, const T& item) const {
    if (&item != items + i) items[i] = item;
  }
};

/// Works in both buffers, and ends with `store(i, item)` for each item, even if the comparison throws.
template <class Queue, class T, class Less, class Store>
void merge_sort(const Queue& queue, T* items, T* spare, Index count, const Less& less, const Store& store) {
  constexpr bool uses_teams = !runs_on_host<Queue> && FitsTeamTile<T>;
  Index tile = SortTile<T, Less>::shortest_run;
  if constexpr (uses_teams)
    tile = TeamTile<T>::size;
  else if constexpr (runs_on_host<Queue>)
    tile = heddle::clamp<Index>(count / 64, 512, 8192);  // Enough to share out, and within a core's cache.
  const Index tiles = detail::ceil_div(count, tile);
  const Workspace<Queue, Index> notes(queue, 1 + tiles);
  Index *const failed_pass = notes.data(), *const splits = notes.data() + 1;

  const auto launch = [&](Index workers, const auto& body) { dispatch::for_each(queue, range_of(workers), body); };
  int passes = 0;
  const auto finish = [&] {
    if (passes == 0 && std::is_same_v<Store, StoreAt<T>>) return;
    launch(count, StoreSorted<T, Store>{items, spare, passes, failed_pass, store});
  };

  if constexpr (uses_teams)
    dispatch::teams(queue, TeamTile<T>::shape(tiles), SortTileInTeam<T, Less>{items, count, failed_pass, less});
  else
    launch(tiles, SortTile<T, Less>{items, spare, count, tile, failed_pass, less});
  try {
    T* from = items;
    T* to = spare;
    for (Index run = 1; run < tiles; run *= 2, ++passes, std::swap(from, to)) {
      const MergePass<T> pass{from, to, count, tile, run, passes + 1, splits, failed_pass};
      launch(tiles, FindSplit<T, Less>{pass, less});
      if constexpr (uses_teams)
        dispatch::teams(queue, TeamTile<T>::shape(tiles), MergeTileInTeam<T, Less>{pass, less});
      else
        launch(tiles, MergeTile<T, Less>{pass, less});
    }
  } catch (...) {
    if constexpr (runs_on_host<Queue>) finish();
    throw;
  }
  finish();
}

}  // namespace heddle::detail
