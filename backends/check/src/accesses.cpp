#include "accesses.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "report.hpp"
#include "scheduler.hpp"
#include "timeline.hpp"

namespace heddle::check {
namespace {

KernelArguments arguments;
Tick tick = 0;
/// The program's constants, globals and thread-locals, as far as they have been met. Only a GPU compiler can tell
/// which of those a device has.
std::vector<std::span<const char>> static_storage;

struct DoubtfulStore {
  Access access;
  const Block* block;
  Visit earlier;
  Actor actor;
  std::string before;
};
std::optional<DoubtfulStore> doubtful;

bool contains(std::span<const char> range, const char* address) {
  return static_cast<std::size_t>(address - range.data()) < range.size();
}

bool find_static_storage(const char* address) {
  const auto search = [](dl_phdr_info* image, std::size_t /*size*/, void* wanted) {
    for (const auto& segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const void* const first =
          segment.p_type == PT_TLS ? image->dlpi_tls_data : reinterpret_cast<void*>(image->dlpi_addr + segment.p_vaddr);
      const std::span range(static_cast<const char*>(first), segment.p_memsz);
      if (first == nullptr || !contains(range, static_cast<const char*>(wanted))) continue;
      static_storage.push_back(range);
      return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(search, const_cast<char*>(address)) != 0;
}

/// Decides whether an earlier visit is sure to be over before an access by `thread`, which is null in a copy.
class Ordering {
 public:
  explicit Ordering(const Thread* thread)
      : thread_(thread), actor_(thread != nullptr ? thread->actor : launch_.first) {}

  Actor actor() const { return actor_; }
  bool is_own_launch(const Visit& visit) const { return visit.actor >= launch_.first; }

  bool follows(const Visit& visit) const {
    if (!is_own_launch(visit)) return timeline_.precedes_current(visit.actor);
    if (visit.actor == actor_) return true;
    if (thread_->is_in_team) {
      const Actor theirs = visit.actor - launch_.first;
      const Actor mine = actor_ - launch_.first;
      const auto lanes = static_cast<Actor>(launch_.vector_length);
      if (theirs / actors_per_team == mine / actors_per_team && visit.tick < thread_->team_synced) return true;
      if (theirs / lanes == mine / lanes && visit.tick < thread_->lanes_synced) return true;
    }
    return thread_->has_used_atomic && launch_.publishers.contains(visit.actor);
  }

  bool conflicts(const Access& access, const Visit& visit) const {
    return !(access.is_atomic() && visit.is_atomic) && !follows(visit);
  }

 private:
  Timeline& timeline_ = Timeline::get();
  const Launch& launch_ = timeline_.current();
  const Thread* thread_;
  Actor actor_;
};

void record_read(const Access& access, Block& block, Cell& cell, const Ordering& ordering) {
  if (ordering.conflicts(access, cell.writer) && !block.allows_races)
    report_race(access, block, ordering.actor(), cell.writer, true);
  if (!ordering.follows(cell.reader)) {
    if (ordering.is_own_launch(cell.reader) && (!cell.reader.is_atomic || access.is_atomic())) return;
    if (!ordering.is_own_launch(cell.reader)) block.shadow.set_other_reader(cell, cell.reader.actor);
  }
  cell.reader = {ordering.actor(), access.is_atomic(), tick};
}

void record_write(const Access& access, Block& block, Cell& cell, const Ordering& ordering) {
  if (block.allows_races) {
    cell.writer = {ordering.actor(), access.is_atomic(), tick};
    return;
  }
  if (ordering.conflicts(access, cell.writer)) {
    if (access.is_atomic() || cell.writer.is_atomic || !ordering.is_own_launch(cell.writer))
      report_race(access, block, ordering.actor(), cell.writer, true);
    if (!doubtful)
      doubtful = {access, &block, cell.writer, ordering.actor(), std::string(access.address, access.bytes)};
  } else {
    for (const Visit& reader : {cell.reader, Visit{block.shadow.other_reader(cell), 0, 0}})
      if (ordering.conflicts(access, reader)) report_race(access, block, ordering.actor(), reader, false);
    // Of atomic updates that are not ordered, the earliest is kept, for the same reason as the earliest reader.
    if (ordering.is_own_launch(cell.writer) && !ordering.follows(cell.writer)) return;
  }
  cell.writer = {ordering.actor(), access.is_atomic(), tick};
}

/// Finds the block, and reports an access that is not wholly inside one.
Block& block_of(const Access& access) {
  Block* const block = Arena::get().find(access.address);
  if (block == nullptr || access.address + access.bytes > block->data + block->bytes) report_stray(access, block);
  return *block;
}

void record(const Access& access, Block& block, const Thread* thread) {
  const Ordering ordering(thread);
  const std::span<Cell> cells = block.shadow.cells(access.address - block.data, access.bytes);
  // A struct may be copied whole with some members unset, and memcpy writes unseen, so both tests have to agree.
  if (access.kind != Access::write && cells[0].writer.actor == 0 && !Timeline::get().current().is_copy &&
      std::ranges::all_of(cells, [](const Cell& cell) { return cell.writer.actor == 0; }) &&
      is_poisoned(access.address, access.bytes))
    report_uninitialised(access, block);
  for (Cell& cell : cells) {
    if (access.writes())
      record_write(access, block, cell, ordering);
    else
      record_read(access, block, cell, ordering);
  }
}

void check_host_access(const Access& access) {
  const DeviceTurn turn;
  Block& block = block_of(access);
  if (block.kind == gpu::Memory::device) report_host_on_device(access, block);
  if (block.allows_races) return;
  const Timeline& timeline = Timeline::get();
  for (const Cell& cell : block.shadow.cells(access.address - block.data, access.bytes)) {
    if (!timeline.precedes_host(cell.writer.actor)) report_unfenced(access, block, cell.writer.actor, true);
    for (const Actor reader : {Actor{cell.reader.actor}, block.shadow.other_reader(cell)})
      if (access.writes() && !timeline.precedes_host(reader)) report_unfenced(access, block, reader, false);
  }
}

}  // namespace

void begin_kernel(const KernelArguments& given) {
  arguments = given;
  tick = 0;
}

Tick& current_tick() { return tick; }

void check_reach(const Access& access) {
  if (contains(arguments.body, access.address) || contains(arguments.algorithm, access.address)) return;
  const Busy busy;
  const auto holds_address = [&](std::span<const char> range) { return contains(range, access.address); };
  if (std::ranges::none_of(static_storage, holds_address) && !find_static_storage(access.address))
    report_kernel_on_host(access);
}

void check_arena_access(const Access& given) {
  Thread* const thread = host_thread.running;
  if (thread == nullptr) return check_host_access(given);
  const Busy busy;
  Block& block = block_of(given);
  Arena::get().open(block);
  // Shared memory also holds what Heddle's own collectives exchange.
  const bool is_scratch =
      thread->is_in_team && contains({thread->team.scratch[0], thread->team.scratch_bytes[0]}, given.address);
  if (!thread->is_in_body || (block.data == shared_memory_block() && !is_scratch)) {
    // Heddle's algorithms keep their own order, but what they write, such as a result, belongs to this launch.
    if (given.writes() && block.is_view) check_copy_access(given);
    return;
  }
  Access access = given;
  if (thread->holds_atomic_lock) access.kind = given.writes() ? Access::atomic_write : Access::atomic_read;
  thread->has_used_atomic |= access.is_atomic();
  if (access.writes()) settle_stores();
  record(access, block, thread);
}

void check_copy_access(const Access& access) {
  Block& block = block_of(access);
  Arena::get().open(block);
  const Ordering ordering(nullptr);
  const Visit visit{ordering.actor(), 0, 0};
  for (Cell& cell : block.shadow.cells(access.address - block.data, access.bytes)) {
    const auto check = [&](const Visit& earlier, bool wrote) {
      if (!block.allows_races && !ordering.is_own_launch(earlier) && !ordering.follows(earlier))
        report_race(access, block, visit.actor, earlier, wrote);
    };
    check(cell.writer, true);
    if (access.writes()) {
      check(cell.reader, false);
      check({block.shadow.other_reader(cell), 0, 0}, false);
      cell = {visit, {}};
    } else {
      record_read(access, block, cell, ordering);
    }
  }
}

void settle_stores() {
  if (!doubtful) return;
  const Busy busy;
  const DoubtfulStore& store = *doubtful;
  if (std::memcmp(store.access.address, store.before.data(), store.access.bytes) != 0)
    report_race(store.access, *store.block, store.actor, store.earlier, true);
  doubtful.reset();
}

}  // namespace heddle::check
