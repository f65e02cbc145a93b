#pragma once
#include <heddle/host/backend.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/view/strided_copy.hpp>

namespace heddle {

struct NewInstance {};

/// Runs everything on the calling thread.
class Serial : public host::BackendBase<Serial> {
 public:
  Serial() = default;
  /// A queue of its own.
  explicit Serial(NewInstance /*tag*/) : id_(host::QueueId::make()) {}

  static constexpr const char* name() { return "Serial"; }
  static constexpr int thread_count() { return 1; }
  static Serial split(double /*share*/) { return Serial(NewInstance()); }
  void fork(int workers, const host::Task& task) const;
  void fence(std::string_view label = {}) const;
  unsigned impl_instance_id() const { return id_.instance(); }

  // Kokkos's names, which programs use to index a buffer for each thread.
  HEDDLE_FUNCTION static constexpr int impl_hardware_thread_id() { return 0; }
  static constexpr int impl_max_hardware_threads() { return 1; }
  static constexpr int impl_thread_pool_size(int /*depth*/ = 0) { return 1; }

  friend bool operator==(const Serial& a, const Serial& b) { return a.id_ == b.id_; }

 private:
  host::QueueId id_ = host::QueueId::sequential();
};

}  // namespace heddle

extern HEDDLE_COPY_KERNELS(heddle::Serial);
