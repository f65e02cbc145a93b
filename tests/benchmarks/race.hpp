// Times two ways of doing the same work, in turns, so that both see the same machine.
#pragma once
#include <heddle/heddle.hpp>

#include <algorithm>

namespace heddle::benchmark {

template <class Work>
double seconds_per_call(int calls, const Work& work) {
  fence();
  const Timer timer;
  for (int call = 0; call < calls; ++call) work();
  fence();
  return timer.seconds() / calls;
}

struct Race {
  double ours = HUGE_VAL;
  double theirs = HUGE_VAL;

  double speed() const { return theirs / ours; }
};

/// The best of several rounds, each of which lasts a millisecond or more.
template <class Ours, class Theirs>
Race race(const Ours& ours, const Theirs& theirs) {
  seconds_per_call(1, ours);
  seconds_per_call(1, theirs);
  const double once = seconds_per_call(1, ours);
  const int calls = std::clamp(static_cast<int>(1e-3 / once), 1, 1000);
  Race best;
  for (int round = 0; round < std::clamp(static_cast<int>(0.2 / once), 1, 7); ++round) {
    best.ours = std::min(best.ours, seconds_per_call(calls, ours));
    best.theirs = std::min(best.theirs, seconds_per_call(calls, theirs));
  }
  return best;
}

}  // namespace heddle::benchmark
