// A fold of each run of equal keys.
#pragma once
#include <heddle/algorithms/compact.hpp>
#include <heddle/algorithms/numeric.hpp>
#include <heddle/algorithms/segmented.hpp>

namespace heddle::algorithms {
namespace detail {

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
void fold_runs(const Queue& queue, const Selection<Queue>& starts, const Keys& keys, const Values& values,
               const KeysOut& keys_out, const ValuesOut& values_out, const Op& op) {
  using Step = FoldRuns<Keys, Values, KeysOut, ValuesOut, Op, Selection<Queue>::threads>;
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

}  // namespace detail

/// Reduces the values of each run of equal neighbouring keys, and returns the number of runs.
///
/// Each run writes its first key to `keys_out`, and its values combined by `op` to `values_out`. `same` compares two
/// neighbouring keys, and `op` must be associative. The two inputs have one length, and so do the two outputs. Throws
/// Error if they do not, if an output overlaps another view, or if the outputs are too short. A team cannot call it.
///
/// ```cpp
/// // The keys {7, 7, 2} and the values {1, 2, 4} give {7, 2} and {3, 4}.
/// const heddle::Index runs = algorithms::reduce_by_key(keys, values, keys_out, sums);
/// ```
template <ExecutionSpace Queue, detail::Sequence Keys, detail::Sequence Values, detail::Sequence KeysOut,
          detail::Sequence ValuesOut, class Same = Equal, class Op = Plus>
Index reduce_by_key(const Queue& queue, const Keys& keys, const Values& values, const KeysOut& keys_out,
                    const ValuesOut& values_out, const Same& same = {}, const Op& op = {}) {
  const operands::Require require("reduce_by_key", "algorithms");
  const operands::Operand inputs[] = {{"the keys", keys}, {"the values", values}};
  const operands::Operand outputs[] = {{"of keys", keys_out}, {"of values", values_out}};
  require.same_shape(inputs[0], inputs[1]);
  require.same_shape(outputs[0], outputs[1]);
  require.disjoint(outputs[0], outputs[1]);
  for (const auto& output : outputs)
    for (const auto& input : inputs) require.disjoint(output, input);
  const detail::Selection starts("heddle::algorithms::reduce_by_key",
                                 operands::indices_of(queue, keys, values, keys_out, values_out),
                                 detail::StartsRun<Keys, Same>{keys, same});
  detail::require_room("reduce_by_key", values_out, starts.count());
  detail::fold_runs(queue, starts, keys, values, keys_out, values_out, op);
  return starts.count();
}

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(reduce_by_key)

}  // namespace heddle::algorithms
