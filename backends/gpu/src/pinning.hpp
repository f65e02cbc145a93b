// Pins host views that keep being copied. Pinning costs several copies, so it waits until those have been made.
#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::gpu {

/// Counts a copy to or from an allocation in HostSpace. A device must be current.
void pin_if_copied_often(const detail::Allocation& allocation, std::size_t bytes_copied);

/// Whether either address lies in an allocation that was pinned so.
bool is_either_auto_pinned(const void* to, const void* from);

}  // namespace heddle::gpu
