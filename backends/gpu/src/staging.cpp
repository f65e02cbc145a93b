#include "staging.hpp"

#include <algorithm>

namespace heddle::gpu {

char* Staging::await_slot(std::size_t number) {
  if (runtime::Event& use = last_use_[number % slots]; use != nullptr) {
    runtime::await(use);
    runtime::destroy_event(std::exchange(use, nullptr));
  }
  return memory_ + number % slots * slot_bytes;
}

void Staging::upload(Stream stream, const HostTransfer& transfer, std::size_t piece) {
  for (std::size_t number = 0, done = 0; done < transfer.bytes; ++number, done += piece) {
    const std::size_t bytes = std::min(piece, transfer.bytes - done);
    char* const slot = await_slot(number);
    transfer.copy_on_host(slot, static_cast<const char*>(transfer.from) + done, bytes);
    runtime::copy(stream, static_cast<char*>(transfer.to) + done, slot, bytes);
    last_use_[number % slots] = runtime::mark(stream);
  }
}

void Staging::download(Stream stream, const HostTransfer& transfer, std::size_t piece) {
  const std::size_t pieces = (transfer.bytes - 1) / piece + 1;
  const auto bytes_of = [&](std::size_t number) { return std::min(piece, transfer.bytes - number * piece); };
  for (std::size_t asked = 0, taken = 0; taken < pieces; ++taken) {
    for (; asked < std::min(pieces, taken + slots); ++asked) {
      runtime::copy(stream, await_slot(asked), static_cast<const char*>(transfer.from) + asked * piece,
                    bytes_of(asked));
      last_use_[asked % slots] = runtime::mark(stream);
    }
    transfer.copy_on_host(static_cast<char*>(transfer.to) + taken * piece, await_slot(taken), bytes_of(taken));
  }
}

bool Staging::try_copy(Stream stream, const HostTransfer& transfer) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (memory_ == nullptr || !lock.owns_lock()) return false;
  // The first piece and the last are not overlapped, so there are many.
  const std::size_t piece = std::clamp(detail::align_up(transfer.bytes / 8, 4096), slot_bytes / 4, slot_bytes);
  if (transfer.to_host)
    download(stream, transfer, piece);
  else
    upload(stream, transfer, piece);
  return true;
}

}  // namespace heddle::gpu
