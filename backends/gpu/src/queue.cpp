#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/gpu/team_plan.hpp>
#include <heddle/gpu/tuning.hpp>

#include <chrono>
#include <cstring>
#include <memory>
#include <utility>

#include "capture.hpp"
#include "devices.hpp"
#include "failure.hpp"
#include "pinning.hpp"

namespace heddle::gpu {
namespace {

/// A queue's state, with its device current.
struct Current {
  Queue::State& state;
  DeviceGuard guard;

  explicit Current(const Queue& queue) : state(queue.state()), guard(state.device.context()) {}
};

void destroy_queue(void* data, std::size_t /*bytes*/) {
  const std::unique_ptr<Queue::State> state(static_cast<Queue::State*>(data));
  if (state->owns_stream && !runtime::is_inherited()) {
    const DeviceGuard guard(state->device.context());
    runtime::destroy_stream(state->stream);
  }
  gpu::deallocate(state->counter);
}

Device& device_of_users_stream(Stream stream) {
  default_device_id();  // Refuses a machine with no GPU.
  refuse_inherited_runtime();
  const int id = runtime::device_of_stream(stream);
  return id == any_device ? default_device() : device_with_id(id);
}

/// A graph of the program's own would go on using memory that Heddle has taken back.
void refuse_users_capture(const Queue::State& queue) {
  if (Capture::in_progress == nullptr && runtime::is_capturing(queue.stream)) [[unlikely]]
    detail::fail(
        "this call needs temporary memory, so it cannot be part of your own stream capture. Use heddle::record.");
}

/// Has the threads that upload closures take turns.
struct ClosureUploads {};

}  // namespace

Queue::Queue(Stream stream) : Queue(device_of_users_stream(stream), stream, false) {}

Queue::Queue(Device& device, Stream stream, bool owns_stream) {
  const DeviceGuard guard(device.context());
  state_ = new State(device.make_queue(stream, owns_stream));
  owner_ = {"queue", state_, 0, &destroy_queue};
}

Queue Queue::of_visible_device(int index) { return of_device(id_of_visible_device(index)); }

Queue Queue::of_device(int id) {
  Queue queue;
  if (id != any_device && id != default_device_id()) queue.state_ = &device_with_id(id).default_queue();
  return queue;
}

Queue Queue::with_new_stream() const {
  const Current current(*this);
  return {current.state.device, runtime::create_stream(), true};
}

Queue::State& Queue::state() const {
  if (Capture::in_progress != nullptr) [[unlikely]]
    return Capture::in_progress->queue();
  return state_ != nullptr ? *state_ : default_device().default_queue();
}

int Queue::device_id() const { return state().device.id(); }
unsigned Queue::impl_instance_id() const { return owner_ ? 2 + static_cast<unsigned>(state_->id) : 1; }
const Properties& Queue::properties() const { return state().device.properties(); }

Limits Queue::limits() const {
  const Properties& device = properties();
  return {.concurrency = device.processors * device.threads_per_processor,
          .max_vector_length = device.wave_width,
          .max_scratch = {most_near_scratch(device), std::size_t{1} << 26}};
}

std::size_t Queue::free_memory() const {
  const Current current(*this);
  return runtime::free_bytes() + current.state.device.pool(Memory::device).cached_bytes();
}

Stream Queue::stream() const {
  detail::refuse_recording("work on a queue's own stream");
  const Current current(*this);
  current.state.device.share_globals();  // The program's own kernels may use them too.
  return current.state.stream;
}

unsigned* Queue::counter() const { return state().counter; }

void* Queue::allocate(std::size_t bytes) const {
  const Current current(*this);
  refuse_users_capture(current.state);
  return gpu::allocate(current.state.device, Memory::device, bytes, current.state.id);
}

void Queue::deallocate(void* data, std::size_t /*bytes*/) const noexcept { gpu::deallocate(data, state().id); }

void Queue::copy(void* to, const void* from, std::size_t bytes) const {
  const Current current(*this);
  runtime::copy(current.state.stream, to, from, bytes);
  // The caller takes this for ordinary memory, which it may reuse at once.
  if (is_either_auto_pinned(to, from)) fence();
}

void Queue::copy(const HostTransfer& transfer) const {
  const Current current(*this);
  if (transfer.host_owner != nullptr) pin_if_copied_often(*transfer.host_owner, transfer.bytes);
  const bool is_staged = transfer.host_threads > 1 && transfer.bytes >= tuning.staged_copy_bytes &&
                         runtime::is_pageable(transfer.to_host ? transfer.to : transfer.from) &&
                         !runtime::is_capturing(current.state.stream) &&
                         current.state.device.copy_staging().try_copy(current.state.stream, transfer);
  if (!is_staged) copy(transfer.to, transfer.from, transfer.bytes);
}

void Queue::upload(void* to, const void* from, std::size_t bytes) const {
  if (Capture::in_progress != nullptr) {
    void* const kept = Capture::in_progress->allocate_unused(Memory::pinned, bytes);
    if (kept != nullptr) return copy(to, std::memcpy(kept, from, bytes), bytes);
  } else {
    const Current current(*this);
    const auto copy_on_host = [](void* into, const void* source, std::size_t count) {
      std::memcpy(into, source, count);
    };
    const HostTransfer transfer{to, from, bytes, false, nullptr, 1, copy_on_host};
    const std::scoped_lock turn(detail::fork_safe_mutex<ClosureUploads>());
    if (current.state.device.closure_staging().try_copy(current.state.stream, transfer)) return;
  }
  detail::fail("the host has no room for pinned memory.");
}

void Queue::zero(void* data, std::size_t bytes) const {
  const Current current(*this);
  runtime::zero(current.state.stream, data, bytes);
}

void Queue::fence(std::string_view label) const {
  refuse_capturing_a_wait();
  const detail::FenceScope scope(label,
                                 [&] { return detail::QueueTag{HEDDLE_GPU_NAME, device_id(), impl_instance_id()}; });
  const Current current(*this);
  runtime::synchronize(current.state.stream);
}

const KernelLimits& Queue::prepare(KernelSlot& kernel) const {
  const Current current(*this);
  Device& device = current.state.device;
  KernelSlot::Loaded& loaded = device.load(kernel);
  if (!loaded.is_prepared.load(std::memory_order_acquire)) [[unlikely]]
    device.prepare(kernel, loaded);
  return loaded.limits;
}

void Queue::launch(KernelSlot& kernel, const Grid& grid, const void* algorithm, const void* body) const {
  const Current current(*this);
  Device& device = current.state.device;
  device.share_globals();
  LoadedKernel loaded = device.load(kernel).kernel;
  // Other queues are there to run side by side, and a kernel that waits on the device would take their room.
  if (&current.state != &device.default_queue() || !grid.may_start_early) loaded.starts_early = false;
  runtime::launch(current.state.stream, loaded, grid, tag_for_launch(), algorithm, body);
}

PinnedResult& Queue::empty_result_slot() const {
  refuse_capturing_a_wait();
  const Current current(*this);
  refuse_users_capture(current.state);
  // A plain pointer, so that a reduction in a global's destructor, after `owner` has gone, gets a new result slot.
  thread_local PinnedResult* result_slot = nullptr;
  struct Owner {
    ~Owner() { gpu::deallocate(std::exchange(result_slot, nullptr)); }
  };
  if (result_slot == nullptr) {
    result_slot = static_cast<PinnedResult*>(
        current.state.device.pool(Memory::coherent).allocate(sizeof(PinnedResult), Pool::anyone));
    if (result_slot == nullptr) detail::fail("the host has no room for pinned memory.");
    thread_local const Owner owner;
  }
  result_slot->is_full = 0;
  return *result_slot;
}

void Queue::await(PinnedResult& result_slot) const {
  if (!properties().shares_memory_while_busy) return fence();
  // Watching saves microseconds. After a while they no longer matter, and only a fence would report a failed kernel.
  using Clock = std::chrono::steady_clock;
  const auto patience = Clock::now() + std::chrono::milliseconds(2);
  while (std::atomic_ref(result_slot.is_full).load(std::memory_order_acquire) == 0) {
    if (Clock::now() > patience) return fence();
    HEDDLE_OBSERVE(host_polls(state().stream));
  }
  HEDDLE_OBSERVE(host_has_seen_the_end_of(state().stream));
}

}  // namespace heddle::gpu
