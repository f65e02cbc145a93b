#include "team_sums.hpp"

#include <heddle/space/backend.hpp>

#include "report.hpp"

namespace heddle::check {
namespace {

/// Teams run one at a time.
struct TeamSums {
  struct Result {
    std::uint64_t bits;
    bool across_lanes;
    bool is_the_teams;  // This one, or an earlier one with no loop since.
    int count;
  };
  Result results[max_team_size];  // Each thread's latest nested reduction.

  const void* target;  // Of the latest atomic addition of such a result.
  const Thread* adder;
  int adder_result_count;

  std::uint64_t contribution;
  const Thread* contributor;
  int equal_contributions;
} sums;

}  // namespace

void forget_sums(const TeamThread& team) {
  sums.results[team.thread] = {};
  if (team.thread != 0) return;
  sums.target = nullptr;
  sums.equal_contributions = 0;
}

void nested_loop_begins() {
  const Thread* const thread = checked_thread();
  if (thread == nullptr) return;
  sums.results[thread->team.thread].bits = 0;
  sums.results[thread->team.thread].is_the_teams = false;
}

void nested_result_bits(std::uint64_t bits, bool across_lanes) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr) return;
  TeamSums::Result& result = sums.results[thread->team.thread];
  result = {bits, across_lanes, result.is_the_teams || !across_lanes, result.count + 1};
}

void atomic_addend_bits(const void* target, std::uint64_t bits) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr || !thread->is_in_team) return;
  const TeamSums::Result& result = sums.results[thread->team.thread];
  if (bits == 0 || bits != result.bits) return;
  if (sums.target == target && sums.adder != thread && sums.adder_result_count == result.count) {
    const int lanes = thread->team.vector_length;
    const Busy busy;
    if (!result.across_lanes || sums.adder->team.thread / lanes == thread->team.thread / lanes)
      report_missing_single(target, *sums.adder, *thread);
  }
  sums.target = target;
  sums.adder = thread;
  sums.adder_result_count = result.count;
}

void contribution_bits(std::uint64_t bits) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr || !sums.results[thread->team.thread].is_the_teams || bits == 0 ||
      thread->team.thread % thread->team.vector_length != 0)
    return;
  if (thread->team.thread == 0) {
    sums.contribution = bits;
    sums.contributor = thread;
    sums.equal_contributions = 1;
  } else if (bits == sums.contribution &&
             ++sums.equal_contributions == thread->team.threads / thread->team.vector_length) {
    const Busy busy;
    report_missing_single(nullptr, *sums.contributor, *thread);
  }
}

}  // namespace heddle::check
