// The runtime calls of CUDA and of HIP, which differ in little but their prefix.
#include <heddle/gpu/runtime.hpp>

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "failure.hpp"
#include "vendor_api.hpp"

namespace heddle::gpu::runtime {
namespace {

using Status = HEDDLE_VENDOR(Error_t);

const char* explain(Status status) {
  // Clears the error, if it is one that can be cleared, so that the user's own calls do not trip over it.
  static_cast<void>(HEDDLE_VENDOR(GetLastError)());
  return HEDDLE_VENDOR(GetErrorString)(status);
}

void check(Status status, const char* doing) {
  if (status == HEDDLE_VENDOR(Success)) return;
  const char* const cause = explain(status);
  throw_if_a_kernel_failed();
  if (status == vendor::no_kernel_image)
    detail::fail("this program holds no code for this GPU. Add the GPU's architecture to %s.",
                 vendor::architectures_option);
  if (status == vendor::unloading)
    detail::fail("the program is ending, and %s has shut down. Use the GPU before main returns.", vendor::runtime_name);
  detail::is_device_failure_known = true;
  detail::fail("%s reported \"%s\" while %s. A kernel launched earlier may be the cause.", vendor::runtime_name, cause,
               doing);
}

/// After a wait. A kernel that fails on AMD's GPUs leaves no error in the runtime.
void check_wait(Status status, const char* doing) {
  check(status, doing);
  throw_if_a_kernel_failed();
}

/// For clean-up, which cannot throw. Its errors are those of a device that has failed, which the next wait reports, or
/// of a runtime that has shut down.
void ignore(Status status) noexcept {
  if (status != HEDDLE_VENDOR(Success)) explain(status);
}

constinit bool is_in_child = false;

HEDDLE_VENDOR(Stream_t) native(Stream stream) { return static_cast<HEDDLE_VENDOR(Stream_t)>(stream); }
HEDDLE_VENDOR(Event_t) native_event(Event event) { return static_cast<HEDDLE_VENDOR(Event_t)>(event); }

/// Waiting for the whole device is an error while any thread captures.
std::shared_mutex& capture_mutex() {
  static auto* const never_destroyed = new std::shared_mutex;
  return *never_destroyed;
}

}  // namespace

int device_count() {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { is_in_child = true; });
  int count = 0;
  const Status status = HEDDLE_VENDOR(GetDeviceCount)(&count);
  ignore(status);
  return status == HEDDLE_VENDOR(Success) ? count : 0;
}

void fail_for_want_of_a_device() {
  int count = 0;
  detail::fail(
      "this program was built for %s, and this machine has no usable GPU (%s). To run on the CPU, configure "
      "Heddle with -DHEDDLE_BACKEND=openmp.",
      vendor::runtime_name, explain(HEDDLE_VENDOR(GetDeviceCount)(&count)));
}

bool is_inherited() noexcept { return is_in_child; }

Context open_device(int id) {
  Context callers = current_context();
  check(HEDDLE_VENDOR(SetDevice)(id), "starting the GPU");
  Context opened = current_context();
  set_context(callers);
  return opened;
}

Context current_context() noexcept { return vendor::current_context(); }
void set_context(Context context) noexcept { vendor::set_context(context); }

Properties read_properties(int id) {
  vendor::DeviceProperties device{};
  check(HEDDLE_VENDOR(GetDeviceProperties)(&device, id), "reading the GPU's properties");
  return {.name = device.name,
          .architecture = 10 * device.major + device.minor,
          .processors = device.multiProcessorCount,
          .threads_per_processor = device.maxThreadsPerMultiProcessor,
          .wave_width = device.warpSize,
          .shared_per_block = vendor::shared_per_block(device),
          .shared_per_processor = vendor::shared_per_processor(device),
          .memory_bytes = device.totalGlobalMem,
          // Other libraries need the device's memory too, and pinned pages are lost to the whole host.
          .device_cache_bytes = device.totalGlobalMem / 16,
          .pinned_cache_bytes = std::size_t{256} << 20,
          .shares_memory_while_busy = vendor::shares_memory_while_busy(id)};
}

