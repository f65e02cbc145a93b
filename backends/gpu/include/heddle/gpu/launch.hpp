// Launches `algorithm(body)` on every thread of a grid. The host never copies the body, as nvcc's lambdas allocate.
#pragma once
#include <heddle/gpu/queue.hpp>

namespace heddle::gpu {

/// Reaches an algorithm and a body that are too large to be a kernel's arguments.
template <class Algorithm, class Body>
struct Staged {
  const Algorithm* algorithm;
  HEDDLE_DEVICE void operator()(const Body* body) const { (*algorithm)(*body); }
};

/// What a policy's LaunchBounds ask for, found through any wrappers around the body. Zero is no wish.
template <class Body>
struct BoundsOf {
  static constexpr int max_threads = 0;
  static constexpr int min_blocks = 0;
};
template <class Body>
  requires requires { Body::launch_bounds::max_threads; }
struct BoundsOf<Body> : Body::launch_bounds {};
template <class Body>
  requires(
      requires(Body wrapper) { wrapper.body; } && !requires { Body::launch_bounds::max_threads; })
struct BoundsOf<Body> : BoundsOf<decltype(Body::body)> {};

template <int MostThreads, int LeastBlocks, class Algorithm, class Body>
struct Kernel {
  static constexpr bool is_staged =
      sizeof(LaunchTag) + sizeof(Algorithm) + alignof(Body) + sizeof(Body) > vendor::most_argument_bytes;

  static const void* entry() {
    if constexpr (is_staged)
      return vendor::entry_point<MostThreads, LeastBlocks, Staged<Algorithm, Body>, const Body*>();
    else
      return vendor::entry_point<MostThreads, LeastBlocks, Algorithm, Body>();
  }

  // Hidden, or the loader would have plug-ins that each hold a copy of Heddle share it.
  __attribute__((visibility("hidden"))) static inline KernelSlot slot{&entry};

  /// Must be called before a launch that needs more than 48 KiB of shared memory.
  static const KernelLimits& limits(const Queue& queue) { return queue.prepare(slot); }

  static void launch(const Queue& queue, const Grid& grid, const Algorithm& algorithm, const Body& body) {
    if constexpr (is_staged) {
      const Workspace<Queue, Algorithm> algorithm_copy(queue, 1);
      const Workspace<Queue, Body> body_copy(queue, 1);
      queue.upload(algorithm_copy.data(), &algorithm, sizeof(Algorithm));
      queue.upload(body_copy.data(), &body, sizeof(Body));
      const Staged<Algorithm, Body> staged{algorithm_copy.data()};
      const Body* const staged_body = body_copy.data();
      queue.launch(slot, grid, &staged, static_cast<const void*>(&staged_body));
    } else {
      queue.launch(slot, grid, &algorithm, &body);
    }
  }
};

/// A kernel for blocks of up to `block_size`.
template <class Algorithm, class Body>
using BlockKernel =
    Kernel<block_size, BoundsOf<Body>::max_threads * BoundsOf<Body>::min_blocks / block_size, Algorithm, Body>;

template <class Algorithm, class Body>
void launch(const Queue& queue, const Grid& grid, const Algorithm& algorithm, const Body& body) {
  BlockKernel<Algorithm, Body>::launch(queue, grid, algorithm, body);
}

}  // namespace heddle::gpu
