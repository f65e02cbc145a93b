// Waiting for other threads on a device whose waves run in lock step.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

HEDDLE_FUNCTION constexpr bool runs_in_lock_step() {
  HEDDLE_ON_HOST(return false;)
  HEDDLE_ON_DEVICE(return vendor::runs_in_lock_step;)
}

/// Whether it holds for this thread, or for any that runs in lock step with it. As a loop's condition it keeps them
/// together, since a lane that had left the loop could not release what its neighbours still wait for.
HEDDLE_FORCEINLINE_FUNCTION bool any_in_step(bool holds) {
  HEDDLE_ON_HOST(return holds;)
  HEDDLE_ON_DEVICE(return vendor::must_keep_pace(holds);)
}

}  // namespace heddle::detail
