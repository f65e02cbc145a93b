#include <heddle/gpu/queue.hpp>
#include <heddle/gpu/team_plan.hpp>

#include <chrono>
#include <cstring>
#include <memory>
#include <utility>

#include "capture.hpp"
#include "pinning.hpp"

namespace heddle::gpu {
namespace {

void destroy_queue(void* data, std::size_t /*bytes*/) {
  const std::unique_ptr<Queue::State> state(static_cast<Queue::State*>(data));
  if (state->owns_stream) runtime::destroy_stream(state->stream);
  gpu::deallocate(Memory::device, state->counter);
}

}  // namespace

Mailbox* Mailbox::for_this_thread() {
  refuse_capturing_a_wait();
  // A plain pointer, so that a reduction in a global's destructor, after `owner` has gone, gets a new mailbox.
  thread_local Mailbox* mailbox = nullptr;
  struct Owner {
    ~Owner() { gpu::deallocate(Memory::pinned, std::exchange(mailbox, nullptr)); }
  };
  if (mailbox == nullptr) {
    mailbox = static_cast<Mailbox*>(gpu::allocate(Memory::pinned, sizeof(Mailbox)));
    if (mailbox == nullptr) detail::fail("the host has no room for pinned memory.");
    thread_local const Owner owner;
  }
  mailbox->is_full = 0;
  return mailbox;
}

Queue::Queue(Stream stream, bool owns_stream)
    : state_(Device::get().make_queue(stream, owns_stream)), owner_("queue", state_, 0, &destroy_queue) {}

Queue Queue::with_new_stream() {
  Device::get();
  return {runtime::create_stream(), true};
}

Queue::State& Queue::state() const {
  Device& device = Device::get();
  if (Capture::in_progress != nullptr) [[unlikely]]
    return Capture::in_progress->queue();
  return state_ != nullptr ? *state_ : device.default_queue();
}

Limits Queue::limits() {
  const Properties& device = properties();
  return {.concurrency = device.processors * device.threads_per_processor,
          .max_vector_length = device.wave_width,
          .max_scratch = {most_near_scratch(), std::size_t{1} << 26}};
}

Stream Queue::stream() const {
  detail::refuse_recording("work on a queue's own stream");
  if (Capture::in_progress == nullptr) Device::get().leave_null_stream();
  return state().stream;
}

unsigned* Queue::counter() const { return state().counter; }

void* Queue::allocate(std::size_t bytes) const { return Device::get().allocate(Memory::device, bytes, state().id); }

void Queue::deallocate(void* data, std::size_t /*bytes*/) const noexcept {
  Device& device = Device::started();
  device.deallocate(Memory::device, data, (state_ != nullptr ? *state_ : device.default_queue()).id);
}

void Queue::copy(void* to, const void* from, std::size_t bytes) const {
  runtime::copy(state().stream, to, from, bytes);
  // The caller takes this for ordinary memory, which it may reuse at once.
  if (either_has_earned_pinning(to, from)) fence();
}

void Queue::copy(const HostTransfer& transfer) const {
  if (transfer.host_owner != nullptr) pin_if_earned(*transfer.host_owner, transfer.bytes);
  constexpr std::size_t worth_staging = std::size_t{2} << 20;
  const bool is_staged = transfer.host_threads > 1 && transfer.bytes >= worth_staging &&
                         runtime::is_pageable(transfer.to_host ? transfer.to : transfer.from) &&
                         Device::get().staging().try_copy(state().stream, transfer);
  if (!is_staged) copy(transfer.to, transfer.from, transfer.bytes);
}

void Queue::upload(void* to, const void* from, std::size_t bytes) const {
  if (Capture::in_progress == nullptr) return copy(to, from, bytes);
  void* const kept = Capture::in_progress->allocate_unused(Memory::pinned, bytes);
  if (kept == nullptr) detail::fail("the host has no room for pinned memory.");
  copy(to, std::memcpy(kept, from, bytes), bytes);
}

void Queue::zero(void* data, std::size_t bytes) const { runtime::zero(state().stream, data, bytes); }

void Queue::fence(std::string_view /*label*/) const {
  refuse_capturing_a_wait();
  runtime::synchronize(state().stream);
}

void Queue::launch(const void* kernel, const Grid& grid, const void* algorithm, const void* body) const {
  runtime::launch(state().stream, kernel, grid, algorithm, body);
}

void Queue::await(Mailbox& mailbox) const {
  if (properties().is_simulated) return fence();
  // Watching saves microseconds. After a while they no longer matter, and only a fence would report a failed kernel.
  using Clock = std::chrono::steady_clock;
  const auto patience = Clock::now() + std::chrono::milliseconds(2);
  while (std::atomic_ref(mailbox.is_full).load(std::memory_order_acquire) == 0)
    if (Clock::now() > patience) return fence();
}

}  // namespace heddle::gpu
