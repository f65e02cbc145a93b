// The algorithms that move elements together, keeping their order. Each returns how many it kept.
#pragma once
#include <heddle/algorithms/operands.hpp>

namespace heddle::algorithms {
namespace detail {

[[noreturn]] inline void fail_room(const char* algorithm, const char* label, Index needed, std::size_t length) {
  heddle::detail::fail("algorithms::%s: the output \"%s\" has length %zu, and %lld elements were to be written.",
                       algorithm, label, length, static_cast<long long>(needed));
}

template <class Out>
Index require_room(const char* algorithm, const Out& out, Index needed) {
  if (needed > static_cast<Index>(out.extent(0))) fail_room(algorithm, out.allocation().label(), needed, out.extent(0));
  return needed;
}

/// Writes the elements that `keeps(i)` to the front of `out`, and if it `Splits`, the others to its back, last first.
template <class Keeps, class In, class Out, bool Splits>
struct Select {
  Keeps keeps;
  In in;
  Out out;
  Index kept_before;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, unsigned& kept, bool is_final) const {
    const bool is_kept = keeps(i);
    const Index place = kept_before + kept;
    const auto room = static_cast<Index>(out.extent(0));
    if (is_final && (Splits || (is_kept && place < room))) out(is_kept ? place : room - 1 - (i - place)) = in(i);
    kept += is_kept ? 1 : 0;
  }
};

/// Counts in 32 bits, which scan faster, a stretch at a time.
template <bool Splits, class Queue, class Keeps, class In, class Out>
Index select(std::string_view label, const Queue& queue, const Keeps& keeps, const In& in, const Out& out) {
  constexpr Index stretch = Index{1} << 31;
  const Index length = indices_of(queue, in, out).end();
  Select<Keeps, In, Out, Splits> step{keeps, in, out, 0};
  for (Index begin = 0; begin < length; begin += stretch) {
    unsigned kept = 0;
    parallel_scan(label, RangePolicy<Queue>(queue, begin, heddle::min(length, begin + stretch)), step, kept);
    step.kept_before += kept;
  }
  return step.kept_before;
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

template <class V>
struct CountStarts {
  StartsRun<V, Equal> starts_run;

  HEDDLE_FUNCTION void operator()(Index i, Index& count) const { count += starts_run(i) ? 1 : 0; }
};

template <class Queue, class V>
Index count_runs(const Queue& queue, const V& view) {
  Index count = 0;
  parallel_reduce("heddle::algorithms::unique", indices_of(queue, view), CountStarts<V>{{view, {}}}, count);
  return count;
}

template <class Split, class V>
struct Rejoin {
  Split split;
  V view;
  Index kept;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { view(i) = split(i < kept ? i : view.extent(0) - 1 - (i - kept)); }
};

/// The runs that have started in a stretch, and the fold of the last of them.
template <class T>
struct Runs {
  T last;
  Index starts = -1;  // Negative for an empty stretch.
};

template <class Keys, class Values, class KeysOut, class ValuesOut, class Same, class Op>
struct FoldRuns {
  using T = value_of<ValuesOut>;
  using value_type = Runs<T>;

  StartsRun<Keys, Same> starts_run;
  Values values;
  KeysOut keys_out;
  ValuesOut values_out;
  Op op;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void join(Runs<T>& runs, const Runs<T>& later) const {
    if (later.starts < 0) return;
    runs.last = later.starts > 0 || runs.starts < 0 ? later.last : static_cast<T>(op(runs.last, later.last));
    runs.starts = heddle::max<Index>(runs.starts, 0) + later.starts;
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, Runs<T>& runs, bool is_final) const {
    const Runs<T> before = runs;
    const bool starts = starts_run(i);
    join(runs, {static_cast<T>(values(i)), starts ? 1 : 0});
    if (!is_final || runs.starts > static_cast<Index>(values_out.extent(0))) return;
    if (starts) keys_out(runs.starts - 1) = starts_run.view(i);
    if (starts && i > 0) values_out(before.starts - 1) = before.last;
    if (i + 1 == static_cast<Index>(values.extent(0))) values_out(runs.starts - 1) = runs.last;
  }
};

/// Memory for a copy of a view, which for plain data comes from the queue's own and so costs no wait.
template <class Queue, class T>
class Spare {
  static constexpr bool is_plain = std::is_trivially_copyable_v<T>;

 public:
  Spare(const Queue& queue, Index length)
      : plain_(queue, is_plain ? length : 0),
        view(is_plain ? View<T*, Queue>(plain_.data(), length) : View<T*, Queue>(view_alloc(queue, "spare"), length)) {}

 private:
  Workspace<Queue, T> plain_;

 public:
  View<T*, Queue> view;
};

}  // namespace detail

/// Copies the elements that satisfy the predicate to the front of `out`. Throws if they do not fit.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Predicate>
Index copy_if(const Queue& queue, const In& in, const Out& out, const Predicate& predicate) {
  detail::require_apart("copy_if", in, out);
  return detail::require_room("copy_if", out,
                              detail::select<false>("heddle::algorithms::copy_if", queue,
                                                    detail::Satisfies<In, Predicate>{in, predicate}, in, out));
}

/// Copies the first of each run of equal neighbours.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class Same = Equal>
Index unique_copy(const Queue& queue, const In& in, const Out& out, const Same& same = {}) {
  detail::require_apart("unique_copy", in, out);
  return detail::require_room(
      "unique_copy", out,
      detail::select<false>("heddle::algorithms::unique", queue, detail::StartsRun<In, Same>{in, same}, in, out));
}

/// The same in place. The elements after those that are kept stay as they were.
template <ExecutionSpace Queue, detail::Sequence V, class Same = Equal>
Index unique(const Queue& queue, const V& view, const Same& same = {}) {
  const detail::Spare<Queue, detail::value_of<V>> spare(queue, view.extent(0));
  const Index kept = algorithms::unique_copy(queue, view, spare.view, same);
  parallel_for("heddle::algorithms::unique", RangePolicy<Queue>(queue, 0, kept),
               detail::Rejoin<decltype(spare.view), V>{spare.view, view, kept});
  return kept;
}

/// Moves the elements that satisfy the predicate before the others. Both parts keep their order.
template <ExecutionSpace Queue, detail::Sequence V, class Predicate>
Index partition(const Queue& queue, const V& view, const Predicate& predicate) {
  constexpr std::string_view label = "heddle::algorithms::partition";
  const detail::Spare<Queue, detail::value_of<V>> spare(queue, view.extent(0));
  const Index kept =
      detail::select<true>(label, queue, detail::Satisfies<V, Predicate>{view, predicate}, view, spare.view);
  parallel_for(label, detail::indices_of(queue, view), detail::Rejoin<decltype(spare.view), V>{spare.view, view, kept});
  return kept;
}

/// For each run of equal neighbouring keys, writes its first key and the fold of its values.
template <ExecutionSpace Queue, detail::Sequence Keys, detail::Sequence Values, detail::Sequence KeysOut,
          detail::Sequence ValuesOut, class Same = Equal, class Op = Plus>
Index reduce_by_key(const Queue& queue, const Keys& keys, const Values& values, const KeysOut& keys_out,
                    const ValuesOut& values_out, const Same& same = {}, const Op& op = {}) {
  const blas::detail::Require require("reduce_by_key", "algorithms");
  const blas::detail::Operand inputs[] = {{"the keys", keys}, {"the values", values}};
  const blas::detail::Operand outputs[] = {{"of keys", keys_out}, {"of values", values_out}};
  require.same_shape(inputs[0], inputs[1]);
  require.same_shape(outputs[0], outputs[1]);
  require.apart(outputs[0], outputs[1]);
  for (const auto& output : outputs)
    for (const auto& input : inputs) require.apart(output, input);
  detail::Runs<detail::value_of<ValuesOut>> runs{};
  parallel_scan(
      "heddle::algorithms::reduce_by_key", detail::indices_of(queue, keys, values, keys_out, values_out),
      detail::FoldRuns<Keys, Values, KeysOut, ValuesOut, Same, Op>{{keys, same}, values, keys_out, values_out, op},
      runs);
  return detail::require_room("reduce_by_key", values_out, heddle::max<Index>(runs.starts, 0));
}

HEDDLE_ON_DEFAULT_QUEUE(copy_if)
HEDDLE_ON_DEFAULT_QUEUE(unique_copy)
HEDDLE_ON_DEFAULT_QUEUE(unique)
HEDDLE_ON_DEFAULT_QUEUE(partition)
HEDDLE_ON_DEFAULT_QUEUE(reduce_by_key)

}  // namespace heddle::algorithms
