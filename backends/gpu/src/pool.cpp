#include "pool.hpp"

#include <heddle/base/utility.hpp>

#include <algorithm>

namespace heddle::gpu {
namespace {

constexpr std::size_t most_cached_blocks = 256;
constexpr std::size_t granule = 512;
constexpr std::size_t most_spares = 4;

std::size_t in_granules(std::size_t bytes) { return detail::align_up(std::max<std::size_t>(bytes, 1), granule); }

/// The runtime packs blocks under a mebibyte end to end. One that is large enough to span the L2 cache's slices loads
/// them evenly only if it starts on a boundary of 64 KiB, which is worth 5% to scattered atomics.
std::size_t alignment_for(std::size_t bytes) {
  constexpr std::size_t boundary = std::size_t{64} << 10;
  return 4 * boundary <= bytes && bytes <= 15 * boundary ? boundary : granule;
}

}  // namespace

void DeviceClock::synchronize() {
  const Moment start = ticks_;
  runtime::synchronize_device();
  for (Moment known = passed_; known < start && !passed_.compare_exchange_weak(known, start);) {}
}

bool Pool::is_ready(const Block& block, User user) const {
  return (user != anyone && block.last_user == user) || clock_.has_passed(block.freed_at);
}

std::optional<Pool::Block> Pool::take_cached(std::size_t bytes, User user, bool may_wait) {
  const std::scoped_lock lock(mutex_);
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
    if (!is_ready(*block, user)) clock_.synchronize();
    return block->data;
  }
  if (void* const data = allocate_new(bytes)) return data;
  release();
  return allocate_new(bytes);
}

void* Pool::allocate_without_waiting(std::size_t bytes, User user) {
  const auto block = take_cached(in_granules(bytes), user, false);
  return block ? block->data : allocate_new(in_granules(bytes));
}

void* Pool::allocate_new(std::size_t bytes) {
  const std::size_t alignment = alignment_for(bytes);
  void* const base = runtime::allocate(kind_, alignment == granule ? bytes : bytes + alignment);
  if (base == nullptr) return nullptr;
  const std::size_t skipped = alignment == granule ? 0 : -reinterpret_cast<std::uintptr_t>(base) % alignment;
  void* const data = static_cast<char*>(base) + skipped;
  const std::scoped_lock lock(mutex_);
  origins_[data] = {base, bytes};
  return data;
}

void Pool::deallocate(void* data, User user) noexcept {
  {
    const std::scoped_lock lock(mutex_);
    const Block block{data, origins_[data].bytes, user, clock_.now()};
    // A block too large to keep goes to the front, so that it is evicted and the others stay.
    cached_.insert(block.bytes > most_cached_bytes_ ? cached_.begin() : cached_.end(), block);
    cached_bytes_ += block.bytes;
  }
  trim(most_cached_bytes_, most_cached_blocks);
}

void Pool::release() noexcept { trim(0, 0); }

void Pool::trim(std::size_t most_bytes, std::size_t most_blocks) noexcept {
  std::unique_lock lock(mutex_);
  while (cached_bytes_ > most_bytes || cached_.size() > most_blocks) {
    const Block oldest = cached_.front();
    cached_.erase(cached_.begin());
    cached_bytes_ -= oldest.bytes;
    void* const base = origins_.extract(oldest.data).mapped().base;
    lock.unlock();
    runtime::free(kind_, base);
    lock.lock();
  }
}

}  // namespace heddle::gpu
