#include "team_sums.hpp"

#include <heddle/space/backend.hpp>

#include <algorithm>
#include <array>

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
  struct Member {
    bool knows_rank;
    bool knows_team_size;
    std::span<const char> accumulator;
    std::array<char, sizeof(long double)> accumulated;  // By the end of its latest nested reduction.
  };
  Member members[max_team_size];
  Result results[max_team_size];  // Each thread's latest nested reduction.

  const void* target;  // Of the latest atomic addition of such a result.
  const Thread* adder;
  int adder_result_count;

  std::uint64_t contribution;
  const Thread* contributor;
  int equal_contributions;
} sums;

TeamSums::Member* checked_member() {
  const Thread* const thread = checked_thread();
  return thread != nullptr && thread->is_in_team ? &sums.members[thread->team.thread] : nullptr;
}

}  // namespace

void forget_sums(const TeamThread& team) {
  sums.results[team.thread] = {};
  sums.members[team.thread] = {};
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

void nested_reduction_begins() {
  if (const Thread* const thread = checked_thread()) sums.results[thread->team.thread].bits = 0;
}

void asks_for_rank() {
  if (TeamSums::Member* const member = checked_member()) member->knows_rank = true;
}

void asks_for_team_size() {
  if (TeamSums::Member* const member = checked_member()) member->knows_team_size = true;
}

void watch_accumulator(const void* value, std::size_t bytes) {
  if (TeamSums::Member* const member = checked_member()) {
    const Busy busy;
    member->accumulator = {static_cast<const char*>(value), bytes};
  }
}

void nested_result_bits(std::uint64_t bits, bool across_lanes) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr) return;
  TeamSums::Result& result = sums.results[thread->team.thread];
  result = {bits, across_lanes, result.is_the_teams || !across_lanes, result.count + 1};
  const Busy busy;
  TeamSums::Member& member = sums.members[thread->team.thread];
  std::ranges::copy(member.accumulator, member.accumulated.begin());
}

void atomic_addend_bits(const void* target, std::uint64_t bits) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr || !thread->is_in_team) return;
  const TeamSums::Result& result = sums.results[thread->team.thread];
  if (bits == 0 || bits != result.bits || (sums.members[thread->team.thread].knows_rank && !result.across_lanes))
    return;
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

// Equal contributions may be equal shares of the whole. They cannot be if each is the nested result itself, or if the
// program has no way to know how many threads there are.
void contribution_bits(std::uint64_t bits, bool is_automatic) {
  const Thread* const thread = checked_thread();
  if (thread == nullptr || bits == 0 || thread->team.thread % thread->team.vector_length != 0) return;
  const Busy busy;
  const TeamSums::Result& result = sums.results[thread->team.thread];
  const TeamSums::Member& member = sums.members[thread->team.thread];
  const bool has_added_since =
      !std::equal(member.accumulator.begin(), member.accumulator.end(), member.accumulated.begin());
  const bool cannot_be_a_share = bits == result.bits || (is_automatic && !member.knows_team_size);
  if (!result.is_the_teams || !has_added_since || member.knows_rank || !cannot_be_a_share) return;
  if (thread->team.thread == 0) {
    sums.contribution = bits;
    sums.contributor = thread;
    sums.equal_contributions = 1;
  } else if (bits == sums.contribution &&
             ++sums.equal_contributions == thread->team.threads / thread->team.vector_length) {
    report_missing_single(nullptr, *sums.contributor, *thread);
  }
}

}  // namespace heddle::check
