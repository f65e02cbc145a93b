#include <heddle/base/error.hpp>
#include <heddle/host/fibres.hpp>

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>
#include <ucontext.h>

#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "stacks.hpp"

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
  detail::AddressRange stack;
  detail::AddressRange kernel_stack;  // The part of it that the kernel's calls use.
  bool finished = false;
  void* thread_sanitizer_state = nullptr;
};

void* lowest_address(detail::AddressRange stack) {
  return reinterpret_cast<void*>(stack.first);  // NOLINT(performance-no-int-to-ptr)
}

thread_local constinit void* switching_team = nullptr;

/// Unwinds the members of a team in which another has thrown.
struct Cancelled {};

}  // namespace

class Fibres::Team {
 public:
  Team(int size, Member member, const void* context) : size_(size), member_(member), context_(context) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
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
    Fibre& first = fibres[current_];
    first.stack = current_stack();
    first.kernel_stack = detail::running_kernel.stack;
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const std::size_t depth =
        first.kernel_stack.size == 0 ? 0 : first.kernel_stack.first + first.kernel_stack.size - here;
    stacks_.emplace(size_ - 1, 2 * depth);
    for (int rank = current_ + 1; rank < size_; ++rank) prepare(fibres[rank], (*stacks_)[rank - 1]);
    fibres_ = std::move(fibres);
    host_ = current_;
    if (&__tsan_create_fiber != nullptr)
      for (int rank = host_; rank < size_; ++rank)
        fibres_[rank].thread_sanitizer_state = rank == host_ ? __tsan_get_current_fiber() : __tsan_create_fiber(0);
  }

  static void prepare(Fibre& fibre, detail::AddressRange stack) {
    fibre.stack = fibre.kernel_stack = stack;
    getcontext(&fibre.context);
    fibre.context.uc_stack.ss_sp = lowest_address(stack);
    fibre.context.uc_stack.ss_size = stack.size;
    makecontext(&fibre.context, &enter, 0);
  }

  static void enter() {
    Team& team = *static_cast<Team*>(switching_team);
    arrive(nullptr);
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
    const int previous = std::exchange(current_, next);
    switching_team = this;
    current_stack() = fibres_[next].stack;
    detail::running_kernel.stack = fibres_[next].kernel_stack;
    void* sanitizer_state = nullptr;
    if (&__sanitizer_start_switch_fiber != nullptr)
      __sanitizer_start_switch_fiber(comes_back ? &sanitizer_state : nullptr, lowest_address(fibres_[next].stack),
                                     fibres_[next].stack.size);
    if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(fibres_[next].thread_sanitizer_state, 0);
    swapcontext(&fibres_[previous].context, &fibres_[next].context);
    arrive(sanitizer_state);
  }

  static void arrive(void* sanitizer_state) {
    if (&__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(sanitizer_state, nullptr, nullptr);
  }

  int size_;
  Member member_;
  const void* context_;
  int current_ = 0;
  int host_ = 0;  // The member on the thread's own stack.
  std::vector<Fibre> fibres_;
  std::optional<MemberStacks> stacks_;
  std::vector<void*> offers_;
  int offer_count_ = 0;
  std::uint64_t meetings_ = 0;
  std::exception_ptr error_;
};

void Fibres::run(int team_size, Member member, const void* context) { Team(team_size, member, context).run(); }
void Fibres::barrier() { team_.barrier(); }
void* const* Fibres::meet(void* offered) { return team_.meet(offered); }

}  // namespace heddle::host
