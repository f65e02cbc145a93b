// Each case reports Heddle's time, and `speed`: the peer's time over Heddle's.
#include "race.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>

namespace heddle::benchmark {
namespace {

double memory_bytes() {
#ifdef HEDDLE_GPU_NAME
  return static_cast<double>(Gpu().properties().memory_bytes);
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
#endif
}

int failures = 0;

void report(::benchmark::State& state, const std::function<Race()>& run, double bytes_needed) try {
  if (2 * bytes_needed > memory_bytes()) return state.SkipWithError("skipped: it needs more memory");
  while (state.KeepRunning()) {
    const Race result = run();
    state.SetIterationTime(result.ours);
    if (std::isfinite(result.theirs)) state.counters["speed"] = result.theirs / result.ours;
    state.SetLabel(result.note);
    if (result.bytes != 0) state.counters["GB/s"] = 1e-9 * result.bytes / result.ours;
    if (result.flops != 0) state.counters["GFLOP/s"] = 1e-9 * result.flops / result.ours;
  }
} catch (const Error& error) {
  ++failures;
  state.SkipWithError(error.what());
}

}  // namespace

double seconds_per_call(int calls, const Work& work) {
  fence();
  const Timer timer;
  for (int call = 0; call < calls; ++call) work();
  fence();
  return timer.seconds() / calls;
}

Race race(const Work& ours, const Work& theirs) {
  seconds_per_call(1, ours);
  seconds_per_call(1, theirs);
  const double once = std::max(seconds_per_call(1, ours), seconds_per_call(1, theirs) / 10);
  const int calls = std::clamp(static_cast<int>(3e-3 / once), 1, 2000);
  Race best;
  for (int round = 0; round < std::clamp(static_cast<int>(0.5 / once), 1, 7); ++round) {
    best.ours = std::min(best.ours, seconds_per_call(calls, ours));
    best.theirs = std::min(best.theirs, seconds_per_call(calls, theirs));
  }
  return best;
}

Race race(const Work& ours, const Work& theirs, const Work& refresh) {
  const double refreshing = race(refresh, refresh).ours;
  const Race both = race([&] { refresh(), ours(); }, [&] { refresh(), theirs(); });
  return {both.ours - refreshing, both.theirs - refreshing};
}

void add_case(const std::string& name, const std::function<Race()>& run, double bytes_needed) {
  ::benchmark::RegisterBenchmark(name.c_str(), report, run, bytes_needed)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(::benchmark::kMicrosecond);
}

}  // namespace heddle::benchmark

int main(int argc, char** argv) {
  const heddle::ScopeGuard runtime(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  return heddle::benchmark::failures == 0 ? 0 : 1;
}
