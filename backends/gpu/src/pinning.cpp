#include "pinning.hpp"

#include <heddle/gpu/runtime.hpp>
#include <heddle/space/memory_space.hpp>

#include <unistd.h>

#include <mutex>
#include <unordered_map>

namespace heddle::gpu {
namespace {

struct Ledger {
  struct Entry {
    std::size_t bytes_copied = 0;
    bool is_pinned = false;
  };

  std::mutex mutex;
  std::unordered_map<void*, Entry> entries;
  /// Pinned pages are lost to the whole machine, which several processes may share.
  std::size_t room = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 32;
};

Ledger& ledger() {
  static auto* const never_destroyed = new Ledger;
  return *never_destroyed;
}

void forget(void* data, std::size_t bytes) {
  const std::scoped_lock lock(ledger().mutex);
  if (!ledger().entries.extract(data).mapped().is_pinned) return;
  runtime::unpin(data);
  ledger().room += bytes;
}

}  // namespace

bool pin_if_earned(const detail::Allocation& allocation, std::size_t bytes_copied) {
  if (!allocation || allocation.bytes() < HostSpace::whole_pages_from) return false;
  void* const data = allocation.data();
  const std::size_t bytes = allocation.bytes();
  const std::scoped_lock lock(ledger().mutex);
  const auto [place, is_new] = ledger().entries.try_emplace(data);
  if (is_new) allocation.set_watcher(&forget);
  Ledger::Entry& entry = place->second;
  constexpr std::size_t unpinned_copies = 4;
  if (entry.is_pinned || (entry.bytes_copied += bytes_copied) <= unpinned_copies * bytes) return entry.is_pinned;
  entry.bytes_copied = 0;
  entry.is_pinned = bytes <= ledger().room && runtime::is_pageable(data) && runtime::pin(data, bytes);
  if (entry.is_pinned) ledger().room -= bytes;
  return entry.is_pinned;
}

}  // namespace heddle::gpu
