// A reduction of an array whose length is known only at run time: the functor has `value_type = T[]` and `value_count`.
// Each block of the range, or each team, ends up in a slot of its own in memory, and the slots are joined in a
// tree. The blocks depend on the count and the array's size alone, so the result is reproducible.
#pragma once
#include <heddle/launch/dispatch.hpp>
#include <heddle/parallel/result.hpp>

namespace heddle::detail {

/// `Tags` is the work tag or nothing.
template <class Body, class... Tags>
struct ArraySlots {
  using T = std::remove_extent_t<typename Body::value_type>;

  Body body;
  Index length;
  T* data;

  using Steps = ReducerHooks<Body, T*, Tags...>;
  static constexpr bool has_own_join = Steps::has_join;
  static constexpr bool has_final = Steps::has_final;

  HEDDLE_FUNCTION T* slot(Index number) const { return data + number * length; }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void init(T* values) const {
    for (Index k = 0; k < length; ++k) new (values + k) T();
    Steps::init(body, values);
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(T* into, const T* other) const {
    if constexpr (has_own_join)
      Steps::join(body, into, other);
    else
      for (Index k = 0; k < length; ++k) into[k] += other[k];
  }
  HEDDLE_FUNCTION void final(T* values) const { Steps::final(body, values); }

  template <class... Arguments>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Arguments&&... arguments) const {
    detail::call(body, Tags()..., static_cast<Arguments&&>(arguments)...);
  }
};

template <class Policy, class Body, class Tag = typename Policy::work_tag>
using ArraySlotsFor = std::conditional_t<std::is_void_v<Tag>, ArraySlots<Body>, ArraySlots<Body, Tag>>;

inline constexpr Index array_fan_in = 16;

constexpr Index most_array_slots(Index bytes) {
  return heddle::clamp<Index>((Index{64} << 20) / heddle::max<Index>(bytes, 1), 1, Index{1} << 16);
}

template <class Body>
Index array_length(const Body& body) {
  const auto length = static_cast<Index>(body.value_count);
  if (length < 0) fail("value_count is negative.");
  return length;
}

/// How a box is cut into blocks. A short array is kept in 32 lanes that take a block's points in turn, so that a GPU's
/// loads coalesce, and are then joined by halving.
struct ArrayBlocks {
  int lanes;
  Index count;

  static int lanes_in_fixed_order(Index bytes) { return bytes <= 512 ? 32 : 1; }
  /// A sum of integers is the same in any order, so a GPU gives it as many lanes as fit in 32 KiB.
  static int lanes_in_any_order(Index bytes) {
    int lanes = 32;
    while (lanes > 1 && lanes * bytes > 32768) lanes /= 2;
    return lanes;
  }

  ArrayBlocks(Index points, Index length, int lane_count, Index most_slots) : lanes(lane_count) {
    // A block is long enough to be worth its slot, unless that would leave a costly body with too few.
    const Index worthwhile = heddle::max<Index>(64, points / lanes / heddle::max<Index>(32, length));
    count = heddle::min({points, worthwhile, lanes == 1 ? most_slots : Index{4096}});
  }
};

/// A team takes the blocks that lie a league apart, and so also takes the first step of folding them.
template <class Slots, class Box>
struct FillArraySlots {
  using T = typename Slots::T;

  Slots slots;
  Box box;
  ArrayBlocks blocks;

  /// Odd, so that neighbouring lanes are in different banks of shared memory.
  HEDDLE_FUNCTION Index pitch() const { return slots.length | 1; }

  /// Beyond this size, shared memory would hold the arrays of too few teams at once.
  template <class Team>
  HEDDLE_FUNCTION bool uses_scratch() const {
    return !Team::interleaves || slots.length * sizeof(T) <= 16384;
  }

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    T* const slot = slots.slot(team.league_rank());
    if (!uses_scratch<Team>()) return accumulate(team, team.league_rank(), slot);
    T* const lanes =
        static_cast<T*>(team.team_scratch(0).get_shmem_aligned(blocks.lanes * pitch() * sizeof(T), alignof(T)));
    for (Index block = team.league_rank(); block < blocks.count; block += team.league_size()) {
      accumulate(team, block, lanes);
      if (block == team.league_rank())
        for (Index k = team.team_rank(); k < slots.length; k += team.team_size()) new (slot + k) T(lanes[k]);
      else
        slots.join(slot, lanes);
    }
  }

 private:
  HEDDLE_FORCEINLINE_FUNCTION void fill_lane(Interval points, int lane, T* values) const {
    const auto step = box.offset_of(blocks.lanes);
    auto point = box.point_at(points.begin + lane);
    const Index count = (points.end - points.begin - lane + blocks.lanes - 1) / blocks.lanes;
    // Scratch leaves room for few threads, so each must keep many loads in flight.
    [[maybe_unused]] constexpr int in_flight = sizeof(Slots) <= 256 ? 16 : 1;
    HEDDLE_UNROLL(in_flight)
    for (Index k = 0; k < count; ++k, box.advance(point, step)) Box::call(slots, point, values);
  }

