// A GPU vendor whose threads are fibres on the CPU. The host's compiler builds its kernels, with a call into the
// checker before every load and store.
#pragma once
#include <cstddef>

#define HEDDLE_FUNCTION
#define HEDDLE_DEVICE
#define HEDDLE_DEVICE_PASS 0
#define HEDDLE_CALLS_USER_CODE
#define HEDDLE_UNROLL(count)
#define HEDDLE_OBSERVE(...) ::heddle::check::__VA_ARGS__

#include <heddle/check/observer.hpp>
#include <heddle/check/reducer_check.hpp>

namespace heddle::vendor {

using NativeStream = int*;
inline NativeStream unambiguous(NativeStream stream) { return stream; }

inline constexpr bool has_radix_sort = false;
inline constexpr std::size_t most_argument_bytes = 4096;
inline constexpr int unbounded = 1024;

/// HEDDLE_CHECK_WAVE in the environment: 32, the default, or 64.
int wave_width();
int thread_index();
inline int lane_index() { return thread_index() & (wave_width() - 1); }
int block_index();
int block_count();
char* shared_memory();

bool sync_block_any(bool vote);
inline void sync_block() { sync_block_any(false); }
// One fibre runs at a time, so memory is always in order.
inline void fence_device() {}
inline void fence_system() {}
template <unsigned Nanoseconds>
void pause() {}

/// Consecutive lanes of a wave, all of which must make each call. Nothing else keeps them in step.
class Lanes {
 public:
  Lanes(int first, int count) : first_(first), count_(count) {}

  void sync() const;
  template <int Count>
  void shuffle(unsigned (&words)[Count], int source_lane) const {
    for (unsigned& word : words) word = shuffle(word, source_lane);
  }

 private:
  unsigned shuffle(unsigned word, int source_lane) const;

  int first_;
  int count_;
};

struct EntryPoint {
  void (*run)(const void* algorithm, const void* body);
  std::size_t algorithm_bytes;
  std::size_t body_bytes;
  int most_threads;
};

template <int MostThreads, int LeastBlocks, class Algorithm, class Body>
__attribute__((visibility("hidden"))) const void* entry_point() {
  static constexpr EntryPoint entry{[](const void* algorithm, const void* body) {
                                      (*static_cast<const Algorithm*>(algorithm))(*static_cast<const Body*>(body));
                                    },
                                    sizeof(Algorithm), sizeof(Body),
                                    MostThreads};  // NOLINT(bugprone-sizeof-expression): a staged Body is a pointer.
  return &entry;
}

template <class Box, class Body>
check::Observed<Box, Body> observed(const Box& box, const Body& body) {
  return {box, body};
}

}  // namespace heddle::vendor
