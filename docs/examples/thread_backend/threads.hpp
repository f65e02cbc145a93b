// A Heddle back end on std::thread. Name it in a policy or a view, as in RangePolicy<example::Threads>.
#pragma once
#include <heddle/heddle.hpp>

namespace example {

/// The base class builds loops, reductions, scans, teams and copies on `fork`.
class Threads : public heddle::host::BackendBase<Threads> {
 public:
  /// A thread for each core.
  Threads();
  explicit Threads(int count);

  static constexpr const char* name() { return "Threads"; }
  int thread_count() const { return count_; }
  Threads split(double share) const;
  static void fork(int workers, const heddle::host::Task& task);

  /// Lets a graph tell the queue that it records from any other.
  friend bool operator==(const Threads& a, const Threads& b) { return a.count_ == b.count_; }

 private:
  int count_;
};

static_assert(heddle::TunedBackend<Threads>);

}  // namespace example

// Optional: compiles the kernels of deep_copy once, in threads.cpp, rather than in every file.
extern HEDDLE_COPY_KERNELS(example::Threads);
