// What watches a running program: the profiler, a Kokkos tool, or a vendor's markers.
#pragma once
#include <heddle/base/operation.hpp>

#include <memory>

#include "../base/tool_hooks.hpp"

namespace heddle::tools {

struct Work {
  detail::Activity activity;
  std::string label;
  detail::QueueTag queue;
  Stopwatch stopwatch;               // With no queue, the work is over when its call returns.
  const detail::Transfer* transfer;  // Null for a kernel.

  /// What a person is shown: a kernel's label, or the labels of a copy's views.
  std::string name() const;
};

/// Any thread may call, one at a time.
class Tool {
 public:
  /// What a tool remembers between `begin` and `end`.
  struct Ticket {
    void* mark = nullptr;
    double start = 0;
    std::uint64_t number = 0;
  };

  virtual ~Tool() = default;

  virtual Ticket begin(const Work& work) = 0;
  virtual void end(const Work& work, const Ticket& ticket) = 0;
  virtual void push_region(const std::string& name) = 0;
  virtual void pop_region(const std::string& name) = 0;
  virtual void allocated(const Block& /*block*/) {}
  virtual void freed(const Block& /*block*/) {}

  /// What it wants to hear of. It may be told of more.
  virtual unsigned topics() const {
    using namespace detail::topic;
    return kernels | copies | regions | memory;
  }
  /// From here on the tool is in a child process, and the work so far is its parent's to report.
  virtual void enter_child() {}
  /// The last call.
  virtual void finish() {}
};

/// `trace_path` is empty for no trace.
std::unique_ptr<Tool> make_profiler(bool prints_summary, const std::string& trace_path);

/// To be called when a tool's topics have changed.
void update_topics();

/// Has the tools finish before whatever has registered its own clean-up so far, such as a device's runtime.
void finish_at_exit();

}  // namespace heddle::tools
