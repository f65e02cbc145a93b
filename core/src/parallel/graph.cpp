#include <heddle/parallel/graph.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace heddle {
namespace detail {
namespace {

class KeptStep {
 public:
  KeptStep(std::string_view label, Step step) : call_(step.call, step.destroy), run_(step.run), label_(label) {}

  void run() const { run_(call_.get(), label_); }

 private:
  std::unique_ptr<const void, void (*)(const void*)> call_;
  void (*run_)(const void*, std::string_view);
  std::string label_;
};

}  // namespace

thread_local constinit const Recording* recording = nullptr;

struct Recording::Steps {
  std::vector<KeptStep> calls;
  std::optional<KeptStep> shortcut;

  void run_calls() const {
    for (const KeptStep& call : calls) call.run();
  }
};

void Recording::add(std::string_view label, Step step, bool is_on_queue) const {
  KeptStep kept(label, step);
  const KernelScope scope(label.empty() ? std::string_view() : label);
  if (!is_on_queue) fail_to_record("a call on another queue", "Give it the queue that is being recorded.");
  steps->calls.push_back(std::move(kept));
}

void fail_to_record(const char* what, const char* advice) { fail("%s cannot be recorded. %s", what, advice); }

void fail_to_record_a_wait() {
  fail_to_record("a call that waits for a queue", "Keep results in views, and fence after the replay.");
}

}  // namespace detail

using Steps = detail::Recording::Steps;

Graph::Graph(const char* backend, const void* queue, detail::Callback calls)
    : steps_("graph", new Steps, 0, [](void* steps, std::size_t /*bytes*/) { delete static_cast<Steps*>(steps); }) {
  detail::refuse_recording("another graph");
  const detail::Recording recording{backend, queue, &steps()};
  struct Stop {
    ~Stop() { detail::recording = nullptr; }
  } const stop;
  detail::recording = &recording;
  calls();
}

Steps& Graph::steps() const { return *static_cast<Steps*>(steps_.data()); }

void Graph::make_calls(std::string_view label) const {
  // Within a kernel's scope, tools do not take these calls for work that has run.
  const detail::KernelScope scope(label.empty() ? "" : label);
  steps().run_calls();
}

void Graph::set_shortcut(std::string_view label, detail::Step step) const { steps().shortcut.emplace(label, step); }

void Graph::replay() const {
  detail::refuse_recording("a replay", "Record that graph's own calls instead.");
  if (!steps_) return;
  if (const auto& shortcut = steps().shortcut) return shortcut->run();
  steps().run_calls();
}

}  // namespace heddle
