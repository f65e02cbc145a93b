// The GPU runtime's calls. Each does its work at once, and the timeline remembers that on a GPU it would not have.
#include <heddle/base/timer.hpp>
#include <heddle/gpu/runtime.hpp>
#include <heddle/space/memory_space.hpp>

#include <cstring>
#include <functional>
#include <memory>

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

/// A graph is the calls that were captured, each with a copy of its arguments.
using Calls = std::vector<std::function<void(Stream)>>;
thread_local Calls* capturing = nullptr;

void keep_for_replay(std::function<void(Stream)> step) { capturing->push_back(std::move(step)); }

std::shared_ptr<void> copy_of(const void* object, std::size_t bytes) {
  return {std::memcpy(HostSpace::allocate(bytes), object, bytes),
          [bytes](void* data) { HostSpace::deallocate(data, bytes); }};
}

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

Stream create_stream(Ordering /*ordering*/) {
  const DeviceTurn turn;
  return new int(Timeline::get().add_queue());
}

void destroy_stream(Stream stream) noexcept { delete static_cast<int*>(stream); }

void synchronize(Stream stream) {
  const DeviceTurn turn;
  refuse_inside_kernel("fence");
  Timeline::get().fence(number_of(stream));
}

bool is_pageable(const void* data) { return !Arena::holds(data); }
bool pin(void* /*data*/, std::size_t /*bytes*/) { return false; }
void unpin(void* /*data*/) noexcept {}

void copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  if (capturing != nullptr) return keep_for_replay([=](Stream later) { copy(later, to, from, bytes); });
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
  if (capturing != nullptr) return keep_for_replay([=](Stream later) { zero(later, data, bytes); });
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

const void* loaded(const void* kernel) { return kernel; }

void launch(Stream stream, const void* kernel, const Grid& grid, const void* algorithm, const void* body) {
  const auto& entry = *static_cast<const vendor::EntryPoint*>(kernel);
  if (capturing != nullptr)
    return keep_for_replay([=, label = std::string(detail::current_kernel),
                            kept_algorithm = copy_of(algorithm, entry.algorithm_bytes),
                            kept_body = copy_of(body, entry.body_bytes)](Stream later) {
      const detail::KernelScope scope(label);
      launch(later, kernel, grid, kept_algorithm.get(), kept_body.get());
    });
  const DeviceTurn turn;
  refuse_inside_kernel("launch a kernel");
  const std::string_view label = detail::current_kernel;
  Timeline::get().begin_launch(number_of(stream), std::string(label), label == detail::copy_label);
  check::run_grid(entry, grid, algorithm, body);
  Arena::get().close_all();
}

// An event is the time at which it was made. Waiting for one orders nothing, so a profile hides no missing fence.
Event mark(Stream /*stream*/) { return new double(Timer::now()); }
bool is_reached(Event /*event*/) { return true; }
void await(Event /*event*/) {}
double seconds_between(Event first, Event second) {
  return *static_cast<double*>(second) - *static_cast<double*>(first);
}
void destroy_event(Event event) noexcept { delete static_cast<double*>(event); }

Graph capture(Stream& /*stream*/, detail::Callback calls) {
  auto graph = std::make_unique<Calls>();
  struct Stop {
    ~Stop() { capturing = nullptr; }
  } const stop;
  capturing = graph.get();
  calls();
  return graph.release();
}

void launch_graph(Stream stream, Graph graph) {
  for (const auto& call : *static_cast<Calls*>(graph)) call(stream);
}

void destroy_graph(Graph graph) noexcept { delete static_cast<Calls*>(graph); }

}  // namespace heddle::gpu::runtime
