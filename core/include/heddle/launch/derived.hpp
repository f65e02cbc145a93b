// Loops, reductions and scans built on `launch_teams` alone. They serve a back end that has no faster form, and
// values too large for the registers and shared memory that the faster forms use.
#pragma once
#include <heddle/launch/scan_tile.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::derived {

template <class Member>
struct TeamGroup {
  const Member& team;

  template <class Work>
  HEDDLE_FUNCTION void for_each(int count, const Work& work) const {
    for (int k = team.team_rank(); k < count; k += team.team_size()) work(k);
  }
  template <class T, class Make>
  HEDDLE_FUNCTION void generate(T* out, int count, const Make& make) const {
    for_each(count, [&](int k) { out[k] = make(k); });
  }
  HEDDLE_FUNCTION void sync() const { team.team_barrier(); }
};

/// Values in a team's level-1 scratch, alive while the whole team holds this.
template <class Member, class T>
class TeamValues {
 public:
  static TeamShape shape(Index teams, int count) {
    TeamShape shape = TeamShape::of_league(teams);
    shape.scratch[1].per_team = count * sizeof(T);
    return shape;
  }

  HEDDLE_FUNCTION TeamValues(const Member& team, int count)
      : thread_group{team},
        data(static_cast<T*>(team.team_scratch(1).get_shmem_aligned(count * sizeof(T), alignof(T)))),
        count_(count) {
    thread_group.for_each(count, [&](int k) { new (data + k) T; });
    thread_group.sync();
  }
  /// Not a destructor, because a barrier may throw.
  HEDDLE_FUNCTION void destroy() const {
    thread_group.sync();
    thread_group.for_each(count_, [&](int k) { data[k].~T(); });
  }

  const TeamGroup<Member> thread_group;
  T* const data;

 private:
  int count_;
};

/// Whether a kernel can leave a value in the host's memory, which spares a copy.
template <class Queue, class T>
concept FitsResultSlot = sizeof(T) <= sizeof(std::declval<const Queue&>().empty_result_slot().contents);

/// A slot that kernels can write, whose value then goes to a Destination.
template <class Queue, class T>
class ResultSlot {
 public:
  ResultSlot(const Queue& queue, Destination<T> destination)
      : queue_(queue),
        destination_(destination),
        staging_(queue, is_staged() && !uses_result_slot ? 1 : 0),
        data_(slot()) {}

  T* data() const { return data_; }
  void deliver() const {
    if (is_staged() && !uses_result_slot) queue_.copy(destination_.data, data_, sizeof(T));
    if (destination_.on_host) queue_.fence();
    if (is_staged() && uses_result_slot) __builtin_memcpy(static_cast<void*>(destination_.data), data_, sizeof(T));
  }

 private:
  static constexpr bool uses_result_slot = FitsResultSlot<Queue, T>;

  bool is_staged() const { return destination_.on_host && !detail::runs_on_host<Queue>; }
  T* slot() const {
    if (!is_staged()) return destination_.data;
    if constexpr (uses_result_slot)
      return reinterpret_cast<T*>(queue_.empty_result_slot().contents);
    else
      return staging_.data();
  }

  const Queue& queue_;
  Destination<T> destination_;
  Workspace<Queue, T> staging_;
  T* data_;
};

template <class Box, class Body>
struct ForEach {
  Box box;
  Body body;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const auto [begin, end] = detail::share_of(box.size(), team.league_rank(), team.league_size());
    for (Index flat = begin + team.team_rank(); flat < end; flat += team.team_size())
      Box::call(body, box.point_at(flat));
  }
};

template <class Queue, class Box, class Body>
void for_each(const Queue& queue, const Box& box, const Body& body) {
  const Index teams = heddle::min<Index>(box.size(), queue.limits().concurrency);
  queue.launch_teams(TeamShape::of_league(teams), ForEach<Box, Body>{box, body});
}

/// Fills a tile's lanes with `fill(lane, value)`, joins them by halving, and hands the result to `keep`.
template <class Member, class R, class Fill, class Keep>
HEDDLE_FUNCTION void reduce_lanes(const Member& team, const R& reducer, const Fill& fill, const Keep& keep) {
  using T = typename R::value_type;
  const TeamValues<Member, T> lanes(team, ReductionTree::lanes);
  lanes.thread_group.for_each(ReductionTree::lanes, [&](int lane) {
    if constexpr (sizeof(T) <= 2048) {
      // A value of its own can stay in registers.
      T value = detail::identity(reducer);
      fill(lane, value);
      lanes.data[lane] = value;
    } else {
      reducer.init(lanes.data[lane]);
      fill(lane, lanes.data[lane]);
    }
  });
  for (int half = ReductionTree::lanes / 2; half > 0; half /= 2) {
    lanes.thread_group.sync();
    lanes.thread_group.for_each(half, [&](int lane) { reducer.join(lanes.data[lane], lanes.data[lane + half]); });
  }
  if (team.team_rank() == 0) keep(lanes.data[0]);
  lanes.destroy();
}

