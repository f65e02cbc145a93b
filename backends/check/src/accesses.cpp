#include "accesses.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "report.hpp"
#include "timeline.hpp"

namespace heddle::check {
namespace {

KernelArguments arguments;
Tick tick = 0;

/// The program's constants, globals and thread-locals, as far as they have been met.
struct Segment {
  std::span<const char> bytes;
  bool is_thread_local;
};
std::vector<Segment>& static_storage() {
  static auto* const never_destroyed = new std::vector<Segment>;
  return *never_destroyed;
}

struct DoubtfulStore {
  Access access;
  const Block* block;
  Visit earlier;
  Actor actor;
  const std::string* before;  // A plain pointer, so that kernels may still run while globals are destroyed.
};
constinit std::optional<DoubtfulStore> doubtful;

bool contains(std::span<const char> range, const char* address) {
  return static_cast<std::size_t>(address - range.data()) < range.size();
}

bool find_static_storage(const char* address) {
  const auto search = [](dl_phdr_info* image, std::size_t /*size*/, void* wanted) {
    for (const auto& segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const void* const loaded = reinterpret_cast<void*>(image->dlpi_addr + segment.p_vaddr);
      const void* const first = segment.p_type == PT_TLS ? image->dlpi_tls_data : loaded;
      const std::span range(static_cast<const char*>(first), segment.p_memsz);
      if (first == nullptr || !contains(range, static_cast<const char*>(wanted))) continue;
      static_storage().push_back({range, segment.p_type == PT_TLS});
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
    return thread_->has_used_atomic && launch_.publishers.contains(launch_.party_of(visit.actor));
  }

 private:
  Timeline& timeline_ = Timeline::get();
  const Launch& launch_ = timeline_.current();
  const Thread* thread_;
  Actor actor_;
};

/// Calls `visit(earlier, kind)` for each of a cell's visits that an access would race with, were they not ordered.
template <class Visitor>
void for_each_rival(const Access& access, const Block& block, const Cell& cell, const Visitor& visit) {
  visit(cell.writer, Access::write);
  if (access.writes()) visit(cell.reader, Access::read);
  const RareVisits* const rare = block.shadow.find_rare(cell);
  if (rare == nullptr) return;
  if (access.writes()) visit(rare->other_reader, Access::read);
  if (!access.is_atomic()) visit(rare->atomic_writer, Access::atomic_write);
  if (access.kind == Access::write) visit(rare->atomic_reader, Access::atomic_read);
}

void remember(const Access& access, Block& block, Cell& cell, const Ordering& ordering) {
  const Visit now{ordering.actor(), tick};
  if (access.kind == Access::write) {
    cell.writer = now;
    return;
  }
  Visit& kept = !access.is_atomic() ? cell.reader
                : access.writes()   ? block.shadow.rare(cell).atomic_writer
                                    : block.shadow.rare(cell).atomic_reader;
  if (!ordering.follows(kept)) {
    if (ordering.is_own_launch(kept)) return;
    if (!access.is_atomic()) block.shadow.rare(cell).other_reader = kept;
  }
  kept = now;
}

void check_cell(const Access& access, Block& block, Cell& cell, const Ordering& ordering) {
  bool is_second_store = false;
  if (!block.allows_races) {
    for_each_rival(access, block, cell, [&](const Visit& earlier, Access::Kind kind) {
      if (is_second_store || ordering.follows(earlier)) return;
      is_second_store = access.kind == Access::write && kind == Access::write && ordering.is_own_launch(earlier);
      if (!is_second_store) report_race(access, block, ordering.actor(), earlier, kind);
      if (!doubtful)
        doubtful = {access, &block, earlier, ordering.actor(), new std::string(access.address, access.bytes)};
    });
  }
  remember(access, block, cell, ordering);
}

bool is_unwritten(const Block& block, std::span<const Cell> cells) {
  return std::ranges::all_of(cells, [&](const Cell& cell) {
    const RareVisits* const rare = cell.writer.actor == 0 ? block.shadow.find_rare(cell) : nullptr;
    return cell.writer.actor == 0 && (rare == nullptr || rare->atomic_writer.actor == 0);
  });
}

bool checks_uninitialised() {
  static const bool is_wanted = !is_switched_off("HEDDLE_CHECK_UNINITIALISED");
  return is_wanted && !Timeline::get().current().is_copy;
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
  if (access.kind != Access::write && is_unwritten(block, cells) && is_poisoned(access.address, access.bytes) &&
      checks_uninitialised())
    report_uninitialised(access, block);
  for (Cell& cell : cells) check_cell(access, block, cell, ordering);
}

void check_host_access(const Access& access) {
  const DeviceTurn turn;
  Block& block = block_of(access);
  if (block.kind == gpu::Memory::device) report_host_on_device(access, block);
  const Timeline& timeline = Timeline::get();
  // An atomic is no more use to the host than a plain access: the kernel may not have started.
  const Access plain{access.address, access.bytes, access.writes() ? Access::write : Access::read};
  for (Cell& cell : block.shadow.cells(access.address - block.data, access.bytes)) {
    for_each_rival(plain, block, cell, [&](const Visit& earlier, Access::Kind kind) {
      if (!block.allows_races && !timeline.precedes_host(earlier.actor))
        report_unfenced(access, block, earlier.actor, kind);
    });
    if (access.writes()) cell.writer = {the_host, 0};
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
  const auto holds_address = [&](const Segment& segment) { return contains(segment.bytes, access.address); };
  if (std::ranges::none_of(static_storage(), holds_address) && !find_static_storage(access.address))
    report_kernel_on_host(access);
  // A read may be of a constant, which a GPU would have too.
  const bool needs_the_host = access.kind == Access::write || access.kind == Access::touch;
  if (needs_the_host && !std::ranges::find_if(static_storage(), holds_address)->is_thread_local)
    report_kernel_on_host(access);
}

void check_arena_access(const Access& given) {
  Thread* const thread = host_thread.running;
  if (thread == nullptr) return check_host_access(given);
  const Busy busy;
  Block& block = block_of(given);
  if (block.kind == gpu::Memory::device && block.device != Timeline::get().current().device)
    report_other_device(given, block);
  Arena::get().open(block);
  // Shared memory also holds what Heddle's own collectives exchange.
  const bool is_scratch =
      thread->is_in_team && contains({thread->team.scratch[0], thread->team.scratch_bytes[0]}, given.address);
  if (!thread->is_in_body || (&block == &Arena::get().shared_memory() && !is_scratch)) {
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
  for (Cell& cell : block.shadow.cells(access.address - block.data, access.bytes)) {
    for_each_rival(access, block, cell, [&](const Visit& earlier, Access::Kind kind) {
      if (!block.allows_races && !ordering.is_own_launch(earlier) && !ordering.follows(earlier))
        report_race(access, block, ordering.actor(), earlier, kind);
    });
    if (access.writes()) cell.reader = {};
    remember(access, block, cell, ordering);
  }
}

void settle_stores() {
  if (!doubtful) return;
  const Busy busy;
  const DoubtfulStore& store = *doubtful;
  if (std::memcmp(store.access.address, store.before->data(), store.access.bytes) != 0)
    report_race(store.access, *store.block, store.actor, store.earlier, Access::write);
  delete store.before;
  doubtful.reset();
}

}  // namespace heddle::check
