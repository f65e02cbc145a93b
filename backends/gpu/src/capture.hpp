// A vendor's graph, and the memory that its work uses.
#pragma once
#include "device.hpp"

namespace heddle::gpu {

/// While it is being made, all of its thread's work goes to it, and the memory that the work frees stays with it.
class Capture {
 public:
  static thread_local constinit Capture* in_progress;

  Capture(const Queue::State& queue, detail::Callback calls);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  Queue::State& queue() { return queue_; }
  runtime::Graph graph() const { return graph_; }

  /// The graph is one chain, so a block that one call has freed is ready for the next.
  void* allocate(Memory kind, std::size_t bytes);
  /// For what is written now, and must be the same at every replay.
  void* allocate_unused(Memory kind, std::size_t bytes);
  /// False if the block is not this graph's.
  bool deallocate(void* data) noexcept;

 private:
  struct Block {
    Memory kind;
    void* data;
    std::size_t bytes;
    bool is_free;
  };

  void give_back_blocks() noexcept;

  Queue::State queue_;
  std::vector<Block> blocks_;
  runtime::Graph graph_ = nullptr;
};

/// From the device's pool, or from the graph that this thread is capturing.
void* allocate(Device& device, Memory kind, std::size_t bytes, Pool::User user);
void deallocate(void* data, Pool::User user) noexcept;

inline void refuse_capturing_a_wait() {
  if (detail::recording != nullptr || Capture::in_progress != nullptr) [[unlikely]]
    detail::fail_to_record_a_wait();
}

}  // namespace heddle::gpu
