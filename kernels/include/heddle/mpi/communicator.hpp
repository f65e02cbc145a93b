// A group of processes, and the starting and stopping of MPI.
#pragma once
#include <mpi.h>

#include <heddle/base/error.hpp>

#include <memory>
#include <utility>

namespace heddle::mpi {

class Communicator;

namespace detail {

/// A communicator of its own, on which errors are returned.
class Duplicate {
 public:
  /// Every process of `original` calls this together.
  explicit Duplicate(MPI_Comm original);
  Duplicate(Duplicate&& other) noexcept : native_(std::exchange(other.native_, MPI_COMM_NULL)) {}
  ~Duplicate();

  MPI_Comm native() const { return native_; }

 private:
  MPI_Comm native_ = MPI_COMM_NULL;
};

/// Carries `send` and `receive` alone, so that they never meet what a program sends on `native()`.
MPI_Comm message_channel(const Communicator& communicator);

}  // namespace detail

/// A group of processes, such as `world()`. Copies are shallow.
class Communicator {
 public:
  /// Every process of `native` calls this together. It takes a duplicate, so its messages never meet the program's own.
  explicit Communicator(MPI_Comm native);

  /// This process's number in the group, from 0.
  int rank() const { return rank_; }
  /// The number of processes in the group.
  int size() const { return size_; }
  /// MPI's handle of the duplicate, for MPI calls of your own. Errors on it are returned.
  MPI_Comm native() const;

  /// Returns the group of the processes that gave the same `colour`. Every process calls this together.
  Communicator split(int colour) const;
  /// Waits for the processes, and not for their queues.
  void barrier() const;

 private:
  friend MPI_Comm detail::message_channel(const Communicator& communicator);
  struct State;

  std::shared_ptr<State> state_;
  int rank_ = 0;
  int size_ = 0;
};

/// Whether MPI is handed the GPU's memory. Otherwise data goes through pinned memory on the host.
/// `HEDDLE_MPI_GPU_AWARE=1` or `0` in the environment overrides what the MPI library says.
bool is_gpu_aware();

namespace detail {

using heddle::detail::fail;

/// `threads` is how many the host's back end would use if it had the machine to itself.
void start(int threads);
/// Throws unless an MPI call succeeded.
void check(int status, const char* doing);
bool has_finished();

}  // namespace detail
}  // namespace heddle::mpi
