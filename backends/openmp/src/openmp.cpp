#include <heddle/base/runtime.hpp>
#include <heddle/openmp/openmp.hpp>

#include <omp.h>
#include <sanitizer/tsan_interface.h>

#include <atomic>
#include <exception>

// Null unless the program runs under ThreadSanitizer.
#pragma weak __tsan_acquire
#pragma weak __tsan_release

namespace heddle {
namespace {

void happens_before(void* event) {
  if (&__tsan_release != nullptr) __tsan_release(event);
}
void happens_after(void* event) {
  if (&__tsan_acquire != nullptr) __tsan_acquire(event);
}

struct Outcome {
  char fork = 0;
  char join = 0;
  std::atomic_flag has_error;
  std::exception_ptr error;
};

void run_share(const host::Task& task, int workers, Outcome& outcome) {
  const host::Worker worker{.rank = omp_get_thread_num(), .count = heddle::min(omp_get_num_threads(), workers)};
  if (worker.rank >= worker.count) return;
  happens_after(&outcome.fork);
  try {
    task(worker);
  } catch (...) {
    if (!outcome.has_error.test_and_set()) outcome.error = std::current_exception();
  }
  happens_before(&outcome.join);
}

/// The workers have read the stack around `frame`, where the next launch will write. Taking those cache lines back all
/// at once saves that launch from waiting for each in turn.
void reclaim_stack(const void* frame) {
  constexpr int below = 128, above = 768, line = 64;
  for (int offset = -below; offset < above; offset += line)
    __builtin_prefetch(static_cast<const char*>(frame) + offset, 1);
}

}  // namespace

static_assert(TunedBackend<OpenMP>);

OpenMP::OpenMP(int threads) : threads_(threads) {
  if (threads < 1) detail::fail("an OpenMP queue needs at least 1 thread, not %d.", threads);
}

void OpenMP::apply_settings() { omp_set_num_threads(OpenMP().thread_count()); }

int OpenMP::thread_count() const {
  if (threads_ != 0) return threads_;
  const InitializationSettings& settings = detail::settings();
  return settings.has_num_threads() ? settings.get_num_threads() : omp_get_max_threads();
}

OpenMP OpenMP::split(double share) const { return OpenMP(heddle::max(1, static_cast<int>(share * thread_count()))); }

// ThreadSanitizer cannot see the OpenMP runtime's own synchronisation, so it is told of the fork and the join.
__attribute__((no_sanitize("thread"))) void OpenMP::fork(int workers, const host::Task& task) const {
  if (workers == 1 || omp_in_parallel() != 0) return task({.rank = 0, .count = 1});
  Outcome outcome;
  const host::Task shared = task;
  happens_before(&outcome.fork);
  // Always the whole team, as libgomp ends the threads that a smaller one leaves out and must then start them again.
#pragma omp parallel num_threads(thread_count()) default(none) firstprivate(shared, workers) shared(outcome)
  run_share(shared, workers, outcome);
  reclaim_stack(&outcome);
  happens_after(&outcome.join);
  if (outcome.error) std::rethrow_exception(outcome.error);
}

}  // namespace heddle

HEDDLE_COPY_KERNELS(heddle::OpenMP);
