// Counts elements by bin. Each team counts in its own scratch, which a GPU's threads share through atomics.
#pragma once
#include <heddle/algorithms/sequence.hpp>

namespace heddle::algorithms {
namespace detail {

template <class Values, class Counts, class BinOf>
struct CountInBins {
  Values values;
  Counts counts;
  BinOf bin_of;
  bool uses_scratch;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    using Count = value_of<Counts>;
    if (!uses_scratch) return for_each_bin(team, [&](Index bin) { heddle::atomic_inc(&counts(bin)); });
    const auto bins = heddle::TeamThreadRange(team, counts.extent_int(0));
    auto* const own = static_cast<unsigned*>(team.team_scratch(0).get_shmem(counts.size() * sizeof(unsigned)));
    heddle::parallel_for(bins, [&](int bin) { own[bin] = 0; });
    team.team_barrier();
    for_each_bin(team, [&](Index bin) {
      if constexpr (Team::interleaves)
        heddle::atomic_inc(own + bin);
      else
        ++own[bin];
    });
    team.team_barrier();
    heddle::parallel_for(bins, [&](int bin) {
      if (own[bin] != 0) heddle::atomic_add(&counts(bin), static_cast<Count>(own[bin]));
    });
  }

  HEDDLE_CALLS_USER_CODE
  template <class Team, class Use>
  HEDDLE_FORCEINLINE_FUNCTION void for_each_bin(const Team& team, const Use& use) const {
    const auto share =
        heddle::detail::share_of(static_cast<Index>(values.size()), team.league_rank(), team.league_size());
    HEDDLE_UNROLL(8)
    for (Index i = share.begin + team.team_rank(); i < share.end; i += team.team_size())
      if (const auto bin = static_cast<std::size_t>(bin_of(values(i))); bin < counts.size())
        use(static_cast<Index>(bin));
  }
};

}  // namespace detail

/// Sets `counts(b)` to the number of values for which `bin_of(value)`, an integer, is `b`.
///
/// A bin outside `counts` is passed over. Throws Error if the type of the counts cannot hold the number of values, or
/// if the views overlap. It does not wait. A team cannot call it.
template <ExecutionSpace Queue, detail::Sequence Values, detail::Sequence Counts, class BinOf = Identity>
void histogram(const Queue& queue, const Values& values, const Counts& counts, const BinOf& bin_of = {}) {
  HEDDLE_RECORDABLE(queue, algorithms::histogram(queue, values, counts, bin_of));
  using Count = detail::value_of<Counts>;
  static_assert(std::is_integral_v<Count> && std::is_integral_v<std::remove_cvref_t<decltype(bin_of(values(0)))>>,
                "A histogram's counts are integers, and so are its bins. Round a real bin in bin_of.");
  const Index length = detail::checked_length(queue, values, counts);
  detail::require_disjoint<Queue>("histogram", values, counts);
  if (!std::in_range<Count>(length))
    heddle::detail::fail("algorithms::histogram: view \"%s\" cannot count up to %lld. Give it a wider type.",
                         counts.allocation().label(), static_cast<long long>(length));
  heddle::deep_copy(queue, counts, Count());
  constexpr int threads = operands::runs_on_host<Queue> ? 1 : 256;
  const Limits limits = queue.limits();
  const std::size_t bytes = counts.size() * sizeof(unsigned);
  const bool uses_scratch = bytes <= limits.max_scratch[0] / (threads == 1 ? 1 : 4);
  // A team's share is worth its bins, and too short to overflow them.
  const Index worthwhile = heddle::max<Index>(4096, uses_scratch ? 4 * counts.size() : 0);
  const Index league =
      heddle::max(heddle::min<Index>(length / worthwhile, limits.concurrency / threads), 1 + (length >> 31));
  TeamPolicy<Queue> teams(queue, league, threads);
  heddle::parallel_for("heddle::algorithms::histogram", teams.set_scratch_size(0, PerTeam(uses_scratch ? bytes : 0)),
                       detail::CountInBins<Values, Counts, BinOf>{values, counts, bin_of, uses_scratch});
}

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(histogram)

}  // namespace heddle::algorithms
