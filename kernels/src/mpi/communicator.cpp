#include <heddle/base/runtime.hpp>
#include <heddle/mpi/communicator.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "agreement.hpp"

namespace heddle::mpi {
namespace {

/// Processes that each took every core would spend their time spinning in each other's way.
void share_cores(int threads) {
  InitializationSettings settings = heddle::detail::settings();
  MPI_Comm machine = MPI_COMM_NULL;
  int processes = 1;
  detail::check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine),
                "finding this machine's processes");
  MPI_Comm_size(machine, &processes);
  MPI_Comm_free(&machine);
  const int share = std::max(static_cast<int>(std::thread::hardware_concurrency()) / processes, 1);
  if (share < threads && !settings.has_num_threads() && std::getenv("OMP_NUM_THREADS") == nullptr)
    heddle::detail::override_settings(settings.set_num_threads(share));
}

/// A process that fails must not wait for the others here: the launcher stops them when it has gone.
void finish_unless_failed(int exit_status, void* /*context*/) {
  if (exit_status == 0 && !detail::has_finished()) MPI_Finalize();
}

bool library_says(const char* query) {
  void* const found = dlsym(RTLD_DEFAULT, query);
  return found != nullptr && reinterpret_cast<int (*)()>(found)() != 0;
}

bool find_gpu_awareness() {
  if (const char* const given = std::getenv("HEDDLE_MPI_GPU_AWARE"); given != nullptr && *given != '\0')
    return heddle::detail::is_switched_on("HEDDLE_MPI_GPU_AWARE");
#ifdef HEDDLE_ENABLE_CUDA
  const std::initializer_list<const char*> queries = {"MPIX_Query_cuda_support"};
#elif defined(HEDDLE_ENABLE_HIP)
  const std::initializer_list<const char*> queries = {"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
#else
  const std::initializer_list<const char*> queries = {};
#endif
  return std::ranges::any_of(queries, library_says);
}

}  // namespace

void detail::start(int threads) {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) {
    int provided = 0;
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided), "starting");
    on_exit(finish_unless_failed, nullptr);
  }
  share_cores(threads);
}

bool detail::has_finished() {
  int is_finished = 0;
  MPI_Finalized(&is_finished);
  return is_finished != 0;
}

void detail::check(int status, const char* doing) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail("MPI reported \"%s\" while %s.", text, doing);
}

bool is_gpu_aware() {
  static const bool is_aware = find_gpu_awareness();
  return is_aware;
}

Communicator::Communicator(MPI_Comm native)
    : native_(new MPI_Comm(MPI_COMM_NULL), [](MPI_Comm* duplicate) {
        if (*duplicate != MPI_COMM_NULL && !detail::has_finished()) MPI_Comm_free(duplicate);
        delete duplicate;
      }) {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0 || detail::has_finished())
    detail::fail("MPI is not running. Call mpi::world(), or MPI_Init, first.");
  if (native == MPI_COMM_NULL) detail::fail("a Communicator cannot be made from MPI_COMM_NULL.");
  detail::check(MPI_Comm_dup(native, native_.get()), "duplicating a communicator");
  MPI_Comm_set_errhandler(*native_, MPI_ERRORS_RETURN);
  MPI_Comm_rank(*native_, &rank_);
  MPI_Comm_size(*native_, &size_);
}

Communicator Communicator::split(int colour) const {
  if (colour < 0) detail::fail("a colour cannot be negative, as %d is.", colour);
  MPI_Comm part = MPI_COMM_NULL;
  detail::check(MPI_Comm_split(native(), colour, rank_, &part), "splitting a communicator");
  const Communicator result(part);
  MPI_Comm_free(&part);
  return result;
}

void Communicator::barrier() const { detail::agree(*this, "barrier"); }

}  // namespace heddle::mpi
