// The GPU runtime's calls. Each does its work at once, and the timeline remembers that on a GPU it would not have.
#include <heddle/gpu/runtime.hpp>

#include <cstring>

#include "accesses.hpp"
#include "report.hpp"
#include "scheduler.hpp"
#include "timeline.hpp"

namespace heddle::gpu::runtime {
namespace {

using check::Access;
using check::Arena;
using check::DeviceTurn;
using check::Timeline;

int number_of(Stream stream) { return stream == nullptr ? 0 : *static_cast<int*>(stream); }

void refuse_inside_kernel(const char* call) {
  if (check::host_thread.running != nullptr)
    check::report(std::string("a kernel tries to ") + call,
                  {"Only the host can. Do it before " + Timeline::get().current().name() + " is launched."});
}

}  // namespace

int device_count() { return 1; }

Properties open_device(int /*id*/) {
  // Few processors, so that small problems take the paths that large ones take on a real GPU.
  return {.name = "a simulated GPU with waves of " + std::to_string(vendor::wave_width()),
          .processors = 4,
          .threads_per_processor = 2048,
          .wave_width = vendor::wave_width(),
          .shared_per_block = check::shared_bytes_per_block,
          .shared_per_processor = check::shared_bytes_per_block,
          .memory_bytes = Arena::capacity(),
          .is_simulated = true};
}

void select_device(int /*id*/) {}

void synchronize_device() {
  const DeviceTurn turn;
  refuse_inside_kernel("fence");
  Timeline::get().fence_all();
}

void* allocate(Memory kind, std::size_t bytes) {
  const DeviceTurn turn;
  refuse_inside_kernel("allocate");
  return Arena::get().allocate(kind, bytes);
}

void free(Memory /*kind*/, void* data) noexcept {
  const DeviceTurn turn;
  Arena::get().free(data);
}

Stream create_stream() {
  const DeviceTurn turn;
  return new int(Timeline::get().add_queue());
}

void destroy_stream(Stream stream) noexcept { delete static_cast<int*>(stream); }

void synchronize(Stream stream) {
  const DeviceTurn turn;
  refuse_inside_kernel("fence");
  Timeline::get().fence(number_of(stream));
}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  const DeviceTurn turn;
  refuse_inside_kernel("copy");
  Timeline::get().begin_launch(number_of(stream), "", true);
  if (Arena::holds(from)) check::check_copy_access({static_cast<const char*>(from), bytes, Access::read});
  if (Arena::holds(to)) check::check_copy_access({static_cast<const char*>(to), bytes, Access::write});
  std::memcpy(to, from, bytes);
  Arena::get().close_all();
  // A copy to ordinary host memory has finished when it returns.
  if (!Arena::holds(to)) Timeline::get().fence(number_of(stream));
}

void zero(Stream stream, void* data, std::size_t bytes) {
  const DeviceTurn turn;
  Timeline::get().begin_launch(number_of(stream), "", true);
  check::check_copy_access({static_cast<const char*>(data), bytes, Access::write});
  std::memset(data, 0, bytes);
  Arena::get().close_all();
}

void copy_to_symbol(const void* symbol, const void* from, std::size_t bytes) {
  std::memcpy(const_cast<void*>(symbol), from, bytes);
}

KernelLimits prepare_kernel(const void* kernel, const Properties& device) {
  return {.most_threads = static_cast<const vendor::EntryPoint*>(kernel)->most_threads,
          .resident_threads = device.threads_per_processor};
}

void launch(Stream stream, const void* kernel, const Grid& grid, const void* algorithm, const void* body) {
  const DeviceTurn turn;
  refuse_inside_kernel("launch a kernel");
  const std::string_view label = detail::current_kernel;
  Timeline::get().begin_launch(number_of(stream), std::string(label), label == detail::copy_label);
  check::run_grid(*static_cast<const vendor::EntryPoint*>(kernel), grid, algorithm, body);
  Arena::get().close_all();
}

}  // namespace heddle::gpu::runtime
