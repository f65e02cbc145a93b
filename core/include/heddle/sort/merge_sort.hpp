// A stable sort for any element and comparison, on any back end: short runs are sorted, and then merged in pairs.
// Each worker makes a piece of a merge, and finds where its piece starts in the two inputs by bisection.
//
// Under a comparison that is no order, a piece may not stop where the next one starts, and elements would be lost.
// So neighbouring pieces check their seam. If one does not fit, merging stops, and that pass's input is the result.
#pragma once
#include <heddle/parallel/for.hpp>

namespace heddle::detail {

/// An element that is being moved. It lands even if the comparison throws.
template <class T>
struct Lifted {
  T* place;
  T item;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION ~Lifted() { *place = item; }
};

HEDDLE_CALLS_USER_CODE
template <class T, class Less>
HEDDLE_FUNCTION void insertion_sort(T* first, Index count, const Less& less) {
  for (Index next = 1; next < count; ++next)
    for (Lifted<T> lifted{first + next, first[next]}; lifted.place != first && less(lifted.item, lifted.place[-1]);
         --lifted.place)
      *lifted.place = lifted.place[-1];
}

/// Where pieces meet. Passes count from one.
struct Seams {
  Index* claims;
  Index* failed_pass;  // Zero while every seam has fitted.

  HEDDLE_FUNCTION static Index claim_of(int pass, Index position) { return position << 6 | pass; }
  /// Each side says how far into the first run the seam lies, and whichever comes second compares.
  HEDDLE_FUNCTION void meet(int pass, Index seam, Index position) const {
    const Index other = atomic_exchange(claims + seam, claim_of(pass, position));
    if (other == claim_of(pass, other >> 6) && other != claim_of(pass, position)) atomic_store(failed_pass, pass);
  }
};

template <class T, class Less, Index Piece>
struct SortRuns {
  static constexpr Index length = 8;
  T* items;
  Index count;
  Seams seams;
  Less less;

  HEDDLE_FUNCTION void operator()(Index run) const {
    const Index first = run * length;
    if (first == 0) *seams.failed_pass = 0;
    if (first % Piece == 0) seams.claims[first / Piece] = 0;
    detail::insertion_sort(items + first, heddle::min(+length, count - first), less);
  }
};

template <class T, class Less>
struct MergeRuns {
  const T* from;
  T* to;
  Index count;
  Index run;
  Index piece;  // Divides two runs.
  int pass;
  Seams seams;
  Less less;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index number) const {
    if (atomic_load(seams.failed_pass) != 0) return;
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
    const Index first_a = a;
    Index b = middle + (begin - a);
    for (Index out = begin; out < heddle::min(begin + piece, end); ++out)
      to[out] = a == middle || (b < end && less(from[b], from[a])) ? from[b++] : from[a++];
    if (begin != origin) seams.meet(pass, number, first_a);
    if (begin + piece < end) seams.meet(pass, number + 1, a);
  }
};

/// Hands over the output of the last pass that held.
template <class T, class Store>
struct StoreSorted {
  const T* items;
  const T* spare;
  int passes;
  const Index* failed_pass;
  Store store;

  HEDDLE_FUNCTION void operator()(Index i) const {
    const Index held = *failed_pass == 0 ? passes : *failed_pass - 1;
    store(i, (held % 2 == 0 ? items : spare)[i]);
  }
};

template <class T>
struct StoreAt {
  T* items;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, const T& item) const {
    if (&item != items + i) items[i] = item;
  }
};

/// Works in both buffers, and ends with `store(i, item)` for each item, even if the comparison throws.
template <class Queue, class T, class Less, class Store>
void merge_sort(const Queue& queue, T* items, T* spare, Index count, const Less& less, const Store& store) {
  constexpr Index longest_piece = runs_on_host<Queue> ? 4096 : 8;
  using Runs = SortRuns<T, Less, longest_piece>;
  const Workspace<Queue, Index> notes(queue, 1 + detail::ceil_div(count, longest_piece));
  const Seams seams{notes.data() + 1, notes.data()};
  const auto launch = [&](Index workers, const auto& body) {
    heddle::parallel_for("heddle::sort", RangePolicy(queue, 0, workers), body);
  };
  int passes = 0;
  const auto finish = [&] { launch(count, StoreSorted<T, Store>{items, spare, passes, seams.failed_pass, store}); };

  launch(detail::ceil_div(count, Runs::length), Runs{items, count, seams, less});
  try {
    T* from = items;
    T* to = spare;
    for (Index run = Runs::length; run < count; run *= 2, ++passes, std::swap(from, to)) {
      const Index piece = heddle::min(2 * run, longest_piece);
      launch(detail::ceil_div(count, piece), MergeRuns<T, Less>{from, to, count, run, piece, passes + 1, seams, less});
    }
  } catch (...) {
    if constexpr (runs_on_host<Queue>) finish();
    throw;
  }
  finish();
}

}  // namespace heddle::detail
