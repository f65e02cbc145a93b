#include "scheduler.hpp"

#include <heddle/space/backend.hpp>

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdlib>
#include <ranges>
#include <vector>

#include "accesses.hpp"
#include "report.hpp"

namespace heddle::check {
namespace {

namespace context = boost::context;

/// Hands out guarded stacks, the most recently used first, and never frees them.
struct ReusedStack {
  static std::vector<context::stack_context>& spare_stacks() {
    static auto* const stacks = new std::vector<context::stack_context>;
    return *stacks;
  }

  static context::stack_context take() {
    auto& spare = spare_stacks();
    if (spare.empty()) return context::protected_fixedsize_stack(std::size_t{8} << 20).allocate();
    const context::stack_context stack = spare.back();
    spare.pop_back();
    return stack;
  }
  static void deallocate(const context::stack_context& stack) { spare_stacks().push_back(stack); }
};

/// Threads [first, first + count) of the block.
struct Group {
  int first = 0;
  int count = 0;
  bool orders_memory = false;
  friend bool operator==(const Group&, const Group&) = default;
};

struct Fibre : Thread {
  context::fiber continuation;
  bool has_started = false;
  bool is_waiting = false;
  Group group;        // That it waits for.
  unsigned word = 0;  // What it offers there, and then what it gets.
  int source = 0;
};

class BlockRun {
 public:
  BlockRun(const vendor::EntryPoint& entry, const gpu::Grid& launched, const void* algorithm, const void* body)
      : grid(launched), entry_(entry), algorithm_(algorithm), body_(body), fibres_(launched.threads) {}

  /// Always resumes the lowest thread that can run, so that teams which share a block run one after another.
  void run() {
    for (int index = 0; index < grid.threads; ++index) {
      fibres_[index] = {};
      fibres_[index].index = index;
    }
    for (next_ = 0; next_ < grid.threads;) {
      Fibre& fibre = fibres_[next_++];
      if (fibre.is_waiting || (fibre.has_started && !fibre.continuation)) continue;
      host_thread.running = &fibre;
      fibre.continuation = (fibre.has_started ? std::move(fibre.continuation) : start(fibre)).resume();
    }
    if (const auto stuck = std::ranges::find(fibres_, true, &Fibre::is_waiting); stuck != fibres_.end())
      report_stuck(*stuck);
  }

  /// Waits for the whole group. Returns the word of the thread `source`, or if that is negative, the OR of all.
  unsigned meet(const Group& group, unsigned word, int source) {
    settle_stores();
    auto& me = static_cast<Fibre&>(*host_thread.running);
    if (me.index < group.first || me.index >= group.first + group.count || group.first + group.count > grid.threads ||
        (source >= 0 && (source < group.first || source >= group.first + group.count)))
      report("a wave operation names lanes outside its group",
             {"This is a fault in Heddle, such as an assumed wave width."});
    me.is_waiting = true;
    me.group = group;
    me.word = word;
    me.source = source;
    // Threads mostly arrive in rising order, so a search from the top ends at once for all but the last.
    const std::span members(&fibres_[group.first], group.count);
    if (std::ranges::all_of(std::views::reverse(members),
                            [&](const Fibre& other) { return other.is_waiting && other.group == group; }))
      release(members, group);
    scheduler_ = std::move(scheduler_).resume();
    me.barrier_file = nullptr;
    return me.word;
  }

  const gpu::Grid grid;
  char* const shared_memory = Arena::get().shared_memory().data;
  int number = 0;

 private:
  context::fiber start(Fibre& fibre) {
    const context::stack_context stack = ReusedStack::take();
    fibre.stack = {static_cast<const char*>(stack.sp) - stack.size, stack.size};
    fibre.has_started = true;
    return {std::allocator_arg, context::preallocated(stack.sp, stack.size, stack), ReusedStack(),
            [this](context::fiber&& scheduler) {
              scheduler_ = std::move(scheduler);
              run_thread();
              return std::move(scheduler_);
            }};
  }

  void run_thread() {
    try {
      host_thread.is_busy = false;
      entry_.run(algorithm_, body_);
      host_thread.is_busy = true;
    } catch (const std::exception& error) {
      const Busy busy;
      report_exception(error.what());
    }
  }

