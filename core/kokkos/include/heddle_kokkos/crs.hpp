// Crs: rows of varying length that kernels count, fill and transpose.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// Row r's entries are [row_map(r), row_map(r + 1)). `A` and `B` are a layout and a space, or void.
template <class Entry, class A, class B = void, class Offset = std::size_t>
class Crs {
  using Traits = ViewTraits<Entry*, A, B>;

 public:
  using data_type = Entry;
  using size_type = Offset;
  using array_layout = typename Traits::array_layout;
  using execution_space = typename Traits::execution_space;
  using memory_space = typename Traits::memory_space;
  using device_type = typename Traits::device_type;
  using staticcrsgraph_type = Crs;
  using host_mirror_type = Crs<Entry, array_layout, typename Traits::host_mirror_space, Offset>;
  using HostMirror = host_mirror_type;
  using row_map_type = View<Offset*, array_layout, device_type>;
  using entries_type = View<Entry*, array_layout, device_type>;

  row_map_type row_map;
  entries_type entries;

  Crs() = default;
  template <class Offsets, class Entries>
  HEDDLE_FUNCTION Crs(const Offsets& offsets, const Entries& given_entries)
      : row_map(offsets), entries(given_entries) {}

  HEDDLE_FUNCTION Offset numRows() const {
    return static_cast<Offset>(heddle::max<std::size_t>(row_map.extent(0), 1) - 1);
  }
};

namespace detail {

template <class Counts, class Offsets>
struct SumCounts {
  Counts counts;
  Offsets offsets;

  HEDDLE_FUNCTION void operator()(Index row, Index& sum, bool is_final) const {
    if (is_final) offsets(row) = static_cast<typename Offsets::value_type>(sum);
    if (row == static_cast<Index>(counts.size())) return;
    const auto count = static_cast<Index>(counts(row));
    HEDDLE_REQUIRE(count >= 0, "a row of a Crs has a negative length.",
                   detail::fail("row %ld of a Crs has length %ld.", static_cast<long>(row), static_cast<long>(count)));
    sum += count;
  }
};

template <class Graph, class Counts>
struct CountColumns {
  Graph graph;
  Counts counts;

  HEDDLE_FUNCTION void operator()(Index row) const {
    for (auto k = graph.row_map(row); k < graph.row_map(row + 1); ++k) {
      const auto column = static_cast<std::size_t>(graph.entries(k));
      HEDDLE_REQUIRE(column < counts.size(), "an entry of a Crs is not one of its rows.",
                     detail::fail("row %ld of a Crs has the entry %ld, which is not one of its %zu rows.",
                                  static_cast<long>(row), static_cast<long>(column), counts.size()));
      heddle::atomic_inc(&counts(column));
    }
  }
};

template <class Graph>
struct TransposeRows {
  struct Place {};
  struct Sort {};
  Graph to, from;
  typename Graph::row_map_type unplaced;

  HEDDLE_FUNCTION void operator()(Place /*step*/, Index row) const {
    for (auto k = from.row_map(row); k < from.row_map(row + 1); ++k) {
      const auto column = static_cast<Index>(from.entries(k));
      to.entries(to.row_map(column + 1) - heddle::atomic_fetch_dec(&unplaced(column))) =
          static_cast<typename Graph::data_type>(row);
    }
  }

  /// Threads placed the entries in any order, though mostly in the right one, which suits Shell's sort.
  HEDDLE_FUNCTION void operator()(Sort /*step*/, Index row) const {
    auto* const entries = to.entries.data() + to.row_map(row);
    const auto count = static_cast<Index>(to.row_map(row + 1) - to.row_map(row));
    for (Index gap = count; gap > 1;) {
      gap = gap / 3 + 1;
      for (Index next = gap; next < count; ++next)
        for (Index k = next; k >= gap && entries[k] < entries[k - gap]; k -= gap)
          heddle::swap_values(entries[k], entries[k - gap]);
    }
  }
};

}  // namespace detail

