// The parts of the CPU algorithms that do not depend on a body's type.
#include <heddle/host/backend.hpp>
#include <heddle/space/allocation.hpp>

#include <atomic>
#include <cstring>
#include <thread>

#include "stacks.hpp"

namespace heddle::host {

// Never inlined, as its frame is what parts the kernel's variables from its caller's.
[[gnu::noinline]] void Task::operator()(Worker worker) const {
  struct Restore {
    detail::RunningKernel outer = detail::running_kernel;
    ~Restore() { detail::running_kernel = outer; }
  } const restore;
  detail::running_kernel = {.closure = {reinterpret_cast<std::uintptr_t>(body), body_bytes},
                            .stack = stack_below(__builtin_frame_address(0)),
                            .has_begun = true};
  const detail::KernelScope scope(label);
  entry(job, body, worker);
}

Index leading_box(int rank, const Index* begin, const Index* end, Index flat, Index most, Index* first, Index* last) {
  Index size = 1;
  bool may_grow = true;
  for (int d = 0; d < rank; ++d) {
    const Index extent = end[d] - begin[d];
    first[d] = begin[d] + flat % extent;
    flat /= extent;
    const Index length = may_grow ? heddle::min(end[d] - first[d], most / size) : 1;
    last[d] = first[d] + length;
    size *= length;
    may_grow = may_grow && length == extent;
  }
  return size;
}

void MoveBytes::run(const detail::AnyBody& /*unused*/, Worker worker) const {
  const auto [begin, end] = detail::share_of(static_cast<Index>(bytes), worker.rank, worker.count);
  if (from == nullptr)
    std::memset(static_cast<char*>(to) + begin, 0, end - begin);
  else
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
}

TileSequencer::Participant::~Participant() {
  if (!finished_) std::atomic_ref(sequencer_.failed_).store(true, std::memory_order_relaxed);
}

bool TileSequencer::Participant::take(Index& tile) {
  tile = std::atomic_ref(sequencer_.next_).fetch_add(1, std::memory_order_relaxed);
  finished_ = tile >= sequencer_.tiles_;
  return !finished_;
}

bool TileSequencer::Participant::await_turn(Index tile) const {
  constexpr int spins_before_yielding = 4096;
  for (int spins = 0; std::atomic_ref(sequencer_.turn_).load(std::memory_order_acquire) != tile;) {
    if (std::atomic_ref(sequencer_.failed_).load(std::memory_order_relaxed)) return false;
    if (spins < spins_before_yielding)
      ++spins;
    else
      std::this_thread::yield();
  }
  return true;
}

void TileSequencer::Participant::pass_turn(Index tile) const {
  std::atomic_ref(sequencer_.turn_).store(tile + 1, std::memory_order_release);
}

TeamRunner::Scratch::~Scratch() {
  if (data != nullptr) HostSpace::deallocate(data, bytes);
}

TeamRunner::TeamRunner(const TeamShape& shape, MemberLoop loop) : loop_(loop) {
  context_.league_size = shape.league_size;
  context_.team_size = shape.team_size == TeamShape::automatic ? 1 : shape.team_size;
  for (int level = 0; level < scratch_levels; ++level) {
    context_.scratch_layout[level] = ScratchLayout(shape.scratch[level], false);
    auto& [data, bytes] = scratch_[level];
    bytes = context_.scratch_layout[level].bytes(context_.team_size);
    if (bytes == 0) continue;
    context_.scratch[level] = data = static_cast<char*>(HostSpace::allocate(bytes));
    if (data == nullptr) detail::fail("Host memory has no room for %zu bytes of level-%d scratch.", bytes, level);
  }
}

void TeamRunner::run(const void* body, detail::Interval teams, const void* results) {
  context_.results = results;
  context_.league_ranks = teams;
  if (context_.team_size == 1) return loop_(body, context_);
  const auto run_member = [&](int rank, Fibres& fibres) {
    MemberContext mine = context_;
    mine.team_rank = rank;
    mine.fibres = &fibres;
    loop_(body, mine);
  };
  for (Index team = teams.begin; team < teams.end; ++team) {
    context_.league_ranks = {team, team + 1};
    Fibres::run(
        context_.team_size,
        [](const void* member, int rank, Fibres& fibres) {
          (*static_cast<decltype(&run_member)>(member))(rank, fibres);
        },
        &run_member);
  }
}

void League::run(const void* body, Worker worker) const {
  TeamRunner runner(shape, loop);
  ChunkIterator chunks(ranks, worker);
  for (detail::Interval share = chunks.first(); share.begin < share.end; share = chunks.another())
    runner.run(body, {shape.first + share.begin, shape.first + share.end});
}

}  // namespace heddle::host
