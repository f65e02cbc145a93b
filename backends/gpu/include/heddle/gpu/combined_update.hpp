// An atomic update that many threads make at once. The lanes of a wave that share an address pass its value from one to
// the next, so memory sees one update for them all. A wave that loses to another backs off.
#pragma once
#include <heddle/gpu/tuning.hpp>

#include <type_traits>

#if HEDDLE_DEVICE_PASS
namespace heddle::gpu {

template <class T>
HEDDLE_DEVICE T value_in_lane(const vendor::ActiveLanes& lanes, T value, int lane) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
  for (unsigned& word : words) word = lanes.shuffle(word, lane);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// Random, because waves that slept for the same time would wake together, and only one of them could win.
class BackOff {
 public:
  HEDDLE_DEVICE void wait() {
    random_ = random_ * 0x9E3779B1 + 1;
    HEDDLE_UNROLL(1)
    for (unsigned naps = random_ >> 16 & (limit_ - 1); naps != 0; --naps) vendor::pause<tuning.nap>();
    if (limit_ < tuning.most_naps) limit_ *= 2;
  }

 private:
  unsigned random_ = vendor::thread_in_grid() / vendor::wave_width();
  unsigned limit_ = 1;
};

/// `access` has `try_to_read(held)` and `try_to_write(held, changed)`. Neither may wait, as the lanes move together.
template <class T, class Access, class Change>
HEDDLE_DEVICE T update_combined(T* target, const Access& access, const Change& change) {
  const vendor::ActiveLanes lanes;
  const auto peers = lanes.match(reinterpret_cast<unsigned long long>(target));
  using Mask = std::remove_const_t<decltype(peers)>;
  const auto highest = [](Mask mask) { return 8 * int{sizeof(Mask)} - 1 - vendor::countl_zero(mask); };
  const int own = vendor::lane_index();
  const Mask earlier = peers & ((Mask{1} << own) - 1);
  const int rank = vendor::popcount(earlier);
  const int first = highest(peers & (0 - peers)), previous = rank == 0 ? own : highest(earlier), last = highest(peers);

  T before{};
  bool is_pending = true;
  for (BackOff back_off;; back_off.wait()) {
    const bool leads = is_pending && rank == 0 && access.try_to_read(before);
    const bool takes_part = gpu::value_in_lane(lanes, leads, first);
    T after = before;
    HEDDLE_UNROLL(1)
    for (int turn = 0; lanes.any(takes_part && turn <= rank); ++turn) {
      const T handed = gpu::value_in_lane(lanes, after, previous);
      if (!takes_part || turn != rank) continue;
      before = handed;
      after = change(handed);
    }
    after = gpu::value_in_lane(lanes, after, last);
    if (gpu::value_in_lane(lanes, leads && access.try_to_write(before, after), first)) is_pending = false;
    if (!lanes.any(is_pending)) return before;
  }
}

}  // namespace heddle::gpu
#endif
