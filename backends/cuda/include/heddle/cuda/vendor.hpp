// CUDA's share of a GPU vendor: what differs from HIP in device code.
#pragma once

#define HEDDLE_CALLS_USER_CODE _Pragma("nv_exec_check_disable")
// Lets a kernel use its closure where the launch put it, with no copy for each thread.
#define HEDDLE_KERNEL_ARGUMENT const __grid_constant__
#define HEDDLE_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#ifdef __CUDA_ARCH__
#define HEDDLE_DEVICE_PASS 1
#else
#define HEDDLE_DEVICE_PASS 0
#endif

#include <heddle/gpu/simt.hpp>

namespace heddle::vendor {

using NativeStream = cudaStream_t;

/// What a null stream means depends on the options of the file that names it.
__attribute__((always_inline)) inline NativeStream unambiguous(NativeStream stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return stream == nullptr ? cudaStreamPerThread : stream;
#else
  return stream == nullptr ? cudaStreamLegacy : stream;
#endif
}

inline constexpr bool has_radix_sort = true;
inline constexpr bool runs_in_lock_step = false;
inline constexpr std::size_t most_argument_bytes = 32764;
/// A kernel with no launch bound may use every register, and then fits only smaller blocks.
inline constexpr int unbounded = 0;

HEDDLE_INTRINSIC void join_stream() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

HEDDLE_INTRINSIC int wave_width() { return 32; }
/// Volatile, or all that is computed from it would be lifted out of a body's loops and held in its registers.
HEDDLE_INTRINSIC int lane_index() {
  HEDDLE_DEVICE_ONLY(int lane; asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane)); return lane);
}

/// Consecutive lanes of a wave, all of which make each call together.
class Lanes {
 public:
  HEDDLE_INTRINSIC Lanes(int first, int count) : mask_(whole_wave >> (wave_width() - count) << first) {}

  HEDDLE_INTRINSIC void sync() const {
    with_mask([]([[maybe_unused]] unsigned mask) { HEDDLE_DEVICE_ONLY(__syncwarp(mask)); });
  }
  template <int Count>
  HEDDLE_INTRINSIC void shuffle(unsigned (&words)[Count], [[maybe_unused]] int source_lane) const {
    with_mask([&]([[maybe_unused]] unsigned mask) {
      for ([[maybe_unused]] unsigned& word : words) HEDDLE_DEVICE_ONLY(word = __shfl_sync(mask, word, source_lane));
    });
  }

 private:
  static constexpr unsigned whole_wave = ~0U;

  /// A mask that is not a constant costs a slow comparison between lanes, so a wave that is all here acts as one.
  template <class Instruction>
  HEDDLE_INTRINSIC void with_mask([[maybe_unused]] const Instruction& instruction) const {
    HEDDLE_DEVICE_ONLY(mask_ == whole_wave || __activemask() == whole_wave ? instruction(whole_wave)
                                                                           : instruction(mask_));
  }

  unsigned mask_;
};

/// The lanes of a wave that reached its constructor together, all of which make each call.
class ActiveLanes {
 public:
  HEDDLE_INTRINSIC ActiveLanes() { HEDDLE_DEVICE_ONLY(mask_ = __activemask()); }

  HEDDLE_INTRINSIC bool any([[maybe_unused]] bool vote) const { HEDDLE_DEVICE_ONLY(return __any_sync(mask_, vote)); }
  HEDDLE_INTRINSIC unsigned shuffle([[maybe_unused]] unsigned word, [[maybe_unused]] int source_lane) const {
    HEDDLE_DEVICE_ONLY(return __shfl_sync(mask_, word, source_lane));
  }
  /// A bit for each lane that gives the same key.
  HEDDLE_INTRINSIC unsigned match([[maybe_unused]] unsigned long long key) const {
    HEDDLE_DEVICE_ONLY(return __match_any_sync(mask_, key));
  }

 private:
  unsigned mask_ = 0;
};

/// Lanes here make progress on their own, so one never has to wait for its neighbours.
HEDDLE_INTRINSIC bool must_keep_pace(bool is_waiting) { return is_waiting; }

template <class T>
HEDDLE_INTRINSIC T read_once([[maybe_unused]] const T* address) {
  HEDDLE_DEVICE_ONLY(return __ldcs(address));
}

HEDDLE_INTRINSIC bool is_private([[maybe_unused]] const void* address) {
  HEDDLE_DEVICE_ONLY(return __isLocal(address) != 0);
}

template <unsigned Nanoseconds>
HEDDLE_INTRINSIC void pause() {
  HEDDLE_DEVICE_ONLY(__nanosleep(Nanoseconds));
}

HEDDLE_INTRINSIC unsigned load_acquire([[maybe_unused]] const unsigned* word) {
  HEDDLE_DEVICE_ONLY(unsigned value; asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
                     return value);
}
HEDDLE_INTRINSIC void store_release([[maybe_unused]] unsigned* word, [[maybe_unused]] unsigned value) {
  HEDDLE_DEVICE_ONLY(asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory"));
}

/// The widest object that one compare-and-swap covers, in bytes.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
inline constexpr std::size_t widest_swap = 16;
#else
inline constexpr std::size_t widest_swap = 8;
#endif

template <class T>
HEDDLE_INTRINSIC T atomic_add_real([[maybe_unused]] T* target, [[maybe_unused]] T value) {
  HEDDLE_DEVICE_ONLY(return atomicAdd(target, value));
}

/// The running kernel's, which starts the space of its parameters.
HEDDLE_INTRINSIC const void* first_argument() { HEDDLE_DEVICE_ONLY(return __cvta_grid_constant_to_generic(0)); }

/// Ends all of the device's work.
[[noreturn]] HEDDLE_INTRINSIC void halt() {
  HEDDLE_DEVICE_ONLY(__trap());
  __builtin_unreachable();
}

}  // namespace heddle::vendor

#include <heddle/gpu/trap.hpp>
