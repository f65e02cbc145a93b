// Judges each access to memory.
#pragma once
#include <heddle/check/vendor.hpp>

#include "arena.hpp"

namespace heddle::check {

/// Memory of the host's that a kernel is given, and so may read.
struct KernelArguments {
  std::span<const char> algorithm;
  std::span<const char> body;
};
void begin_kernel(const KernelArguments& given);

Tick& current_tick();

void check_arena_access(const Access& given);
/// Reports unless a kernel may touch this address outside the arena.
void check_reach(const Access& access);
/// For the current launch, which is a copy.
void check_copy_access(const Access& access);
/// A store that meets another's is a race only if it changes the value, which shows once it has been made.
void settle_stores();

/// Called before each load and store of instrumented code.
inline void check_access(const Access& access) {
  if (Arena::holds(access.address)) {
    if (!host_thread.is_busy && !host_thread.is_dry_run) check_arena_access(access);
  } else if (const Thread* thread = checked_thread()) {
    if (static_cast<std::size_t>(access.address - thread->stack.data()) >= thread->stack.size()) check_reach(access);
  }
}

}  // namespace heddle::check
