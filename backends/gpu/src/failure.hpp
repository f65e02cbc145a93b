// How the host learns that a device is past use. gpu/trap.hpp has a failing kernel's side.
#pragma once
#include <heddle/base/device_failure.hpp>
#include <heddle/gpu/device_globals.hpp>
#include <heddle/gpu/runtime.hpp>

namespace heddle::gpu {

/// The record must last as long as the process.
void watch_for_failure(const FailureRecord& record);
void throw_if_a_kernel_failed();

inline void refuse_inherited_runtime() {
  if (runtime::is_inherited()) [[unlikely]]
    detail::fail(
        "a child process cannot use the GPU that its parent has started. Fork before the first use of the GPU.");
}

/// For the kernel that this thread is launching.
LaunchTag tag_for_launch();

}  // namespace heddle::gpu
