#include <heddle/base/runtime.hpp>
#include <heddle/host/queue_lock.hpp>
#include <heddle/space/allocation.hpp>

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>

namespace heddle::host {

struct alignas(64) QueueLock::Slot {
  std::mutex mutex;
  std::atomic<bool> is_busy = false;  // Spares a fence the mutex.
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

bool is_in_kernel() { return detail::running_kernel.closure.size != 0; }

void wait_for(QueueLock::Slot& slot) {
  if (slot.is_busy.load(std::memory_order_acquire) && !is_in_kernel()) const std::scoped_lock turn(slot.mutex);
}

/// The threads that held them do not exist in a child process.
void free_all_queues() {
  for (QueueLock::Slot& slot : slots) std::construct_at(&slot);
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
  slot_->mutex.lock();
  slot_->is_busy.store(true, std::memory_order_relaxed);
}

QueueLock::~QueueLock() {
  if (slot_ == nullptr) return;
  slot_->is_busy.store(false, std::memory_order_release);
  slot_->mutex.unlock();
}

}  // namespace heddle::host
