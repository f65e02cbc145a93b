#include "pool.hpp"

#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/gpu/device_guard.hpp>
#include <heddle/gpu/tuning.hpp>

#include <algorithm>
#include <atomic>
#include <unordered_map>

namespace heddle::gpu {
namespace {

constexpr std::size_t most_cached_blocks = 256;
constexpr std::size_t granule = 512;
constexpr std::size_t most_spares = 4;

std::size_t in_granules(std::size_t bytes) { return detail::align_up(std::max<std::size_t>(bytes, 1), granule); }

/// The runtime packs blocks under a mebibyte end to end.
std::size_t alignment_for(std::size_t bytes) {
  constexpr std::size_t boundary = tuning.slice_boundary;
  return 4 * boundary <= bytes && bytes <= 15 * boundary ? boundary : granule;
}

struct Origin {
  Pool* pool;
  void* base;  // What the runtime returned.
  std::size_t bytes;
};

/// Of every block, cached or in use.
std::unordered_map<void*, Origin>& origins() {
  static auto* const never_destroyed = new std::unordered_map<void*, Origin>;
  return *never_destroyed;
}

/// Guards the origins and every pool. It is never held across a call to the runtime.
std::mutex& pools_mutex() { return detail::fork_safe_mutex<Origin>(); }

struct WatchedDevice {
  runtime::Context context;
  const WatchedDevice* earlier;
};
constinit std::atomic<const WatchedDevice*> latest_device = nullptr;
constinit std::atomic<DeviceClock::Moment> ticks = 0, passed = 0;

void on_each_device(void (*call)()) {
  for (const WatchedDevice* device = latest_device; device != nullptr; device = device->earlier) {
    const DeviceGuard guard(device->context);
    call();
  }
}

}  // namespace

// Devices start one at a time.
void DeviceClock::watch(runtime::Context context) { latest_device = new WatchedDevice{context, latest_device}; }
DeviceClock::Moment DeviceClock::now() { return ++ticks; }
bool DeviceClock::has_passed(Moment moment) { return moment <= passed; }
void DeviceClock::drain() noexcept { on_each_device(&runtime::drain_device); }

void DeviceClock::synchronize() {
  const Moment start = ticks;
  on_each_device(&runtime::synchronize_device);
  for (Moment known = passed; known < start && !passed.compare_exchange_weak(known, start);) {}
}

bool Pool::is_ready(const Block& block, User user) {
  return (user != anyone && block.last_user == user) || DeviceClock::has_passed(block.freed_at);
}

std::optional<Pool::Block> Pool::take_cached(std::size_t bytes, User user, bool may_wait) {
  const std::scoped_lock lock(pools_mutex());
  // The smallest that wastes at most an eighth, preferring one that needs no wait.
  const auto fits = [&](const Block& block) { return bytes <= block.bytes && block.bytes - bytes <= bytes / 8; };
  const auto cost = [&](const Block& block) {
    return std::tuple(!fits(block), fits(block) && !is_ready(block, user), block.bytes);
  };
  const auto best = std::ranges::min_element(cached_, {}, cost);
  if (best == cached_.end() || !fits(*best)) return std::nullopt;
  if (!is_ready(*best, user)) {
    // A few blocks of one size, taken in turn, share one wait between them.
    const auto spares = static_cast<std::size_t>(std::ranges::count_if(cached_, fits));
    if (!may_wait || (spares < most_spares && (spares + 1) * bytes <= most_cached_bytes_ / 32)) return std::nullopt;
  }
  const Block block = *best;
  cached_.erase(best);
  cached_bytes_ -= block.bytes;
  return block;
}

void* Pool::allocate(std::size_t bytes, User user) {
  bytes = in_granules(bytes);
  if (const auto block = take_cached(bytes, user, true)) {
    if (!is_ready(*block, user)) DeviceClock::synchronize();
    HEDDLE_OBSERVE(block_reused(block->data));
    return block->data;
  }
  if (void* const data = allocate_new(bytes)) return data;
  release();
  return allocate_new(bytes);
}

void* Pool::allocate_without_waiting(std::size_t bytes, User user) {
  const auto block = take_cached(in_granules(bytes), user, false);
  if (!block) return allocate_new(in_granules(bytes));
  HEDDLE_OBSERVE(block_reused(block->data));
  return block->data;
}

void* Pool::allocate_new(std::size_t bytes) {
  const DeviceGuard guard(context_);
  const std::size_t alignment = alignment_for(bytes);
  void* const base = runtime::allocate(kind_, alignment == granule ? bytes : bytes + alignment);
  if (base == nullptr) return nullptr;
  const std::size_t skipped = alignment == granule ? 0 : -reinterpret_cast<std::uintptr_t>(base) % alignment;
  void* const data = static_cast<char*>(base) + skipped;
  const std::scoped_lock lock(pools_mutex());
  origins()[data] = {this, base, bytes};
  return data;
}

void Pool::deallocate(void* data, User user) noexcept {
  std::unique_lock lock(pools_mutex());
  const Origin& origin = origins().find(data)->second;
  Pool& pool = *origin.pool;
  // A block too large to keep goes to the front, so that it is evicted and the others stay.
  pool.cached_.insert(origin.bytes > pool.most_cached_bytes_ ? pool.cached_.begin() : pool.cached_.end(),
                      {data, origin.bytes, user, DeviceClock::now()});
  pool.cached_bytes_ += origin.bytes;
  pool.trim(lock, pool.most_cached_bytes_, most_cached_blocks);
}

std::size_t Pool::cached_bytes() const {
  const std::scoped_lock lock(pools_mutex());
  return cached_bytes_;
}

void Pool::release() noexcept {
  std::unique_lock lock(pools_mutex());
  trim(lock, 0, 0);
}

void Pool::trim(std::unique_lock<std::mutex>& lock, std::size_t most_bytes, std::size_t most_blocks) noexcept {
  while ((cached_bytes_ > most_bytes || cached_.size() > most_blocks) && !runtime::is_inherited()) {
    const Block oldest = cached_.front();
    cached_.erase(cached_.begin());
    cached_bytes_ -= oldest.bytes;
    void* const base = origins().extract(oldest.data).mapped().base;
    lock.unlock();
    if (!DeviceClock::has_passed(oldest.freed_at)) DeviceClock::drain();
    {
      const DeviceGuard guard(context_);
      runtime::free(kind_, base);
    }
    lock.lock();
  }
}

}  // namespace heddle::gpu
