#include "staging.hpp"

#include <algorithm>
#include <utility>

namespace heddle::gpu {

Staging::Staging(std::size_t slots, std::size_t slot_bytes)
    : slot_bytes_(slot_bytes),
      memory_(static_cast<char*>(runtime::allocate(Memory::pinned, slots * slot_bytes))),
      last_use_(slots) {
  HEDDLE_OBSERVE(exempt_from_races(memory_));  // Events order its use, and the checker knows only of fences.
}

char* Staging::await_slot(std::size_t number) {
  const std::size_t slot = number % last_use_.size();
  if (runtime::Event& use = last_use_[slot]; use != nullptr) {
    runtime::await(use);
    runtime::destroy_event(std::exchange(use, nullptr));
  }
  return memory_ + slot * slot_bytes_;
}

void Staging::mark_slot(std::size_t number, Stream stream) {
  last_use_[number % last_use_.size()] = runtime::mark(stream);
}

void Staging::upload(Stream stream, const HostTransfer& transfer, std::size_t piece) {
  for (std::size_t done = 0; done < transfer.bytes; ++pieces_uploaded_, done += piece) {
    const std::size_t bytes = std::min(piece, transfer.bytes - done);
    char* const slot = await_slot(pieces_uploaded_);
    transfer.copy_on_host(slot, static_cast<const char*>(transfer.from) + done, bytes);
    runtime::copy(stream, static_cast<char*>(transfer.to) + done, slot, bytes);
    mark_slot(pieces_uploaded_, stream);
  }
}

void Staging::download(Stream stream, const HostTransfer& transfer, std::size_t piece) {
  const std::size_t pieces = (transfer.bytes - 1) / piece + 1;
  const auto bytes_of = [&](std::size_t number) { return std::min(piece, transfer.bytes - number * piece); };
  for (std::size_t asked = 0, taken = 0; taken < pieces; ++taken) {
    for (; asked < std::min(pieces, taken + last_use_.size()); ++asked) {
      runtime::copy(stream, await_slot(asked), static_cast<const char*>(transfer.from) + asked * piece,
                    bytes_of(asked));
      mark_slot(asked, stream);
    }
    transfer.copy_on_host(static_cast<char*>(transfer.to) + taken * piece, await_slot(taken), bytes_of(taken));
  }
  HEDDLE_OBSERVE(host_has_seen_the_end_of(stream));
}

bool Staging::try_copy(Stream stream, const HostTransfer& transfer) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (memory_ == nullptr || !lock.owns_lock()) return false;
  // The first piece and the last are not overlapped, so there are many.
  const std::size_t piece = std::clamp(detail::align_up(transfer.bytes / 8, 4096), slot_bytes_ / 4, slot_bytes_);
  if (transfer.to_host)
    download(stream, transfer, piece);
  else
    upload(stream, transfer, piece);
  return true;
}

}  // namespace heddle::gpu
