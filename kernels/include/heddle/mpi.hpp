// Messages, collectives and halo exchange on views, over MPI.
#pragma once
#include <heddle/mpi/collectives.hpp>
#include <heddle/mpi/gather_field.hpp>
#include <heddle/mpi/global_sum.hpp>
#include <heddle/mpi/halo.hpp>
#include <heddle/mpi/messages.hpp>

namespace heddle::mpi {

/// Every process of the job. All of them make the first call together, which starts MPI unless the program has.
inline const Communicator& world() {
  // A GPU-aware MPI looks for the device when it starts.
  static const auto* const never_destroyed =
      (device_id(), detail::start(num_threads()), new Communicator(MPI_COMM_WORLD));
  return *never_destroyed;
}

}  // namespace heddle::mpi
