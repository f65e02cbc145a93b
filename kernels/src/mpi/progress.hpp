#pragma once
#include <heddle/mpi/communicator.hpp>

namespace heddle::mpi::detail {

/// MPI_Wait, which meanwhile takes in any message that is too unlike its receiver to arrive, as its sender waits for
/// that.
void await(MPI_Request& request, const char* doing);

}  // namespace heddle::mpi::detail
