// Pins host views that keep being copied. Pinning costs several copies, so a view has to earn it.
#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::gpu {

/// Counts a copy to or from an allocation in HostSpace.
void pin_if_earned(const detail::Allocation& allocation, std::size_t bytes_copied);

/// Whether either address lies in an allocation that was pinned so.
bool either_has_earned_pinning(const void* to, const void* from);

}  // namespace heddle::gpu
