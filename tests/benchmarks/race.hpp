// Times Heddle and a peer at the same work, in turns, so that both see the same machine.
#pragma once
#include <heddle/heddle.hpp>

#include <functional>
#include <string>

namespace heddle::benchmark {

using Space = DefaultExecutionSpace;
inline constexpr bool on_gpu = !Space::memory_space::host_accessible;

/// Seconds for one call of each, and the work that a call does.
struct Race {
  double ours = HUGE_VAL;
  double theirs = HUGE_VAL;
  double bytes = 0;
  double flops = 0;
  std::string note = {};

  Race moving(double count) const { return {ours, theirs, count, flops, note}; }
  Race computing(double count) const { return {ours, theirs, bytes, count, note}; }
};

using Work = std::function<void()>;

double seconds_per_call(int calls, const Work& work);
/// The best of up to seven rounds, each of which lasts a few milliseconds or more.
Race race(const Work& ours, const Work& theirs);
/// `refresh` comes before each call, and its time is taken off.
Race race(const Work& ours, const Work& theirs, const Work& refresh);

/// Registers a case, which is skipped if it needs more than half the memory that there is.
void add_case(const std::string& name, const std::function<Race()>& run, double bytes_needed = 0);

/// Registers its cases when the program starts.
struct Cases {
  explicit Cases(void (*add_all)()) { add_all(); }
};

/// Whole numbers below `limit`, so that sums of them are exact in any order.
template <class V>
void fill_with_noise(const V& view, std::uint64_t seed, unsigned limit = 50) {
  using T = typename V::value_type;
  T* const data = view.data();
  parallel_for(
      view.size(), HEDDLE_LAMBDA(Index i) { data[i] = static_cast<T>(detail::mix64((seed << 40) + i) % limit); });
}

inline void require(bool results_agree) {
  if (!results_agree) throw Error("the results differ.");
}

template <class T>
void require_same(const T* got, const T* want, Index count) {
  require(parallel_sum(
              count, HEDDLE_LAMBDA(Index i) {
                return !(fabs(static_cast<double>(got[i]) - want[i]) <= 1e-9 * fabs(static_cast<double>(want[i])));
              }) == 0);
}

}  // namespace heddle::benchmark
