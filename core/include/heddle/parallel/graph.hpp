// Records a sequence of calls once, to replay it many times.
#pragma once
#include <heddle/base/operation.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/backend.hpp>

namespace heddle {

/// A recorded sequence of calls that can be replayed many times, made by `record`.
///
/// A GPU replays it as one CUDA or HIP graph, which costs less than a launch for each call. Copies of a Graph share one
/// recording, which keeps the views of its calls alive.
///
/// ```cpp
/// const heddle::Graph step = heddle::record("power step", [&] {
///   blas::gemv(1, a, x, 0, y);
///   blas::nrm2(y, norm);
///   heddle::transform(x, scaled, y, norm);
/// });
/// for (int iteration = 0; iteration < 100; ++iteration) step.replay();
/// ```
class Graph {
 public:
  /// Makes an empty graph, which does nothing when it is replayed.
  Graph() = default;

  /// Runs the calls, in order, on the queue that they were recorded on. On a GPU it does not wait for them. Throws
  /// Error if it is called while a graph is being recorded.
  void replay() const;

  /// @cond
  template <Backend Queue, class Calls>
  friend Graph record(std::string_view label, const Queue& queue, const Calls& calls);
  /// @endcond

 private:
  Graph(const char* backend, const void* queue, detail::Callback calls);

  void make_calls(std::string_view label) const;
  /// Has `replay` take one step that does the work of them all.
  void set_shortcut(std::string_view label, detail::Step step) const;

  detail::Recording::Steps& steps() const;

  detail::Allocation steps_;
};

/// Calls `calls()` once, and keeps the work that it puts on `queue` as a Graph instead of running it.
///
/// Only the calling thread is recorded. The arguments of each call are fixed from then on, so a number that changes
/// between replays belongs in a view of rank 0. An unmanaged view, or a capture by reference, must stay valid for every
/// replay.
///
/// Throws Error for a call that cannot be recorded, such as one on another queue, a `fence`, or one that gives the host
/// a result.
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

/// Records a Graph of the work that `calls()` puts on the default queue.
template <class Calls>
Graph record(std::string_view label, const Calls& calls) {
  return heddle::record(label, typename detail::DefaultSpace<Calls>::type(), calls);
}

///@{

/// Records a Graph with the label `"heddle::Graph"`, on `queue` or else on the default queue.
template <Backend Queue, class Calls>
Graph record(const Queue& queue, const Calls& calls) {
  return heddle::record("heddle::Graph", queue, calls);
}

template <class Calls>
Graph record(const Calls& calls) {
  return heddle::record("heddle::Graph", calls);
}
///@}

}  // namespace heddle
