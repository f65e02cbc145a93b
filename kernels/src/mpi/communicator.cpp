#include <heddle/base/runtime.hpp>
#include <heddle/mpi/communicator.hpp>

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "agreement.hpp"
#include "progress.hpp"

namespace heddle::mpi {
namespace {

/// Tells apart the sets of cores that processes are confined to. OpenMP may have bound this thread within its set.
int first_core() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed)) return core;
  return 0;
}

/// Processes that each took every core would spend their time spinning in each other's way.
void share_cores(int threads) {
  constexpr const char* doing = "finding the processes on these cores";
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm rivals = MPI_COMM_NULL;
  detail::check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine), doing);
  detail::check(MPI_Comm_split(machine, first_core(), 0, &rivals), doing);
  int processes = 1;
  MPI_Comm_size(rivals, &processes);
  MPI_Comm_free(&rivals);
  MPI_Comm_free(&machine);
  if (processes > 1 && std::getenv("OMP_NUM_THREADS") == nullptr)
    heddle::detail::set_default_threads(std::max(threads / processes, 1));
}

/// The process that is to end MPI, if Heddle started it. A child of `fork` is not that one.
pid_t starter = 0;
bool has_succeeded = false;

void note_exit_status(int exit_status, void* /*context*/) { has_succeeded = exit_status == 0; }

/// Runs after the destructors of static objects, which may still communicate. A process that fails must not wait for
/// the others here: the launcher stops them when it has gone.
[[gnu::destructor(101)]] void finish_unless_failed() {
  if (has_succeeded && starter == getpid() && !detail::has_finished()) MPI_Finalize();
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
  const Call call;
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) {
    int provided = 0;
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided), "starting");
    starter = getpid();
    on_exit(note_exit_status, nullptr);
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

detail::Duplicate::Duplicate(MPI_Comm original) {
  int is_started = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) fail("MPI is not running. Call mpi::world(), or MPI_Init, first.");
  if (original == MPI_COMM_NULL) fail("a Communicator cannot be made from MPI_COMM_NULL.");
  const Call call;
  int is_between_groups = 0;
  check(MPI_Comm_test_inter(original, &is_between_groups), "duplicating a communicator");
  if (is_between_groups != 0)
    fail("a Communicator cannot be made from an intercommunicator. Join its groups with MPI_Intercomm_merge.");
  check(MPI_Comm_dup(original, &native_), "duplicating a communicator");
  MPI_Comm_set_errhandler(native_, MPI_ERRORS_RETURN);
}

detail::Duplicate::~Duplicate() {
  if (native_ != MPI_COMM_NULL && !has_finished()) MPI_Comm_free(&native_);
}

struct Communicator::State {
  detail::Duplicate collectives;
  detail::Duplicate messages;

  explicit State(MPI_Comm original) : collectives(original), messages(original) {}
};

Communicator::Communicator(MPI_Comm native) : state_(std::make_shared<State>(native)) {
  MPI_Comm_rank(native, &rank_);
  MPI_Comm_size(native, &size_);
}

MPI_Comm Communicator::native() const { return state_->collectives.native(); }

MPI_Comm detail::message_channel(const Communicator& communicator) { return communicator.state_->messages.native(); }

Communicator Communicator::split(int colour) const {
  const detail::Call call;
  detail::agree(*this, "split", colour < 0 ? "a colour cannot be negative, as " + std::to_string(colour) + " is" : "");
  MPI_Comm part = MPI_COMM_NULL;
  detail::check(MPI_Comm_split(native(), colour, rank_, &part), "splitting a communicator");
  const Communicator result(part);
  MPI_Comm_free(&part);
  return result;
}

void Communicator::barrier() const { detail::agree(*this, "barrier"); }

}  // namespace heddle::mpi
