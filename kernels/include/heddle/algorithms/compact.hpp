// The algorithms that move elements together, keeping their order. Each returns how many it kept.
#pragma once
#include <heddle/algorithms/marks.hpp>
#include <heddle/algorithms/modifying.hpp>

namespace heddle::algorithms {
namespace detail {

/// Stands for the output of the unmarked elements, where they are not wanted.
struct Discard {};

template <class Others>
inline constexpr bool keeps_others = !std::is_same_v<Others, Discard>;

template <class Out>
HEDDLE_FUNCTION void require_room([[maybe_unused]] const char* algorithm, const Out& out, Index needed) {
  HEDDLE_REQUIRE(
      needed <= static_cast<Index>(out.extent(0)), "an algorithm's output is too short.",
      heddle::detail::fail("algorithms::%s: the output \"%s\" has length %zu, and %lld elements are to be written.",
                           algorithm, out.allocation().label(), out.extent(0), static_cast<long long>(needed)));
}

/// The `count` elements that are written to the front of `out`. Only they must lie apart from the input.
template <class Exec, class In, class Out>
HEDDLE_FUNCTION auto checked_front(const char* algorithm, const In& in, const Out& out, Index count) {
  detail::require_room(algorithm, out, count);
  auto front = detail::part_of(out, 0, count);
  detail::require_disjoint<Exec>(algorithm, in, front);
  return front;
}

template <class Exec, class In, class Kept, class Others>
HEDDLE_FUNCTION void check_outputs(const char* algorithm, const In& in, const Kept& kept,
                                   [[maybe_unused]] const Others& others, Index count) {
  [[maybe_unused]] const auto front = detail::checked_front<Exec>(algorithm, in, kept, count);
  if constexpr (keeps_others<Others>)
    detail::require_disjoint<Exec>(
        algorithm, front, detail::checked_front<Exec>(algorithm, in, others, static_cast<Index>(in.extent(0)) - count));
}

template <class V, class Same>
struct StartsRun {
  V view;
  Same same;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Index i) const {
    // With no branch before them, the loads of many elements are in flight together.
    const bool differs = !same(view(heddle::max<Index>(i - 1, 0)), view(i));
    return differs || i == 0;
  }
};

/// Writes the marked elements to the front of `kept`, and the rest to the front of `others`.
template <class In, class Kept, class Others, int Threads>
struct MoveMarked {
  MarkedTiles tiles;
  In in;
  Kept kept;
  Others others;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index first = team.league_rank() * tile_length;
    const Index before = tiles.before[team.league_rank()];
    const int count = tiles.count_of(team.league_rank());
    const std::uint16_t* const places = tiles.list<Threads, keeps_others<Others>>(team);
    detail::move_values<Threads, value_of<In>>(
        team.team_rank(), keeps_others<Others> ? tiles.length_of(team.league_rank()) : count,
        [&](int k) -> decltype(auto) { return in(first + places[k]); },
        [&](int k, const value_of<In>& value) {
          if (!keeps_others<Others> || k < count)
            kept(before + k) = value;
          else if constexpr (keeps_others<Others>)
            others(first - before + k - count) = value;
        });
  }
};

template <class Queue, class In, class Kept, class Others>
void move_marked(const Selection<Queue>& marks, const In& in, const Kept& kept, const Others& others) {
  marks.for_each_tile(MarkedTiles::list_bytes,
                      MoveMarked<In, Kept, Others, Selection<Queue>::threads>{marks.tiles(), in, kept, others});
}

/// Writes element i, which has `before` marked ones before it, unless it stays where it is or its output is full.
HEDDLE_CALLS_USER_CODE
template <bool InPlace, class T, class Kept, class Others>
HEDDLE_FORCEINLINE_FUNCTION void place(const T& value, Index i, bool is_marked, Index before, const Kept& kept,
                                       [[maybe_unused]] const Others& others) {
  if (is_marked) {
    if (InPlace ? before != i : before < static_cast<Index>(kept.extent(0))) kept(before) = value;
  } else if constexpr (keeps_others<Others>) {
    if (i - before < static_cast<Index>(others.extent(0))) others(i - before) = value;
  }
}

