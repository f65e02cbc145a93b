// The host calls that a GPU vendor supplies. Each throws an Error if it fails, unless it is noexcept.
#pragma once
#include <heddle/base/recording.hpp>

namespace heddle::gpu {

enum class Memory { device, pinned, shared };

struct Properties {
  std::string name;
  int processors;
  int threads_per_processor;
  int wave_width;
  std::size_t shared_per_block;
  std::size_t shared_per_processor;
  std::size_t memory_bytes;
  /// Turns off the short cuts that would hide a program's mistakes from the checker.
  bool is_simulated = false;
};

struct KernelLimits {
  int most_threads;      // In one block.
  int resident_threads;  // On one processor, as far as registers decide.
};

/// The block of every algorithm except teams.
inline constexpr int block_size = 256;

struct Grid {
  /// Keeps a grid's threads within the 32 bits that AMD counts them in, and block numbers within FastDivisor's range.
  static constexpr Index most_blocks = Index{1} << 20;

  int blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

using Stream = void*;

namespace runtime {

/// Fails, saying what to change, on a machine with no usable GPU.
int device_count();
Properties open_device(int id);
/// Makes the device the calling thread's.
void select_device(int id);
void synchronize_device();

/// Returns null when memory runs out.
void* allocate(Memory kind, std::size_t bytes);
/// Waits for the device.
void free(Memory kind, void* data) noexcept;

/// Whether a stream's work and the null stream's wait for each other.
enum class Ordering { with_null_stream, independent };

Stream create_stream(Ordering ordering = Ordering::with_null_stream);
void destroy_stream(Stream stream) noexcept;
void synchronize(Stream stream);

/// Whether host memory is ordinary, and so out of reach of the device's copy engines.
bool is_pageable(const void* data);
/// Puts ordinary memory within their reach, or returns false.
bool pin(void* data, std::size_t bytes);
void unpin(void* data) noexcept;
void copy(Stream stream, void* to, const void* from, std::size_t bytes);
void zero(Stream stream, void* data, std::size_t bytes);
/// Has finished when it returns.
void copy_to_symbol(const void* symbol, const void* from, std::size_t bytes);

/// Also lets the kernel use all the shared memory that a block can have.
KernelLimits prepare_kernel(const void* kernel, const Properties& device);
/// What `launch` takes. Looking it up is a good part of a launch's cost.
const void* loaded(const void* kernel);
void launch(Stream stream, const void* kernel, const Grid& grid, const void* algorithm, const void* body);

using Event = void*;

/// A new event, behind the stream's work so far.
Event mark(Stream stream);
bool is_reached(Event event);
void await(Event event);
double seconds_between(Event first, Event second);
void destroy_event(Event event) noexcept;

using Graph = void*;

/// Sets `stream` and makes the calls, whose work on that stream becomes the graph. They must not wait or free.
Graph capture(Stream& stream, detail::Callback calls);
void launch_graph(Stream stream, Graph graph);
/// Replays that are under way still finish.
void destroy_graph(Graph graph) noexcept;

}  // namespace runtime
}  // namespace heddle::gpu
