// The steps of a merge sort that one thread takes. Whatever the comparison says or throws, they lose no element.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/base/utility.hpp>

namespace heddle::detail {

/// An element that is being moved. It lands even if the comparison throws.
template <class T>
struct InsertionHole {
  T* place;
  T item;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION ~InsertionHole() { *place = item; }
};

HEDDLE_CALLS_USER_CODE
template <class T, class Less>
HEDDLE_FUNCTION void insertion_sort(T* first, Index count, const Less& less) {
  for (Index next = 1; next < count; ++next)
    for (InsertionHole<T> lifted{first + next, first[next]};
         lifted.place != first && less(lifted.item, lifted.place[-1]); --lifted.place)
      *lifted.place = lifted.place[-1];
}

/// Two sorted runs of one array: [a, a_end) and [b, b_end).
template <class I>
struct RunPair {
  I a, a_end, b, b_end;
};

/// The merge path (Green, McColl and Bader, 2012): where the first run stands once `taken` elements have been merged.
HEDDLE_CALLS_USER_CODE
template <class T, class I, class Less>
HEDDLE_FORCEINLINE_FUNCTION I merge_path(const T* items, const RunPair<I>& runs, I taken, const Less& less) {
  I low = heddle::max<I>(0, taken - (runs.b_end - runs.b));
  for (I high = heddle::min<I>(taken, runs.a_end - runs.a); low < high;) {
    const I guess = (low + high) >> 1;
    if (less(items[runs.b + (taken - guess) - 1], items[runs.a + guess]))
      high = guess;
    else
      low = guess + 1;
  }
  return runs.a + low;
}

/// No branch depends on a comparison, as it would be mispredicted half the time. So each step waits for the one before,
/// and working from both ends at once doubles the speed.
HEDDLE_CALLS_USER_CODE
template <class T, class Less>
HEDDLE_FUNCTION void merge(const T* items, const RunPair<Index>& runs, T* out, const Less& less) {
  const auto take_first = [&](RunPair<Index>& left, T& place) {
    const Index takes_b = less(items[left.b], items[left.a]) ? 1 : 0;
    place = items[left.a + (-takes_b & (left.b - left.a))];
    left.a += 1 - takes_b;
    left.b += takes_b;
  };
  const auto take_last = [&](RunPair<Index>& left, T& place) {
    const Index takes_a = less(items[left.b_end - 1], items[left.a_end - 1]) ? 1 : 0;
    place = items[left.b_end - 1 + (-takes_a & (left.a_end - left.b_end))];
    left.a_end -= takes_a;
    left.b_end -= 1 - takes_a;
  };
  const Index a_count = runs.a_end - runs.a, b_count = runs.b_end - runs.b, steps = heddle::min(a_count, b_count);
  RunPair<Index> left = runs;
  for (Index k = 0; k < steps; ++k) {
    take_first(left, out[k]);
    take_last(left, out[a_count + b_count - 1 - k]);
  }
  // Under a comparison that is no order, both ends may have taken one element.
  if (left.a <= left.a_end && left.b <= left.b_end)
    out += steps;
  else
    left = runs;
  while (left.a != left.a_end && left.b != left.b_end) take_first(left, *out++);
  while (left.a != left.a_end) *out++ = items[left.a++];
  while (left.b != left.b_end) *out++ = items[left.b++];
}

/// One pass over all the elements, which merges runs in pairs. Each tile of its output is one worker's job.
template <class T>
struct MergePass {
  const T* from;
  T* to;
  Index count;
  Index tile;
  Index tiles_in_run;  // A power of two.
  Index number;        // From one.
  Index* splits;       // For each tile, where it starts in its first run.
  Index* failed_pass;  // Zero while every pass has held.

  HEDDLE_FUNCTION RunPair<Index> runs_around(Index t) const {
    const Index run = tiles_in_run * tile, origin = (t & -(2 * tiles_in_run)) * tile;
    const Index middle = heddle::min(origin + run, count);
    return {origin, middle, middle, heddle::min(origin + 2 * run, count)};
  }

  /// What tile `t` takes of each run. A comparison that is no order may give a part that ends before it begins.
  HEDDLE_FUNCTION RunPair<Index> inputs_of(Index t) const {
    const RunPair<Index> runs = runs_around(t);
    const Index begin = t * tile, end = heddle::min(begin + tile, count);
    const Index a_end = end == runs.b_end ? runs.a_end : splits[t + 1];
    return {splits[t], a_end, runs.b + (begin - splits[t]), runs.b + (end - a_end)};
  }

  HEDDLE_FUNCTION bool follows_a_failure() const {
    const Index failed = heddle::atomic_load(failed_pass);
    return failed != 0 && failed != number;
  }
  HEDDLE_FUNCTION void fail() const { heddle::atomic_store(failed_pass, number); }
  /// Fails the pass if the tile's inputs cannot be merged.
  HEDDLE_FUNCTION bool accepts(const RunPair<Index>& inputs) const {
    const bool is_valid = inputs.a <= inputs.a_end && inputs.b <= inputs.b_end;
    if (!is_valid) fail();
    return is_valid;
  }
};

}  // namespace heddle::detail
