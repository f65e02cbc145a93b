#include <heddle/base/runtime.hpp>
#include <heddle/openmp/openmp.hpp>

#include <omp.h>

#include <exception>

namespace heddle {

static_assert(TunedBackend<OpenMP>);

OpenMP::OpenMP(int threads) : threads_(threads) {
  if (threads < 1) detail::fail("an OpenMP queue needs at least 1 thread, not %d.", threads);
}

int OpenMP::thread_count() const {
  if (threads_ != 0) return threads_;
  const InitializationSettings& settings = detail::settings();
  return settings.has_num_threads() ? settings.get_num_threads() : omp_get_max_threads();
}

OpenMP OpenMP::split(double share) const { return OpenMP(heddle::max(1, static_cast<int>(share * thread_count()))); }

void OpenMP::fork(int workers, const host::Task& task) {
  if (workers == 1 || omp_in_parallel() != 0) return task({.rank = 0, .count = 1});
  std::exception_ptr error;
  const host::Task shared = task;
#pragma omp parallel num_threads(workers) default(none) firstprivate(shared) shared(error)
  try {
    shared({.rank = omp_get_thread_num(), .count = omp_get_num_threads()});
  } catch (...) {
#pragma omp critical(heddle_first_error)
    if (!error) error = std::current_exception();
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace heddle

HEDDLE_COPY_KERNELS(heddle::OpenMP);
