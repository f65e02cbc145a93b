// Loops, reductions, scans and `single` inside a team, written once over the team's handle.
#pragma once
#include <heddle/parallel/several_results.hpp>

namespace heddle {

/// A range of indices that is shared out within a team. TeamThreadRange, ThreadVectorRange and TeamVectorRange make
/// one. It works with parallel_for, parallel_reduce, parallel_scan, parallel_sum, parallel_min and parallel_max.
template <Across across, class Member, class I>
struct NestedRange {
  const Member& team;  ///< The handle of the team.
  I begin;             ///< The first index.
  I end;               ///< One past the last index.
};

namespace detail {

template <class T>
concept TeamHandle = requires(const T& team) { team.team_barrier(); };

template <class T>
using nested_bound = std::conditional_t<std::is_integral_v<T>, decltype(+T()), Index>;

/// Unlike the usual conversions, this keeps a negative bound negative.
template <class Begin, class End, class A = nested_bound<Begin>, class B = nested_bound<End>>
using nested_index = std::conditional_t<std::is_signed_v<A> == std::is_signed_v<B>, std::common_type_t<A, B>, Index>;

/// The type in which a nested body takes an index of type I.
template <class Body, class I, class... Extra>
struct NestedParameter : IndexParameter<void, Body, I, std::index_sequence<>, std::index_sequence<>, Extra...> {};
template <class Body, class I, class... Extra>
  requires takes_braced<void, Body, List<>, I, List<Extra...>>
struct NestedParameter<Body, I, Extra...> : std::type_identity<I> {};

/// The range in the type that the body takes its index in, which is an error if that cannot hold it.
template <class Body, class... Extra, Across across, class Member, class I>
HEDDLE_FORCEINLINE_FUNCTION auto fitted_to(const NestedRange<across, Member, I>& range) {
  using Taken = typename NestedParameter<Body, I, Extra...>::type;
  if constexpr (std::is_same_v<Taken, I>) {
    return range;
  } else {
    using Counter = std::conditional_t<sizeof(Taken) < sizeof(I), counter_for<Taken>, I>;
    constexpr IndexLimits limits = IndexLimits::of<Taken>();
    const auto begin = static_cast<Index>(range.begin), end = static_cast<Index>(range.end);
    const bool is_empty = !(range.begin < range.end);
    const bool fits = std::is_signed_v<I>
                          ? limits.lowest_begin <= begin && end <= limits.highest_end
                          : static_cast<std::uint64_t>(end) <= static_cast<std::uint64_t>(limits.highest_end);
    HEDDLE_REQUIRE(fits || is_empty,
                   "a nested range does not fit the type of the body's index. Take that index as std::int64_t.",
                   fail_nested_range(begin, end));
    const auto first = static_cast<Counter>(range.begin);
    return NestedRange<across, Member, Counter>{range.team, first, is_empty ? first : static_cast<Counter>(range.end)};
  }
}

/// The indices that one worker takes: `count` of them, from `first`, `step` apart.
template <class I>
struct Share {
  I first;
  I count;
  I step;
};

/// Neighbours take neighbouring indices on a GPU, and a thread takes a block on a CPU. Counting the indices, rather
/// than stepping until the end is passed, cannot overflow.
template <Across across, class Member, class I>
HEDDLE_FORCEINLINE_FUNCTION Share<I> begin_share(const NestedRange<across, Member, I>& range) {
  // What a thread did before a vector loop is done on all its lanes before any of them starts it.
  if constexpr (across != Across::threads) range.team.sync_lanes();
  using Unsigned = std::make_unsigned_t<I>;
  const Unsigned length =
      range.begin < range.end ? static_cast<Unsigned>(range.end) - static_cast<Unsigned>(range.begin) : 0;
  const auto rank = static_cast<Unsigned>(range.team.template rank<across>());
  const auto size = static_cast<Unsigned>(range.team.template size<across>());
  const auto index = [&](Unsigned offset) { return static_cast<I>(static_cast<Unsigned>(range.begin) + offset); };
  if constexpr (Member::interleaves) {
    const Unsigned later = range.team.template divided_by_size<across>(length - rank - 1);
    return {index(rank), static_cast<I>(rank < length ? later + 1 : 0), static_cast<I>(size)};
  } else {
    if (size == 1) return {range.begin, static_cast<I>(length), 1};
    const Interval block = detail::share_of(static_cast<Index>(length), rank, size);
    return {index(static_cast<Unsigned>(block.begin)), static_cast<I>(block.end - block.begin), 1};
  }
}

template <class I, class Body, class... Extra>
HEDDLE_FORCEINLINE_FUNCTION void run_share(const Share<I>& share, const Body& body, Extra&&... extra) {
  for (I k = 0; k < share.count; ++k) detail::call(body, static_cast<I>(share.first + k * share.step), extra...);
}

/// A vector loop's lanes most often have three or four indices each. In a loop that the compiler unrolls, those with
/// three would wait for each load in turn, so a small body is called under a guard instead.
template <Across across, class Member, class I, class Body, class T>
HEDDLE_FORCEINLINE_FUNCTION void reduce_share(const Share<I>& share, const Body& body, T& value) {
  if constexpr (Member::interleaves && across == Across::lanes && sizeof(Body) <= 48) {
    constexpr int together = 4;
    HEDDLE_UNROLL(1)
    for (std::make_unsigned_t<I> done = 0, count = share.count; done < count; done += together)
      for (int k = 0; k < together; ++k)
        if (done + k < count) detail::call(body, static_cast<I>(share.first + (done + k) * share.step), value);
  } else {
    detail::run_share(share, body, value);
  }
}

/// A loop with no result. A GPU's thread has few indices, so it steps through them: counting them would take a
/// division, and invite the compiler to unroll the body at a cost in registers.
template <Across across, class Member, class I, class Body>
HEDDLE_FORCEINLINE_FUNCTION void run_own_indices(const NestedRange<across, Member, I>& range, const Body& body) {
  const Share<I> share = detail::begin_share(range);
  if constexpr (Member::interleaves) {
    using Unsigned = std::make_unsigned_t<I>;
    const auto rank = static_cast<Unsigned>(range.team.template rank<across>());
    if (!(range.begin < range.end && rank < static_cast<Unsigned>(range.end) - static_cast<Unsigned>(range.begin)))
      return;
    HEDDLE_UNROLL(1)
    for (I i = share.first;; i += share.step) {
      detail::call(body, i);
      if (static_cast<Unsigned>(range.end) - static_cast<Unsigned>(i) <= static_cast<Unsigned>(share.step)) break;
    }
  } else {
    detail::run_share(share, body);
  }
}

/// A floating-point sum vectorises on a CPU only if it is spread over independent accumulators. Their number does not
/// depend on the processor. It leaves the indices that do not fill them in `share`.
template <Across across, class Member, class I, class Body, class R, class T>
HEDDLE_FORCEINLINE_FUNCTION void reduce_in_lanes([[maybe_unused]] Share<I>& share, [[maybe_unused]] const Body& body,
                                                 [[maybe_unused]] const R& reducer, [[maybe_unused]] T& value) {
  constexpr std::size_t most_members = 12;  // A force, an energy and a virial.
  if constexpr (!Member::interleaves && !AnyOrder<R> && Memberwise<R> &&
                (std::is_floating_point_v<T> || (across != Across::threads && Splittable<T, most_members>))) {
    constexpr int width = 64 / (std::is_class_v<T> ? detail::member_bytes<T>() : sizeof(T));
    if (share.count < 2 * width) return;
    Lanes<T, width, most_members> lanes;
    for (int lane = 0; lane < width; ++lane) lanes.store(lane, detail::identity(reducer));
    const I stop = share.first + share.count / width * width;
    for (I i = share.first; i < stop; i += width) {
      for (int lane = 0; lane < width; ++lane) {
        decltype(auto) held = lanes.load(lane);
        detail::call(body, static_cast<I>(i + lane), held);
        if constexpr (!std::is_reference_v<decltype(held)>) lanes.store(lane, held);
      }
    }
    detail::halve_lanes<width / 2>(reducer, lanes);
    value = lanes.load(0);
    share = {stop, static_cast<I>(share.count % width), 1};
  }
}

template <Across across, class Member, class T, class R>
HEDDLE_FORCEINLINE_FUNCTION T& join_across(const Member& team, T& value, const R& reducer) {
  team.template reduce<across>(value, reducer);
  detail::finish(reducer, value);
  HEDDLE_OBSERVE(nested_result(value, across == Across::lanes));
  return value;
}

template <class Result>
HEDDLE_FUNCTION auto& variable_of(Result& result) {
  if constexpr (Reducer<Result>)
    return result.reference();
  else
    return result;
}

template <class Body, class T, class... After, class... Indices>
HEDDLE_FUNCTION constexpr bool check_nested_body(List<Indices...> /*indices*/) {
  constexpr bool by_value = takes_by_value<void, Body, List<Indices...>, T, List<After...>>;
  constexpr bool is_callable = Takes<void, Body, Indices..., T&, After...>;
  static_assert(!by_value, "The body takes its accumulator by value, so its updates would be lost: take it as T&.");
  static_assert(by_value || is_callable,
                "A nested body takes its indices, then a reference to the result's type, and in a scan a bool.");
  return is_callable && !by_value;
}

template <Across across, class Member, class I, class Body, class R>
HEDDLE_FUNCTION typename R::value_type nested_scan(const NestedRange<across, Member, I>& range, const Body& body,
                                                   const R& reducer) {
  using T = typename R::value_type;
  const Member& team = range.team;
  const Share<I> share = detail::begin_share(range);
  T carry = detail::identity(reducer);
  if constexpr (Member::interleaves) {
    // Every worker joins each round's collective, also one that has run out of indices.
    const I rounds = range.begin < range.end ? (range.end - range.begin - 1) / share.step + 1 : 0;
    // The terms of several rounds are asked for at once, so that their loads overlap.
    constexpr int ahead = sizeof(T) <= 8 ? 4 : 1;
    T terms[ahead];
    HEDDLE_UNROLL(1)
    for (I round = 0; round < rounds; ++round) {
      const auto index = [&](int later) { return static_cast<I>(share.first + (round + later) * share.step); };
      if (round % ahead == 0) {
        HEDDLE_UNROLL(ahead)
        for (int k = 0; k < ahead; ++k) {
          terms[k] = detail::identity(reducer);
          if (round + k < share.count) detail::call(body, index(k), terms[k], false);
        }
      }
      T term = terms[0], round_total = detail::identity(reducer);
      HEDDLE_UNROLL(ahead)
      for (int k = 1; k < ahead; ++k) terms[k - 1] = terms[k];
      team.template scan<across>(term, reducer, round_total);
      T running = carry;
      reducer.join(running, term);
      if (round < share.count) detail::call(body, index(0), running, true);
      reducer.join(carry, round_total);
    }
    team.sync_lanes();
  } else {
    const bool is_alone = team.template size<across>() == 1;
    T running = carry;
    if (!is_alone) {
      detail::run_share(share, body, running, false);
      team.template scan<across>(running, reducer, carry);
    }
    // A scan's body is short, and a short loop's speed hangs on where it falls in a cache line.
    HEDDLE_UNROLL_ON_CPU
    for (I k = 0; k < share.count; ++k) detail::call(body, static_cast<I>(share.first + k), running, true);
    if (is_alone) carry = running;
  }
  return carry;
}

template <Across across, class Member, class I, class Body, std::size_t... P, class... Results>
HEDDLE_FORCEINLINE_FUNCTION void nested_reduce_several(const NestedRange<across, Member, I>& range, const Body& body,
                                                       std::index_sequence<P...> /*positions*/, Results&... results) {
  if constexpr (detail::check_several_accumulators<void, Body, Results...>(List<I>(), std::index_sequence<P...>())) {
    const auto reducer = detail::combine_each<ByReference>(results...);
    auto value = detail::identity(reducer);
    HEDDLE_OBSERVE(nested_reduction_begins());
    auto share = detail::begin_share(detail::fitted_to<Body, result_value<Results>&...>(range));
    const Spread<const Body&, 1, sizeof...(P)> spread{body};
    detail::reduce_in_lanes<across, Member>(share, spread, reducer, value);
    detail::run_share(share, spread, value);
    detail::join_across<across>(range.team, value, reducer);
    ((detail::variable_of(results) = detail::item_at<P>(value)), ...);
  }
}

template <Across across, class Member>
struct OnePer {
  const Member& team;
};

}  // namespace detail

#define HEDDLE_NESTED_RANGE(Name, across)                                                      \
  template <detail::TeamHandle Member, class Begin, class End>                                 \
  HEDDLE_FUNCTION auto Name(const Member& team, Begin begin, End end) {                        \
    using I = detail::nested_index<Begin, End>;                                                \
    return NestedRange<across, Member, I>{team, static_cast<I>(begin), static_cast<I>(end)};   \
  }                                                                                            \
  /** Shares out the indices from 0 up to `count`, as the form with `begin` and `end` does. */ \
  template <detail::TeamHandle Member, class Count>                                            \
  HEDDLE_FUNCTION auto Name(const Member& team, Count count) {                                 \
    return heddle::Name(team, detail::nested_bound<Count>(0), count);                          \
  }

/// Shares the indices from `begin` up to `end` between a team's threads.
///
/// ```cpp
/// heddle::parallel_for(heddle::TeamThreadRange(team, 0, m), [&](int j) { a(team.league_rank(), j) = 0; });
/// ```
HEDDLE_NESTED_RANGE(TeamThreadRange, Across::threads)
/// Shares the indices from `begin` up to `end` between the vector lanes of one thread.
HEDDLE_NESTED_RANGE(ThreadVectorRange, Across::lanes)
/// Shares the indices from `begin` up to `end` between all the vector lanes of all a team's threads.
HEDDLE_NESTED_RANGE(TeamVectorRange, Across::team)

#undef HEDDLE_NESTED_RANGE

/// Calls `body(i)` for each index of a range within a team, inside a kernel. No team barrier follows. A thread's lanes
/// wait for each other before and after a loop that they share.
template <Across across, class Member, class I, class Body>
HEDDLE_FORCEINLINE_FUNCTION void parallel_for(const NestedRange<across, Member, I>& range, const Body& body) {
  static_assert(detail::Takes<void, Body, I>, "A nested parallel_for's body takes one index.");
  HEDDLE_OBSERVE(nested_loop_begins());
  if constexpr (detail::Takes<void, Body, I>) detail::run_own_indices(detail::fitted_to<Body>(range), body);
  if constexpr (across != Across::threads) range.team.sync_lanes();
}

/// Reduces over a range within a team, inside a kernel. It calls `body(i, accumulator)`. `result` is a variable, which
/// gets the sum, or a reducer. Every thread or lane that shares the range must make the call, and each gets the result.
/// The bits depend on the team size, the vector length and the back end.
template <Across across, class Member, class I, class Body, class Result>
HEDDLE_FORCEINLINE_FUNCTION void parallel_reduce(const NestedRange<across, Member, I>& range, const Body& body,
                                                 Result&& result) {
  using T = detail::result_value<Result>;
  if constexpr (detail::check_result_is_writable<Result>() && detail::check_nested_body<Body, T>(detail::List<I>())) {
    const auto reducer = detail::combiner_for<void, detail::ByReference>(body, result);
    auto share = detail::begin_share(detail::fitted_to<Body, T&>(range));
    HEDDLE_OBSERVE(nested_reduction_begins());
    HEDDLE_OBSERVE(check_reducer(reducer, range.begin < range.end ? range.end - range.begin : 0,
                                 [&](Index k, T& partial) { body(static_cast<I>(range.begin + k), partial); }));
    T value = detail::identity(reducer);
    detail::reduce_in_lanes<across, Member>(share, body, reducer, value);
    detail::reduce_share<across, Member>(share, body, value);
    detail::variable_of(result) = detail::join_across<across>(range.team, value, reducer);
  }
}

/// Reduces into several results over a range within a team. `body` takes its index and then one accumulator for each
/// result. Every thread or lane that shares the range must make the call, and each gets the results.
template <Across across, class Member, class I, class Body, class... Results>
  requires(sizeof...(Results) > 1)
HEDDLE_FORCEINLINE_FUNCTION void parallel_reduce(const NestedRange<across, Member, I>& range, const Body& body,
                                                 Results&&... results) {
  detail::nested_reduce_several(range, body, std::index_sequence_for<Results...>(), results...);
}

/// Scans a range within a team, and gives the join of all the terms to `total`, a variable or a reducer. It calls
/// `body(i, running, final)`, and calls with `final` false must have no side effects. Every thread or lane that shares
/// the range must make the call, and each gets the total.
template <Across across, class Member, class I, class Body, class Result>
HEDDLE_FUNCTION void parallel_scan(const NestedRange<across, Member, I>& range, const Body& body, Result&& total) {
  using T = detail::result_value<Result>;
  HEDDLE_OBSERVE(nested_loop_begins());
  if constexpr (detail::check_nested_body<Body, T, bool>(detail::List<I>()))
    detail::variable_of(total) = detail::nested_scan(detail::fitted_to<Body, T&, bool>(range), body,
                                                     detail::combiner_for<void, detail::ByReference>(body, total));
}

/// Scans a range within a team, inside a kernel. It calls `body(i, running, final)`, and calls with `final` false must
/// have no side effects. Every thread or lane that shares the range must make the call.
template <Across across, class Member, class I, class Body>
HEDDLE_FUNCTION void parallel_scan(const NestedRange<across, Member, I>& range, const Body& body) {
  using T = detail::accumulator_of<void, Body>;
  static_assert(!std::is_void_v<T>, "parallel_scan's body must be const and take (index, T& running, bool final).");
  if constexpr (!std::is_void_v<T>) {
    T total{};
    heddle::parallel_scan(range, body, total);
  }
}

/// Has `single` run its body once for the whole team.
template <detail::TeamHandle Member>
HEDDLE_FUNCTION detail::OnePer<Across::team, Member> PerTeam(const Member& team) {
  return {team};
}
/// Has `single` run its body once for each thread, on one of its vector lanes.
template <detail::TeamHandle Member>
HEDDLE_FUNCTION detail::OnePer<Across::lanes, Member> PerThread(const Member& team) {
  return {team};
}

/// Runs `body()` once for the team, or once for each thread, as `scope` says.
///
/// Code outside a vector loop runs on every lane, so use this to guard its side effects. No team barrier follows.
///
/// ```cpp
/// heddle::single(heddle::PerTeam(team), [&] { row_sums(i) = sum; });
/// ```
template <Across across, class Member, class Body>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::OnePer<across, Member>& scope, const Body& body) {
  scope.team.sync_lanes();
  if (scope.team.template rank<across>() == 0) detail::call(body);
  scope.team.sync_lanes();
}

/// Runs `body(value)` once for the team or for each thread, and broadcasts `value` to the others in that `scope`. All
/// of them must make the call.
template <Across across, class Member, class Body, class T>
HEDDLE_FORCEINLINE_FUNCTION void single(const detail::OnePer<across, Member>& scope, const Body& body, T& value) {
  scope.team.sync_lanes();
  if (scope.team.template rank<across>() == 0) detail::call(body, value);
  scope.team.template broadcast<across>(value, 0);
}

}  // namespace heddle
