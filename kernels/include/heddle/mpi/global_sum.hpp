#pragma once
#include <heddle/heddle.hpp>
#include <heddle/mpi/collectives.hpp>

namespace heddle::mpi {

/// Returns the sum of what `body` returns over every process's `work`. `label`, `work` and `body` are as for
/// `parallel_sum`. Every process calls this together, and it waits. Its bits depend on the terms alone, and so not on
/// the number of processes.
template <class Work, class Body>
double global_sum(const Communicator& communicator, std::string_view label, const Work& work, const Body& body) {
  return mpi::all_reduce(communicator, heddle::parallel_sum<BinnedSum>(label, work, body), sum).value();
}

/// Returns the `global_sum` of `body` over every process's `work`, with a default label.
///
/// ```cpp
/// const double checksum =
///     mpi::global_sum(world, halo.owned(), HEDDLE_LAMBDA(int i, int j, int k) { return u(i, j, k) * u(i, j, k); });
/// ```
template <class Work, class Body>
double global_sum(const Communicator& communicator, const Work& work, const Body& body) {
  return mpi::global_sum(communicator, "heddle::mpi::global_sum", work, body);
}

}  // namespace heddle::mpi
