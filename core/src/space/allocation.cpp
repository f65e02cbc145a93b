#include <heddle/base/device_failure.hpp>
#include <heddle/space/allocation.hpp>

#include <atomic>
#include <memory>
#include <utility>

#include "../base/tool_hooks.hpp"

namespace heddle::detail {

thread_local constinit RunningKernel running_kernel;
const Allocation* Allocation::any_other_handle = nullptr;

struct Allocation::Record {
  std::string label;
  void* data;
  std::size_t bytes;
  Cleanup deallocate;
  const char* space;
  Cleanup destroy = nullptr;
  Cleanup forget = nullptr;
  std::atomic<int> owners = 1;

  tools::Block block() const { return {space, label.c_str(), data, bytes}; }
};

Allocation::Allocation(std::string_view label, void* data, std::size_t bytes, Cleanup deallocate, const char* space) {
  try {
    std::unique_ptr<Record> made(new Record{std::string(label), data, bytes, deallocate, space});
    if (space != nullptr) tools::allocated(made->block());
    bits_ = reinterpret_cast<std::uintptr_t>(made.release()) | counted;
  } catch (...) {
    deallocate(data, bytes);
    throw;
  }
}

Allocation::Record* Allocation::record(std::uintptr_t bits) {
  return reinterpret_cast<Record*>(bits & ~counted);  // NOLINT(performance-no-int-to-ptr): a tagged pointer.
}

std::uintptr_t Allocation::retain(std::uintptr_t bits) noexcept {
  if (running_kernel.is_on_device) return bits & ~counted;
  record(bits)->owners.fetch_add(1, std::memory_order_relaxed);
  return bits | counted;
}

void Allocation::release(std::uintptr_t bits) noexcept {
  Record* const owned = record(bits);
  if (running_kernel.is_on_device || owned->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  const Recording* const paused = std::exchange(recording, nullptr);
  if (owned->destroy != nullptr) postponing_errors(Callback([owned] { owned->destroy(owned->data, owned->bytes); }));
  recording = paused;
  if (owned->space != nullptr) tools::freed(owned->block());
  if (owned->forget != nullptr) owned->forget(owned->data, owned->bytes);
  owned->deallocate(owned->data, owned->bytes);
  delete owned;
}

const char* Allocation::label(std::uintptr_t bits) { return bits == 0 ? "" : record(bits)->label.c_str(); }
int Allocation::use_count() const { return bits_ == 0 ? 0 : record(bits_)->owners.load(); }
void* Allocation::data() const { return record(bits_)->data; }
std::size_t Allocation::bytes() const { return record(bits_)->bytes; }
void Allocation::set_watcher(Cleanup forget) const { record(bits_)->forget = forget; }
void Allocation::set_destructor(Cleanup destroy) const { record(bits_)->destroy = destroy; }

}  // namespace heddle::detail
