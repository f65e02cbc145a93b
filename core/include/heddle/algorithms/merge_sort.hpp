// A stable sort for any element and comparison, on any back end: short runs are sorted, and then merged in pairs.
// Each worker makes a piece of a merge, and finds where its piece starts in the two inputs by bisection.
#pragma once
#include <heddle/parallel/for.hpp>

namespace heddle::detail {

template <class T, class Less>
struct SortRuns {
  static constexpr Index length = 8;
  T* items;
  Index count;
  Less less;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index run) const {
    T* const first = items + run * length;
    for (Index next = 1; next < heddle::min(+length, count - run * length); ++next) {
      const T item = first[next];
      Index place = next;
      for (; place > 0 && less(item, first[place - 1]); --place) first[place] = first[place - 1];
      first[place] = item;
    }
  }
};

template <class T, class Less>
struct MergeRuns {
  const T* from;
  T* to;
  Index count;
  Index run;
  Index piece;  // Divides two runs.
  Less less;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index number) const {
    const Index begin = number * piece;
    const Index origin = begin & -(2 * run);
    const Index middle = heddle::min(origin + run, count);
    const Index end = heddle::min(origin + 2 * run, count);
    // `a` and `b` walk the two runs, and between them have passed as many items as come before this piece.
    Index a = heddle::max(origin, begin - (end - middle));
    for (Index beyond = heddle::min(begin, middle); a < beyond;) {
      const Index guess = (a + beyond) / 2;
      if (less(from[middle + (begin - guess) - 1], from[guess]))
        beyond = guess;
      else
        a = guess + 1;
    }
    Index b = middle + (begin - a);
    for (Index out = begin; out < heddle::min(begin + piece, end); ++out)
      to[out] = a == middle || (b < end && less(from[b], from[a])) ? from[b++] : from[a++];
  }
};

/// Returns whichever of the two buffers holds the result.
template <class Queue, class T, class Less>
T* merge_sort(const Queue& queue, T* items, T* spare, Index count, const Less& less) {
  constexpr Index longest_piece = runs_on_host<Queue> ? 4096 : 8;
  using Runs = SortRuns<T, Less>;
  parallel_for("heddle::sort", RangePolicy(queue, 0, ceil_div(count, Runs::length)), Runs{items, count, less});
  for (Index run = Runs::length; run < count; run *= 2, std::swap(items, spare)) {
    const Index piece = heddle::min(2 * run, longest_piece);
    parallel_for("heddle::sort", RangePolicy(queue, 0, ceil_div(count, piece)),
                 MergeRuns<T, Less>{items, spare, count, run, piece, less});
  }
  return items;
}

}  // namespace heddle::detail
