#include "failure.hpp"

#include <algorithm>
#include <atomic>

namespace heddle::gpu {
namespace {

struct WatchedRecord {
  const FailureRecord& record;
  const WatchedRecord* earlier;
};
constinit std::atomic<const WatchedRecord*> latest_record = nullptr;

}  // namespace

void watch_for_failure(const FailureRecord& record) {
  auto* const added = new WatchedRecord{record, latest_record};
  while (!latest_record.compare_exchange_weak(added->earlier, added)) {}
}

void throw_if_a_kernel_failed() {
  for (const WatchedRecord* watched = latest_record; watched != nullptr; watched = watched->earlier) {
    if (__atomic_load_n(&watched->record.is_written, __ATOMIC_ACQUIRE) == 0) continue;
    detail::is_device_failure_known = true;
    const detail::KernelScope scope(watched->record.kernel.label);
    detail::fail("%s", watched->record.message);
  }
}

LaunchTag tag_for_launch() {
  LaunchTag tag{LaunchTag::expected_signature, {}};
  constexpr std::string_view ellipsis = "...";
  constexpr std::size_t room = sizeof(tag.label) - 1;
  if (detail::current_kernel.copy(tag.label, room) < detail::current_kernel.size())
    std::ranges::copy(ellipsis, tag.label + room - ellipsis.size());
  return tag;
}

}  // namespace heddle::gpu
