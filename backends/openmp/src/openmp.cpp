#include <heddle/base/operation.hpp>
#include <heddle/base/runtime.hpp>
#include <heddle/openmp/openmp.hpp>

#include <omp.h>
#include <sanitizer/tsan_interface.h>

#include <atomic>
#include <exception>

#include "child_process.hpp"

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

constexpr int cache_line = 64;

struct Outcome {
  char fork = 0;
  char join = 0;
  std::atomic_flag has_error;
  std::exception_ptr error;
};

/// A launch's job and closure most often lie where the last one's did, so a worker asks for those cache lines before it
/// has learnt the new addresses.
struct LastTask {
  const char* job = nullptr;
  const char* body = nullptr;

  void prefetch() const {
    if (job == nullptr) return;
    for (const char* line : {job, job + cache_line, body, body + cache_line}) __builtin_prefetch(line);
  }
};
thread_local constinit LastTask last_task;

void run_share(const host::Task& task, int workers, Outcome& outcome) {
  const host::Worker worker{.rank = omp_get_thread_num(), .count = heddle::min(omp_get_num_threads(), workers)};
  if (worker.rank >= worker.count) return;
  // What is laid out by slots, as a ScatterView's copies are, is then in the order of a loop's shares.
  if (detail::thread_slot < 0) detail::thread_slot = ~worker.rank;
  last_task = {static_cast<const char*>(task.job), static_cast<const char*>(task.body)};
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
  constexpr int below = 128, above = 768;
  for (int offset = -below; offset < above; offset += cache_line)
    __builtin_prefetch(static_cast<const char*>(frame) + offset, 1);
}

// ThreadSanitizer cannot see the OpenMP runtime's own synchronisation, so it is told of the fork and the join.
__attribute__((no_sanitize("thread"))) void run_in_parallel(int threads, int workers, const host::Task& task) {
  Outcome outcome;
  // A team gets scalars by value and anything else by address, which would be one more cache line to wait for.
  const host::Task::Entry entry = task.entry;
  const void *const job = task.job, *const body = task.body;
  const char* const label = task.label.data();
  const std::size_t body_bytes = task.body_bytes, label_size = task.label.size();
  happens_before(&outcome.fork);
  // Always the whole team, as libgomp ends the threads that a smaller one leaves out and must then start them again.
#pragma omp parallel num_threads(threads) default(none) shared(outcome) \
    firstprivate(entry, job, body, body_bytes, label, label_size, workers)
  {
    last_task.prefetch();
    run_share({entry, job, body, body_bytes, {label, label_size}}, workers, outcome);
  }
  reclaim_stack(&outcome);
  happens_after(&outcome.join);
  if (outcome.error) std::rethrow_exception(outcome.error);
}

}  // namespace

static_assert(TunedBackend<OpenMP>);

OpenMP::OpenMP(int threads) : threads_(threads), id_(host::QueueId::make()) {
  if (threads < 1) detail::fail("an OpenMP queue needs at least 1 thread, not %d.", threads);
}

void OpenMP::apply_settings() { omp_set_num_threads(OpenMP().thread_count()); }

int OpenMP::thread_count() const {
  if (threads_ != 0) return threads_;
  const InitializationSettings& settings = detail::settings();
  return settings.has_num_threads() ? settings.get_num_threads() : omp_get_max_threads();
}

int OpenMP::thread_rank() { return omp_get_thread_num(); }

OpenMP OpenMP::split(double share) const { return OpenMP(heddle::max(1, static_cast<int>(share * thread_count()))); }

void OpenMP::fork(int workers, const host::Task& task) const {
  const host::QueueLock lock(id_);
  if (workers == 1 || omp_in_parallel() != 0) return task({.rank = 0, .count = 1});
  const int threads = thread_count();
  if (openmp::has_forked) [[unlikely]]
    return openmp::run_on_new_primary(detail::Callback([&] { run_in_parallel(threads, workers, task); }));
  run_in_parallel(threads, workers, task);
}

void OpenMP::fence(std::string_view label) const {
  detail::refuse_recording_a_wait();
  const detail::FenceScope scope(label, [&] { return detail::QueueTag::of(*this); });
  id_.wait();
}

}  // namespace heddle

HEDDLE_COPY_KERNELS(heddle::OpenMP);
