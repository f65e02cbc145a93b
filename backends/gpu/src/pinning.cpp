#include "pinning.hpp"

#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/gpu/device_guard.hpp>
#include <heddle/gpu/tuning.hpp>

#include <unistd.h>

#include <algorithm>
#include <map>

namespace heddle::gpu {
namespace {

struct PinnedRanges {
  struct Entry {
    std::size_t bytes_copied = 0;
    std::size_t bytes_pinned = 0;
    runtime::Context context = nullptr;  // That pinned it.
  };

  std::map<std::uintptr_t, Entry> entries;
  /// Pinned pages are lost to the whole machine, which several processes may share.
  std::size_t room = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 32;
};

PinnedRanges& pinned_ranges() {
  static auto* const never_destroyed = new PinnedRanges;
  return *never_destroyed;
}

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

void forget(void* data, std::size_t bytes) {
  std::unique_lock lock(detail::fork_safe_mutex<PinnedRanges>());
  const PinnedRanges::Entry entry = pinned_ranges().entries.extract(number_of(data)).mapped();
  if (entry.bytes_pinned == 0 || runtime::is_inherited()) return;
  pinned_ranges().room += bytes;
  // Unpinning waits for a thread that is capturing a graph, whose copies need the pinned ranges.
  lock.unlock();
  const DeviceGuard guard(entry.context);
  runtime::unpin(data);
}

bool is_pinned(const void* address) {
  const auto next = pinned_ranges().entries.upper_bound(number_of(address));
  if (next == pinned_ranges().entries.begin()) return false;
  const auto& [first, entry] = *std::prev(next);
  return number_of(address) - first < entry.bytes_pinned;
}

}  // namespace

void pin_if_copied_often(const detail::Allocation& allocation, std::size_t bytes_copied) {
  if (!allocation || allocation.bytes() < HostSpace::whole_pages_from) return;
  void* const data = allocation.data();
  const std::size_t bytes = allocation.bytes();
  const std::scoped_lock lock(detail::fork_safe_mutex<PinnedRanges>());
  const auto [place, is_new] = pinned_ranges().entries.try_emplace(number_of(data));
  if (is_new) allocation.set_watcher(&forget);
  PinnedRanges::Entry& entry = place->second;
  const std::size_t price = std::max(tuning.copies_per_pin * bytes, tuning.least_bytes_per_pin);
  entry.bytes_copied += bytes_copied;
  if (entry.bytes_pinned != 0 || entry.bytes_copied <= price) return;
  entry.bytes_copied = 0;
  if (bytes > pinned_ranges().room || !runtime::is_pageable(data) || !runtime::pin(data, bytes)) return;
  entry.bytes_pinned = bytes;
  entry.context = runtime::current_context();
  pinned_ranges().room -= bytes;
}

bool is_either_auto_pinned(const void* to, const void* from) {
  const std::scoped_lock lock(detail::fork_safe_mutex<PinnedRanges>());
  return is_pinned(to) || is_pinned(from);
}

}  // namespace heddle::gpu
