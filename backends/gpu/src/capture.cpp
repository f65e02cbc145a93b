#include "capture.hpp"

#include <algorithm>

namespace heddle::gpu {

thread_local constinit Capture* Capture::in_progress = nullptr;

Capture::Capture(const Queue::State& queue, detail::Callback calls) : queue_{nullptr, queue.id, queue.counter} {
  Stream stream = nullptr;
  const auto redirected = [&] {
    queue_.stream = stream;
    calls();
  };
  in_progress = this;
  try {
    graph_ = runtime::capture(stream, detail::Callback(redirected));
  } catch (...) {
    in_progress = nullptr;
    give_back_blocks();
    throw;
  }
  in_progress = nullptr;
}

Capture::~Capture() {
  runtime::destroy_graph(graph_);
  give_back_blocks();
}

void Capture::give_back_blocks() noexcept {
  for (const Block& block : blocks_) Device::started().pool(block.kind).deallocate(block.data, Pool::anyone);
}

void* Capture::allocate(Memory kind, std::size_t bytes) {
  const auto spare = std::ranges::find_if(
      blocks_, [&](const Block& block) { return block.is_free && block.kind == kind && block.bytes >= bytes; });
  if (spare != blocks_.end() && !Device::started().properties().is_simulated) {
    spare->is_free = false;
    return spare->data;
  }
  return allocate_unused(kind, bytes);
}

void* Capture::allocate_unused(Memory kind, std::size_t bytes) {
  void* const data = Device::started().pool(kind).allocate_without_waiting(bytes, Pool::anyone);
  if (data != nullptr) blocks_.push_back({kind, data, bytes, false});
  return data;
}

bool Capture::deallocate(void* data) noexcept {
  const auto block = std::ranges::find(blocks_, data, &Block::data);
  if (block != blocks_.end()) block->is_free = true;
  return block != blocks_.end();
}

Captured Queue::capture(detail::Callback calls) const {
  auto* const made = new Capture(state(), calls);
  return {made,
          {"graph", made, 0, [](void* capture, std::size_t /*bytes*/) { delete static_cast<Capture*>(capture); }}};
}

void Queue::replay(const Captured& captured) const { runtime::launch_graph(state().stream, captured.capture->graph()); }

}  // namespace heddle::gpu
