#include "capture.hpp"

#include <algorithm>

#include "failure.hpp"

namespace heddle::gpu {

thread_local constinit Capture* Capture::in_progress = nullptr;

Capture::Capture(const Queue::State& queue, detail::Callback calls) : queue_(queue) {
  const DeviceGuard guard(queue.device.context());
  const OwnStream stream;
  queue_.stream = stream.get();
  in_progress = this;
  try {
    graph_ = runtime::capture(stream.get(), calls);
  } catch (...) {
    in_progress = nullptr;
    give_back_blocks();
    throw;
  }
  in_progress = nullptr;
}

Capture::~Capture() {
  if (runtime::is_inherited()) return;
  const DeviceGuard guard(queue_.device.context());
  runtime::destroy_graph(graph_);
  give_back_blocks();
}

void Capture::give_back_blocks() noexcept {
  for (const Block& block : blocks_) Pool::deallocate(block.data, Pool::anyone);
}

void* Capture::allocate(Memory kind, std::size_t bytes) {
  const auto spare = std::ranges::find_if(
      blocks_, [&](const Block& block) { return block.is_free && block.kind == kind && block.bytes >= bytes; });
  if (spare == blocks_.end()) return allocate_unused(kind, bytes);
  spare->is_free = false;
  HEDDLE_OBSERVE(block_reused(spare->data));
  return spare->data;
}

void* Capture::allocate_unused(Memory kind, std::size_t bytes) {
  void* const data = queue_.device.pool(kind).allocate_without_waiting(bytes, Pool::anyone);
  if (data != nullptr) blocks_.push_back({kind, data, bytes, false});
  return data;
}

bool Capture::deallocate(void* data) noexcept {
  const auto block = std::ranges::find(blocks_, data, &Block::data);
  if (block != blocks_.end()) block->is_free = true;
  return block != blocks_.end();
}

void* allocate(Device& device, Memory kind, std::size_t bytes, Pool::User user) {
  refuse_inherited_runtime();
  return Capture::in_progress != nullptr ? Capture::in_progress->allocate(kind, bytes)
                                         : device.pool(kind).allocate(bytes, user);
}

void deallocate(void* data, Pool::User user) noexcept {
  if (Capture::in_progress == nullptr || !Capture::in_progress->deallocate(data)) Pool::deallocate(data, user);
}

Captured Queue::capture(detail::Callback calls) const {
  auto* const made = new Capture(state(), calls);
  return {made,
          {"graph", made, 0, [](void* capture, std::size_t /*bytes*/) { delete static_cast<Capture*>(capture); }}};
}

void Queue::replay(const Captured& captured) const {
  const DeviceGuard guard(*this);
  runtime::launch_graph(state().stream, captured.capture->graph());
}

}  // namespace heddle::gpu
