#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/static_crs_graph.hpp>

namespace heddle {

template <class Graph>
using GraphRowViewConst = typename Graph::Row;

template <class... Properties>
auto create_mirror_view(const StaticCrsGraph<Properties...>& graph) {
  return heddle::create_mirror(graph);
}

namespace detail {

template <class Entries>
struct GreatestEntry {
  Entries entries;
  HEDDLE_FUNCTION void operator()(Index k, typename Entries::non_const_value_type& greatest) const {
    if (greatest < entries(k)) greatest = entries(k);
  }
};

}  // namespace detail

/// At least zero.
template <class... Properties>
auto maximum_entry(const StaticCrsGraph<Properties...>& graph) {
  using Entries = typename StaticCrsGraph<Properties...>::entries_type;
  using Entry = typename Entries::non_const_value_type;
  Entry greatest{};
  heddle::parallel_reduce("heddle::maximum_entry", graph.entries, detail::GreatestEntry<Entries>{graph.entries},
                          Max<Entry>(greatest));
  return heddle::max(greatest, Entry{});
}

}  // namespace heddle