/// Makes `offsets` the running sums of `counts`, from zero to the total, which it returns.
template <class Offsets, class Counts>
typename Offsets::value_type get_crs_row_map_from_counts(Offsets& offsets, const Counts& counts,
                                                         const std::string& label = "row_map") {
  const Offsets sums(heddle::view_alloc(label, WithoutInitializing), counts.size() + 1);
  Index total = 0;
  heddle::parallel_scan("heddle::crs_row_map", RangePolicy<typename Counts::execution_space>(0, sums.size()),
                        detail::SumCounts<Counts, Offsets>{counts, sums}, total);
  if (!std::in_range<typename Offsets::value_type>(total))
    detail::fail("the offsets \"%s\" cannot hold the total %ld. Give the Crs a wider type for them.", label.c_str(),
                 static_cast<long>(total));
  offsets = sums;
  return static_cast<typename Offsets::value_type>(total);
}

/// Makes `counts` the number of times that each row is an entry.
template <class Counts, class... Properties>
void get_crs_transpose_counts(Counts& counts, const Crs<Properties...>& graph,
                              const std::string& label = "transpose_counts") {
  const RangePolicy<typename Crs<Properties...>::execution_space> rows(0, graph.numRows());
  counts = Counts(label, graph.numRows());
  heddle::parallel_for("heddle::crs_transpose_counts", rows,
                       detail::CountColumns<Crs<Properties...>, Counts>{graph, counts});
  rows.space().fence();
}

/// Reverses every edge of a graph whose entries are its own rows. Each row of the result is in rising order.
template <class... Properties>
void transpose_crs(Crs<Properties...>& to, const Crs<Properties...>& from) {
  using Rows = Crs<Properties...>;
  using Queue = typename Rows::execution_space;
  using Steps = detail::TransposeRows<Rows>;
  Steps steps{{}, from, {}};
  heddle::get_crs_transpose_counts(steps.unplaced, from);
  const auto total = heddle::get_crs_row_map_from_counts(steps.to.row_map, steps.unplaced, "transpose_row_map");
  steps.to.entries = typename Rows::entries_type(heddle::view_alloc("transpose_entries", WithoutInitializing), total);
  heddle::parallel_for("heddle::transpose_crs", RangePolicy<Queue, typename Steps::Place>(0, from.numRows()), steps);
  heddle::parallel_for("heddle::transpose_crs", RangePolicy<Queue, typename Steps::Sort>(0, from.numRows()), steps);
  Queue().fence();
  to = steps.to;
}

/// The two kernels of `count_and_fill_crs`.
template <class Graph, class Body, class Queue = typename Graph::execution_space>
struct CountAndFillBase {
  struct Count {};
  struct Fill {};
  using data_type = typename Graph::data_type;
  using size_type = typename Graph::size_type;

  Body body;
  Graph graph;
  View<Index*, typename Graph::device_type> counts;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Count /*step*/, size_type row) const {
    counts(row) = static_cast<Index>(body(row, static_cast<data_type*>(nullptr)));
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Fill /*step*/, size_type row) const {
    body(row, graph.row_map(row) == graph.row_map(row + 1) ? nullptr : &graph.entries(graph.row_map(row)));
  }
};

/// Making one is `count_and_fill_crs`.
template <class Graph, class Body>
struct CountAndFill {
  CountAndFill(Graph& graph, typename Graph::size_type rows, const Body& body) {
    using Queue = typename Graph::execution_space;
    using Steps = CountAndFillBase<Graph, Body>;
    Steps steps{body, {}, decltype(Steps::counts)(heddle::view_alloc("counts", WithoutInitializing), rows)};
    heddle::parallel_for("heddle::count_crs", RangePolicy<Queue, typename Steps::Count>(0, rows), steps);
    const auto total = heddle::get_crs_row_map_from_counts(steps.graph.row_map, steps.counts);
    steps.graph.entries = typename Graph::entries_type("entries", total);
    heddle::parallel_for("heddle::fill_crs", RangePolicy<Queue, typename Steps::Fill>(0, rows), steps);
    Queue().fence();
    graph = steps.graph;
  }
};

/// `body(row, entries)` returns the row's length, and writes its entries unless `entries` is null.
template <class Graph, class Body>
void count_and_fill_crs(Graph& graph, typename Graph::size_type rows, const Body& body) {
  static_cast<void>(CountAndFill<Graph, Body>(graph, rows, body));
}

}  // namespace heddle
