// Times kernels and copies for the summary and the trace. It never makes the program wait for a device.
#include <deque>
#include <optional>

#include "trace.hpp"

namespace heddle::tools {
namespace {

Timing describe(const Work& work) {
  const Lane lane =
      work.stopwatch.queue == nullptr ? Lane::of_this_thread() : Lane{work.queue.backend, work.stopwatch.queue_number};
  const detail::Transfer* const copy = work.transfer;
  if (copy == nullptr) return {work.name(), "", 0, lane, {}};
  if (copy->from.space == nullptr) return {work.name(), copy->to.space, copy->bytes, lane, {}};
  return {work.name(),
          copy->from.space + std::string(" -> ") + copy->to.space,
          copy->from.data == copy->to.data ? 0 : copy->bytes,
          lane,
          {}};
}

class Profiler final : public Tool {
 public:
  Profiler(bool prints_summary, const std::string& trace_path) {
    if (prints_summary) summary_.emplace();
    if (!trace_path.empty()) trace_.emplace(trace_path);
  }

  Ticket begin(const Work& work) override {
    if (work.stopwatch.queue == nullptr) return {.start = Timer::now()};
    const Ticket ticket{.mark = work.stopwatch.mark(work.stopwatch.queue)};
    if (!std::exchange(has_used_device_, true)) finish_at_exit();
    return ticket;
  }

  void end(const Work& work, const Ticket& ticket) override {
    if (work.stopwatch.queue == nullptr) return keep(describe_at(work, {ticket.start, Timer::now() - ticket.start}));
    void* const end = work.stopwatch.mark(work.stopwatch.queue);
    pending_.push_back({describe(work), work.stopwatch, ticket.mark, end});
    // In batches, as a question to the device costs as much as a launch.
    constexpr std::size_t batch = 256;
    if (pending_.size() % batch != 0) return;
    while (!pending_.empty() && pending_.front().stopwatch.is_reached(pending_.front().end)) read_oldest();
  }

  void push_region(const std::string& name) override {
    if (trace_) trace_->region(name, true);
  }
  void pop_region(const std::string& name) override {
    if (trace_) trace_->region(name, false);
  }
  void allocated(const Block& block) override {
    if (summary_) summary_->allocated(block);
  }
  void freed(const Block& block) override {
    if (summary_) summary_->freed(block);
  }

  void enter_child() override {
    pending_.clear();
    if (summary_) summary_->enter_child();
    if (trace_) trace_->enter_child();
  }

  void finish() override {
    try {
      while (!pending_.empty()) read_oldest();
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\nheddle: the profile lacks its last %zu kernels and copies.\n", error.what(),
                   pending_.size());
    }
    if (summary_) std::fputs(summary_->text().c_str(), stderr);
    if (trace_) trace_->close();
  }

 private:
  struct Pending {
    Timing timing;
    Stopwatch stopwatch;
    void* begin;
    void* end;
  };

  static Timing describe_at(const Work& work, Stopwatch::Period period) {
    Timing timing = describe(work);
    timing.period = period;
    return timing;
  }

  void read_oldest() {
    Pending& oldest = pending_.front();
    oldest.timing.period = oldest.stopwatch.read(oldest.begin, oldest.end);
    keep(oldest.timing);
    pending_.pop_front();
  }

  void keep(const Timing& timing) {
    if (summary_) summary_->add(timing);
    if (trace_) trace_->add(timing);
  }

  std::optional<Summary> summary_;
  std::optional<Trace> trace_;
  std::deque<Pending> pending_;
  bool has_used_device_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_profiler(bool prints_summary, const std::string& trace_path) {
  return std::make_unique<Profiler>(prints_summary, trace_path);
}

}  // namespace heddle::tools
