// Pinned buffers through which the host's threads feed a copy of ordinary memory. The runtime has only one thread for
// that, at a fraction of the bus's speed.
#pragma once
#include <heddle/gpu/queue.hpp>

#include <mutex>

namespace heddle::gpu {

class Staging {
 public:
  static constexpr int slots = 4;
  static constexpr std::size_t slot_bytes = std::size_t{4} << 20;

  /// `memory` is pinned and has room for the slots, or is null.
  explicit Staging(void* memory) : memory_(static_cast<char*>(memory)) {}

  /// False if the buffers are not to be had. When it returns, the host's side has been read or written.
  bool try_copy(Stream stream, const HostTransfer& transfer);

 private:
  void upload(Stream stream, const HostTransfer& transfer, std::size_t piece);
  void download(Stream stream, const HostTransfer& transfer, std::size_t piece);
  /// The slot for this piece, once the device has finished with it.
  char* await_slot(std::size_t number);

  std::mutex mutex_;
  char* memory_;
  runtime::Event last_use_[slots] = {};
};

}  // namespace heddle::gpu
