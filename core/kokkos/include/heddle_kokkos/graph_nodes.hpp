// The nodes of one of Kokkos's graphs, and their recording as Heddle's graphs.
#pragma once
#include <heddle/parallel/graph.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace heddle::detail {

/// A node is added after its predecessors, so running the nodes in that order on one queue honours every edge.
template <class Queue>
class GraphNodes {
 public:
  explicit GraphNodes(const Queue& queue) : queue_(queue) {}

  const Queue& queue() const { return queue_; }

  /// `work(queue)` either puts work on the queue, or runs on the host once the queue is idle.
  template <class Work>
  void add(Work work, bool is_on_host) {
    if (!recordings_.empty()) fail("a node cannot be added to a graph that has been instantiated or submitted.");
    nodes_.push_back(std::make_unique<NodeOf<Work>>(std::move(work), is_on_host));
  }

  void instantiate() {
    if (!recordings_.empty()) fail("a graph can be instantiated only once, and before it is submitted.");
    stages_on(queue_);
  }

  void submit(const Queue& queue) {
    for (const Stage& stage : stages_on(queue)) {
      stage.kernels.replay();
      if (stage.on_host == nullptr) continue;
      queue.fence("Kokkos::Graph: before a node on the host");
      stage.on_host->run(queue);
    }
  }

 private:
  struct Node {
    bool is_on_host;

    explicit Node(bool on_host) : is_on_host(on_host) {}
    virtual ~Node() = default;
    virtual void run(const Queue& queue) = 0;
  };

  template <class Work>
  struct NodeOf final : Node {
    Work work;

    NodeOf(Work&& given, bool on_host) : Node(on_host), work(std::move(given)) {}
    void run(const Queue& queue) override { work(queue); }
  };

  /// A run of kernels, and the node on the host that follows it, if any.
  struct Stage {
    heddle::Graph kernels;
    Node* on_host = nullptr;
  };

  /// A Graph replays on the queue that it was recorded on, so each queue gets its own.
  const std::vector<Stage>& stages_on(const Queue& queue) {
    for (const auto& [recorded_on, stages] : recordings_)
      if (recorded_on == queue) return stages;
    std::vector<Stage> stages;
    for (auto next = nodes_.begin(); next != nodes_.end();) {
      const auto end = std::find_if(next, nodes_.end(), [](const auto& node) { return node->is_on_host; });
      Stage& stage = stages.emplace_back();
      if (next != end)
        stage.kernels = heddle::record("Kokkos::Graph", queue, [&] {
          for (; next != end; ++next) keep(next->get(), queue);
        });
      if (next != nodes_.end()) stage.on_host = next++->get();
    }
    return recordings_.emplace_back(queue, std::move(stages)).second;
  }

  /// Records a node by its address, so that its functor is not copied.
  static void keep(Node* node, const Queue& queue) { HEDDLE_RECORDABLE(queue, node->run(queue)); }

  Queue queue_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<std::pair<Queue, std::vector<Stage>>> recordings_;
};

}  // namespace heddle::detail
