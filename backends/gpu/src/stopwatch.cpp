// Times a queue's work with events.
#include <heddle/base/timer.hpp>

#include "device.hpp"

namespace heddle::gpu {
namespace {

/// An event, and when its device reached it by the host's clock.
struct TimeOrigin {
  runtime::Event event;
  double time;
};

struct Mark {
  const Device& device;
  runtime::Event event;
};

/// The device must be current. Tools call one thread at a time.
TimeOrigin& origin_of(const Device& device) {
  static auto* const origins = new std::map<const Device*, TimeOrigin>;
  if (!origins->contains(&device)) {
    const OwnStream idle;
    runtime::Event event = runtime::mark(idle.get());
    runtime::await(event);
    (*origins)[&device] = {event, Timer::now()};
  }
  return (*origins)[&device];
}

void* mark_queue(const void* queue) {
  const Queue::State& state = static_cast<const Queue*>(queue)->state();
  const DeviceGuard guard(state.device.context());
  origin_of(state.device);
  return new Mark{state.device, runtime::mark(state.stream)};
}

bool is_mark_reached(void* given) {
  const Mark& mark = *static_cast<Mark*>(given);
  const DeviceGuard guard(mark.device.context());
  return runtime::is_reached(mark.event);
}

Stopwatch::Period read_marks(void* first, void* second) {
  auto *const begin = static_cast<Mark*>(first), *const end = static_cast<Mark*>(second);
  const DeviceGuard guard(begin->device.context());
  TimeOrigin& origin = origin_of(begin->device);
  runtime::await(end->event);
  const double start = origin.time + runtime::seconds_between(origin.event, begin->event);
  const double seconds = runtime::seconds_between(begin->event, end->event);
  // The runtime measures in float, so the origin moves along to stay near.
  constexpr double far = 0.1;
  if (start - origin.time > far) {
    std::swap(origin.event, begin->event);
    origin.time = start;
  }
  for (const Mark* mark : {begin, end}) {
    runtime::destroy_event(mark->event);
    delete mark;
  }
  return {start, seconds};
}

}  // namespace

Stopwatch Queue::stopwatch() const { return {this, state().id, &mark_queue, &is_mark_reached, &read_marks}; }

}  // namespace heddle::gpu
