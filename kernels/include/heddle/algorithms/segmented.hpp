// Finishes a segmented fold that was done tile by tile. Each tile leaves a carry: its part of a segment that another
// tile writes. The carries of one segment are neighbours, and are joined in an order that depends on their number
// alone. `reduce_by_key` and the sparse products are built on this.
#pragma once
#include <heddle/base/bisect.hpp>
#include <heddle/operands/lowering.hpp>

namespace heddle::algorithms::segmented {

template <class T>
struct Carry {
  T value;
  Index segment;
};

/// Calls `work(thread)` on the whole team for each of its at most 32 threads for which `is_flagged` holds.
template <class Team, class Work>
HEDDLE_FORCEINLINE_FUNCTION void for_each_flagged_thread(const Team& team, bool is_flagged, const Work& work) {
  unsigned asking = is_flagged ? 1U << team.team_rank() : 0;
  team.team_reduce(BOr<unsigned>(asking));
  for (int thread = 0; asking != 0; ++thread, asking >>= 1)
    if (asking % 2 != 0) work(thread);
}

/// A thread looks at one carry, and if that is a segment's last it joins them all. The team shares a long segment.
template <class Combiner, class Finish, int Threads>
struct JoinCarries {
  using T = typename Combiner::value_type;

  const Carry<T>* carries;
  Index count;
  Combiner combiner;
  Finish finish;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION T join(Index first, Index stop) const {
    T value = heddle::detail::identity(combiner);
    HEDDLE_UNROLL(4)
    for (Index k = first; k < stop; ++k) combiner.join(value, carries[k].value);
    return value;
  }

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    constexpr Index longest_alone = 16;
    const Index own = team.league_rank() * Threads + team.team_rank();
    const bool is_last = own < count && (own + 1 == count || carries[own + 1].segment != carries[own].segment);
    const bool is_long =
        Threads > 1 && is_last && own >= longest_alone && carries[own - longest_alone].segment == carries[own].segment;
    if (is_last && !is_long) {
      Index first = own;
      while (first > 0 && carries[first - 1].segment == carries[own].segment) --first;
      finish(carries[own].segment, join(first, own + 1));
    }
    if constexpr (Threads > 1) {
      segmented::for_each_flagged_thread(team, is_long, [&](int thread) {
        const Index last = team.league_rank() * Threads + thread;
        const Index segment = carries[last].segment;
        const Index first = heddle::detail::bisect(0, last, [&](Index k) { return carries[k].segment < segment; });
        const heddle::detail::Interval share = heddle::detail::share_of(last + 1 - first, team.team_rank(), Threads);
        // A scan, unlike a reduction, keeps its terms in order.
        T part = join(first + share.begin, first + share.end);
        T total = part;
        team.template scan<Across::threads>(part, combiner, total);
        if (team.team_rank() == 0) finish(segment, total);
      });
    }
  }
};

/// Calls `finish(segment, the join of its carries)` once for each segment.
template <class Queue, class Combiner, class Finish>
void join_carries(std::string_view label, const Queue& queue, const Carry<typename Combiner::value_type>* carries,
                  Index count, const Combiner& combiner, const Finish& finish) {
  constexpr int threads = operands::runs_on_host<Queue> ? 1 : 32;
  heddle::parallel_for(label,
                       TeamPolicy<Queue, IndexType<Index>>(operands::sized_for(queue, count),
                                                           heddle::detail::ceil_div(count, threads), threads),
                       JoinCarries<Combiner, Finish, threads>{carries, count, combiner, finish});
}

}  // namespace heddle::algorithms::segmented
