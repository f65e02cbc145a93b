// Solves with a lower triangle or band of any order on a GPU, for one column and in one launch.
#pragma once
#include <heddle/blas/detail/substitution.hpp>

namespace heddle::blas::detail {

/// A value that one team hands to others. Each of its words travels with a flag, which spares a fence and a second
/// trip to memory. It starts as zeros.
template <class T>
struct Posted {
  static constexpr int count = (sizeof(T) + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;
  std::uint64_t flagged[count];

  HEDDLE_FUNCTION void post(const T& value) {
    std::uint32_t words[count] = {};
    __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
    for (int w = 0; w < count; ++w) heddle::atomic_store(flagged + w, flag | words[w]);
  }

  HEDDLE_FUNCTION T await() const {
    std::uint32_t words[count];
    for (std::uint64_t all = 0; all == 0;) {
      all = flag;
      for (int w = 0; w < count; ++w) {
        const std::uint64_t both = heddle::atomic_load(flagged + w);
        words[w] = static_cast<std::uint32_t>(both);
        all &= both;
      }
    }
    T value;
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
};

/// A team takes a strip of rows, subtracts the earlier strips as they are posted, and then its first thread's lanes
/// solve it. Strips are numbered as teams start, so none waits for one that has not.
template <class A, class T>
struct SolveVector {
  static constexpr int strip = strip_rows, threads = 8, share = strip / threads;

  struct Shared {
    A block[strip][strip];
    T known[2][strip];
    T sums[threads][strip];
    Index number;
  };

  Triangular<A, T> t;
  Posted<T>* solution;
  Index* started;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Shared& shared = detail::scratch_of<Shared>(team);
    const int thread = team.team_rank(), lane = team.template rank<Across::lanes>();
    if (thread == 0 && lane == 0) shared.number = started == nullptr ? 0 : heddle::atomic_fetch_inc(started);
    team.team_barrier();
    const Index top = shared.number * strip, row = top + lane;
    for (int k = thread * share; k < (thread + 1) * share; ++k)
      shared.block[k][lane] = detail::below_diagonal(t, row, top + k);
    const Divisor<A> own = detail::diagonal_of(t, row);
    T x = thread == 0 && row < t.a.rows ? T(t.alpha * t.b(row)) : T();

    for (Index left = heddle::max<Index>(top - t.reach, 0) / strip * strip; left < top; left += strip) {
      A factors[share];
      for (int k = 0; k < share; ++k) factors[k] = detail::below_diagonal(t, row, left + thread * share + k);
      T* const known = shared.known[left / strip % 2];
      if (thread == 0) known[lane] = solution[left + lane].await();
      team.team_barrier();
      for (int k = 0; k < share; ++k)
        if (row - (left + thread * share + k) <= t.reach) x -= factors[k] * known[thread * share + k];
    }
    shared.sums[thread][lane] = x;
    team.team_barrier();
    if (thread != 0) return;
    T solved[1] = {x};
    for (int other = 1; other < threads; ++other) solved[0] += shared.sums[other][lane];

    const auto rows = static_cast<int>(heddle::min<Index>(t.a.rows - top, strip));
    const auto reach = static_cast<unsigned>(heddle::min<Index>(t.reach, strip));
    detail::substitute_across_lanes(team, t.diagonal, own, rows, solved, [&](int k, const T* unknown) {
      const A factor = shared.block[k][lane];
      if (static_cast<unsigned>(lane - k - 1) < reach) solved[0] -= factor * *unknown;
    });
    if (lane >= rows) return;
    if (started != nullptr) solution[row].post(solved[0]);
    t.b(row) = solved[0];
  }
};

template <class Queue, class A, class T>
void solve_vector(const Queue& queue, const Triangular<A, T>& t) {
  using Kernel = SolveVector<A, T>;
  const Index strips = operands::ceil_div(t.a.rows, Kernel::strip),
              words = strips == 1 ? 0 : t.a.rows * Posted<T>::count + 1;
  const Workspace<Queue, Index> posts(queue, words);  // The count of started teams comes first.
  heddle::detail::zero_bytes(queue, posts.data(), words * sizeof(Index));
  TeamPolicy<Queue, IndexType<Index>, LaunchBounds<Kernel::threads * Kernel::strip>> teams(
      queue, strips, Kernel::threads, Kernel::strip);
  heddle::parallel_for("heddle::blas::trsv", teams.set_scratch_size(0, PerTeam(sizeof(typename Kernel::Shared))),
                       strips == 1
                           ? Kernel{t.as_lower(), nullptr, nullptr}
                           : Kernel{t.as_lower(), reinterpret_cast<Posted<T>*>(posts.data() + 1), posts.data()});
}

}  // namespace heddle::blas::detail
