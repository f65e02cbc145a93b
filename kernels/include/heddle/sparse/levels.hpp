// Runs a body for each row of a triangle, after the rows that it depends on. A level is rows that can run at once.
#pragma once
#include <heddle/blas/options.hpp>
#include <heddle/sparse/rows.hpp>

#include <vector>

namespace heddle::sparse::lowered {

struct LevelPlan {
  std::vector<Index> rows;    // Level after level.
  std::vector<Index> starts;  // Of each level, and the end of the last.

  /// From each row's level.
  explicit LevelPlan(const std::vector<Index>& levels);
};

template <class Body>
struct RunLevel {
  Body body;
  const Index* rows;

  HEDDLE_FUNCTION void operator()(Index k) const { body(rows[k]); }
};

/// Levels that are too narrow to be worth a launch each.
template <class Body>
struct RunLevelsInTeam {
  RunLevel<Body> run;
  const Index* starts;
  Interval levels;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    for (Index level = levels.begin; level < levels.end; ++level) {
      for (Index k = starts[level] + team.team_rank(); k < starts[level + 1]; k += team.team_size()) run(k);
      team.team_barrier();
    }
  }
};

template <class Space>
class Levels {
 public:
  Levels() = default;
  /// Reads only the entries that lie strictly within the triangle. The host works the levels out.
  template <class M>
  Levels(const Space& queue, const M& a, blas::Triangle triangle) : is_lower_(triangle == blas::Triangle::lower) {
    queue.fence();
    const auto offsets = heddle::create_mirror_view_and_copy(HostSpace(), a.offsets());
    const auto indices = heddle::create_mirror_view_and_copy(HostSpace(), a.indices());
    std::vector<Index> levels(a.rows());
    for (Index step = 0; step < a.rows(); ++step) {
      const Index row = is_lower_ ? step : a.rows() - 1 - step;
      for (auto k = offsets(row); k < offsets(row + 1); ++k)
        if (const auto other = static_cast<Index>(indices(k)); is_lower_ ? other < row : other > row)
          levels[row] = heddle::max(levels[row], levels[other] + 1);
    }
    const LevelPlan plan(levels);
    host_starts_ = plan.starts;
    rows_ = upload(queue, plan.rows);
    starts_ = upload(queue, plan.starts);
  }

  Index count() const { return std::ssize(host_starts_) - 1; }

  template <class Queue, class Body>
  void for_each_row(std::string_view label, const Queue& queue, const Body& body) const {
    const auto rows = static_cast<Index>(rows_.size());
    if constexpr (runs_on_host<Queue>) {
      // A level's rows are scattered, so going by levels pays only with many threads.
      if (queue.limits().concurrency < 4 || rows < 2048 * count())
        return heddle::parallel_for(label, lowered::range_for(queue, 1), [&](Index /*only*/) {
          const Body own = body;
          for (Index step = 0; step < rows; ++step) own(is_lower_ ? step : rows - 1 - step);
        });
    }
    constexpr int threads = runs_on_host<Queue> ? 1 : 256;
    const RunLevel<Body> run{body, rows_.data()};
    for (Index level = 0, stop = 0; level < count(); level = stop) {
      while (stop < count() && host_starts_[stop + 1] - host_starts_[stop] <= 256) ++stop;
      if (stop != level)
        heddle::parallel_for(label, TeamPolicy<Queue>(queue, 1, threads),
                             RunLevelsInTeam<Body>{run, starts_.data(), {level, stop}});
      else
        heddle::parallel_for(label, RangePolicy<Queue>(queue, host_starts_[level], host_starts_[++stop]), run);
    }
  }

 private:
  static View<Index*, Space> upload(const Space& queue, const std::vector<Index>& numbers) {
    const View<Index*, Space> there = lowered::uninitialised<Index>(queue, "levels", std::ssize(numbers));
    heddle::deep_copy(there, View<const Index*, HostSpace>(numbers.data(), numbers.size()));
    return there;
  }

  bool is_lower_ = true;
  std::vector<Index> host_starts_{0};
  View<Index*, Space> rows_;
  View<Index*, Space> starts_;
};

}  // namespace heddle::sparse::lowered
