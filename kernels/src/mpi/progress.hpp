#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/mpi/communicator.hpp>
#include <heddle/serial/serial.hpp>

namespace heddle::mpi::detail {

/// The scope of a call into MPI. It throws if MPI has finished, or if another thread is in such a call.
class Call {
 public:
  Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

 private:
  bool is_outermost_;
};

/// Tells the tools of the time that goes on waiting for other processes.
struct Waiting : heddle::detail::Operation {
  Waiting() : Operation(heddle::detail::Activity::loop, "heddle::mpi::wait", Serial()) {}
};

/// MPI_Wait, which meanwhile takes in any message that is too unlike its receiver to arrive, as its sender waits for
/// that.
void await(MPI_Request& request, const char* doing);

}  // namespace heddle::mpi::detail