template <class Box, class Body, class R, class T = typename R::value_type>
struct ReduceTiles {
  ReductionTree tree;
  Box box;
  Body body;
  R reducer;
  T* results;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const Index tile = team.league_rank();
    const auto step = box.offset_of(ReductionTree::strip_lanes);
    derived::reduce_lanes(
        team, reducer, [&](int lane, T& value) { detail::accumulate_lane(tree, box, step, body, tile, lane, value); },
        [&](const T& value) { new (results + tile) T(value); });
  }
};

template <class R, class T = typename R::value_type>
struct JoinTiles {
  R reducer;
  T* results;
  int tiles;
  T* total;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const auto deliver = [&](T& value) {
      detail::finish(reducer, value);
      *total = value;
    };
    if (tiles > 1)
      derived::reduce_lanes(
          team, reducer, [&](int lane, T& value) { detail::accumulate_tiles(reducer, results, tiles, lane, value); },
          deliver);
    else if (team.team_rank() == 0)
      deliver(results[0]);
    TeamGroup<Member>{team}.for_each(tiles, [&](int tile) { results[tile].~T(); });
  }
};

template <class Queue, class Box, class Body, class R, class T>
void reduce(const Queue& queue, const Box& box, const Body& body, const R& reducer, Destination<T> destination) {
  using Lanes = TeamValues<typename Queue::team_member, T>;
  const ReductionTree tree(box.size(), sizeof(T));
  const Workspace<Queue, T> results(queue, tree.tiles);
  const ResultSlot total(queue, destination);
  queue.launch_teams(Lanes::shape(tree.tiles, ReductionTree::lanes),
                     ReduceTiles<Box, Body, R>{tree, box, body, reducer, results.data()});
  queue.launch_teams(Lanes::shape(1, ReductionTree::lanes),
                     JoinTiles<R>{reducer, results.data(), static_cast<int>(tree.tiles), total.data()});
  total.deliver();
}

/// Takes the results that teams left in their slots, as a range reduction's body.
template <class R, class T = typename R::value_type>
struct DrainSlots {
  R reducer;
  T* slots;

  HEDDLE_FUNCTION void operator()(Index slot, T& value) const {
    reducer.join(value, slots[slot]);
    slots[slot].~T();
  }
};

/// The first pass leaves each tile's total in `carries`; the final pass finds each tile's prefix there.
template <class Range, class Body, class R, class Total, class T = typename R::value_type>
struct ScanTiles {
  ScanTree tree;
  Range range;
  Body body;
  R reducer;
  T* carries;
  Total total;
  bool final;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    const TeamValues<Member, T> storage(team, tree.storage());
    T* const carry = carries + team.league_rank();
    const detail::ScanTile tile(tree, range, body, reducer, storage.thread_group, team.league_rank(), storage.data);
    const T& tile_total = tile.gather();
    if (final) tile.deliver(*carry, total);
    if (team.team_rank() == 0) {
      if (final)
        carry->~T();
      else
        new (carry) T(tile_total);
    }
    storage.destroy();
  }
};

template <class R, class T = typename R::value_type>
struct CarryAcrossTiles {
  R reducer;
  T* carries;
  Index tiles;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    T running = detail::identity(reducer);
    for (Index tile = 0; tile < tiles; ++tile) {
      const T total = carries[tile];
      carries[tile] = running;
      reducer.join(running, total);
    }
  }
};

template <class Queue, class Range, class Body, class R, class Total>
void scan_into(const Queue& queue, const Range& range, const Body& body, const R& reducer, Total total) {
  using T = typename R::value_type;
  const ScanTree tree(range.size(), sizeof(T));
  const Workspace<Queue, T> carries(queue, tree.tiles);
  const TeamShape shape = TeamValues<typename Queue::team_member, T>::shape(tree.tiles, tree.storage());
  ScanTiles<Range, Body, R, Total> pass{tree, range, body, reducer, carries.data(), total, false};
  queue.launch_teams(shape, pass);
  derived::for_each(queue, range_of(1), CarryAcrossTiles<R>{reducer, carries.data(), tree.tiles});
  pass.final = true;
  queue.launch_teams(shape, pass);
}

}  // namespace heddle::derived
