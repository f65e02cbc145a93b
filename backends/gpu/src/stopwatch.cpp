// Times a queue's work with events.
#include <heddle/base/timer.hpp>

#include "device.hpp"

namespace heddle::gpu {
namespace {

/// An event, and when the device reached it by the host's clock.
struct Origin {
  runtime::Event event;
  double time;
};

Origin& origin() {
  static Origin latest = [] {
    // On an idle stream of its own, it is reached at once.
    Stream stream = runtime::create_stream(runtime::Ordering::independent);
    runtime::Event event = runtime::mark(stream);
    runtime::await(event);
    runtime::destroy_stream(stream);
    return Origin{event, Timer::now()};
  }();
  return latest;
}

Stopwatch::Period read_marks(runtime::Event begin, runtime::Event end) {
  runtime::await(end);
  const double start = origin().time + runtime::seconds_between(origin().event, begin);
  const double seconds = runtime::seconds_between(begin, end);
  runtime::destroy_event(end);
  // The runtime measures in float, so the origin moves along to stay near.
  constexpr double far = 0.1;
  if (start - origin().time > far) {
    std::swap(origin().event, begin);
    origin().time = start;
  }
  runtime::destroy_event(begin);
  return {start, seconds};
}

}  // namespace

Stopwatch Queue::stopwatch() const {
  const auto mark = [](const void* queue) {
    Stream stream = static_cast<const Queue*>(queue)->state().stream;
    origin();
    return runtime::mark(stream);
  };
  return {this, state().id, mark, &runtime::is_reached, &read_marks};
}

}  // namespace heddle::gpu
