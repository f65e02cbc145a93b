// The host calls that a GPU vendor supplies. Each acts on the calling thread's current device, and throws an Error if
// it fails, unless it is noexcept.
#pragma once
#include <heddle/base/recording.hpp>
#include <heddle/gpu/launch_tag.hpp>

namespace heddle::gpu {

/// `coherent` is pinned memory whose changes the host sees while a kernel is still running.
enum class Memory { device, pinned, shared, coherent };

struct Properties {
  std::string name;
  /// The vendor's major and minor numbers as two digits: 90 for a compute capability of 9.0.
  int architecture;
  int processors;
  int threads_per_processor;
  int wave_width;
  std::size_t shared_per_block;
  std::size_t shared_per_processor;
  std::size_t memory_bytes;
  /// How much freed memory the pools may keep.
  std::size_t device_cache_bytes;
  std::size_t pinned_cache_bytes;
  /// Whether the host may touch shared memory while a kernel is running.
  bool shares_memory_while_busy;
};

struct KernelLimits {
  int most_threads;      // In one block.
  int resident_threads;  // On one processor, as far as registers decide.
};

struct LoadedKernel {
  const void* handle;
  /// Whether it takes its place on the device while the kernel before it is ending, and waits there.
  bool starts_early = false;
};

/// The block of every algorithm except teams.
inline constexpr int block_size = 256;

struct Grid {
  /// Keeps a grid's threads within the 32 bits that AMD counts them in, and block numbers within FastDivisor's range.
  static constexpr Index most_blocks = Index{1} << 20;

  int blocks;
  int threads;
  std::size_t shared_bytes = 0;
  bool may_start_early = true;
};

using Stream = void*;

namespace runtime {

/// Zero on a machine with no usable GPU.
int device_count();
/// Says why there is none, and what to change.
[[noreturn]] void fail_for_want_of_a_device();
/// Whether this process is a child whose parent had started the runtime, and so cannot make any of these calls.
bool is_inherited() noexcept;

/// What makes a device a thread's current one. Null is none.
using Context = void*;

/// Leaves the current one as it is.
Context open_device(int id);
Context current_context() noexcept;
void set_context(Context context) noexcept;
Properties read_properties(int id);

/// The device whose own memory holds the address, or -1.
int device_of_memory(const void* data);
/// -1 if the handle stands for a stream of the current device, and there is none.
int device_of_stream(Stream stream);

void synchronize_device();
/// The same before memory is freed, when the program may not count on it.
void drain_device() noexcept;

/// Returns null when memory runs out. Every device reaches the kinds that the host does.
void* allocate(Memory kind, std::size_t bytes);
void free(Memory kind, void* data) noexcept;
std::size_t free_bytes();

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
/// Returns false if the runtime has yet to hear of the symbol. `from` may be reused at once.
bool copy_to_symbol(Stream stream, const void* symbol, const void* from, std::size_t bytes);

/// Also lets the kernel use all the shared memory that a block can have.
KernelLimits prepare_kernel(const void* kernel, const Properties& device);
/// What `launch` takes. Looking it up is a good part of a launch's cost.
LoadedKernel load(const void* kernel);
void launch(Stream stream, LoadedKernel kernel, const Grid& grid, const LaunchTag& tag, const void* algorithm,
            const void* body);

using Event = void*;

/// A new event, behind the stream's work so far.
Event mark(Stream stream);
bool is_reached(Event event);
void await(Event event);
double seconds_between(Event first, Event second);
void destroy_event(Event event) noexcept;

using Graph = void*;

/// Makes the calls, whose work on that stream becomes the graph. They must not wait or free.
Graph capture(Stream stream, detail::Callback calls);
bool is_capturing(Stream stream);
void launch_graph(Stream stream, Graph graph);
/// Replays that are under way still finish.
void destroy_graph(Graph graph) noexcept;

}  // namespace runtime

/// An independent stream for one scope, during which its device is current.
class OwnStream {
 public:
  OwnStream() : stream_(runtime::create_stream(runtime::Ordering::independent)) {}
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { runtime::destroy_stream(stream_); }

  Stream get() const { return stream_; }

 private:
  Stream stream_;
};

}  // namespace heddle::gpu