/// Returns how many elements are marked. A GPU's team goes in rounds, whose scan parts its reads from its writes, so
/// that `kept` may be `in`. A CPU's team has one thread to run on, so one member does it all.
HEDDLE_CALLS_USER_CODE
template <bool InPlace, class Team, class IsMarked, class In, class Kept, class Others>
HEDDLE_FUNCTION Index compact_in_team(const Team& team, const IsMarked& is_marked, const In& in, const Kept& kept,
                                      const Others& others) {
  const auto length = static_cast<Index>(in.extent(0));
  const int rank = team.template rank<Across::team>();
  Index count = 0;
  team.team_barrier();
  if constexpr (Team::interleaves) {
    for (Index i = rank; i - rank < length; i += team.template size<Across::team>()) {
      const bool marked = i < length && is_marked(i);
      const value_of<In> held = in(heddle::min(i, length - 1));
      int before = marked ? 1 : 0, in_round = 0;
      team.template scan<Across::team>(before, heddle::detail::Plus<int>(), in_round);
      if (i < length) detail::place<InPlace>(held, i, marked, count + before, kept, others);
      count += in_round;
    }
  } else {
    for (Index i = 0; rank == 0 && i < length; ++i) {
      const bool marked = is_marked(i);
      detail::place<InPlace>(in(i), i, marked, count, kept, others);
      count += marked ? 1 : 0;
    }
    team.template broadcast<Across::team>(count, 0);
  }
  team.team_barrier();
  return count;
}

template <TeamHandle Team, class IsMarked, class In, class Kept, class Others = Discard>
HEDDLE_FUNCTION Index copy_marked(const char* /*label*/, const char* algorithm, const Team& team,
                                  const IsMarked& is_marked, const In& in, const Kept& kept,
                                  const Others& others = {}) {
  const Index count = detail::compact_in_team<false>(team, is_marked, in, kept, others);
  detail::check_outputs<Team>(algorithm, in, kept, others, count);
  return count;
}

template <ExecutionSpace Queue, class IsMarked, class In, class Kept, class Others = Discard>
Index copy_marked(const char* label, const char* algorithm, const Queue& queue, const IsMarked& is_marked, const In& in,
                  const Kept& kept, const Others& others = {}) {
  const Selection marks(label, operands::indices_of(queue, in, kept), is_marked);
  detail::check_outputs<Queue>(algorithm, in, kept, others, marks.count());
  detail::move_marked(marks, in, kept, others);
  return marks.count();
}

template <TeamHandle Team, class IsMarked, class V>
HEDDLE_FUNCTION Index keep_marked(const char* /*label*/, const Team& team, const IsMarked& is_marked, const V& view) {
  return detail::compact_in_team<true>(team, is_marked, view, view, Discard());
}

/// Moves the marked elements to a copy, and from there back to the front of the view.
template <ExecutionSpace Queue, class IsMarked, class V>
Index keep_marked(const char* label, const Queue& queue, const IsMarked& is_marked, const V& view) {
  const Selection marks(label, operands::indices_of(queue, view), is_marked);
  if (marks.count() == static_cast<Index>(view.extent(0))) return marks.count();
  const Staging<Queue, value_of<V>> staging(queue, marks.count());
  detail::move_marked(marks, view, staging.view(), Discard());
  detail::transform(label, queue, Identity(), detail::part_of(view, 0, marks.count()), staging.view());
  return marks.count();
}

}  // namespace detail

/// Copies the elements that satisfy `predicate` to the front of `out`, in order, and returns how many.
///
/// It is an error if they do not fit, or would overlap `in`. A queue throws Error before it writes, and a team finds
/// out after it has written.
///
/// ```cpp
/// const auto is_alive = HEDDLE_LAMBDA(const Particle& p) { return p.energy > 0; };
/// const heddle::Index alive = algorithms::copy_if(particles, survivors, is_alive);
/// ```
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Predicate>
HEDDLE_FUNCTION Index copy_if(const Exec& exec, const In& in, const Out& out, const Predicate& predicate) {
  return detail::copy_marked("heddle::algorithms::copy_if", "copy_if", exec,
                             detail::Satisfies<Predicate, In>{predicate, in}, in, out);
}

/// Copies the elements that do not satisfy `predicate` to the front of `out`, in order, and returns how many. Throws
/// Error if they do not fit, or would overlap `in`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Predicate>
HEDDLE_FUNCTION Index remove_copy_if(const Exec& exec, const In& in, const Out& out, const Predicate& predicate) {
  return detail::copy_marked("heddle::algorithms::remove_copy_if", "remove_copy_if", exec,
                             detail::Satisfies<detail::Not<Predicate>, In>{{predicate}, in}, in, out);
}