  HEDDLE_FORCEINLINE_FUNCTION void fill_in_turn(Interval points, T* lanes) const {
    const auto step = box.offset_of(1);
    auto point = box.point_at(points.begin);
    const Index round = blocks.lanes == 1 ? points.end - points.begin : blocks.lanes;
    const Index to_next = blocks.lanes == 1 ? 0 : pitch();
    for (Index left = points.end - points.begin; left > 0; left -= round) {
      T* values = lanes;
      HEDDLE_UNROLL_ON_CPU
      for (Index k = heddle::min(left, round); k > 0; --k, values += to_next, box.advance(point, step))
        Box::call(slots, point, values);
    }
  }

  /// Leaves the block's result in the first lane.
  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION void accumulate(const Team& team, Index block, T* lanes) const {
    const derived::TeamGroup<Team> thread_group{team};
    thread_group.for_each(blocks.lanes, [&](int lane) { slots.init(lanes + lane * pitch()); });
    const Interval points = detail::share_of(box.size(), block, blocks.count);
    if constexpr (Team::interleaves)
      fill_lane(points, team.team_rank(), lanes + team.team_rank() * pitch());
    else
      fill_in_turn(points, lanes);
    for (int half = blocks.lanes / 2; half > 0; half /= 2) {
      thread_group.sync();
      join_halves(thread_group, half, lanes);
    }
    thread_group.sync();
  }

  /// A long sum is shared out by its elements, so that no thread of a GPU idles.
  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION void join_halves(const derived::TeamGroup<Team>& thread_group, int half, T* lanes) const {
    if constexpr (Team::interleaves && std::is_arithmetic_v<T> && !Slots::has_own_join) {
      if (slots.length >= blocks.lanes) {
        for (T* into = lanes; into < lanes + half * pitch(); into += pitch())
          thread_group.for_each(static_cast<int>(slots.length), [&](int k) { into[k] += into[half * pitch() + k]; });
        return;
      }
    }
    thread_group.for_each(half, [&](int lane) { slots.join(lanes + lane * pitch(), lanes + (lane + half) * pitch()); });
  }
};

/// Each lane accumulates in scratch, and then one thread joins the threads' first lanes into the team's slot.
template <class Slots, class Handles>
struct FillArraySlotsByTeam {
  Slots slots;
  Handles handles;
  Index first_team;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    using T = typename Slots::T;
    const Index lanes = team.template size<Across::lanes>();
    const Index row = lanes * slots.length;
    T* const all =
        static_cast<T*>(team.team_scratch(1).get_shmem_aligned(team.team_size() * row * sizeof(T), alignof(T)));
    T* const mine = all + team.template rank<Across::team>() * slots.length;
    slots.init(mine);
    const auto member = handles.of(team);
    slots(member, mine);
    team.team_barrier();
    if (team.template rank<Across::team>() != 0) return;
    T* const values = slots.slot(team.wide_league_rank() - first_team);
    if (first_team == 0) slots.init(values);
    for (int thread = 0; thread < team.team_size(); ++thread) slots.join(values, all + thread * row);
  }
};

/// Joins slots `remaining` apart into the first `remaining`. A sum gives each element a thread, in the same order.
template <class Slots>
struct FoldArraySlots {
  Slots slots;
  Index count;
  Index remaining;

  HEDDLE_FUNCTION Index threads() const { return Slots::has_own_join ? remaining : remaining * slots.length; }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index first) const {
    if constexpr (Slots::has_own_join) {
      for (Index other = first + remaining; other < count; other += remaining)
        slots.join(slots.slot(first), slots.slot(other));
    } else {
      typename Slots::T sum = slots.data[first];
      for (Index other = first + threads(); other < count * slots.length; other += threads()) sum += slots.data[other];
      slots.data[first] = sum;
    }
  }
};

template <class Slots>
struct FinishArray {
  Slots slots;
  bool is_empty;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    if (is_empty) slots.init(slots.slot(0));
    slots.final(slots.slot(0));
  }
};