int device_of_memory(const void* data) { return vendor::device_of_memory(data); }
int device_of_stream(Stream stream) { return vendor::device_of_stream(native(stream)); }

void synchronize_device() {
  const std::shared_lock lock(capture_mutex());
  const Status status = HEDDLE_VENDOR(DeviceSynchronize)();
  if (status == vendor::unloading) return ignore(status);
  check_wait(status, "waiting for the GPU");
}

void drain_device() noexcept {
  const std::shared_lock lock(capture_mutex());
  ignore(HEDDLE_VENDOR(DeviceSynchronize)());
}

void* allocate(Memory kind, std::size_t bytes) {
  void* data = nullptr;
  const Status status = kind == Memory::device   ? HEDDLE_VENDOR(Malloc)(&data, bytes)
                        : kind == Memory::shared ? vendor::allocate_shared(&data, bytes)
                                                 : vendor::allocate_pinned(&data, bytes, kind == Memory::coherent);
  if (status == vendor::out_of_memory) {
    ignore(status);
    return nullptr;
  }
  check(status, "allocating memory");
  return data;
}

void free(Memory kind, void* data) noexcept {
  const std::shared_lock lock(capture_mutex());
  ignore(kind == Memory::device || kind == Memory::shared ? HEDDLE_VENDOR(Free)(data) : vendor::free_pinned(data));
}

std::size_t free_bytes() {
  std::size_t unused = 0, total = 0;
  check(HEDDLE_VENDOR(MemGetInfo)(&unused, &total), "asking how much memory is free");
  return unused;
}

Stream create_stream(Ordering ordering) {
  HEDDLE_VENDOR(Stream_t) stream = nullptr;
  const unsigned flags =
      ordering == Ordering::independent ? HEDDLE_VENDOR(StreamNonBlocking) : HEDDLE_VENDOR(StreamDefault);
  check(HEDDLE_VENDOR(StreamCreateWithFlags)(&stream, flags), "creating a stream");
  return stream;
}

void destroy_stream(Stream stream) noexcept { ignore(HEDDLE_VENDOR(StreamDestroy)(native(stream))); }
void synchronize(Stream stream) { check_wait(HEDDLE_VENDOR(StreamSynchronize)(native(stream)), "waiting for a queue"); }

bool is_pageable(const void* data) { return vendor::is_pageable(data); }

bool pin(void* data, std::size_t bytes) {
  const Status status = HEDDLE_VENDOR(HostRegister)(data, bytes, HEDDLE_VENDOR(HostRegisterPortable));
  ignore(status);
  return status == HEDDLE_VENDOR(Success);
}

void unpin(void* data) noexcept {
  const std::shared_lock lock(capture_mutex());
  ignore(HEDDLE_VENDOR(HostUnregister)(data));
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  check(HEDDLE_VENDOR(MemcpyAsync)(to, from, bytes, HEDDLE_VENDOR(MemcpyDefault), native(stream)), "copying memory");
}

void zero(Stream stream, void* data, std::size_t bytes) {
  check(HEDDLE_VENDOR(MemsetAsync)(data, 0, bytes, native(stream)), "zeroing memory");
}

bool copy_to_symbol(Stream stream, const void* symbol, const void* from, std::size_t bytes) {
  const Status status =
      HEDDLE_VENDOR(MemcpyToSymbolAsync)(symbol, from, bytes, 0, HEDDLE_VENDOR(MemcpyHostToDevice), native(stream));
  if (status == HEDDLE_VENDOR(ErrorInvalidSymbol)) return ignore(status), false;
  check(status, "loading the program's GPU code");
  return true;
}

KernelLimits prepare_kernel(const void* kernel, const Properties& device) {
  HEDDLE_VENDOR(FuncAttributes) attributes{};
  check(HEDDLE_VENDOR(FuncGetAttributes)(&attributes, kernel), "loading a kernel");
  const auto shared_bytes = static_cast<int>(device.shared_per_block - attributes.sharedSizeBytes);
  check(HEDDLE_VENDOR(FuncSetAttribute)(kernel, HEDDLE_VENDOR(FuncAttributeMaxDynamicSharedMemorySize), shared_bytes),
        "raising a kernel's shared memory");
  const int probe_threads = std::min(128, attributes.maxThreadsPerBlock);
  int blocks = 0;
  check(HEDDLE_VENDOR(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, kernel, probe_threads, 0),
        "computing a kernel's occupancy");
  return {.most_threads = attributes.maxThreadsPerBlock, .resident_threads = blocks * probe_threads};
}

