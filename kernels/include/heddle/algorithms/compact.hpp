// The algorithms that move elements together, keeping their order. Each returns how many it kept.
#pragma once
#include <heddle/algorithms/marks.hpp>
#include <heddle/algorithms/modifying.hpp>
#include <heddle/algorithms/numeric.hpp>
#include <heddle/algorithms/segmented.hpp>

namespace heddle::algorithms {
namespace detail {

template <class Out>
void require_room(const char* algorithm, const Out& out, Index needed) {
  if (needed > static_cast<Index>(out.extent(0)))
    heddle::detail::fail("algorithms::%s: the output \"%s\" has length %zu, and %lld elements are to be written.",
                         algorithm, out.allocation().label(), out.extent(0), static_cast<long long>(needed));
}

template <class V, class Predicate>
struct Satisfies {
  V view;
  Predicate predicate;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Index i) const { return static_cast<bool>(predicate(view(i))); }
};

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

/// Writes the marked elements to the front of `out`, and if it `KeepsOthers`, the others after them all.
template <class In, class Out, int Threads, bool KeepsOthers>
struct MoveMarked {
  MarkedTiles tiles;
  Index total;
  In in;
  Out out;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index first = team.league_rank() * tile_length;
    const Index before = tiles.before[team.league_rank()];
    const int count = tiles.count_of(team.league_rank());
    const std::uint16_t* const places = tiles.list<Threads, KeepsOthers>(team);
    const Index others = total + (first - before) - count;
    detail::move_values<Threads, value_of<In>>(
        team.team_rank(), KeepsOthers ? tiles.length_of(team.league_rank()) : count,
        [&](int k) -> decltype(auto) { return in(first + places[k]); },
        [&](int k, const value_of<In>& value) { out((!KeepsOthers || k < count ? before : others) + k) = value; });
  }
};

template <bool KeepsOthers = false, class Queue, class In, class Out>
Index move_marked(const Marks<Queue>& marks, const In& in, const Out& out) {
  marks.for_each_tile(MarkedTiles::list_bytes,
                      MoveMarked<In, Out, Marks<Queue>::threads, KeepsOthers>{marks.tiles(), marks.count(), in, out});
  return marks.count();
}

/// A thread folds each run's values within a tile, from a copy in scratch if they are numbers on a GPU.
/// What the tile holds of a run that started in an earlier one is carried.
template <class Keys, class Values, class KeysOut, class ValuesOut, class Op, int Threads>
struct FoldRuns {
  using T = value_of<ValuesOut>;
  static constexpr bool stages = Threads > 1 && std::is_arithmetic_v<T>;
  static constexpr std::size_t scratch_bytes = MarkedTiles::list_bytes + (stages ? tile_length * sizeof(T) : 0);

  MarkedTiles tiles;
  Keys keys;
  Values values;
  KeysOut keys_out;
  ValuesOut values_out;
  Op op;
  segmented::Carry<Folded<T, Op>>* carries;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index first = team.league_rank() * tile_length;
    const Index before = tiles.before[team.league_rank()];
    const int count = tiles.count_of(team.league_rank());
    const int length = tiles.length_of(team.league_rank());
    const auto given = [&](int k) { return static_cast<T>(values(first + k)); };
    T* const staged = stages ? static_cast<T*>(team.team_scratch(0).get_shmem(tile_length * sizeof(T))) : nullptr;
    if constexpr (stages)
      detail::move_values<Threads, T>(team.team_rank(), length, given,
                                      [&](int k, const T& value) { staged[k] = value; });
    const std::uint16_t* const starts = tiles.list<Threads>(team);
    detail::move_values<Threads, value_of<Keys>>(
        team.team_rank(), count, [&](int k) -> decltype(auto) { return keys(first + starts[k]); },
        [&](int k, const value_of<Keys>& key) { keys_out(before + k) = key; });

    for (int run = team.team_rank() - 1; run < count; run += Threads) {
      Folded<T, Op> folded{};
      const int stop = run + 1 < count ? starts[run + 1] : length;
      for (int k = run < 0 ? 0 : starts[run]; k < stop; ++k)
        folded.add(op, Folded<T, Op>::of(stages ? staged[k] : given(k)));
      if (run < 0)
        carries[team.league_rank()] = {folded, before - 1};
      else
        values_out(before + run) = folded.value;
    }
  }
};

/// Joins a run's carries, and then adds them to what its first tile wrote.
template <class ValuesOut, class Op, class T = value_of<ValuesOut>>
struct FinishRun {
  using value_type = Folded<T, Op>;

  ValuesOut values_out;
  Op op;

  HEDDLE_FUNCTION void init(value_type& value) const { value = {}; }
  HEDDLE_FUNCTION void join(value_type& value, const value_type& later) const { value.add(op, later); }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index run, const value_type& rest) const {
    auto whole = value_type::of(values_out(run));
    whole.add(op, rest);
    values_out(run) = whole.value;
  }
};

