// Pins host views that keep being copied. Pinning costs several copies, so a view has to earn it.
#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::gpu {

/// Counts a copy to or from an allocation in HostSpace, and returns whether Heddle has pinned it.
bool pin_if_earned(const detail::Allocation& allocation, std::size_t bytes_copied);

}  // namespace heddle::gpu