/// Copies the elements that do not equal `value` to the front of `out`, in order, and returns how many. Throws Error if
/// they do not fit, or would overlap `in`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class T>
HEDDLE_FUNCTION Index remove_copy(const Exec& exec, const In& in, const Out& out, const T& value) {
  return algorithms::remove_copy_if(exec, in, out, detail::ComparedWith<T>{value, {}});
}

/// Copies the first of each run of equal neighbours to the front of `out`, in order, and returns how many. `same`
/// compares two neighbours. Throws Error if they do not fit, or would overlap `in`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Same = Equal>
HEDDLE_FUNCTION Index unique_copy(const Exec& exec, const In& in, const Out& out, const Same& same = {}) {
  return detail::copy_marked("heddle::algorithms::unique_copy", "unique_copy", exec,
                             detail::StartsRun<In, Same>{in, same}, in, out);
}

/// Copies the elements that satisfy `predicate` to the front of `chosen`, and the rest to the front of `others`. Both
/// keep their order. Returns how many went to `chosen`. Throws Error if either part does not fit, or would overlap `in`
/// or the other part.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Chosen, detail::Sequence Others, class Predicate>
HEDDLE_FUNCTION Index partition_copy(const Exec& exec, const In& in, const Chosen& chosen, const Others& others,
                                     const Predicate& predicate) {
  detail::checked_length(exec, others);
  return detail::copy_marked("heddle::algorithms::partition_copy", "partition_copy", exec,
                             detail::Satisfies<Predicate, In>{predicate, in}, in, chosen, others);
}

/// Moves the elements that do not satisfy `predicate` to the front, in order, and returns how many. The places after
/// them stay as they were.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION Index remove_if(const Exec& exec, const V& view, const Predicate& predicate) {
  return detail::keep_marked("heddle::algorithms::remove_if", exec,
                             detail::Satisfies<detail::Not<Predicate>, V>{{predicate}, view}, view);
}

/// Moves the elements that do not equal `value` to the front, in order, and returns how many. The places after them
/// stay as they were.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T>
HEDDLE_FUNCTION Index remove(const Exec& exec, const V& view, const T& value) {
  return algorithms::remove_if(exec, view, detail::ComparedWith<T>{value, {}});
}

/// Moves the first of each run of equal neighbours to the front, in order, and returns how many. `same` compares two
/// neighbours. The places after them stay as they were.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Same = Equal>
HEDDLE_FUNCTION Index unique(const Exec& exec, const V& view, const Same& same = {}) {
  return detail::keep_marked("heddle::algorithms::unique", exec, detail::StartsRun<V, Same>{view, same}, view);
}

/// Moves the elements that satisfy `predicate` before the others, and returns how many satisfy it. Both parts keep
/// their order. A team cannot call it.
template <ExecutionSpace Queue, detail::Sequence V, class Predicate>
Index partition(const Queue& queue, const V& view, const Predicate& predicate) {
  constexpr const char* label = "heddle::algorithms::partition";
  const auto range = operands::indices_of(queue, view);
  const detail::Selection first(label, range, detail::Satisfies<Predicate, V>{predicate, view});
  const detail::Staging<Queue, detail::value_of<V>> staging(queue, range.end());
  detail::move_marked(first, view, staging.view(), detail::part_of(staging.view(), first.count(), range.end()));
  detail::transform(label, queue, Identity(), view, staging.view());
  return first.count();
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(copy_if)
HEDDLE_ON_DEFAULT_QUEUE(remove_copy_if)
HEDDLE_ON_DEFAULT_QUEUE(remove_copy)
HEDDLE_ON_DEFAULT_QUEUE(unique_copy)
HEDDLE_ON_DEFAULT_QUEUE(partition_copy)
HEDDLE_ON_DEFAULT_QUEUE(remove_if)
HEDDLE_ON_DEFAULT_QUEUE(remove)
HEDDLE_ON_DEFAULT_QUEUE(unique)
HEDDLE_ON_DEFAULT_QUEUE(partition)
///@}

}  // namespace heddle::algorithms
