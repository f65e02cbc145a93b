// Has the processes of a collective call compare their arguments, so that all of them throw if any is wrong.
#pragma once
#include <heddle/mpi/communicator.hpp>

namespace heddle::mpi::detail {

/// `terms` says in words what must be the same everywhere, and `complaint` what this process alone finds wrong, if
/// anything. Returns whether every process gave a true `vote`. It costs one reduction of three numbers.
bool agree(const Communicator& communicator, const std::string& terms, const std::string& complaint = {},
           bool vote = false);

}  // namespace heddle::mpi::detail
