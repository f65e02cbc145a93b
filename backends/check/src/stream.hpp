// The simulated runtime's streams. Work runs as it is submitted, or with HEDDLE_CHECK_LAG as late as it may.
#pragma once
#include <heddle/gpu/runtime.hpp>

#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace heddle::check {

bool streams_lag();

/// Whoever uses one holds the DeviceTurn.
class Stream {
 public:
  using Work = std::function<void(const Stream&)>;

  /// Reports know the queues by their numbers, from 0. Heddle's own streams have negative ones.
  static Stream& make(int device, bool is_queue);
  /// The null handle is the device's first stream.
  static Stream& of(gpu::Stream handle, int device);
  /// Newest first, which a program is least likely to expect.
  static void for_each_on(int device, const std::function<void(Stream&)>& visit);

  Stream(int own_number, int own_device) : number(own_number), device(own_device) {}
  /// Its work still runs.
  void destroy() { is_destroyed_ = true; }

  void submit(Work work);
  /// False if none was pending.
  bool run_next();
  void drain();
  /// Also tells the timeline that the program has waited.
  void fence();

  const int number;
  const int device;
  std::vector<Work>* capture = nullptr;  // Takes the work instead.

 private:
  std::deque<Work> pending_;
  bool is_destroyed_ = false;
};

}  // namespace heddle::check
