// The stacks that CPU kernels run on.
#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::host {

/// The one that this thread is on: its own, or a team member's.
detail::AddressRange& current_stack();

/// The part of it that is deeper than `frame`.
inline detail::AddressRange stack_below(const void* frame) {
  const detail::AddressRange stack = current_stack();
  return {stack.first, stack.holds(frame) ? reinterpret_cast<std::uintptr_t>(frame) - stack.first : 0};
}

/// Stacks for the members of a team, as large as the thread's own. Their pages are mapped as they are touched.
class MemberStacks {
 public:
  /// Takes the thread's spare stacks if they will do. `least_bytes` is what a member is known to need.
  MemberStacks(int count, std::size_t least_bytes);
  MemberStacks(const MemberStacks&) = delete;
  MemberStacks& operator=(const MemberStacks&) = delete;
  ~MemberStacks();

  detail::AddressRange operator[](int member) const;

 private:
  class Mapping;
  struct Spare;

  Mapping* mapping_;
};

}  // namespace heddle::host
