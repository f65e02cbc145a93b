// A reduction over teams on CPU threads, in one fork: the worker that completes a tile of the tree joins it at once.
#pragma once
#include <heddle/host/reduce.hpp>
#include <heddle/host/team.hpp>
#include <heddle/launch/derived.hpp>

namespace heddle::host {

/// Where a run of consecutive teams leaves its results.
template <class T>
struct TeamSlots {
  T* data;
  Index first_team;
  bool is_first_batch;
};

template <class Space, class Each, class T>
void member_loop_into_slots(const void* __restrict each, const MemberContext& __restrict context) {
  const Held<Each> held = *static_cast<const Each*>(each);
  const auto slots = *static_cast<const TeamSlots<T>*>(context.results);
  for (Index rank = context.league_ranks.begin; rank < context.league_ranks.end; ++rank)
    held.run(TeamMember<Space>(context, rank), slots.data + (rank - slots.first_team), slots.is_first_batch);
}

/// The tree has a term for each slot, and slot `k` takes the teams `k`, `k + tree.count` and so on.
template <class R, class T = typename R::value_type>
struct ReduceTeams {
  static constexpr bool erases_body = true;

  const TeamShape& shape;
  MemberLoop loop;
  const R& reducer;
  ReductionTree tree;
  Partition units;
  Index unit;  // In slots.
  T* slots;
  T* results;
  Index* filled;  // How many of each tile's slots are ready. Null leaves the joining to the caller.

  void run(const void* each, Worker worker) const {
    T* reused = nullptr;  // The tiles that a worker fills alone all use the slots of the first, which stay in cache.
    TeamRunner runner(shape, loop);
    ChunkIterator chunks(units, worker);
    for (detail::Interval share = chunks.first(); share.begin < share.end; share = chunks.another()) {
      const Index end = heddle::min(share.end * unit, tree.count);
      for (Index first = share.begin * unit, count = 0; first < end; first += count) {
        const Index tile = first / tree.tile_size(), tile_begin = tile * tree.tile_size();
        count = heddle::min(end - first, tile_begin + size_of(tile) - first);
        const bool is_alone = filled != nullptr && count == tree.tile_size();
        if (is_alone && reused == nullptr) reused = slots + first;
        fill(runner, each, first, count, is_alone ? reused : slots + first);
        if (is_alone || (filled != nullptr && is_last_to_fill(tile, count)))
          join(tile, is_alone ? reused : slots + tile_begin);
      }
    }
  }

  void join(Index tile, T* terms) const {
    ReductionTree one = tree;
    one.count = size_of(tile), one.tiles = 1;
    const ReduceInLanes<IndexBox<1>, R> job{one, range_of(one.count), reducer, results + tile, false};
    job.run(derived::DrainSlots<R>{reducer, terms}, {.rank = 0, .count = 1});
  }

 private:
  Index size_of(Index tile) const { return heddle::min(tree.tile_size(), tree.count - tile * tree.tile_size()); }

  void fill(TeamRunner& runner, const void* each, Index first, Index count, T* into) const {
    for (Index team = first; team < shape.league_size; team += tree.count) {
      const TeamSlots<T> place{into, team, team == first};
      runner.run(each, {team, heddle::min(team + count, shape.league_size)}, &place);
    }
  }

  bool is_last_to_fill(Index tile, Index count) const {
    return __atomic_add_fetch(filled + tile, count, __ATOMIC_ACQ_REL) == size_of(tile);
  }
};

/// Joins `slot_count` slots, which `each.run(team, slot, is_first_batch)` fills.
template <class Space, class Queue, class Each, class R, class T = typename R::value_type>
T reduce_teams(const Queue& queue, const TeamShape& shape, Index slot_count, const Each& each, const R& reducer) {
  if (slot_count == 0) return detail::identity(reducer);
  const ReductionTree tree(slot_count, sizeof(T));
  const int workers = host::workers_for(queue, slot_count);
  // With several batches some slots have a team more than others, which a dynamic schedule evens out.
  const bool has_batches = slot_count < shape.league_size;
  const Index unit = has_batches ? tree.tile_size() : 1;
  const PartitionPlan plan(detail::ceil_div(slot_count, unit), workers, shape.dynamic || has_batches);
  // Workers would contend for the counts of only a few tiles.
  const bool workers_join = tree.tiles >= workers;
  const Workspace<Queue, T> slots(queue, slot_count);
  const Values<T> results(tree.tiles);
  const Values<Index> filled(tree.tiles);
  for (Index tile = 0; tile < tree.tiles; ++tile) filled.data()[tile] = 0;
  const ReduceTeams<R> job{.shape = shape,
                           .loop = &member_loop_into_slots<Space, Each, T>,
                           .reducer = reducer,
                           .tree = tree,
                           .units = plan.partition(),
                           .unit = unit,
                           .slots = slots.data(),
                           .results = results.data(),
                           .filled = workers_join ? filled.data() : nullptr};
  queue.fork(workers, Task::of(job, each));
  if (!workers_join)
    for (Index tile = 0; tile < tree.tiles; ++tile) job.join(tile, slots.data() + tile * tree.tile_size());
  return host::join_tiles(reducer, results.data(), tree.tiles);
}

}  // namespace heddle::host
