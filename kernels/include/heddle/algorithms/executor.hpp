// The patterns that the algorithms are written over, on a queue or in a team. Every lane of a team takes a share. The
// team meets before a pattern reads, and again before any member returns from it.
#pragma once
#include <heddle/operands/default_queue.hpp>

namespace heddle::algorithms {

/// What runs an algorithm: a queue, from the host, or a team's handle, inside a kernel.
///
/// Algorithms take views of rank 1 with any stride. Positions are indices, and "nowhere" is the view's length.
///
/// On a queue, an algorithm is ordered on that queue, and waits only if it returns a value. No result depends on the
/// thread count. Bad arguments throw Error. The queue may be left out.
///
/// In a team, all members make the same call and get the same result. The team has a barrier before the algorithm reads
/// and after it writes, and needs no scratch. A floating-point sum depends on the team's size.
/// A team finds an overlap only between views of one stride. On a GPU, a failed check stops the kernel.
template <class T>
concept Executor = ExecutionSpace<T> || heddle::detail::TeamHandle<T>;

namespace detail {

using heddle::detail::TeamHandle, operands::value_of;

HEDDLE_CALLS_USER_CODE
template <class Exec, class Body>
HEDDLE_FUNCTION void for_indices([[maybe_unused]] const char* label, const Exec& exec, Index count, const Body& body) {
  if constexpr (TeamHandle<Exec>) {
    exec.team_barrier();
    heddle::parallel_for(heddle::TeamVectorRange(exec, count), body);
    exec.team_barrier();
  } else {
    heddle::parallel_for(label, RangePolicy<Exec>(exec, 0, count), body);
  }
}

HEDDLE_CALLS_USER_CODE
template <class Exec, class Body, class Result>
HEDDLE_FUNCTION void reduce_indices([[maybe_unused]] const char* label, const Exec& exec, Index count, const Body& body,
                                    Result&& result) {
  if constexpr (TeamHandle<Exec>) {
    exec.team_barrier();
    heddle::parallel_reduce(heddle::TeamVectorRange(exec, count), body, result);
  } else {
    heddle::parallel_reduce(label, RangePolicy<Exec>(exec, 0, count), body, result);
  }
}

HEDDLE_CALLS_USER_CODE
template <class Exec, class Body>
HEDDLE_FUNCTION void scan_indices([[maybe_unused]] const char* label, const Exec& exec, Index count, const Body& body) {
  if constexpr (TeamHandle<Exec>) {
    exec.team_barrier();
    heddle::parallel_scan(heddle::TeamVectorRange(exec, count), body);
    exec.team_barrier();
  } else {
    heddle::parallel_scan(label, RangePolicy<Exec>(exec, 0, count), body);
  }
}

/// Tests the indices [begin, end), `Together` to a call.
template <class Test, int Together>
struct FirstMatch {
  Test test;
  Index begin;
  Index end;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index call, Index& first) const {
    const Index start = begin + call * Together;
    if constexpr (Together == 1) {
      // With no branch before them, a GPU has the loads of many calls in flight together.
      if (test(start) && start < first) first = start;
    } else {
      const Index stop = heddle::min(heddle::min(start + Together, end), first);
      HEDDLE_UNROLL_ON_CPU
      for (Index i = start; i < stop; ++i) {
        if (!test(i)) continue;
        first = i;
        return;
      }
    }
  }
};

/// The first index in [begin, end) that passes the test, or else `end`. It looks at growing blocks in turn, so that
/// an early match is cheap.
HEDDLE_CALLS_USER_CODE
template <class Exec, class Test>
HEDDLE_FUNCTION Index first_match(const char* label, const Exec& exec, Index begin, Index end, const Test& test) {
  constexpr bool on_host = operands::runs_on_host<typename Exec::execution_space>;
  constexpr int together = on_host ? 64 : 1;
  // A block on a queue ends in a wait, so the first is long enough to be worth one.
  Index block = 1 << 14, growth = 4;
  if constexpr (!TeamHandle<Exec>)
    block = on_host ? block * exec.limits().concurrency : 1 << 22, growth = 16;
  else if constexpr (!on_host)
    block = Index{32} * exec.template size<Across::team>();
  for (Index stop = 0; begin < end; begin = stop, block *= growth) {
    stop = end - begin < 2 * block ? end : begin + block;
    Index first = end;
    detail::reduce_indices(label, exec, heddle::detail::ceil_div(stop - begin, together),
                           FirstMatch<Test, together>{test, begin, stop}, Min<Index, HostSpace>(first));
    if (first < end) return first;
  }
  return end;
}

}  // namespace detail
}  // namespace heddle::algorithms
