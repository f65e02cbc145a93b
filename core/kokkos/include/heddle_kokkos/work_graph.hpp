// A loop whose iterations wait for one another. It runs in rounds, so no thread spins and a cycle is an error.
#pragma once
#include <heddle_kokkos/crs.hpp>

namespace heddle {

/// Row i of the graph lists the indices that may run only after i.
template <class... Properties>
class WorkGraphPolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using execution_policy = WorkGraphPolicy;
  using member_type = index_type;
  using memory_space = typename execution_space::memory_space;
  using graph_type = Crs<index_type, execution_space, void, index_type>;

  WorkGraphPolicy(const graph_type& successors) : graph_(successors) {}

  const graph_type& graph() const { return graph_; }

 private:
  graph_type graph_;
};

namespace detail {

template <class Graph, class Body>
struct WorkRounds {
  struct ListRoots {};
  struct Run {};
  struct CountStuck {};

  Graph graph;
  Body body;
  typename Graph::row_map_type waiting;  // Each index's predecessors that have yet to run.
  typename Graph::entries_type ready;
  View<Index, typename Graph::device_type> ready_count;

  HEDDLE_FUNCTION void operator()(ListRoots /*step*/, Index item, Index& place, bool is_final) const {
    if (waiting(item) != 0) return;
    if (is_final) ready(place) = static_cast<typename Graph::data_type>(item);
    ++place;
  }

  /// A thread goes straight on to an only successor, so that chains and trees take one round.
  HEDDLE_FUNCTION void operator()(Run /*step*/, Index place) const {
    for (auto item = ready(place);;) {
      detail::call(body, static_cast<typename Graph::data_type>(item));
      memory_fence();
      const auto first = graph.row_map(item), last = graph.row_map(item + 1);
      if (last - first != 1) {
        for (auto k = first; k < last; ++k)
          if (releases(graph.entries(k))) ready(heddle::atomic_fetch_inc(&ready_count())) = graph.entries(k);
        return;
      }
      item = graph.entries(first);
      if (!releases(item)) return;
      memory_fence();
    }
  }

  HEDDLE_FUNCTION void operator()(CountStuck /*step*/, Index item, Index& count) const {
    count += waiting(item) != 0 ? 1 : 0;
  }

  HEDDLE_FUNCTION bool releases(Index item) const { return heddle::atomic_fetch_dec(&waiting(item)) == 1; }
};

}  // namespace detail

/// Calls the body once for each row of the graph, after all its predecessors. It has finished when it returns.
template <class... Properties, class Body>
void parallel_for(std::string_view label, const WorkGraphPolicy<Properties...>& policy, const Body& body) {
  using Policy = WorkGraphPolicy<Properties...>;
  using Queue = typename Policy::execution_space;
  using Successors = typename Policy::graph_type;
  using Rounds = detail::WorkRounds<Successors, std::remove_cvref_t<decltype(detail::bound<Policy>(body))>>;
  const auto items = static_cast<Index>(policy.graph().numRows());
  Rounds rounds{policy.graph(),
                detail::bound<Policy>(body),
                {},
                typename Successors::entries_type(heddle::view_alloc("ready", WithoutInitializing), items),
                decltype(Rounds::ready_count)("ready count")};
  heddle::get_crs_transpose_counts(rounds.waiting, policy.graph(), "predecessors");
  Index done = 0, ready = 0, stuck = 0;
  heddle::parallel_scan("heddle::work_graph", RangePolicy<Queue, typename Rounds::ListRoots>(0, items), rounds, ready);
  heddle::deep_copy(rounds.ready_count, ready);
  while (done < ready) {
    heddle::parallel_for(label, RangePolicy<Queue, typename Rounds::Run>(done, ready), rounds);
    done = ready;
    heddle::deep_copy(ready, rounds.ready_count);
  }
  heddle::parallel_reduce("heddle::work_graph", RangePolicy<Queue, typename Rounds::CountStuck>(0, items), rounds,
                          stuck);
  if (stuck != 0)
    detail::fail("the graph of a WorkGraphPolicy has a cycle, so %ld of its %ld indices never ran.",
                 static_cast<long>(stuck), static_cast<long>(items));
}

template <class... Properties, class Body>
void parallel_for(const WorkGraphPolicy<Properties...>& policy, const Body& body, HEDDLE_CALL_SITE) {
  heddle::parallel_for(detail::SiteLabel(site).text(), policy, body);
}

}  // namespace heddle
