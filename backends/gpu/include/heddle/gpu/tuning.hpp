// The numbers that fit the GPU algorithms to a family of devices. They change speed, and no range's results.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::gpu {

struct Tuning {
  /// The most indices that a thread takes.
  int range_items;
  int box_items;
  /// A closure of more bytes than this most often has a long body, which is better off with one index a thread.
  std::size_t large_body;
  /// Enough for memory, and not the starting of blocks, to set a loop's speed.
  int bytes_per_thread;
  /// The launch of a loop this small is all overhead.
  Index small_loop;
  /// The widest row of a box's block that still leaves it neighbouring rows to share in cache.
  Index box_row;
  /// Teams that fit in a wave share a block of this many threads.
  Index packed_team_threads;
  /// The most teams that a block runs in turn.
  Index team_turns;
  /// How long a scan's block waits before it first looks back, and between looks, in nanoseconds.
  unsigned scan_first_pause;
  unsigned scan_pause;
  /// A wave that loses an atomic update takes a random number of naps of this many nanoseconds, up to a limit. Each
  /// loss doubles the limit, as far as `most_naps`.
  unsigned nap;
  unsigned most_naps;
  /// From this many keys of 8 bytes, the passes that a sort may save are worth two waits for the device.
  Index long_sort;
  /// A block that spans the L2 cache's slices loads them evenly only if it starts on such a boundary. Zero for none.
  std::size_t slice_boundary;
  /// From this size, a copy of ordinary host memory is faster through pinned buffers.
  std::size_t staged_copy_bytes;
  /// Pinning a view takes as long as this many copies of it, and never less than the copying of that many bytes.
  std::size_t copies_per_pin;
  std::size_t least_bytes_per_pin;
};

/// Measured on an H200. Beside each number is the case of tests/benchmarks that shows it.
inline constexpr Tuning nvidia_tuning{.range_items = 8,                              // patterns/for
                                      .box_items = 4,                                // shapes/box
                                      .large_body = 512,                             // shapes/twenty_views
                                      .bytes_per_thread = 48,                        // patterns/transform
                                      .small_loop = Index{1} << 14,                  // shapes/few_costly
                                      .box_row = 64,                                 // shapes/box
                                      .packed_team_threads = 128,                    // shapes/vector_length
                                      .team_turns = 8,                               // shapes/vector_length
                                      .scan_first_pause = 1500,                      // patterns/scan
                                      .scan_pause = 300,                             // patterns/scan
                                      .nap = 200,                                    // versus/contention
                                      .most_naps = 128,                              // versus/contention
                                      .long_sort = Index{1} << 16,                   // versus/algorithms
                                      .slice_boundary = std::size_t{64} << 10,       // shapes/contended_atomics
                                      .staged_copy_bytes = std::size_t{2} << 20,     // memory/fresh_mirror
                                      .copies_per_pin = 4,                           // memory/upload
                                      .least_bytes_per_pin = std::size_t{1} << 20};  // memory/upload

/// Not measured. It is NVIDIA's, with four waves of 64 in a block of teams and without the rule for an H200's cache.
inline constexpr Tuning amd_tuning = [] {
  Tuning amd = nvidia_tuning;
  amd.packed_team_threads = 256;
  amd.slice_boundary = 0;
  return amd;
}();

#if defined(HEDDLE_ENABLE_HIP) && !defined(__HIP_PLATFORM_NVIDIA__)
inline constexpr Tuning tuning = amd_tuning;
#else
inline constexpr Tuning tuning = nvidia_tuning;
#endif

}  // namespace heddle::gpu
