// The runtime calls of CUDA and of HIP, which differ in little but their prefix.
#include <heddle/gpu/runtime.hpp>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <shared_mutex>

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
  if (status == vendor::no_kernel_image)
    detail::fail("this program holds no code for this GPU. Add the GPU's architecture to %s.",
                 vendor::architectures_option);
  detail::fail("%s reported \"%s\" while %s. A kernel launched earlier may be the cause.", vendor::runtime_name,
               explain(status), doing);
}

/// For clean-up, which cannot throw and may run after the runtime has shut down.
void report(Status status, const char* doing) noexcept {
  if (status != HEDDLE_VENDOR(Success) && status != vendor::unloading)
    std::fprintf(stderr, "heddle: %s reported \"%s\" while %s.\n", vendor::runtime_name, explain(status), doing);
}

HEDDLE_VENDOR(Stream_t) native(Stream stream) { return static_cast<HEDDLE_VENDOR(Stream_t)>(stream); }
HEDDLE_VENDOR(Event_t) native_event(Event event) { return static_cast<HEDDLE_VENDOR(Event_t)>(event); }

/// Waiting for the whole device is an error while any thread captures.
std::shared_mutex& capture_mutex() {
  static auto* const never_destroyed = new std::shared_mutex;
  return *never_destroyed;
}

}  // namespace

int device_count() {
  int count = 0;
  const Status status = HEDDLE_VENDOR(GetDeviceCount)(&count);
  if (status != HEDDLE_VENDOR(Success) || count == 0)
    detail::fail(
        "this program was built for %s, and this machine has no usable GPU (%s). To run on the CPU, configure "
        "Heddle with -DHEDDLE_BACKEND=openmp.",
        vendor::runtime_name, explain(status));
  return count;
}

Properties open_device(int id) {
  select_device(id);
  vendor::DeviceProperties device{};
  check(HEDDLE_VENDOR(GetDeviceProperties)(&device, id), "reading the GPU's properties");
  return {.name = device.name,
          .processors = device.multiProcessorCount,
          .threads_per_processor = device.maxThreadsPerMultiProcessor,
          .wave_width = device.warpSize,
          .shared_per_block = vendor::shared_per_block(device),
          .shared_per_processor = vendor::shared_per_processor(device),
          .memory_bytes = device.totalGlobalMem};
}

void select_device(int id) { check(HEDDLE_VENDOR(SetDevice)(id), "selecting the GPU"); }

void synchronize_device() {
  const std::shared_lock lock(capture_mutex());
  check(HEDDLE_VENDOR(DeviceSynchronize)(), "waiting for the GPU");
}

void* allocate(Memory kind, std::size_t bytes) {
  void* data = nullptr;
  const Status status = kind == Memory::device ? HEDDLE_VENDOR(Malloc)(&data, bytes)
                        : kind == Memory::pinned
                            ? vendor::allocate_pinned(&data, bytes)
                            : HEDDLE_VENDOR(MallocManaged)(&data, bytes, HEDDLE_VENDOR(MemAttachGlobal));
  if (status == vendor::out_of_memory) {
    explain(status);
    return nullptr;
  }
  check(status, "allocating memory");
  return data;
}

void free(Memory kind, void* data) noexcept {
  const std::shared_lock lock(capture_mutex());
  Status status = HEDDLE_VENDOR(DeviceSynchronize)();
  if (status == HEDDLE_VENDOR(Success))
    status = kind == Memory::pinned ? vendor::free_pinned(data) : HEDDLE_VENDOR(Free)(data);
  report(status, "freeing memory");
}

Stream create_stream(Ordering ordering) {
  HEDDLE_VENDOR(Stream_t) stream = nullptr;
  const unsigned flags =
      ordering == Ordering::independent ? HEDDLE_VENDOR(StreamNonBlocking) : HEDDLE_VENDOR(StreamDefault);
  check(HEDDLE_VENDOR(StreamCreateWithFlags)(&stream, flags), "creating a stream");
  return stream;
}

void destroy_stream(Stream stream) noexcept {
  report(HEDDLE_VENDOR(StreamDestroy)(native(stream)), "destroying a stream");
}
void synchronize(Stream stream) { check(HEDDLE_VENDOR(StreamSynchronize)(native(stream)), "waiting for a queue"); }

