// A handle to a node of one of Kokkos's graphs, through which its successors are added.
#pragma once
#include <Kokkos_Core.hpp>
#include <Kokkos_Graph_fwd.hpp>
#include <heddle_kokkos/graph_nodes.hpp>

namespace heddle::detail {

/// The body of a kernel of one thread.
template <class Tag, class Functor>
struct CallOnce {
  Functor functor;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(int /*index*/) const {
    if constexpr (std::is_void_v<Tag>)
      functor();
    else
      functor(Tag());
  }
};

}  // namespace heddle::detail

namespace heddle::Experimental {

template <class WorkTag>
struct ThenPolicy {
  using work_tag = WorkTag;
};

/// Each `then` adds a node that follows this one, and returns it. The graph keeps a copy of the functor. The queue that
/// a node names must be on the graph's device.
template <class Space, class Kernel, class Predecessor>
class GraphNodeRef {
  using Nodes = detail::GraphNodes<Space>;

 public:
  using execution_space = Space;
  using graph_kernel = Kernel;
  using graph_predecessor = Predecessor;

  GraphNodeRef() = default;

  /// `work` is a policy or a count.
  template <class Work, class Functor>
  GraphNodeRef then_parallel_for(std::string label, const Work& work, Functor functor) const {
    return then_launch(work, [label = std::move(label), functor = std::move(functor)](const auto& policy) {
      heddle::parallel_for(label, policy, functor);
    });
  }
  template <class Work, class Functor>
  GraphNodeRef then_parallel_for(const Work& work, Functor functor) const {
    return then_parallel_for("", work, std::move(functor));
  }

  /// `result` is a view that the queue reaches, or a reducer of one.
  template <class Work, class Functor, class Result>
  GraphNodeRef then_parallel_reduce(std::string label, const Work& work, Functor functor, Result result) const {
    static_assert(is_view_v<Result> || is_reducer_v<Result>,
                  "A graph runs later, so the result of its reduction must be a view or a reducer.");
    return then_launch(work, [label = std::move(label), functor = std::move(functor), result](const auto& policy) {
      heddle::parallel_reduce(label, policy, functor, result);
    });
  }
  template <class Work, class Functor, class Result>
  GraphNodeRef then_parallel_reduce(const Work& work, Functor functor, Result result) const {
    return then_parallel_reduce("", work, std::move(functor), std::move(result));
  }

  /// One thread of the device calls `functor()`, or `functor(Tag())`.
  template <class Tag, class Functor>
  GraphNodeRef then(std::string label, const Space& queue, ThenPolicy<Tag> /*policy*/, Functor functor) const {
    return then_parallel_for(std::move(label), RangePolicy<Space>(queue, 0, 1),
                             detail::CallOnce<Tag, Functor>{std::move(functor)});
  }
  template <class Functor>
  GraphNodeRef then(std::string label, const Space& queue, Functor functor) const {
    return then(std::move(label), queue, ThenPolicy<>(), std::move(functor));
  }
  template <class Tag, class Functor>
  GraphNodeRef then(std::string label, ThenPolicy<Tag> policy, Functor functor) const {
    return then(std::move(label), nodes()->queue(), policy, std::move(functor));
  }
  template <class Tag, class Functor>
  GraphNodeRef then(ThenPolicy<Tag> policy, Functor functor) const {
    return then("", policy, std::move(functor));
  }
  template <class Functor>
  GraphNodeRef then(std::string label, Functor functor) const {
    return then(std::move(label), ThenPolicy<>(), std::move(functor));
  }

  /// The thread that submits the graph waits for the nodes so far, and calls `functor()`.
  template <class Functor>
  GraphNodeRef then_host(std::string_view /*label*/, Functor functor) const {
    nodes()->add([functor = std::move(functor)](const Space& /*queue*/) mutable { functor(); }, true);
    return *this;
  }

  /// The node is whatever `functor(queue)` puts on that queue's stream. It is called when the graph is instantiated,
  /// and again for each other queue that the graph is submitted to.
  template <class Functor>
  GraphNodeRef cuda_capture(const Space& queue, Functor functor) const
    requires(!detail::runs_on_host<Space>)
  {
    return then_on(queue, std::move(functor));
  }
  template <class Functor>
  GraphNodeRef hip_capture(const Space& queue, Functor functor) const
    requires(!detail::runs_on_host<Space>)
  {
    return then_on(queue, std::move(functor));
  }

 private:
  friend class Graph<Space>;
  template <class First, class... Others>
  friend First when_all(const First& first, const Others&... others);

  explicit GraphNodeRef(const std::shared_ptr<Nodes>& graph) : nodes_(graph) {}

  std::shared_ptr<Nodes> nodes() const {
    std::shared_ptr<Nodes> graph = nodes_.lock();
    if (graph == nullptr) detail::fail("this node belongs to no graph, or to one that has been destroyed.");
    return graph;
  }

  template <class Work>
  GraphNodeRef then_on(const Space& named, Work work) const {
    const std::shared_ptr<Nodes> graph = nodes();
    const int device = detail::QueueTag::of(named).device, own_device = detail::QueueTag::of(graph->queue()).device;
    if (device != own_device) detail::fail("a graph on GPU %d cannot have a node on GPU %d.", own_device, device);
    graph->add(std::move(work), false);
    return *this;
  }

  template <class Work, class Launch>
  GraphNodeRef then_launch(const Work& work, Launch launch) const {
    if constexpr (detail::Number<Work>) {
      return then_launch(RangePolicy<Space>(nodes()->queue(), 0, work), std::move(launch));
    } else {
      static_assert(std::is_same_v<typename Work::execution_space, Space>,
                    "A node's policy must be for its graph's execution space.");
      return then_on(work.space(), [work, launch = std::move(launch)](const Space& queue) {
        Work policy = work;
        policy.set_space(queue);
        launch(policy);
      });
    }
  }

  std::weak_ptr<Nodes> nodes_;
};

/// A node that follows all of these.
template <class First, class... Others>
First when_all(const First& first, const Others&... others) {
  if (((first.nodes() != others.nodes()) || ...)) detail::fail("when_all was given nodes of different graphs.");
  return first;
}

}  // namespace heddle::Experimental