template <class Queue, class Keys, class Values, class KeysOut, class ValuesOut, class Op>
void fold_runs(const Queue& queue, const Marks<Queue>& starts, const Keys& keys, const Values& values,
               const KeysOut& keys_out, const ValuesOut& values_out, const Op& op) {
  using Step = FoldRuns<Keys, Values, KeysOut, ValuesOut, Op, Marks<Queue>::threads>;
  static_assert(std::is_trivially_copyable_v<value_of<ValuesOut>>,
                "reduce_by_key folds values that are trivially copyable.");
  const Index tiles = starts.tile_count();
  const Workspace<Queue, segmented::Carry<Folded<value_of<ValuesOut>, Op>>> carries(queue, tiles);
  starts.for_each_tile(Step::scratch_bytes,
                       Step{starts.tiles(), keys, values, keys_out, values_out, op, carries.data()});
  const FinishRun<ValuesOut, Op> finish{values_out, op};
  if (tiles > 1)
    segmented::join_carries("heddle::algorithms::reduce_by_key", queue, carries.data() + 1, tiles - 1, finish, finish);
}

/// Moves the marked elements, and perhaps the others, to a copy and from there back to the front of the view.
template <bool KeepsOthers, class Queue, class V>
Index move_in_place(const Queue& queue, const Marks<Queue>& marks, const V& view) {
  using T = value_of<V>;
  constexpr bool is_plain = std::is_trivially_copyable_v<T>;
  const Index length = KeepsOthers ? static_cast<Index>(view.extent(0)) : marks.count();
  // The queue's own workspace is reused without a wait.
  const Workspace<Queue, T> plain(queue, is_plain ? length : 0);
  const auto copy =
      is_plain ? View<T*, Queue>(plain.data(), length) : View<T*, Queue>(heddle::view_alloc(queue, "copy"), length);
  detail::move_marked<KeepsOthers>(marks, view, copy);
  detail::transform(queue, Identity(), heddle::subview(view, pair(Index{0}, length)), copy);
  return marks.count();
}

}  // namespace detail

/// Copies the elements that satisfy the predicate to the front of `out`. Throws if they would not fit.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Predicate>
Index copy_if(const Queue& queue, const In& in, const Out& out, const Predicate& predicate) {
  detail::require_apart("copy_if", in, out);
  const detail::Marks kept("heddle::algorithms::copy_if", operands::indices_of(queue, in, out),
                           detail::Satisfies<In, Predicate>{in, predicate});
  detail::require_room("copy_if", out, kept.count());
  return detail::move_marked(kept, in, out);
}

/// Copies the first of each run of equal neighbours.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Same = Equal>
Index unique_copy(const Queue& queue, const In& in, const Out& out, const Same& same = {}) {
  detail::require_apart("unique_copy", in, out);
  const detail::Marks starts("heddle::algorithms::unique_copy", operands::indices_of(queue, in, out),
                             detail::StartsRun<In, Same>{in, same});
  detail::require_room("unique_copy", out, starts.count());
  return detail::move_marked(starts, in, out);
}

/// The same in place. The elements after those that are kept stay as they were.
template <ExecutionSpace Queue, detail::Sequence V, class Same = Equal>
Index unique(const Queue& queue, const V& view, const Same& same = {}) {
  const detail::Marks starts("heddle::algorithms::unique", operands::indices_of(queue, view),
                             detail::StartsRun<V, Same>{view, same});
  return detail::move_in_place<false>(queue, starts, view);
}

/// Moves the elements that satisfy the predicate before the others. Both parts keep their order.
template <ExecutionSpace Queue, detail::Sequence V, class Predicate>
Index partition(const Queue& queue, const V& view, const Predicate& predicate) {
  const detail::Marks first("heddle::algorithms::partition", operands::indices_of(queue, view),
                            detail::Satisfies<V, Predicate>{view, predicate});
  return detail::move_in_place<true>(queue, first, view);
}

/// For each run of equal neighbouring keys, writes its first key and the fold of its values.
template <ExecutionSpace Queue, detail::Sequence Keys, detail::Sequence Values, detail::Sequence KeysOut,
          detail::Sequence ValuesOut, class Same = Equal, class Op = Plus>
Index reduce_by_key(const Queue& queue, const Keys& keys, const Values& values, const KeysOut& keys_out,
                    const ValuesOut& values_out, const Same& same = {}, const Op& op = {}) {
  const operands::Require require("reduce_by_key", "algorithms");
  const operands::Operand inputs[] = {{"the keys", keys}, {"the values", values}};
  const operands::Operand outputs[] = {{"of keys", keys_out}, {"of values", values_out}};
  require.same_shape(inputs[0], inputs[1]);
  require.same_shape(outputs[0], outputs[1]);
  require.apart(outputs[0], outputs[1]);
  for (const auto& output : outputs)
    for (const auto& input : inputs) require.apart(output, input);
  const detail::Marks starts("heddle::algorithms::reduce_by_key",
                             operands::indices_of(queue, keys, values, keys_out, values_out),
                             detail::StartsRun<Keys, Same>{keys, same});
  detail::require_room("reduce_by_key", values_out, starts.count());
  detail::fold_runs(queue, starts, keys, values, keys_out, values_out, op);
  return starts.count();
}

HEDDLE_ON_DEFAULT_QUEUE(copy_if)
HEDDLE_ON_DEFAULT_QUEUE(unique_copy)
HEDDLE_ON_DEFAULT_QUEUE(unique)
HEDDLE_ON_DEFAULT_QUEUE(partition)
HEDDLE_ON_DEFAULT_QUEUE(reduce_by_key)

}  // namespace heddle::algorithms
