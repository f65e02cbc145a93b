#pragma once

namespace heddle {

/// A stopwatch on the host's steady clock. It does not fence.
class Timer {
 public:
  void reset() { start_ = now(); }
  double seconds() const { return now() - start_; }
  /// Seconds since some fixed moment.
  static double now();

 private:
  double start_ = now();
};

}  // namespace heddle
