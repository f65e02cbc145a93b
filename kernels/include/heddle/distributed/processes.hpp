// What makes an operator distributed: a solver adds up its inner products over the operator's processes.
#pragma once
#include <heddle/mpi.hpp>

#include <span>

namespace heddle::distributed {

/// The base of each distributed operator. Derive from it to make one of your own.
class Processes {
 public:
  /// Every process of the communicator calls this together.
  explicit Processes(const mpi::Communicator& communicator) : communicator_(communicator.native()) {}

  /// A duplicate, whose messages never meet the program's own.
  const mpi::Communicator& communicator() const { return communicator_; }

  /// Replaces each number by its sum over the processes, which all call this together.
  void sum_over_processes(std::span<long double> numbers) const {
    // The solver has compared the processes' arguments once, which spares `all_reduce` doing so in each iteration.
    if (MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_LONG_DOUBLE, MPI_SUM,
                      communicator_.native()) != MPI_SUCCESS)
      heddle::detail::fail("MPI failed to add up a solver's inner products.");
  }

 private:
  mpi::Communicator communicator_;
};

}  // namespace heddle::distributed
