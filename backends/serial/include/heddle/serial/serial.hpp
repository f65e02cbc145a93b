#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

/// Runs everything on the calling thread.
class Serial : public host::BackendBase<Serial> {
 public:
  static constexpr const char* name() { return "Serial"; }
  static constexpr int thread_count() { return 1; }
  static Serial split(double /*share*/) { return {}; }
  static void fork(int /*workers*/, const host::Task& task) { task({.rank = 0, .count = 1}); }

  friend bool operator==(const Serial& /*unused*/, const Serial& /*unused*/) { return true; }
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::Serial);
