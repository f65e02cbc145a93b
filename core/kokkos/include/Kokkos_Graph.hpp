// Kokkos's graphs, which are built node by node.
#pragma once
#include <Kokkos_GraphNode.hpp>

namespace heddle::Experimental {

/// Copies share one graph. Its nodes run one after another, in the order in which they were added.
template <class Space = DefaultExecutionSpace>
class [[nodiscard]] Graph {
 public:
  using execution_space = Space;
  using graph = Graph;
  using root_t = GraphNodeRef<Space>;

  Graph(const Space& queue = Space()) : nodes_(std::make_shared<detail::GraphNodes<Space>>(queue)) {}

  const Space& get_execution_space() const { return nodes_->queue(); }
  root_t root_node() const { return root_t(nodes_); }

  /// Prepares the graph for its own queue. No node can be added afterwards.
  void instantiate() { nodes_->instantiate(); }
  /// Runs the graph, ordered on `queue` like a launch. The first time on each queue, it prepares the graph.
  void submit(const Space& queue = Space()) const { nodes_->submit(queue); }

 private:
  std::shared_ptr<detail::GraphNodes<Space>> nodes_;
};

/// Calls `add_nodes(root)`.
template <ExecutionSpace Space, class AddNodes>
Graph<Space> create_graph(const Space& queue, AddNodes&& add_nodes) {
  const Graph<Space> graph(queue);
  std::forward<AddNodes>(add_nodes)(graph.root_node());
  return graph;
}

template <class Space = DefaultExecutionSpace, class AddNodes>
Graph<Space> create_graph(AddNodes&& add_nodes) {
  return Experimental::create_graph(Space(), std::forward<AddNodes>(add_nodes));
}

}  // namespace heddle::Experimental
