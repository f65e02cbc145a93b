// Sorts inside a kernel, in place, by Batcher's merge exchange (Knuth, The Art of Computer Programming, 5.2.2). It only
// swaps, so any comparison gives a permutation. Its pairs depend on the length alone, so every team gives one result.
#pragma once
#include <heddle/parallel/nested.hpp>
#include <heddle/sort/ascending.hpp>

namespace heddle {
namespace detail {

HEDDLE_CALLS_USER_CODE
template <class Less, class T>
HEDDLE_FORCEINLINE_FUNCTION bool precedes(const Less& less, T& a, T& b) {
  return static_cast<bool>(less(a, b));
}

/// With no branch for numbers, which would be mispredicted half the time.
HEDDLE_CALLS_USER_CODE
template <class T>
HEDDLE_FORCEINLINE_FUNCTION void swap_if(bool swaps, T& a, T& b) {
  if constexpr (std::is_arithmetic_v<T>) {
    const T first = a, second = b;
    a = swaps ? second : first;
    b = swaps ? first : second;
  } else if (swaps) {
    heddle::swap_values(a, b);
  }
}

/// Calls `exchange(i, j)` for each pair of the network, sharing each pass's pairs among the workers.
template <Across across, class Team, class Exchange>
HEDDLE_FUNCTION void merge_exchange(const Team& team, Index length, const Exchange& exchange) {
  const auto meet = [&] { across == Across::team ? team.team_barrier() : team.sync_lanes(); };
  const int rank = team.template rank<across>();
  Index top = 1;
  while (2 * top < length) top *= 2;
  meet();
  for (Index run = top; run > 0; run /= 2) {
    // A pass pairs i with i + distance, for i in every other run from `first`.
    for (Index reach = top, distance = run, first = 0; distance > 0; distance = reach - run, reach /= 2, first = run) {
      const Index end = length - distance;
      if constexpr (Team::interleaves) {
        for (Index k = rank, i = 0; (i = first + k + (k & -run)) < end; k += team.template size<across>())
          exchange(i, i + distance);
        meet();
      } else if (rank == 0) {
        // A CPU's team has one thread to run on, so one member does it all.
        for (Index start = first; start < end; start += 2 * run)
          for (Index i = start, stop = heddle::min(start + run, end); i < stop; ++i) exchange(i, i + distance);
      }
    }
  }
  if constexpr (!Team::interleaves) meet();
}

template <Across across, class Team, class Less, class Keys, class... Values>
HEDDLE_FUNCTION void nested_sort(const Team& team, const Less& less, const Keys& keys, const Values&... values) {
  static_assert(((Keys::rank == 1) && ... && (Values::rank == 1)), "sort takes views of rank 1.");
  HEDDLE_REQUIRE(
      ((values.extent(0) == keys.extent(0)) && ...), "a sort's keys and values differ in length.",
      detail::fail("a sort has %zu keys and %zu values.", keys.extent(0), (values.extent(0) + ... + std::size_t{0})));
  detail::merge_exchange<across>(team, static_cast<Index>(keys.extent(0)), [&](Index i, Index j) {
    const bool swaps = detail::precedes(less, keys(j), keys(i));
    detail::swap_if(swaps, keys(i), keys(j));
    (detail::swap_if(swaps, values(i), values(j)), ...);
  });
}

}  // namespace detail

/// Sorts a view of rank 1 in place inside a kernel, with every thread and vector lane of a team.
///
/// Every member of the team must make the call. There is a team barrier before it starts and after it ends. The order
/// is rising, or that of `less(a, b)`. The sort is not stable, but it gives the same order for every team and back end.
/// It makes about n log²(n) / 4 comparisons.
///
/// ```cpp
/// heddle::sort_team(team, heddle::subview(rows, team.league_rank(), heddle::ALL));
/// ```
template <detail::TeamHandle Team, class V, class Less = detail::AscendingKeys>
HEDDLE_FUNCTION void sort_team(const Team& team, const V& view, const Less& less = {}) {
  detail::nested_sort<Across::team>(team, less, view);
}

/// Sorts `keys` in place with a whole team, as `sort_team` does, and moves each value with its key. It is an error if
/// the two views differ in length.
template <detail::TeamHandle Team, class Keys, class Values, class Less = detail::AscendingKeys>
HEDDLE_FUNCTION void sort_by_key_team(const Team& team, const Keys& keys, const Values& values, const Less& less = {}) {
  detail::nested_sort<Across::team>(team, less, keys, values);
}

/// Sorts a view of rank 1 in place inside a kernel, with the vector lanes of the calling thread alone.
///
/// The order is rising, or that of `less(a, b)`. The sort is not stable, but it gives the same order on every back end.
template <detail::TeamHandle Team, class V, class Less = detail::AscendingKeys>
HEDDLE_FUNCTION void sort_thread(const Team& team, const V& view, const Less& less = {}) {
  detail::nested_sort<Across::lanes>(team, less, view);
}

/// Sorts `keys` in place with the calling thread's vector lanes, as `sort_thread` does, and moves each value with its
/// key. It is an error if the two views differ in length.
template <detail::TeamHandle Team, class Keys, class Values, class Less = detail::AscendingKeys>
HEDDLE_FUNCTION void sort_by_key_thread(const Team& team, const Keys& keys, const Values& values,
                                        const Less& less = {}) {
  detail::nested_sort<Across::lanes>(team, less, keys, values);
}

}  // namespace heddle
