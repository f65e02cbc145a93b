// Finite-element assembly: a pattern from the elements' nodes, and their matrices added into it inside a kernel.
#pragma once
#include <heddle/sparse/grouping.hpp>
#include <heddle/sparse/merge.hpp>

namespace heddle::sparse {
namespace detail {

[[noreturn]] void fail_node(const char* label, Index element, Index node, Index nodes);
[[noreturn]] void fail_unknowns(Index nodes, Index unknowns_per_node);
[[noreturn]] void fail_element_entry(Index row, Index column);

template <class Queue, class Connectivity>
void require_nodes(const Queue& queue, const Connectivity& elements, Index nodes) {
  const Index count = operands::indices_of(queue, elements).end(), corners = elements.extent_int(1);
  Index first = 0;
  heddle::parallel_reduce(
      "heddle::sparse::validate", lowered::range_for(queue, count),
      HEDDLE_LAMBDA(Index e, Index & bad) {
        for (Index c = 0; c < corners; ++c)
          if (IsOutside{nodes}(elements(e, c))) bad = heddle::min(bad, e * corners + c);
      },
      Min<Index>(first));
  if (first < count * corners)
    detail::fail_node(elements.allocation().label(), first / corners,
                      operands::element_at(queue, heddle::subview(elements, first / corners, ALL), first % corners),
                      nodes);
}

/// The corners are numbered element after element.
template <class Connectivity, class Count>
struct NodeOfCorner {
  Connectivity elements;
  Count corners;

  HEDDLE_FORCEINLINE_FUNCTION auto operator()(Index k) const {
    if constexpr (std::is_same_v<typename Connectivity::array_layout, LayoutRight>)
      if (elements.stride(0) == static_cast<std::size_t>(corners)) return elements.data()[k];
    return elements(static_cast<Count>(k) / corners, static_cast<Count>(k) % corners);
  }
};

template <class Count>
struct PlaceElement {
  Count* elements;
  Count corners;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index k, Index position) const {
    elements[position] = static_cast<Count>(k) / corners;
  }
};

/// A node's row has a run for each element that it belongs to.
template <class Connectivity, class Count>
struct NodesOfElements {
  static constexpr bool has_terms = false;

  Connectivity elements;
  const Count* starts;
  const Count* elements_of_nodes;
  Index nodes;

  struct Run {
    const Connectivity& elements;
    Index element;
    Index length;

    HEDDLE_FORCEINLINE_FUNCTION Index column(Index corner) const {
      return static_cast<Index>(elements(element, corner));
    }
  };

  Index rows() const { return nodes; }
  Index columns() const { return nodes; }
  double mean_runs() const { return static_cast<double>(elements.size()) / static_cast<double>(nodes + 1); }
  double mean_length() const { return static_cast<double>(elements.extent(1)); }
  HEDDLE_FORCEINLINE_FUNCTION Interval runs(Index node) const {
    return {static_cast<Index>(starts[node]), static_cast<Index>(starts[node + 1])};
  }
  HEDDLE_FORCEINLINE_FUNCTION Run run(Index /*node*/, Index k) const {
    return {elements, static_cast<Index>(elements_of_nodes[k]), static_cast<Index>(elements.extent(1))};
  }
};

/// Makes each entry a square block.
template <class Queue, class T, class Offset, class Column>
CsrMatrix<T, Queue, Offset, Column> expand_to_blocks(const Queue& queue, const Rows<T, Offset, Column>& a, Index side) {
  Builder<T, Queue, Offset, Column> blocks(queue, a.count * side, a.columns * side);
  blocks.allocate(queue, a.entries * side * side);
  Offset* const offsets = blocks.offsets.data();
  Column* const indices = blocks.indices.data();
  heddle::parallel_for(
      "heddle::sparse::pattern_of_elements", lowered::range_for(queue, blocks.rows + 1, a.entries),
      HEDDLE_LAMBDA(Index row) {
        const Index node = row / side, length = node == a.count ? 0 : a.end(node) - a.begin(node);
        Index place = (a.begin(node) * side + row % side * length) * side;
        offsets[row] = static_cast<Offset>(place);
        for (Index k = 0; k < length; ++k)
          for (Index c = 0; c < side; ++c)
            indices[place++] = static_cast<Column>(a.column(a.begin(node) + k) * side + c);
      });
  heddle::deep_copy(queue, blocks.values, T());
  return blocks.matrix();
}

template <class M, class Unknowns, class Local, class Add>
HEDDLE_FORCEINLINE_FUNCTION void add_element(const M& matrix, const Unknowns& unknowns, const Local& local,
                                             const Add& add) {
  const auto a = lowered::rows_of(matrix);
  Index count = 0;
  if constexpr (std::is_array_v<Unknowns>)
    count = std::extent_v<Unknowns>;
  else
    count = static_cast<Index>(unknowns.size());
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < count; ++j) {
      const auto row = static_cast<Index>(unknowns[i]), column = static_cast<Index>(unknowns[j]);
      const Index entry = IsOutside{a.count}(row) ? -1 : a.find(row, column);
      HEDDLE_REQUIRE(
          entry >= 0,
          "add_element: the matrix has no entry for two of the element's unknowns, or its rows are not sorted.",
          detail::fail_element_entry(row, column));
      if constexpr (requires { local(i, j); })
        add(matrix.values()(entry), local(i, j));
      else
        add(matrix.values()(entry), local[i][j]);
    }
  }
}

}  // namespace detail

