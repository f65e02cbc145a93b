// How a device thread fails. The first to do so leaves its message and its kernel's label for the host to throw.
// A vendor's header includes this after its intrinsics.
#pragma once
#include <heddle/gpu/device_globals.hpp>

namespace heddle::vendor {

#if HEDDLE_DEVICE_PASS
template <std::size_t Size>
HEDDLE_DEVICE void copy_text(char (&to)[Size], const char* from) {
  HEDDLE_UNROLL(1)
  for (std::size_t k = 0; k + 1 < Size && from[k] != '\0'; ++k) to[k] = from[k];
}

[[noreturn]] HEDDLE_DEVICE inline __attribute__((noinline)) void record_failure_and_halt(const char* message) {
  const gpu::DeviceGlobals globals = gpu::device_globals;
  // The others wait, as their halting could stop the first before it has finished.
  for (bool is_waiting = globals.failure != nullptr; must_keep_pace(is_waiting);) {
    const unsigned state = atomicCAS(globals.failure_state, 0, 1);
    if (state == 0) {
      const auto& tag = *static_cast<const gpu::LaunchTag*>(first_argument());
      if (tag.signature == gpu::LaunchTag::expected_signature) copy_text(globals.failure->kernel.label, tag.label);
      copy_text(globals.failure->message, message);
      fence_system();
      *static_cast<volatile unsigned*>(&globals.failure->is_written) = 1;
      fence_system();
      atomicExch(globals.failure_state, 2);
    }
    is_waiting = state == 1;
  }
  halt();
}
#endif

[[noreturn]] HEDDLE_INTRINSIC void trap([[maybe_unused]] const char* message) {
  HEDDLE_DEVICE_ONLY(record_failure_and_halt(message));
}

}  // namespace heddle::vendor
