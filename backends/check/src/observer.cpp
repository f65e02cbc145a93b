#include <heddle/space/backend.hpp>

#include <algorithm>

#include "accesses.hpp"
#include "report.hpp"
#include "team_sums.hpp"
#include "timeline.hpp"

namespace heddle::check {
namespace {

void begin_body(Thread& thread, Launch& launch, Actor number) {
  thread.actor = launch.first + number;
  thread.is_in_body = true;
  thread.has_used_atomic = false;
  launch.end = std::max(launch.end, thread.actor + 1);
}

void reset_scratch(char* data, std::size_t bytes) {
  if (bytes == 0) return;
  Block& block = *Arena::get().find(data);
  Arena::get().open(block);
  poison(data, bytes);
  block.shadow.forget(data - block.data, bytes);
}

}  // namespace

Unobserved::Unobserved() : was_busy_(std::exchange(host_thread.is_busy, true)) {}
Unobserved::~Unobserved() { host_thread.is_busy = was_busy_; }

void begin_iteration(const Points& points, const Index* indices) {
  if (host_thread.is_dry_run) return;
  const Busy busy;
  Launch& launch = Timeline::get().current();
  Index number = 0;
  for (int d = points.rank - 1; d >= 0; --d) {
    const int position = points.first_is_fastest ? d : points.rank - 1 - d;
    launch.begin[position] = points.begin[d];
    launch.extent[position] = points.end[d] - points.begin[d];
    number = number * launch.extent[position] + (indices[position] - points.begin[d]);
  }
  launch.rank = points.rank;
  launch.first_is_fastest = points.first_is_fastest;
  begin_body(*host_thread.running, launch, number);
}

void begin_team(const TeamThread& team) {
  const Busy busy;
  Thread& thread = *host_thread.running;
  Launch& launch = Timeline::get().current();
  launch.has_teams = true;
  launch.first_league_rank = team.first_league_rank;
  launch.vector_length = team.vector_length;
  thread.is_in_team = true;
  thread.team = team;
  begin_body(thread, launch, (team.league_rank - team.first_league_rank) * actors_per_team + team.thread);
  forget_sums(team);
  if (team.thread != 0) return;
  for (int level = 0; level < scratch_levels; ++level) reset_scratch(team.scratch[level], team.scratch_bytes[level]);
}

void end_body() {
  if (host_thread.running == nullptr) return;
  settle_stores();
  host_thread.running->is_in_body = false;
}

void hand_out_element(const void* data, Index offset, std::size_t bytes, const void* owner, int rank,
                      const Index* indices) {
  Element& element = next_element();
  element.address = static_cast<const char*>(data) + offset * static_cast<Index>(bytes);
  element.bytes = bytes;
  element.owner = owner;
  element.rank = rank;
  for (int r = 0; r < rank; ++r) element.indices[r] = indices[r];
  // Reported here, and not at the load, so that it is found even if the compiler has dropped that.
  const Access access{element.address, bytes, Access::touch};
  if (!Arena::holds(data)) {
    if (data != nullptr && checked_thread() != nullptr) check_access(access);
  } else if (host_thread.running == nullptr && !host_thread.is_dry_run) {
    const DeviceTurn turn;
    const Block* const block = Arena::get().find(data);
    if (block != nullptr && block->kind == gpu::Memory::device) report_host_on_device(access, *block);
  }
}

void index_is_outside(const void* data, int dimension, Index extent) {
  const DeviceTurn turn;
  report_index(data, dimension, extent);
}

void view_allocated(const void* data, std::size_t bytes, const char* label) {
  if (!Arena::holds(data)) return;
  const DeviceTurn turn;
  Block& block = *Arena::get().find(data);
  if (!block.is_reused) block.bytes = static_cast<const char*>(data) - block.data + bytes;
  block.label = label;
  block.is_view = true;
}

void block_reused(const void* data) {
  const DeviceTurn turn;
  Block& block = *Arena::get().find(data);
  block.bytes = block.shadow.bytes();
  block.is_reused = true;
}

void will_overwrite(void* target, std::size_t bytes) {
  if (checked_thread() == nullptr || !Arena::holds(target)) return;
  const Busy busy;
  Block* const block = Arena::get().find(target);
  if (block == nullptr) return;
  Arena::get().open(*block);
  if (is_poisoned(static_cast<char*>(target), bytes)) std::fill_n(static_cast<char*>(target), bytes, 0);
}

void exempt_from_races(const void* data) {
  if (!Arena::holds(data) || host_thread.is_dry_run) return;
  const DeviceTurn turn;
  if (Block* block = Arena::get().find(data)) block->allows_races = true;
}

void team_barrier_at(const char* file, int line) {
  host_thread.running->barrier_file = file;
  host_thread.running->barrier_line = line;
}

void holds_atomic_lock(bool holds) {
  if (host_thread.running != nullptr) host_thread.running->holds_atomic_lock = holds;
}

}  // namespace heddle::check
