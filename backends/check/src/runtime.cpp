// The GPU runtime's calls, on simulated devices. Like a real one, it needs the right device to be current.
#include <heddle/base/timer.hpp>
#include <heddle/space/memory_space.hpp>

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <map>

#include "accesses.hpp"
#include "report.hpp"
#include "scheduler.hpp"
#include "stream.hpp"
#include "timeline.hpp"

namespace heddle::gpu::runtime {
namespace {

using check::Access;
using check::Arena;
using check::DeviceTurn;
using check::Timeline;

constexpr int most_simulated_devices = 8;
/// A context is the address of its device's element.
constinit char contexts[most_simulated_devices];
thread_local constinit char* current = nullptr;

[[noreturn]] void report_wrong_device() {
  check::report("a call to the runtime is made with the wrong device current", {"This is a fault in Heddle."});
}

int current_device() {
  if (current == nullptr) report_wrong_device();
  return static_cast<int>(current - contexts);
}

void refuse_inside_kernel(const char* call) {
  if (check::host_thread.running != nullptr)
    check::report(std::string("a kernel tries to ") + call,
                  {"Only the host can. Do it before " + Timeline::get().current().name() + " is launched."});
}

check::Stream& stream_of(Stream handle) {
  check::Stream& stream = check::Stream::of(handle, current_device());
  if (stream.device != current_device()) report_wrong_device();
  return stream;
}

std::shared_ptr<void> copy_of(const void* object, std::size_t bytes) {
  return {std::memcpy(HostSpace::allocate(bytes), object, bytes),
          [bytes](void* data) { HostSpace::deallocate(data, bytes); }};
}

/// The ordinary memory that has been pinned: the size at each address.
std::map<const char*, std::size_t>& pinned() {
  static auto* const never_destroyed = new std::map<const char*, std::size_t>;
  return *never_destroyed;
}

struct KernelOnDevice {
  const vendor::EntryPoint& entry;
  int device;
};

struct Moment {
  check::Stream& stream;  // Lasts until the moment is reached.
  std::shared_ptr<double> time;

  bool is_reached() const { return *time >= 0; }
};

struct SimulatedGraph {
  std::vector<check::Stream::Work> work;
};

}  // namespace

int device_count() {
  const char* const variable = std::getenv("HEDDLE_CHECK_DEVICES");
  const std::string_view text = variable == nullptr || *variable == '\0' ? "1" : variable;
  int count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count < 1 || count > most_simulated_devices)
    detail::fail("HEDDLE_CHECK_DEVICES is from 1 to %d, not \"%s\".", most_simulated_devices, variable);
  return count;
}

void fail_for_want_of_a_device() { detail::fail("no GPU is simulated."); }
bool is_inherited() noexcept { return false; }

Context open_device(int id) { return &contexts[id]; }
Context current_context() noexcept { return current; }
void set_context(Context context) noexcept { current = static_cast<char*>(context); }

Properties read_properties(int /*id*/) {
  // A block that is kept for reuse could not show a use after it is freed, or that it is uninitialised.
  const std::size_t cache_bytes = check::streams_lag() ? std::size_t{256} << 20 : 0;
  // Few processors, so that small problems take the paths that large ones take on a real GPU.
  return {.name = "a simulated GPU with waves of " + std::to_string(vendor::wave_width()),
          .architecture = 0,
          .processors = 4,
          .threads_per_processor = 2048,
          .wave_width = vendor::wave_width(),
          .shared_per_block = check::shared_bytes_per_block,
          .shared_per_processor = check::shared_bytes_per_block,
          .memory_bytes = Arena::capacity(),
          .device_cache_bytes = cache_bytes,
          .pinned_cache_bytes = cache_bytes,
          .shares_memory_while_busy = true};
}

int device_of_memory(const void* data) {
  const DeviceTurn turn;
  const check::Block* const block = Arena::holds(data) ? Arena::get().find(data) : nullptr;
  return block != nullptr && block->kind == Memory::device ? block->device : -1;
}

int device_of_stream(Stream stream) {
  return stream != nullptr ? check::Stream::of(stream, 0).device : current != nullptr ? current_device() : -1;
}

void synchronize_device() {
  const DeviceTurn turn;
  refuse_inside_kernel("fence");
  // All of the work runs before the timeline hears of any wait, so that races between streams show.
  drain_device();
  check::Stream::for_each_on(current_device(), &check::Stream::fence);
}

void drain_device() noexcept {
  const DeviceTurn turn;
  check::Stream::for_each_on(current_device(), &check::Stream::drain);
}

void* allocate(Memory kind, std::size_t bytes) {
  const DeviceTurn turn;
  refuse_inside_kernel("allocate");
  return Arena::get().allocate(kind, current_device(), bytes);
}

void free(Memory /*kind*/, void* data) noexcept {
  const DeviceTurn turn;
  Arena::get().free(data);
}

std::size_t free_bytes() {
  const DeviceTurn turn;
  return Arena::capacity() - Arena::get().used();
}

Stream create_stream(Ordering ordering) {
  const DeviceTurn turn;
  return &check::Stream::make(current_device(), ordering == Ordering::with_null_stream);
}

void destroy_stream(Stream stream) noexcept {
  const DeviceTurn turn;
  stream_of(stream).destroy();
}

void synchronize(Stream stream) {
  const DeviceTurn turn;
  refuse_inside_kernel("fence");
  stream_of(stream).fence();
}

