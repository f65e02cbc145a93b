// Runs a body for each element of a mesh, such that no two that share a node run at once, and in a fixed order.
#pragma once
#include <heddle/sparse/elements.hpp>

namespace heddle::sparse {
namespace detail {

/// Runs of consecutive elements, listed colour by colour. No two runs of one colour share a node.
struct ColouredRuns {
  Index length;
  std::vector<Index> runs;
  std::vector<Index> colour_starts;
};

/// Greedily. `node_at(k)` for k up to elements * corners lists the nodes. It falls back to runs of one element where
/// longer ones would need many colours.
template <class NodeAt>
ColouredRuns colour_runs(Index elements, Index corners, Index nodes, Index length, const NodeAt& node_at) {
  std::vector<Index> waiting(ceil_div(elements, length));
  for (Index run = 0; run < std::ssize(waiting); ++run) waiting[run] = run;
  ColouredRuns coloured{length, {}, {0}};
  std::vector<std::uint64_t> used(nodes);
  // Each round hands out 64 colours, a bit for each.
  while (!waiting.empty()) {
    std::vector<Index> of_colour[65];
    const auto for_each_node = [&](Index run, const auto& visit) {
      for (Index k = run * length * corners; k < heddle::min(run * length + length, elements) * corners; ++k)
        visit(used[node_at(k)]);
    };
    for (const Index run : waiting) {
      std::uint64_t taken = 0;
      for_each_node(run, [&](std::uint64_t colours) { taken |= colours; });
      const int colour = heddle::countr_one(taken);
      if (colour == 64 && length > 1) return detail::colour_runs(elements, corners, nodes, 1, node_at);
      of_colour[colour].push_back(run);
      if (colour < 64) for_each_node(run, [&](std::uint64_t& colours) { colours |= std::uint64_t{1} << colour; });
    }
    for (int colour = 0; colour < 64 && !of_colour[colour].empty(); ++colour) {
      coloured.runs.insert(coloured.runs.end(), of_colour[colour].begin(), of_colour[colour].end());
      coloured.colour_starts.push_back(std::ssize(coloured.runs));
    }
    waiting = std::move(of_colour[64]);
    for (const Index run : waiting) for_each_node(run, [](std::uint64_t& colours) { colours = 0; });
  }
  return coloured;
}

template <class Body>
struct RunElements {
  Body body;
  const Index* runs;
  Index length;
  Index elements;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index k) const {
    for (Index e = runs[k] * length; e < heddle::min(runs[k] * length + length, elements); ++e) body(e);
  }
};

}  // namespace detail

/// An order of a mesh's elements for `for_each_element`. Making it colours them on the host, so keep it.
template <class Space = DefaultExecutionSpace>
class ElementSchedule {
 public:
  /// Colours a mesh of `nodes` nodes, in which `elements(e, c)` is the node at corner c of element e. It waits, and
  /// throws if a node is not below `nodes`.
  template <operands::MatrixView Connectivity>
  ElementSchedule(const Connectivity& elements, Index nodes) : elements_(static_cast<Index>(elements.extent(0))) {
    const auto queue = heddle::detail::queue_at<Space>(elements.data());
    heddle::fence();
    if (nodes < 0) detail::fail_unknowns(nodes, 1);
    detail::require_nodes(queue, elements, nodes);
    const auto on_host = heddle::create_mirror_view_and_copy(HostSpace(), elements);
    const Index corners = elements.extent_int(1);
    // A CPU's thread takes many neighbouring elements, which share their rows in its cache.
    const Index length = operands::runs_on_host<Space> ? heddle::clamp<Index>(elements_ / 2048, 1, 2048) : 1;
    const detail::ColouredRuns coloured =
        detail::colour_runs(elements_, corners, nodes, length,
                            detail::NodeOfCorner<std::remove_const_t<decltype(on_host)>, Index>{on_host, corners});
    length_ = coloured.length;
    colour_starts_ = coloured.colour_starts;
    runs_ = lowered::uninitialised<Index>(queue, "element schedule", std::ssize(coloured.runs));
    heddle::deep_copy(runs_, View<const Index*, HostSpace>(coloured.runs.data(), coloured.runs.size()));
  }

  /// The number of colours, which is how many launches `for_each_element` takes.
  Index colours() const { return std::ssize(colour_starts_) - 1; }

  template <class Queue, class Body>
  void impl_run(std::string_view label, const Queue& queue, const Body& body) const {
    operands::indices_of(queue, runs_);
    for (Index colour = 0; colour < colours(); ++colour)
      heddle::parallel_for(label, RangePolicy<Queue>(queue, colour_starts_[colour], colour_starts_[colour + 1]),
                           detail::RunElements<Body>{body, runs_.data(), length_, elements_});
  }
  Space impl_queue() const { return heddle::detail::queue_for(runs_); }

 private:
  Index elements_;
  Index length_;
  std::vector<Index> colour_starts_;
  View<Index*, Space> runs_;
};

/// @cond
template <class Connectivity>
ElementSchedule(const Connectivity&, Index) -> ElementSchedule<typename Connectivity::execution_space>;
/// @endcond

/// Calls `body(e)` for each element. Two that share a node never run at once, and always run in the same order. So the
/// body may add to its nodes' rows and vectors with no atomics, and the sums' bits do not depend on the thread count.
/// It does not wait.
template <ExecutionSpace Queue, class Space, class Body>
void for_each_element(std::string_view label, const Queue& queue, const ElementSchedule<Space>& schedule,
                      const Body& body) {
  HEDDLE_RECORDABLE_AS(label, queue, sparse::for_each_element(kept_label, queue, schedule, body));
  schedule.impl_run(label, queue, body);
}

/// Calls `body(e)` for each element in the schedule's order, on the default queue of the device that holds the
/// schedule.
template <class Space, class Body>
void for_each_element(std::string_view label, const ElementSchedule<Space>& schedule, const Body& body) {
  sparse::for_each_element(label, schedule.impl_queue(), schedule, body);
}

}  // namespace heddle::sparse
