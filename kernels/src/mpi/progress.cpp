#include "progress.hpp"

#include <atomic>
#include <thread>

#include "message.hpp"

namespace heddle::mpi::detail {
namespace {

std::atomic<std::thread::id>& caller() {
  static std::atomic<std::thread::id> thread;
  return thread;
}

}  // namespace

Call::Call() : is_outermost_(caller().load(std::memory_order_relaxed) != std::this_thread::get_id()) {
  if (!is_outermost_) return;
  if (has_finished()) fail("MPI has been finalized. Make every call of heddle::mpi before MPI_Finalize.");
  if (std::thread::id nobody; !caller().compare_exchange_strong(nobody, std::this_thread::get_id()))
    fail("two threads called heddle::mpi at once. Let one thread make the calls, or guard them with a mutex.");
}

Call::~Call() {
  if (is_outermost_) caller().store({}, std::memory_order_release);
}

void await(MPI_Request& request, const char* doing) {
  for (int is_done = 0; is_done == 0 && Request::Message::check_shapes();)
    check(MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), doing);
  check(MPI_Wait(&request, MPI_STATUS_IGNORE), doing);
}

}  // namespace heddle::mpi::detail