bool is_pageable(const void* data) { return vendor::is_pageable(data); }

bool pin(void* data, std::size_t bytes) {
  const Status status = HEDDLE_VENDOR(HostRegister)(data, bytes, HEDDLE_VENDOR(HostRegisterDefault));
  if (status != HEDDLE_VENDOR(Success)) explain(status);
  return status == HEDDLE_VENDOR(Success);
}

void unpin(void* data) noexcept {
  const std::shared_lock lock(capture_mutex());
  report(HEDDLE_VENDOR(HostUnregister)(data), "unpinning memory");
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  check(HEDDLE_VENDOR(MemcpyAsync)(to, from, bytes, HEDDLE_VENDOR(MemcpyDefault), native(stream)), "copying memory");
}

void zero(Stream stream, void* data, std::size_t bytes) {
  check(HEDDLE_VENDOR(MemsetAsync)(data, 0, bytes, native(stream)), "zeroing memory");
}

void copy_to_symbol(const void* symbol, const void* from, std::size_t bytes) {
  check(HEDDLE_VENDOR(MemcpyToSymbol)(symbol, from, bytes, 0, HEDDLE_VENDOR(MemcpyHostToDevice)),
        "loading the program's GPU code");
  synchronize(nullptr);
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

const void* loaded(const void* kernel) {
  check(vendor::load(kernel), "loading a kernel");
  return kernel;
}

void launch(Stream stream, const void* kernel, const Grid& grid, const void* algorithm, const void* body) {
  void* arguments[] = {const_cast<void*>(algorithm), const_cast<void*>(body)};
  check(vendor::launch(kernel, grid.blocks, grid.threads, arguments, grid.shared_bytes, native(stream)),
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

void await(Event event) { check(HEDDLE_VENDOR(EventSynchronize)(native_event(event)), "waiting for an event"); }

double seconds_between(Event first, Event second) {
  float milliseconds = 0;
  check(HEDDLE_VENDOR(EventElapsedTime)(&milliseconds, native_event(first), native_event(second)), "timing events");
  return 1e-3 * milliseconds;
}

void destroy_event(Event event) noexcept {
  report(HEDDLE_VENDOR(EventDestroy)(native_event(event)), "destroying an event");
}

Graph capture(Stream& stream, detail::Callback calls) {
  struct Scaffold {
    Stream stream = create_stream(Ordering::independent);
    HEDDLE_VENDOR(Graph_t) graph = nullptr;

    ~Scaffold() {
      if (graph != nullptr) report(HEDDLE_VENDOR(GraphDestroy)(graph), "destroying a graph");
      destroy_stream(stream);
    }
  } scaffold;
  stream = scaffold.stream;
  const std::scoped_lock lock(capture_mutex());
  // The relaxed mode lets the calls allocate.
  check(HEDDLE_VENDOR(StreamBeginCapture)(native(stream), HEDDLE_VENDOR(StreamCaptureModeRelaxed)), "starting a graph");
  try {
    calls();
  } catch (...) {
    explain(HEDDLE_VENDOR(StreamEndCapture)(native(stream), &scaffold.graph));
    throw;
  }
  check(HEDDLE_VENDOR(StreamEndCapture)(native(stream), &scaffold.graph), "recording a graph");
  HEDDLE_VENDOR(GraphExec_t) executable = nullptr;
  check(HEDDLE_VENDOR(GraphInstantiateWithFlags)(&executable, scaffold.graph, 0), "preparing a graph");
  return executable;
}

void launch_graph(Stream stream, Graph graph) {
  check(HEDDLE_VENDOR(GraphLaunch)(static_cast<HEDDLE_VENDOR(GraphExec_t)>(graph), native(stream)),
        "replaying a graph");
}

void destroy_graph(Graph graph) noexcept {
  report(HEDDLE_VENDOR(GraphExecDestroy)(static_cast<HEDDLE_VENDOR(GraphExec_t)>(graph)), "destroying a graph");
}

}  // namespace heddle::gpu::runtime
