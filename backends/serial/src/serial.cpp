#include <heddle/base/operation.hpp>
#include <heddle/serial/serial.hpp>

namespace heddle {

static_assert(TunedBackend<Serial>);

void Serial::fork(int /*workers*/, const host::Task& task) const {
  const host::QueueLock lock(id_);
  task({.rank = 0, .count = 1});
}

void Serial::fence(std::string_view label) const {
  detail::refuse_recording_a_wait();
  const detail::FenceScope scope(label, [&] { return detail::QueueTag::of(*this); });
  id_.wait();
}

}  // namespace heddle

HEDDLE_COPY_KERNELS(heddle::Serial);