/// Returns a matrix of zeros with an entry for each two unknowns that share an element. `elements(e, c)` is the node
/// at corner c of element e, and may repeat. Node n has the unknowns from n * `unknowns_per_node` on.
/// Its rows are sorted. Waits, and throws if a node is not below `nodes`.
template <class T = double, class Offset = int, class Column = int, ExecutionSpace Queue,
          operands::MatrixView Connectivity>
CsrMatrix<T, Queue, Offset, Column> pattern_of_elements(const Queue& queue, const Connectivity& elements, Index nodes,
                                                        int unknowns_per_node = 1) {
  constexpr std::string_view label = "heddle::sparse::pattern_of_elements";
  using Count = std::make_unsigned_t<Offset>;
  if (nodes < 0 || unknowns_per_node < 1) detail::fail_unknowns(nodes, unknowns_per_node);
  detail::require_nodes(queue, elements, nodes);
  const auto count = static_cast<Index>(elements.size());
  if (!std::in_range<Count>(count) || !std::in_range<Column>(heddle::max<Index>(nodes - 1, 0)))
    lowered::fail_too_many(count, nodes);
  const Workspace<Queue, Count> starts(queue, nodes + 1), elements_of_nodes(queue, count);
  const auto corners = static_cast<Count>(elements.extent(1));
  lowered::group_by_key(label, queue, count, nodes, detail::NodeOfCorner<Connectivity, Count>{elements, corners},
                        starts.data(), detail::PlaceElement<Count>{elements_of_nodes.data(), corners});
  const auto pattern = detail::merge<T, Offset, Column>(
      label, queue,
      detail::NodesOfElements<Connectivity, Count>{elements, starts.data(), elements_of_nodes.data(), nodes});
  return unknowns_per_node == 1 ? pattern
                                : detail::expand_to_blocks(queue, lowered::rows_of(pattern), unknowns_per_node);
}

/// Returns the pattern of a mesh's matrix, made on the default queue of the device that holds `elements`.
///
/// ```cpp
/// const auto a = sparse::pattern_of_elements(elements, nodes);
/// ```
template <class T = double, class Offset = int, class Column = int, operands::MatrixView Connectivity>
auto pattern_of_elements(const Connectivity& elements, Index nodes, int unknowns_per_node = 1) {
  return sparse::pattern_of_elements<T, Offset, Column>(heddle::detail::queue_for(elements), elements, nodes,
                                                        unknowns_per_node);
}

/// Inside a kernel, adds `local(i, j)` or `local[i][j]` to a's entry at (`unknowns[i]`, `unknowns[j]`), atomically.
/// The rows must be sorted, and a missing entry is an error. The bits are reproducible only in `for_each_element`.
template <AnyCsrMatrix M, class Unknowns, class Local>
HEDDLE_FUNCTION void add_element(const M& a, const Unknowns& unknowns, const Local& local) {
  using T = typename M::value_type;
  detail::add_element(a, unknowns, local, [](T& entry, const T& term) { heddle::atomic_add(&entry, term); });
}

/// Inside a kernel, adds an element's matrix to `a` with no atomics, which is faster than `add_element`. It takes the
/// same arguments. No other thread may be adding to these rows, and in `for_each_element` none is.
template <AnyCsrMatrix M, class Unknowns, class Local>
HEDDLE_FUNCTION void add_element_exclusively(const M& a, const Unknowns& unknowns, const Local& local) {
  using T = typename M::value_type;
  detail::add_element(a, unknowns, local, [](T& entry, const T& term) { entry += term; });
}

}  // namespace heddle::sparse
