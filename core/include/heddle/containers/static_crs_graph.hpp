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
    decltype(Entry() + 0) length;
    Index stride = 1;

    HEDDLE_FUNCTION const Entry& colidx(Index k) const { return first[k * stride]; }
    HEDDLE_FUNCTION const Entry& operator()(Index k) const { return first[k * stride]; }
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
    const Index stride = entries.mapping().stride(0);
    return {entries.data() + row_map(row) * stride, static_cast<decltype(Row::length)>(row_map(row + 1) - row_map(row)),
            stride};
  }
};

/// `rows` is a container of row lengths, which leaves the entries zero, or of containers of entries.
template <class Graph, class Rows>
Graph create_staticcrsgraph(const std::string& label, const Rows& rows) {
  using Offset = typename Graph::size_type;
  using Entry = typename Graph::data_type;
  constexpr bool has_entries = requires { rows[0].size(); };
  const typename Graph::row_map_type::non_const_type offsets(label + "_row_map", rows.size() + 1);
  const auto host_offsets = heddle::create_mirror_view(offsets);
  Index total = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    Index length = 0;
    if constexpr (has_entries)
      length = static_cast<Index>(rows[row].size());
    else
      length = static_cast<Index>(rows[row]);
    if (length < 0)
      detail::fail("row %zu of graph \"%s\" has length %ld.", row, label.c_str(), static_cast<long>(length));
    if (__builtin_add_overflow(total, length, &total) || !std::in_range<Offset>(total))
      detail::fail("the offsets of graph \"%s\" overflow at row %zu. Give it a wider type for them.", label.c_str(),
                   row);
    host_offsets(row + 1) = static_cast<Offset>(total);
  }
  heddle::deep_copy(offsets, host_offsets);
  const typename Graph::entries_type entries(label, total);
  if constexpr (has_entries) {
    const auto host_entries = heddle::create_mirror_view(entries);
    Index next = 0;
    for (const auto& row : rows) {
      for (const auto& entry : row) {
        host_entries(next) = entry;
        if constexpr (std::is_integral_v<Entry> && std::is_integral_v<std::remove_cvref_t<decltype(entry)>>)
          if (static_cast<Index>(host_entries(next)) != static_cast<Index>(entry))
            detail::fail("the entry %ld does not fit graph \"%s\". Give it a wider type for its entries.",
                         static_cast<long>(entry), label.c_str());
        ++next;
      }
    }
    heddle::deep_copy(entries, host_entries);
  }
  return Graph(entries, offsets);
}

/// Unlike a view's, a graph's mirror holds its values.
template <class... Properties>
auto create_mirror(const StaticCrsGraph<Properties...>& graph) {
  const auto entries = heddle::create_mirror(graph.entries);
  const auto offsets = heddle::create_mirror(graph.row_map);
  heddle::deep_copy(entries, graph.entries);
  heddle::deep_copy(offsets, graph.row_map);
  return typename StaticCrsGraph<Properties...>::host_mirror_type(entries, offsets);
}

}  // namespace heddle
