#include <heddle/base/error.hpp>
#include <heddle/host/fibres.hpp>

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

// Null unless the program runs under a sanitizer, which has to be told of every change of stack.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __tsan_create_fiber
#pragma weak __tsan_destroy_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber

namespace heddle::host {
namespace {

struct Fibre {
  ucontext_t context{};
  const void* stack = nullptr;
  std::size_t stack_bytes = 0;
  bool finished = false;
  void* thread_sanitizer_state = nullptr;
};

/// Address space whose pages are mapped as they are touched, above a guard that catches overflow.
class Stack {
 public:
  static constexpr std::size_t guard_bytes = std::size_t{64} << 10;
  static constexpr std::size_t bytes = std::size_t{1} << 20;

  Stack() : memory_(mmap(nullptr, guard_bytes + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (memory_ == MAP_FAILED || mprotect(bottom(), bytes, PROT_READ | PROT_WRITE) != 0)
      detail::fail("the system has no room for a team member's stack. Use a smaller team, or AUTO.");
  }
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() { munmap(memory_, guard_bytes + bytes); }

  char* bottom() const { return static_cast<char*>(memory_) + guard_bytes; }

 private:
  void* memory_;
};

thread_local std::vector<std::unique_ptr<Stack>> spare_stacks;

/// Unwinds the members of a team in which another has thrown.
struct Cancelled {};

}  // namespace

class Fibres::Team {
 public:
  Team(int size, Member member, const void* context) : size_(size), member_(member), context_(context) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    std::ranges::move(stacks_, std::back_inserter(spare_stacks));
    if (&__tsan_destroy_fiber != nullptr && !fibres_.empty())
      for (int rank = host_ + 1; rank < size_; ++rank) __tsan_destroy_fiber(fibres_[rank].thread_sanitizer_state);
  }

  void run() {
    while (fibres_.empty() && current_ < size_ && !error_) {
      run_member();
      if (fibres_.empty()) ++current_;
    }
    if (!fibres_.empty()) {
      // The member on the thread's own stack is done, and waits here for the others.
      fibres_[host_].finished = true;
      pass_on();
    }
    if (error_) std::rethrow_exception(error_);
  }

  void barrier() {
    if (fibres_.empty()) start_fibres();
    pass_on();
    if (error_) throw Cancelled();
  }

  void* const* meet(void* offered) {
    offers_.resize(size_);
    offers_[current_] = offered;
    ++offer_count_;
    const std::uint64_t meeting = meetings_;
    barrier();
    if (meeting != meetings_) return nullptr;
    ++meetings_;
    if (const int arrived = std::exchange(offer_count_, 0); arrived != size_)
      detail::fail("only %d of a team's %d threads reached a collective, which all must call.", arrived, size_);
    return offers_.data();
  }

 private:
  void run_member() {
    try {
      Fibres handle(*this);
      member_(context_, current_, handle);
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): the cause is in error_.
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
  }

  void start_fibres() {
    std::vector<Fibre> fibres(size_);
    for (int rank = current_ + 1; rank < size_; ++rank) prepare(fibres[rank]);
    fibres_ = std::move(fibres);
    host_ = current_;
    if (&__tsan_create_fiber != nullptr)
      for (int rank = host_; rank < size_; ++rank)
        fibres_[rank].thread_sanitizer_state = rank == host_ ? __tsan_get_current_fiber() : __tsan_create_fiber(0);
  }

  void prepare(Fibre& fibre) {
    if (spare_stacks.empty()) spare_stacks.push_back(std::make_unique<Stack>());
    stacks_.push_back(std::move(spare_stacks.back()));
    spare_stacks.pop_back();
    getcontext(&fibre.context);
    fibre.stack = fibre.context.uc_stack.ss_sp = stacks_.back()->bottom();
    fibre.stack_bytes = fibre.context.uc_stack.ss_size = Stack::bytes;
    makecontext(&fibre.context, &enter, 0);
  }

  static void enter() {
    Team& team = *switching_team;
    team.arrive(nullptr);
    if (!team.error_) team.run_member();
    team.fibres_[team.current_].finished = true;
    team.pass_on();
  }

  /// Switches to the next member that has work left, or to the host once none has.
  void pass_on() {
    int next = current_;
    do next = next + 1 < size_ ? next + 1 : host_;
    while (fibres_[next].finished && next != current_);
    if (fibres_[next].finished) next = host_;
    if (next == current_) return;

    const bool comes_back = !fibres_[current_].finished || current_ == host_;
    previous_ = std::exchange(current_, next);
    switching_team = this;
    void* sanitizer_state = nullptr;
    if (&__sanitizer_start_switch_fiber != nullptr)
      __sanitizer_start_switch_fiber(comes_back ? &sanitizer_state : nullptr, fibres_[next].stack,
                                     fibres_[next].stack_bytes);
    if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(fibres_[next].thread_sanitizer_state, 0);
    swapcontext(&fibres_[previous_].context, &fibres_[next].context);
    arrive(sanitizer_state);
  }

  void arrive(void* sanitizer_state) {
    if (&__sanitizer_finish_switch_fiber != nullptr)
      __sanitizer_finish_switch_fiber(sanitizer_state, &fibres_[previous_].stack, &fibres_[previous_].stack_bytes);
  }

  static inline thread_local Team* switching_team = nullptr;

  int size_;
  Member member_;
  const void* context_;
  int current_ = 0;
  int previous_ = 0;
  int host_ = 0;  // The member on the thread's own stack.
  std::vector<Fibre> fibres_;
  std::vector<std::unique_ptr<Stack>> stacks_;
  std::vector<void*> offers_;
  int offer_count_ = 0;
  std::uint64_t meetings_ = 0;
  std::exception_ptr error_;
};

void Fibres::run(int team_size, Member member, const void* context) { Team(team_size, member, context).run(); }
void Fibres::barrier() { team_.barrier(); }
void* const* Fibres::meet(void* offered) { return team_.meet(offered); }

}  // namespace heddle::host
