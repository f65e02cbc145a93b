#include "stream.hpp"

#include <heddle/base/runtime.hpp>

#include <algorithm>
#include <list>

#include "timeline.hpp"

namespace heddle::check {
namespace {

/// Newest first.
std::list<Stream>& streams() {
  static auto* const never_destroyed = new std::list<Stream>;
  return *never_destroyed;
}

}  // namespace

bool streams_lag() {
  static const bool lags = detail::is_switched_on("HEDDLE_CHECK_LAG");
  return lags;
}

Stream& Stream::make(int device, bool is_queue) {
  static int queues = 0, others = 0;
  streams().remove_if([](const Stream& stream) {
    return stream.is_destroyed_ && stream.pending_.empty() && !Timeline::get().is_pending(stream.number);
  });
  return streams().emplace_front(is_queue ? queues++ : --others, device);
}

Stream& Stream::of(gpu::Stream handle, int device) {
  if (handle != nullptr) return *static_cast<Stream*>(handle);
  return *std::find_if(streams().rbegin(), streams().rend(),
                       [&](const Stream& stream) { return stream.device == device && stream.number >= 0; });
}

void Stream::for_each_on(int device, const std::function<void(Stream&)>& visit) {
  for (Stream& stream : streams())
    if (stream.device == device) visit(stream);
}

void Stream::submit(Work work) {
  if (capture != nullptr) return capture->push_back(std::move(work));
  pending_.push_back(std::move(work));
  // A GPU's queues are not endless either.
  const std::size_t most_pending = streams_lag() ? 1024 : 0;
  while (pending_.size() > most_pending) run_next();
}

bool Stream::run_next() {
  if (pending_.empty()) return false;
  const Work work = std::move(pending_.front());
  pending_.pop_front();
  work(*this);
  return true;
}

void Stream::drain() {
  while (run_next()) {}
}

void Stream::fence() {
  drain();
  Timeline::get().fence(number);
}

}  // namespace heddle::check
