// The device language that CUDA and HIP spell alike. A vendor's header adds the rest.
#pragma once
#include <heddle/gpu/device_globals.hpp>

#include <cstddef>

#define HEDDLE_FUNCTION __host__ __device__
#define HEDDLE_DEVICE __device__
#define HEDDLE_INTRINSIC HEDDLE_FUNCTION inline __attribute__((always_inline))

// An intrinsic is declared for both sides, as the lambdas that reach it are, but runs on a device only.
#if HEDDLE_DEVICE_PASS
#define HEDDLE_DEVICE_ONLY(...) __VA_ARGS__
#define HEDDLE_PRAGMA(text) _Pragma(#text)
#define HEDDLE_UNROLL(count) HEDDLE_PRAGMA(unroll count)
#else
#define HEDDLE_DEVICE_ONLY(...) __builtin_trap()
#define HEDDLE_UNROLL(count)
#endif

namespace heddle::vendor {

// Grids and blocks have one dimension.
HEDDLE_INTRINSIC int thread_index() { HEDDLE_DEVICE_ONLY(return static_cast<int>(threadIdx.x)); }
HEDDLE_INTRINSIC int block_index() { HEDDLE_DEVICE_ONLY(return static_cast<int>(blockIdx.x)); }
HEDDLE_INTRINSIC unsigned thread_in_grid() { HEDDLE_DEVICE_ONLY(return blockIdx.x * blockDim.x + threadIdx.x); }
HEDDLE_INTRINSIC int block_count() { HEDDLE_DEVICE_ONLY(return static_cast<int>(gridDim.x)); }

template <class Word>
HEDDLE_INTRINSIC int popcount([[maybe_unused]] Word word) {
  HEDDLE_DEVICE_ONLY(if constexpr (sizeof(Word) == 4) return __popc(word); else return __popcll(word));
}
template <class Word>
HEDDLE_INTRINSIC int countl_zero([[maybe_unused]] Word word) {
  HEDDLE_DEVICE_ONLY(if constexpr (sizeof(Word) == 4) return __clz(word); else return __clzll(word));
}

HEDDLE_INTRINSIC void sync_block() { HEDDLE_DEVICE_ONLY(__syncthreads()); }
/// A barrier that tells every thread whether any passed true.
HEDDLE_INTRINSIC bool sync_block_any([[maybe_unused]] bool vote) {
  HEDDLE_DEVICE_ONLY(return __syncthreads_or(vote) != 0);
}
HEDDLE_INTRINSIC void fence_device() { HEDDLE_DEVICE_ONLY(__threadfence()); }
HEDDLE_INTRINSIC void fence_system() { HEDDLE_DEVICE_ONLY(__threadfence_system()); }

/// The block's shared memory, of the size that the launch asked for.
HEDDLE_INTRINSIC char* shared_memory() {
  HEDDLE_DEVICE_ONLY(extern __shared__ __attribute__((aligned(64))) char heddle_shared[]; return heddle_shared);
}

/// Waits for the stream's last kernel to end, and then lets the next one take its place on the device.
HEDDLE_INTRINSIC void join_stream();

template <int MostThreads, int LeastBlocks, class Algorithm, class Body>
__global__ void HEDDLE_LAUNCH_BOUNDS(MostThreads, LeastBlocks)
    kernel(gpu::LaunchTag /*tag*/, HEDDLE_KERNEL_ARGUMENT Algorithm algorithm, HEDDLE_KERNEL_ARGUMENT Body body) {
  join_stream();
  algorithm(body);
}

/// What the runtime launches, with the addresses of a LaunchTag, an Algorithm and a Body as its arguments.
template <int MostThreads, int LeastBlocks, class Algorithm, class Body>
const void* entry_point() {
  return reinterpret_cast<const void*>(&kernel<MostThreads, LeastBlocks, Algorithm, Body>);
}

/// Where the check vendor wraps a body to watch its iterations.
template <class Box, class Body>
const Body& observed(const Box& /*box*/, const Body& body) {
  return body;
}

}  // namespace heddle::vendor
