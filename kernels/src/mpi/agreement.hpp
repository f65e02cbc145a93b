// Has the processes of a collective call compare their arguments, so that all of them throw if any is wrong.
#pragma once
#include <heddle/mpi/communicator.hpp>

namespace heddle::mpi::detail {

/// `terms` says in words what must be the same everywhere, and `error_message` what this process alone finds wrong, if
/// anything. The terms are compared by a digest, and the size of a buffer, `bytes`, exactly. Returns whether every
/// process gave a true `vote`. It costs one reduction of five numbers.
bool agree(const Communicator& communicator, const std::string& terms, const std::string& error_message = {},
           std::size_t bytes = 0, bool vote = false);

/// The same, letter for letter, for a call that is rare and whose sizes are many.
void agree_in_full(const Communicator& communicator, const std::string& terms, const std::string& error_message);

}  // namespace heddle::mpi::detail
