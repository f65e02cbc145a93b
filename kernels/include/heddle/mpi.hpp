// Messages, collectives and halo exchange on views, over MPI.
#pragma once
#include <heddle/mpi/collectives.hpp>
#include <heddle/mpi/gather_field.hpp>
#include <heddle/mpi/global_sum.hpp>
#include <heddle/mpi/halo.hpp>
#include <heddle/mpi/messages.hpp>

/// @details Configure with `-DHEDDLE_MPI=ON`, include `<heddle/mpi.hpp>` and link `Heddle::mpi`.
///
/// ```cpp
/// mpi::Request arriving = mpi::start_receive(world, received, previous);
/// mpi::send(world, heddle::subview(table, heddle::ALL, 2), next);
/// arriving.wait();
/// mpi::all_reduce(world, received, mpi::sum);
/// ```
///
/// **Rules for messages and collectives**
///
/// - Views may have any layout and space, and these may differ between processes.
/// - A call on views first waits for the earlier work of its queue. Without a queue it waits for all queues.
/// - A message carries its shape and type, and the receiver throws if they are not its view's. So both ends use
///   Heddle's calls.
/// - Messages with one sender and one tag are received in the order that they were sent. Tags are 0 to 32767, or fewer
///   if `MPI_TAG_UB` is below 2^20 - 1. A peer of `MPI_PROC_NULL` does nothing.
/// - Every process of the communicator calls a collective together, and it has finished when it returns. If the
///   processes' arguments do not fit together, all of them throw.
/// - A call throws while another thread is in one, and after `MPI_Finalize`.
namespace heddle::mpi {

/// Returns the communicator of every process in the job. All of them make the first call together. It starts MPI unless
/// the program has, and then ends MPI when the program exits with success.
inline const Communicator& world() {
  // A GPU-aware MPI looks for the device when it starts.
  static const auto* const never_destroyed =
      (device_id(), detail::start(num_threads()), new Communicator(MPI_COMM_WORLD));
  return *never_destroyed;
}

}  // namespace heddle::mpi
