#pragma once
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Rows of varying length: row r's entries are [row_map(r), row_map(r + 1)). After the entry type come a layout, a
/// space and memory traits, any of which may be void, and the type of the offsets.
template <class Entry, class A = void, class B = void, class C = void, class Offset = std::size_t>
class StaticCrsGraph {
  using Traits = ViewTraits<Entry*, A, B, C>;

 public:
  using data_type = Entry;
  using size_type = Offset;
  using array_layout = typename Traits::array_layout;
  using device_type = typename Traits::device_type;
  using execution_space = typename Traits::execution_space;
  using memory_traits = typename Traits::memory_traits;
  using staticcrsgraph_type = StaticCrsGraph;
  using entries_type = View<Entry*, array_layout, device_type, memory_traits>;
  using row_map_type = View<const Offset*, array_layout, device_type, memory_traits>;
  using host_mirror_type = StaticCrsGraph<Entry, array_layout, typename Traits::host_mirror_space, void, Offset>;
  using HostMirror = host_mirror_type;

  struct Row {
    const Entry* first;
    Entry length;

    HEDDLE_FUNCTION const Entry& colidx(Index k) const { return first[k]; }
    HEDDLE_FUNCTION const Entry& operator()(Index k) const { return first[k]; }
  };

  entries_type entries;
  row_map_type row_map;

  StaticCrsGraph() = default;
  template <class Entries, class Offsets>
  HEDDLE_FUNCTION StaticCrsGraph(const Entries& given_entries, const Offsets& offsets)
      : entries(given_entries), row_map(offsets) {}

  HEDDLE_FUNCTION Offset numRows() const {
    return static_cast<Offset>(heddle::max<std::size_t>(row_map.extent(0), 1) - 1);
  }
  HEDDLE_FUNCTION bool is_allocated() const { return entries.is_allocated() && row_map.is_allocated(); }
  HEDDLE_FUNCTION Row rowConst(Index row) const {
    return {entries.data() + row_map(row), static_cast<Entry>(row_map(row + 1) - row_map(row))};
  }
};

/// `rows` is a container of row lengths, which leaves the entries zero, or of containers of entries.
template <class Graph, class Rows>
Graph create_staticcrsgraph(const std::string& label, const Rows& rows) {
  using Offset = typename Graph::size_type;
  constexpr bool has_entries = requires { rows[0].size(); };
  const typename Graph::row_map_type::non_const_type offsets(label + "_row_map", rows.size() + 1);
  const auto host_offsets = create_mirror_view(offsets);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if constexpr (has_entries)
      host_offsets(row + 1) = host_offsets(row) + static_cast<Offset>(rows[row].size());
    else
      host_offsets(row + 1) = host_offsets(row) + static_cast<Offset>(rows[row]);
  }
  deep_copy(offsets, host_offsets);
  const typename Graph::entries_type entries(label, host_offsets(rows.size()));
  if constexpr (has_entries) {
    const auto host_entries = create_mirror_view(entries);
    Index next = 0;
    for (const auto& row : rows)
      for (const auto& entry : row) host_entries(next++) = entry;
    deep_copy(entries, host_entries);
  }
  return Graph(entries, offsets);
}

/// Unlike a view's, a graph's mirror holds its values.
template <class... Properties>
auto create_mirror(const StaticCrsGraph<Properties...>& graph) {
  const auto entries = create_mirror(graph.entries);
  const auto offsets = create_mirror(graph.row_map);
  deep_copy(entries, graph.entries);
  deep_copy(offsets, graph.row_map);
  return typename StaticCrsGraph<Properties...>::host_mirror_type(entries, offsets);
}

}  // namespace heddle
