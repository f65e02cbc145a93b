// A ring of pinned buffers through which ordinary host memory is copied. The runtime does that with one thread, at a
// fraction of the bus's speed, and some runtimes also wait for the stream.
#pragma once
#include <heddle/gpu/queue.hpp>

#include <mutex>
#include <vector>

namespace heddle::gpu {

class Staging {
 public:
  /// It goes without buffers if they are not to be had. The device must be current, here and in the calls below.
  Staging(std::size_t slots, std::size_t slot_bytes);

  /// False if there are no buffers, or another thread has them. When it returns, the host's side has been read or
  /// written.
  bool try_copy(Stream stream, const HostTransfer& transfer);

 private:
  void upload(Stream stream, const HostTransfer& transfer, std::size_t piece);
  void download(Stream stream, const HostTransfer& transfer, std::size_t piece);
  /// The slot for the piece of this number, once the device has finished with it.
  char* await_slot(std::size_t number);
  void mark_slot(std::size_t number, Stream stream);

  std::mutex mutex_;
  std::size_t slot_bytes_;
  char* memory_;
  std::vector<runtime::Event> last_use_;
  std::size_t pieces_uploaded_ = 0;
};

}  // namespace heddle::gpu
