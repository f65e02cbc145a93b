// AMD's share of a GPU vendor: what differs from CUDA in device code. On HIP's NVIDIA platform, device code is CUDA's.
#pragma once
#include <hip/hip_runtime.h>

#define HEDDLE_CALLS_USER_CODE
#define HEDDLE_KERNEL_ARGUMENT const
#define HEDDLE_DEDUCTION_GUIDE __host__ __device__
// HIP's second bound is in waves for each of a processor's four SIMD units, and is at least one.
#define HEDDLE_LAUNCH_BOUNDS(threads, blocks) \
  __launch_bounds__(threads, ((blocks) * (threads) > 256 ? (blocks) * (threads) / 256 : 1))
#ifdef __HIP_DEVICE_COMPILE__
#define HEDDLE_DEVICE_PASS 1
#else
#define HEDDLE_DEVICE_PASS 0
#endif

#include <heddle/gpu/simt.hpp>

namespace heddle::vendor {

using NativeStream = hipStream_t;
inline NativeStream unambiguous(NativeStream stream) { return stream; }

inline constexpr bool has_radix_sort = true;
inline constexpr bool runs_in_lock_step = true;
/// 4 KiB, less the arguments that the compiler adds.
inline constexpr std::size_t most_argument_bytes = 3584;
/// A kernel with no launch bound is built for the largest block.
inline constexpr int unbounded = 1024;

/// A kernel starts only when the one before it has ended.
HEDDLE_INTRINSIC void join_stream() {}

/// 64 on CDNA and 32 on RDNA. It is not a constant expression in every ROCm.
HEDDLE_INTRINSIC int wave_width() { HEDDLE_DEVICE_ONLY(return warpSize); }
HEDDLE_INTRINSIC int lane_index() { return thread_index() & (wave_width() - 1); }

/// Consecutive lanes of a wave. A wave runs in lockstep, so it needs no mask.
class Lanes {
 public:
  HEDDLE_INTRINSIC Lanes(int /*first*/, int /*count*/) {}

  HEDDLE_INTRINSIC static void sync() {
    HEDDLE_DEVICE_ONLY(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"); __builtin_amdgcn_wave_barrier();
                       __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"));
  }
  template <int Count>
  HEDDLE_INTRINSIC static void shuffle(unsigned (&words)[Count], [[maybe_unused]] int source_lane) {
    for ([[maybe_unused]] unsigned& word : words) HEDDLE_DEVICE_ONLY(word = __shfl(word, source_lane));
  }
};

/// The lanes of a wave that are not masked off.
struct ActiveLanes {
  HEDDLE_INTRINSIC static bool any([[maybe_unused]] bool vote) { HEDDLE_DEVICE_ONLY(return __any(vote) != 0); }
  HEDDLE_INTRINSIC static unsigned shuffle([[maybe_unused]] unsigned word, [[maybe_unused]] int source_lane) {
    HEDDLE_DEVICE_ONLY(return __shfl(word, source_lane));
  }
  /// A bit for each lane that gives the same key. There is no instruction for it, so each distinct key takes a turn.
  HEDDLE_INTRINSIC static unsigned long long match([[maybe_unused]] unsigned long long key) {
    unsigned long long mine = 0;
#if HEDDLE_DEVICE_PASS
    for (unsigned long long left = __ballot(1); left != 0;) {
      const bool is_same = key == __shfl(key, __builtin_ctzll(left));
      const unsigned long long same = __ballot(is_same);
      if (is_same) mine = same;
      left &= ~same;
    }
#endif
    return mine;
  }
};

/// In lockstep, a lane that left a loop could not release what its neighbours still spin on, so all stay in it.
HEDDLE_INTRINSIC bool must_keep_pace([[maybe_unused]] bool is_waiting) {
  HEDDLE_DEVICE_ONLY(return __any(is_waiting) != 0);
}

template <class T>
HEDDLE_INTRINSIC T read_once(const T* address) {
  return __builtin_nontemporal_load(address);
}

HEDDLE_INTRINSIC bool is_private([[maybe_unused]] const void* address) {
  HEDDLE_DEVICE_ONLY(return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)address));
}

HEDDLE_INTRINSIC unsigned load_acquire([[maybe_unused]] const unsigned* word) {
  HEDDLE_DEVICE_ONLY(return __hip_atomic_load(word, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT));
}
HEDDLE_INTRINSIC void store_release([[maybe_unused]] unsigned* word, [[maybe_unused]] unsigned value) {
  HEDDLE_DEVICE_ONLY(__hip_atomic_store(word, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT));
}

/// The widest object that one compare-and-swap covers, in bytes.
inline constexpr std::size_t widest_swap = 8;

/// On gfx90a, `atomicAdd` is a loop of compare-and-swap, because the instruction does nothing to fine-grained memory.
/// The memory of all Heddle's spaces is coarse-grained.
template <class T>
HEDDLE_INTRINSIC T atomic_add_real([[maybe_unused]] T* target, [[maybe_unused]] T value) {
#if defined(__gfx90a__) && !defined(HEDDLE_FINE_GRAINED_ATOMICS)
  return unsafeAtomicAdd(target, value);
#else
  HEDDLE_DEVICE_ONLY(return atomicAdd(target, value));
#endif
}

/// The running kernel's. HSA's dispatch packet holds the address of the arguments in its sixth word.
HEDDLE_INTRINSIC const void* first_argument() {
  HEDDLE_DEVICE_ONLY(using Word = const void* const __attribute__((address_space(4))); return ((
      Word*)__builtin_amdgcn_dispatch_ptr())[5]);  // The built-in's qualifiers differ between versions of clang.
}

/// Ends this wave alone, since ROCm answers a trap by aborting the process. Barriers do not wait for such a wave.
[[noreturn]] HEDDLE_INTRINSIC void halt() { HEDDLE_DEVICE_ONLY(__builtin_amdgcn_endpgm()); }

/// Halts if a thread has failed, which may be the one that this is waiting for. The instruction counts in 64 cycles.
template <unsigned Nanoseconds>
HEDDLE_INTRINSIC void pause() {
  HEDDLE_DEVICE_ONLY(if (*static_cast<volatile unsigned*>(gpu::device_globals.failure_state) == 2) halt();
                     __builtin_amdgcn_s_sleep(Nanoseconds / 40));
}

}  // namespace heddle::vendor

#include <heddle/gpu/trap.hpp>