/// Returns where the result goes, and whether the host has to wait for it.
template <class Queue, class T, class Result>
Destination<T> array_destination([[maybe_unused]] const Queue& queue, Result& result, Index length) {
  if constexpr (AnyView<std::remove_const_t<Result>>) {
    static_assert(reaches<Queue, typename Result::memory_space> || Result::memory_space::host_accessible,
                  "The result view is in memory that neither this execution space nor the host can write.");
    if (static_cast<Index>(result.size()) < length || !result.span_is_contiguous() ||
        (length != 0 && !result.is_allocated()))
      detail::fail("the result view \"%s\" must be contiguous and hold value_count = %ld elements.",
                   result.allocation().label(), static_cast<long>(length));
    detail::require_on_device(queue, result);
    return {result.data(), std::is_same_v<typename Result::memory_space, HostSpace>};
  } else {
    if (std::is_bounded_array_v<Result> && static_cast<Index>(std::extent_v<Result>) < length)
      fail("the result array must hold value_count = %ld elements.", static_cast<long>(length));
    T* const first = result;
    if (first == nullptr && length != 0) fail("the result is a null pointer.");
    return {first, true};
  }
}

/// With no result, the values go no further than the body's `final`.
template <class Queue, class T>
Destination<T> array_destination(const Queue& /*queue*/, Index /*length*/) {
  return {nullptr, false};
}

template <class Queue, class T>
void deliver_array(const Queue& queue, Destination<T> destination, const T* values, Index bytes) {
  if (bytes != 0 && destination.data != nullptr) queue.copy(destination.data, values, bytes);
  if (destination.on_host) queue.fence();
}

template <class Policy, class Body, class... Result>
void reduce_array(const Policy& policy, const Body& body, Result&... result) {
  using Queue = typename Policy::execution_space;
  using Slots = ArraySlotsFor<Policy, Body>;
  using T = typename Slots::T;
  using Checked = Signature<Policy, Body, T*>;
  const Queue& queue = policy.space();
  const Index length = detail::array_length(body);
  const Destination<T> destination = detail::array_destination<Queue, T>(queue, result..., length);
  const Index bytes = length * static_cast<Index>(sizeof(T));

  Index count = most_array_slots(bytes);
  [[maybe_unused]] ArrayBlocks blocks(0, length, 1, count);
  if constexpr (BoxPolicy<Policy>) {
    constexpr bool on_gpu = Queue::team_member::interleaves;
    constexpr bool any_order = std::is_integral_v<T> && !Slots::has_own_join;
    const int lanes =
        any_order && on_gpu ? ArrayBlocks::lanes_in_any_order(bytes) : ArrayBlocks::lanes_in_fixed_order(bytes);
    blocks = ArrayBlocks(Checked::checked_box(policy).size(), length, lanes, count);
    count = blocks.count;
    // A CPU needs few teams, and each slot that it is spared is a trip through memory.
    if (!on_gpu && any_order) {
      blocks.lanes = 1;
      count = heddle::min<Index>(count, queue.limits().concurrency);
    } else if (!on_gpu && count >= 4096) {
      count = ceil_div(count, array_fan_in);
    }
  } else {
    count = heddle::min(count, Checked::checked_shape(policy, body).league_size);
  }
  const Workspace<Queue, T> storage(queue, heddle::max<Index>(count, 1) * length);
  const Slots slots{body, length, storage.data()};

  if constexpr (BoxPolicy<Policy>) {
    const FillArraySlots<Slots, decltype(Checked::checked_box(policy))> fill{slots, Checked::checked_box(policy),
                                                                             blocks};
    TeamShape shape = TeamShape::of_league(count);
    shape.team_size = Queue::team_member::interleaves ? blocks.lanes : 1;
    if (fill.template uses_scratch<typename Queue::team_member>())
      shape.scratch[0].per_team = blocks.lanes * fill.pitch() * sizeof(T);
    dispatch::teams(queue, shape, fill);
  } else {
    TeamShape shape = Checked::checked_shape(policy, body);
    if (shape.team_size == TeamShape::automatic)
      shape.team_size = runs_on_host<Queue> ? 1 : heddle::max(64 / shape.vector_length, 1);
    shape.scratch[1].per_team += bytes * shape.team_size * shape.vector_length;
    detail::for_each_batch(shape, count, [&] {
      dispatch::teams(queue, shape,
                      FillArraySlotsByTeam<Slots, typename Policy::Handles>{slots, policy.handles(), shape.first});
    });
  }
  for (; count > 1; count = ceil_div(count, array_fan_in)) {
    const FoldArraySlots<Slots> fold{slots, count, ceil_div(count, array_fan_in)};
    const Index grain =
        heddle::grain_of_bytes(sizeof(T) * (Slots::has_own_join ? heddle::max<Index>(length, 1) : 1) * array_fan_in);
    dispatch::for_each(queue, heddle::range_of(fold.threads(), grain), fold);
  }
  if (Slots::has_final || count == 0) dispatch::for_each(queue, range_of(1), FinishArray<Slots>{slots, count == 0});
  detail::deliver_array(queue, destination, storage.data(), bytes);
}

}  // namespace heddle::detail
