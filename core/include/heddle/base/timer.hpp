#pragma once

namespace heddle {

/// A stopwatch on the host's steady clock. It starts when it is made.
///
/// It does not wait for kernels, so call `fence` before reading it.
/// ```cpp
/// const heddle::Timer timer;
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { y(i) += a * x(i); });
/// heddle::fence();
/// const double seconds = timer.seconds();
/// ```
class Timer {
 public:
  /// Starts again from zero.
  void reset() { start_ = now(); }
  /// The seconds since the timer was made or last reset.
  double seconds() const { return now() - start_; }
  /// Seconds since some fixed moment.
  static double now();

 private:
  double start_ = now();
};

}  // namespace heddle
