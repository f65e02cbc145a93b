#pragma once
#include <heddle/heddle.hpp>
#include <heddle/mpi/collectives.hpp>

namespace heddle::mpi {

/// The sum of what the body returns over every process's `work`. Its bits depend on the terms alone, and so not on the
/// number of processes.
template <class Work, class Body>
double global_sum(const Communicator& communicator, std::string_view label, const Work& work, const Body& body) {
  return mpi::all_reduce(communicator, heddle::parallel_sum<BinnedSum>(label, work, body), sum).value();
}

template <class Work, class Body>
double global_sum(const Communicator& communicator, const Work& work, const Body& body) {
  return mpi::global_sum(communicator, "heddle::mpi::global_sum", work, body);
}

}  // namespace heddle::mpi
