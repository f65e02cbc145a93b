#pragma once
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Rows of varying length in compressed row storage, such as the neighbours of each vertex of a graph.
///
/// Row r is the elements [row_map(r), row_map(r + 1)) of `entries`. After the type of an entry come a layout, a space
/// and memory traits, any of which may be `void`, and then the type of the offsets. It is a handle, as a view is.
///
/// ```cpp
/// const std::vector<std::vector<int>> neighbours{{1, 2}, {0}, {0}};
/// const auto graph = heddle::create_staticcrsgraph<heddle::StaticCrsGraph<int>>("graph", neighbours);
/// heddle::parallel_for(graph.numRows(), HEDDLE_LAMBDA(int r) {
///   const auto row = graph.rowConst(r);
///   for (int k = 0; k < row.length; ++k) y(r) += x(row(k));
/// });
/// ```
template <class Entry, class A = void, class B = void, class C = void, class Offset = std::size_t>
class StaticCrsGraph {
  using Traits = ViewTraits<Entry*, A, B, C>;
  using Scalar = typename Traits::value_type;

 public:
  /// The type of an entry.
  using data_type = Entry;
  /// The type of an offset.
  using size_type = Offset;
  /// The property of this name of the graph's views.
  ///@{
  using array_layout = typename Traits::array_layout;
  using device_type = typename Traits::device_type;
  using execution_space = typename Traits::execution_space;
  using memory_traits = typename Traits::memory_traits;
  ///@}
  /// This type.
  using staticcrsgraph_type = StaticCrsGraph;
  /// The type of `entries`.
  using entries_type = View<Entry*, array_layout, device_type, memory_traits>;
  /// The type of `row_map`.
  using row_map_type = View<const Offset*, array_layout, device_type, memory_traits>;
  /// The type of `row_block_offsets`.
  using row_block_type = View<const Offset*, array_layout, device_type>;
  /// The type of this graph in memory that the host can reach.
  ///@{
  using host_mirror_type = StaticCrsGraph<Entry, array_layout, typename Traits::host_mirror_space,
                                          std::conditional_t<memory_traits::is_unmanaged, memory_traits, void>, Offset>;
  using HostMirror = host_mirror_type;
  ///@}

  /// One row's entries, to read, as `rowConst` gives them.
  struct Row {
    /// The address of the first entry.
    const Scalar* first;
    /// The number of entries.
    decltype(Scalar() + 0) length;
    /// The distance between entries in memory, in elements.
    Index stride = 1;

    /// Entry `k` of the row.
    ///@{
    HEDDLE_FUNCTION const Scalar& colidx(Index k) const { return first[k * stride]; }
    HEDDLE_FUNCTION const Scalar& operator()(Index k) const { return first[k * stride]; }
    ///@}
  };

  /// The entries of all the rows, one row after another.
  entries_type entries;
  /// Where each row starts in `entries`, and then where the last one ends.
  row_map_type row_map;
  /// The first row of each block, and then the number of rows. It is empty until `create_block_partitioning` is called.
  row_block_type row_block_offsets;

  /// Makes a graph with no rows.
  StaticCrsGraph() = default;
  /// Shares these views as `entries` and `row_map`. It does not check their values.
  template <class Entries, class Offsets>
  HEDDLE_FUNCTION StaticCrsGraph(const Entries& given_entries, const Offsets& offsets)
      : entries(given_entries), row_map(offsets) {}

  /// The number of rows.
  HEDDLE_FUNCTION Offset numRows() const {
    return static_cast<Offset>(heddle::max<std::size_t>(row_map.extent(0), 1) - 1);
  }
  /// Whether both `entries` and `row_map` have memory.
  HEDDLE_FUNCTION bool is_allocated() const { return entries.is_allocated() && row_map.is_allocated(); }
  /// The entries of one row, in a kernel.
  HEDDLE_FUNCTION Row rowConst(Index row) const {
    const Index stride = entries.mapping().stride(0);
    return {entries.data() + row_map(row) * stride, static_cast<decltype(Row::length)>(row_map(row + 1) - row_map(row)),
            stride};
  }

  /// Cuts the rows into `blocks` runs of about equal cost, where a row costs its length plus `cost_per_row`.
  ///
  /// Block b is the rows [row_block_offsets(b), row_block_offsets(b + 1)). Only a block of one row costs over twice the
  /// mean. It works on the host, and waits. Throws `Error` if `blocks` is below 1 or `cost_per_row` is negative.
  void create_block_partitioning(Index blocks, Index cost_per_row = 4) {
    if (blocks < 1 || cost_per_row < 0)
      detail::fail("a graph cannot be cut into %ld blocks at a cost of %ld a row.", static_cast<long>(blocks),
                   static_cast<long>(cost_per_row));
    const auto offsets = heddle::create_mirror_view_and_copy(HostSpace(), row_map);
    const auto rows = static_cast<Index>(numRows());
    const auto cost_before = [&](Index row) { return static_cast<Index>(offsets(row)) + cost_per_row * row; };
    const Index total = rows == 0 ? 0 : cost_before(rows);
    const View<Offset*, array_layout, device_type> cuts("row_block_offsets", blocks + 1);
    const auto host_cuts = heddle::create_mirror_view(cuts);
    for (Index block = 1, row = 0; block <= blocks; ++block) {
      // A block takes the rows that end within its share, or else one row that starts there.
      const Index first = row, limit = detail::share_of(total, block - 1, blocks).end;
      while (row < rows && (cost_before(row + 1) <= limit || (row == first && cost_before(row) < limit))) ++row;
      host_cuts(block) = static_cast<Offset>(row);
    }
    heddle::deep_copy(cuts, host_cuts);
    row_block_offsets = cuts;
  }
};

/// Builds a `StaticCrsGraph` of type `Graph` from a container on the host, and waits.
///
/// `rows` holds a container of entries for each row, or else each row's length, which leaves the entries zero. Throws
/// `Error` if a length is negative, or if an offset or an integer entry does not fit its type.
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

/// Copies a graph to new memory that the host can reach, and waits. Unlike a view's mirror, it holds the values.
template <class... Properties>
auto create_mirror(const StaticCrsGraph<Properties...>& graph) {
  const auto copy_of = [](const auto& view) {
    auto copy = heddle::create_mirror(view);
    heddle::deep_copy(copy, view);
    return copy;
  };
  using Source = StaticCrsGraph<Properties...>;
  StaticCrsGraph<typename Source::data_type, typename Source::array_layout,
                 typename Source::entries_type::host_mirror_space, void, typename Source::size_type>
      mirror(copy_of(graph.entries), copy_of(graph.row_map));
  mirror.row_block_offsets = copy_of(graph.row_block_offsets);
  return mirror;
}

}  // namespace heddle