  void release(std::span<Fibre> members, const Group& group) {
    unsigned any = 0;
    bool any_used_atomic = false;
    unsigned words[max_team_size];
    for (const Fibre& member : members) {
      const Fibre& first = members.front();
      if (member.is_in_body != first.is_in_body || member.team.league_rank != first.team.league_rank ||
          (member.barrier_file == nullptr) != (first.barrier_file == nullptr) ||
          (first.barrier_file != nullptr && member.barrier_line != first.barrier_line)) {
        const bool first_is_behind = first.is_in_body && first.team.league_rank <= member.team.league_rank;
        report_divergence(first_is_behind ? first : member, first_is_behind ? member : first, true);
      }
      any_used_atomic |= member.has_used_atomic;
      any |= words[member.index] = member.word;
    }
    const Tick tick = group.orders_memory ? ++current_tick() : 0;
    for (Fibre& member : members) {
      member.word = member.source < 0 ? any : words[member.source];
      member.is_waiting = false;
      if (!group.orders_memory) continue;
      member.has_used_atomic = any_used_atomic;
      member.lanes_synced = tick;
      if (group.count >= member.team.threads) member.team_synced = tick;
    }
    next_ = group.first;
  }

  [[noreturn]] void report_stuck(const Fibre& stuck) const {
    const std::span members(&fibres_[stuck.group.first], stuck.group.count);
    const auto& absent = *std::ranges::find_if(
        members, [&](const Fibre& other) { return !other.is_waiting || other.group != stuck.group; });
    if (!stuck.is_in_body && absent.is_waiting) report_divergence(absent, stuck, true);
    report_divergence(stuck, absent, absent.is_waiting);
  }

  const vendor::EntryPoint& entry_;
  const void* algorithm_;
  const void* body_;
  std::vector<Fibre> fibres_;
  context::fiber scheduler_;
  int next_ = 0;  // No thread below this can run.
};

BlockRun* block = nullptr;

unsigned meet(const Group& group, unsigned word, int source) {
  // A dry run has one thread, which meets nobody.
  if (host_thread.is_dry_run) return word;
  const Busy busy;
  return block->meet(group, word, source);
}

int first_of_wave() { return vendor::thread_index() / vendor::wave_width() * vendor::wave_width(); }

}  // namespace

void run_grid(const vendor::EntryPoint& entry, const gpu::Grid& grid, const void* algorithm, const void* body) {
  begin_kernel({{static_cast<const char*>(algorithm), entry.algorithm_bytes},
                {static_cast<const char*>(body), entry.body_bytes}});
  // Reaching past what the launch asked for is then out of bounds.
  Arena::get().shared_memory().bytes = grid.shared_bytes;
  const detail::RunningKernel outer =
      std::exchange(detail::running_kernel, {.closure = {}, .stack = {}, .is_on_device = true});
  BlockRun run(entry, grid, algorithm, body);
  block = &run;
  for (; run.number < grid.blocks; ++run.number) run.run();
  block = nullptr;
  host_thread.running = nullptr;
  detail::running_kernel = outer;
}

}  // namespace heddle::check

namespace heddle::vendor {

int wave_width() {
  static const int width = [] {
    const char* const variable = std::getenv("HEDDLE_CHECK_WAVE");
    const std::string_view given = variable == nullptr || *variable == '\0' ? "32" : variable;
    if (given != "32" && given != "64") detail::fail("HEDDLE_CHECK_WAVE is 32 or 64, not \"%s\".", variable);
    return given == "32" ? 32 : 64;
  }();
  return width;
}

int thread_index() { return check::host_thread.running->index; }
int block_index() { return check::block->number; }
int block_count() { return check::block->grid.blocks; }
char* shared_memory() { return check::block->shared_memory; }

bool sync_block_any(bool vote) { return check::meet({0, check::block->grid.threads, true}, vote ? 1 : 0, -1) != 0; }

void Lanes::sync() const { check::meet({check::first_of_wave() + first_, count_, true}, 0, -1); }

unsigned Lanes::shuffle(unsigned word, int source_lane) const {
  const int wave = check::first_of_wave();
  return check::meet({wave + first_, count_, false}, word, wave + source_lane);
}

}  // namespace heddle::vendor
