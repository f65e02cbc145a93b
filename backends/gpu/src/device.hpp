// The program's one GPU: started on first use and never torn down, so that views may outlive everything else.
#pragma once
#include <heddle/gpu/queue.hpp>

#include "pool.hpp"
#include "staging.hpp"

namespace heddle::gpu {

struct Queue::State {
  std::atomic<Stream> stream;
  Pool::User id;
  unsigned* counter;
  bool owns_stream = false;
};

class Device {
 public:
  /// Also readies the calling thread, and any code loaded since the last call, for launches.
  static Device& get();
  /// For clean-up, which comes after `get` and must not throw.
  static Device& started() noexcept { return *instance; }

  int id() const { return id_; }
  const Properties& properties() const { return properties_; }
  Pool& pool(Memory kind) { return pools_[static_cast<int>(kind)]; }
  /// From the pool, or from the graph that this thread is capturing.
  void* allocate(Memory kind, std::size_t bytes, Pool::User user);
  void deallocate(Memory kind, void* data, Pool::User user) noexcept;
  Staging& staging() { return staging_; }
  Queue::State& default_queue() { return default_queue_; }
  Queue::State* make_queue(Stream stream, bool owns_stream);
  /// The default queue starts on the null stream, which launches fastest but holds up every other stream. It moves to
  /// one of its own once there are others; the runtime orders that after the null stream's work.
  void leave_null_stream();

 private:
  Device();
  static void prepare();
  void share_lock_table();

  static inline Device* instance = nullptr;

  int id_;
  Properties properties_;
  DeviceClock clock_;
  Pool pools_[3];  // NOLINT(modernize-use-default-member-init): their sizes come from the device.
  std::atomic<Pool::User> queue_count_ = 0;
  Queue::State default_queue_;
  std::once_flag left_null_stream_;
  void* lock_table_;
  Staging staging_;
};

}  // namespace heddle::gpu
