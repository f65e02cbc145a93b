// Records a sequence of calls once, to replay it many times.
#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/backend.hpp>

namespace heddle {

/// Copies share one recording, which keeps the views of its calls alive.
class Graph {
 public:
  /// Does nothing when it is replayed.
  Graph() = default;

  /// Runs the calls, in order, on the queue that they were recorded on.
  void replay() const;

  template <Backend Queue, class Calls>
  friend Graph record(std::string_view label, const Queue& queue, const Calls& calls);

 private:
  Graph(const char* backend, const void* queue, detail::Callback calls);

  void make_calls(std::string_view label) const;
  /// Has `replay` take one step that does the work of them all.
  void set_shortcut(std::string_view label, detail::Step step) const;

  detail::Recording::Steps& steps() const;

  detail::Allocation steps_;
};

/// Calls `calls()`, keeping what it puts on `queue` instead of running it. Their arguments are fixed from then on.
template <Backend Queue, class Calls>
Graph record([[maybe_unused]] std::string_view label, const Queue& queue, const Calls& calls) {
  const Graph graph(Queue::name(), &queue, detail::Callback(calls));
  if constexpr (requires { queue.capture(detail::Callback(calls)); }) {
    const auto captured = queue.capture(detail::Callback([&] { graph.make_calls(label); }));
    graph.set_shortcut(label, detail::Step::owning(new auto([queue, captured](std::string_view kept_label) {
                         const detail::Operation operation(detail::Activity::loop, kept_label, queue);
                         queue.replay(captured);
                       })));
  }
  return graph;
}

template <class Calls>
Graph record(std::string_view label, const Calls& calls) {
  return heddle::record(label, typename detail::DefaultSpace<Calls>::type(), calls);
}

template <Backend Queue, class Calls>
Graph record(const Queue& queue, const Calls& calls) {
  return heddle::record("heddle::Graph", queue, calls);
}

template <class Calls>
Graph record(const Calls& calls) {
  return heddle::record("heddle::Graph", calls);
}

}  // namespace heddle
