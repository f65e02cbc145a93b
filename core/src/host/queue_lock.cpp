#include <heddle/base/runtime.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/space/allocation.hpp>

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace heddle::host {

/// A ticket lock, so that neither a launch nor a fence can be kept waiting by a stream of later launches.
struct alignas(64) QueueLock::Slot {
  std::atomic<unsigned> next_ticket = 0;
  std::atomic<unsigned> serving = 0;

  /// A kernel may take hours, so after a short while this sleeps. Nothing wakes it, which keeps a launch to one atomic.
  void wait_until(unsigned ticket) const {
    constexpr int tries_before_sleeping = 1000;
    for (int tries = 0; static_cast<int>(ticket - serving.load(std::memory_order_acquire)) > 0;) {
      if (tries < tries_before_sleeping)
        ++tries, std::this_thread::yield();
      else
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
};

/// Not local to this file, so that libraries which share a runtime register it only once.
extern const BackendHooks queue_hooks;
constinit const BackendHooks queue_hooks{.fence_all_queues = &QueueId::wait_for_all, .release_caches = [] {}};

namespace {

// Queues have no destructor, so they take these in rotation. Two that are made a whole round apart merely take turns.
constexpr unsigned default_queues = 2, other_queues = 1024;
constinit QueueLock::Slot slots[default_queues + other_queues];
constinit std::atomic<unsigned> next_number = default_queues;

QueueLock::Slot& slot_of(unsigned number) {
  return slots[number < default_queues ? number : default_queues + (number - default_queues) % other_queues];
}

bool is_in_kernel() { return detail::running_kernel.has_begun; }

void wait_for(const QueueLock::Slot& slot) {
  if (!is_in_kernel()) slot.wait_until(slot.next_ticket.load(std::memory_order_relaxed));
}

/// The threads that held them do not exist in a child process.
void free_all_queues() {
  for (QueueLock::Slot& slot : slots)
    if (slot.serving != slot.next_ticket) slot.serving = slot.next_ticket.load();
}

[[gnu::constructor(101)]] void prepare_for_fences_and_forks() {
  register_backend(queue_hooks);
  pthread_atfork(nullptr, nullptr, &free_all_queues);
}

}  // namespace

QueueId QueueId::make() { return QueueId(next_number++); }

void QueueId::wait() const { wait_for(slot_of(number_)); }

void QueueId::wait_for_all() {
  const unsigned used = std::min(next_number.load(std::memory_order_relaxed), default_queues + other_queues);
  std::for_each(slots, slots + used, &wait_for);
}

QueueLock::QueueLock(QueueId queue) : slot_(is_in_kernel() ? nullptr : &slot_of(queue.number_)) {
  if (slot_ == nullptr) return;
  ticket_ = slot_->next_ticket.fetch_add(1, std::memory_order_relaxed);
  slot_->wait_until(ticket_);
}

QueueLock::~QueueLock() {
  // In a child that was forked inside this kernel, the queue has been freed already.
  if (slot_ != nullptr && slot_->serving.load(std::memory_order_relaxed) == ticket_)
    slot_->serving.store(ticket_ + 1, std::memory_order_release);
}

}  // namespace heddle::host