LoadedKernel load(const void* kernel) {
  HEDDLE_VENDOR(FuncAttributes) attributes{};
  check(HEDDLE_VENDOR(FuncGetAttributes)(&attributes, kernel), "loading a kernel");
  check(vendor::load(kernel), "loading a kernel");
  return {kernel, vendor::can_start_early(attributes)};
}

void launch(Stream stream, LoadedKernel kernel, const Grid& grid, const LaunchTag& tag, const void* algorithm,
            const void* body) {
  void* arguments[] = {const_cast<LaunchTag*>(&tag), const_cast<void*>(algorithm), const_cast<void*>(body)};
  check(vendor::launch(kernel.handle, grid.blocks, grid.threads, arguments, grid.shared_bytes, native(stream),
                       kernel.starts_early),
        "launching a kernel");
}

Event mark(Stream stream) {
  HEDDLE_VENDOR(Event_t) event = nullptr;
  check(HEDDLE_VENDOR(EventCreate)(&event), "creating an event");
  check(HEDDLE_VENDOR(EventRecord)(event, native(stream)), "recording an event");
  return event;
}

bool is_reached(Event event) {
  const Status status = HEDDLE_VENDOR(EventQuery)(native_event(event));
  if (status != HEDDLE_VENDOR(ErrorNotReady)) check(status, "asking after an event");
  return status == HEDDLE_VENDOR(Success);
}

void await(Event event) { check_wait(HEDDLE_VENDOR(EventSynchronize)(native_event(event)), "waiting for an event"); }

double seconds_between(Event first, Event second) {
  float milliseconds = 0;
  check(HEDDLE_VENDOR(EventElapsedTime)(&milliseconds, native_event(first), native_event(second)), "timing events");
  return 1e-3 * milliseconds;
}

void destroy_event(Event event) noexcept { ignore(HEDDLE_VENDOR(EventDestroy)(native_event(event))); }

Graph capture(Stream stream, detail::Callback calls) {
  struct Draft {
    HEDDLE_VENDOR(Graph_t) graph = nullptr;

    ~Draft() {
      if (graph != nullptr) ignore(HEDDLE_VENDOR(GraphDestroy)(graph));
    }
  } draft;
  const std::scoped_lock lock(capture_mutex());
  // The relaxed mode lets the calls allocate.
  check(HEDDLE_VENDOR(StreamBeginCapture)(native(stream), HEDDLE_VENDOR(StreamCaptureModeRelaxed)), "starting a graph");
  try {
    calls();
  } catch (...) {
    ignore(HEDDLE_VENDOR(StreamEndCapture)(native(stream), &draft.graph));
    throw;
  }
  check(HEDDLE_VENDOR(StreamEndCapture)(native(stream), &draft.graph), "recording a graph");
  HEDDLE_VENDOR(GraphExec_t) executable = nullptr;
  check(HEDDLE_VENDOR(GraphInstantiateWithFlags)(&executable, draft.graph, 0), "preparing a graph");
  return executable;
}

bool is_capturing(Stream stream) {
  HEDDLE_VENDOR(StreamCaptureStatus) status = HEDDLE_VENDOR(StreamCaptureStatusNone);
  ignore(HEDDLE_VENDOR(StreamIsCapturing)(native(stream), &status));
  return status != HEDDLE_VENDOR(StreamCaptureStatusNone);
}

void launch_graph(Stream stream, Graph graph) {
  check(HEDDLE_VENDOR(GraphLaunch)(static_cast<HEDDLE_VENDOR(GraphExec_t)>(graph), native(stream)),
        "replaying a graph");
}

void destroy_graph(Graph graph) noexcept {
  ignore(HEDDLE_VENDOR(GraphExecDestroy)(static_cast<HEDDLE_VENDOR(GraphExec_t)>(graph)));
}

}  // namespace heddle::gpu::runtime