bool is_pageable(const void* data) {
  const DeviceTurn turn;
  const auto* const byte = static_cast<const char*>(data);
  const auto later = pinned().upper_bound(byte);
  const bool is_pinned = later != pinned().begin() && byte < std::prev(later)->first + std::prev(later)->second;
  return !is_pinned && !Arena::holds(data);
}

bool pin(void* data, std::size_t bytes) {
  const DeviceTurn turn;
  return pinned().emplace(static_cast<char*>(data), bytes).second;
}

void unpin(void* data) noexcept {
  const DeviceTurn turn;
  pinned().erase(static_cast<char*>(data));
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  const DeviceTurn turn;
  refuse_inside_kernel("copy");
  check::Stream& simulated = stream_of(stream);
  // Ordinary host memory has been read, or written, when the call returns.
  const auto kept = check::streams_lag() && is_pageable(from) ? copy_of(from, bytes) : nullptr;
  simulated.submit(
      [to, source = static_cast<const char*>(kept ? kept.get() : from), bytes, kept](const check::Stream& on) {
        Timeline::get().begin_launch(on.number, on.device, "", true);
        if (Arena::holds(source)) check::check_copy_access({source, bytes, Access::read});
        if (Arena::holds(to)) check::check_copy_access({static_cast<const char*>(to), bytes, Access::write});
        std::memcpy(to, source, bytes);
        Arena::get().close_all();
      });
  if (is_pageable(to)) simulated.fence();
}

void zero(Stream stream, void* data, std::size_t bytes) {
  const DeviceTurn turn;
  stream_of(stream).submit([data, bytes](const check::Stream& on) {
    Timeline::get().begin_launch(on.number, on.device, "", true);
    check::check_copy_access({static_cast<const char*>(data), bytes, Access::write});
    std::memset(data, 0, bytes);
    Arena::get().close_all();
  });
}

bool copy_to_symbol(Stream /*stream*/, const void* symbol, const void* from, std::size_t bytes) {
  std::memcpy(const_cast<void*>(symbol), from, bytes);
  return true;
}

KernelLimits prepare_kernel(const void* kernel, const Properties& device) {
  return {.most_threads = static_cast<const vendor::EntryPoint*>(kernel)->most_threads,
          .resident_threads = device.threads_per_processor};
}

LoadedKernel load(const void* kernel) {
  return {new KernelOnDevice{*static_cast<const vendor::EntryPoint*>(kernel), current_device()}};
}

// Reports take the whole label, which the tag may have cut short.
void launch(Stream stream, LoadedKernel kernel, const Grid& grid, const LaunchTag& /*tag*/, const void* algorithm,
            const void* body) {
  const DeviceTurn turn;
  refuse_inside_kernel("launch a kernel");
  const auto& loaded_kernel = *static_cast<const KernelOnDevice*>(kernel.handle);
  if (loaded_kernel.device != current_device()) report_wrong_device();
  const vendor::EntryPoint& entry = loaded_kernel.entry;
  stream_of(stream).submit([&entry, grid, label = std::string(detail::current_kernel),
                            kept_algorithm = copy_of(algorithm, entry.algorithm_bytes),
                            kept_body = copy_of(body, entry.body_bytes)](const check::Stream& on) {
    const detail::KernelScope scope(label);
    Timeline::get().begin_launch(on.number, on.device, label, label == detail::copy_label);
    check::run_grid(entry, grid, kept_algorithm.get(), kept_body.get());
    Arena::get().close_all();
  });
}

Event mark(Stream stream) {
  const DeviceTurn turn;
  auto* const moment = new Moment{stream_of(stream), std::make_shared<double>(-1)};
  moment->stream.submit([time = moment->time](const check::Stream& /*on*/) { *time = Timer::now(); });
  return moment;
}

bool is_reached(Event event) {
  const DeviceTurn turn;
  return static_cast<Moment*>(event)->is_reached();
}

// The timeline is not told, so a profile hides no missing fence.
void await(Event event) {
  const DeviceTurn turn;
  for (const auto& moment = *static_cast<Moment*>(event); !moment.is_reached() && moment.stream.run_next();) {}
}

double seconds_between(Event first, Event second) {
  return *static_cast<Moment*>(second)->time - *static_cast<Moment*>(first)->time;
}
void destroy_event(Event event) noexcept { delete static_cast<Moment*>(event); }

Graph capture(Stream stream, detail::Callback calls) {
  auto graph = std::make_unique<SimulatedGraph>();
  struct Stop {
    check::Stream& stream;
    ~Stop() { stream.capture = nullptr; }
  } const stop{stream_of(stream)};
  stop.stream.capture = &graph->work;
  calls();
  return graph.release();
}

bool is_capturing(Stream stream) {
  const DeviceTurn turn;
  return stream_of(stream).capture != nullptr;
}

void launch_graph(Stream stream, Graph graph) {
  const DeviceTurn turn;
  for (const auto& work : static_cast<SimulatedGraph*>(graph)->work) stream_of(stream).submit(work);
}

void destroy_graph(Graph graph) noexcept { delete static_cast<SimulatedGraph*>(graph); }

}  // namespace heddle::gpu::runtime

namespace heddle::check {

void host_polls(void* stream) {
  const DeviceTurn turn;
  Stream::of(stream, 0).run_next();
}

void host_has_seen_the_end_of(void* stream) {
  const DeviceTurn turn;
  Timeline::get().fence(Stream::of(stream, 0).number);
}

}  // namespace heddle::check
