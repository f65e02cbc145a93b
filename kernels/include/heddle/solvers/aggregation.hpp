// Groups a matrix's nodes into aggregates, along the couplings that are strong for both their ends.
#pragma once
#include <heddle/solvers/chebyshev.hpp>
#include <heddle/sparse/graph.hpp>

namespace heddle::solvers::detail {

inline constexpr std::string_view set_up_label = "heddle::solvers::Multigrid (set-up)";

/// A coupling is strong for a row if it pulls the row's unknown nearly as hard as any does.
template <class R, class T = typename R::value_type>
struct Strength {
  R a;
  const T* inverse_roots;
  const T* thresholds;

  HEDDLE_FORCEINLINE_FUNCTION T pull(Index row, Index k) const {
    return inverse_roots[row] < 0 ? a.values[k] : -a.values[k];
  }
  HEDDLE_FORCEINLINE_FUNCTION bool is_strong(Index row, Index k) const {
    return pull(row, k) >= thresholds[row] && a.column(k) != row;
  }
};

template <class T, class Space, class Offset, class Column>
struct StrongCouplings {
  /// A step of damped Jacobi on the strong couplings, with the weak ones added to the diagonal. That comes first in a
  /// row.
  sparse::CsrMatrix<T, Space, Offset, Column> smoother;
  /// For each of its entries, the column if the coupling is strong for that too, and otherwise the row.
  View<Column*, Space> mutual;

  Rows<T, Offset, Column> graph() const {
    auto rows = sparse::lowered::rows_of(smoother);
    rows.indices = mutual.data();
    return rows;
  }
};

template <class Queue, class T, class Offset, class Column>
StrongCouplings<T, Queue, Offset, Column> find_strong_couplings(const Queue& queue, const Rows<T, Offset, Column>& a,
                                                                const T* inverse_roots, T fraction) {
  const Workspace<Queue, T> storage(queue, a.count);
  T* const thresholds = storage.data();
  const Strength<Rows<T, Offset, Column>> strength{a, inverse_roots, thresholds};
  Builder<T, Queue, Offset, Column> smoother(queue, a.count, a.count);
  Offset* const offsets = smoother.offsets.data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        T greatest = 0, total = 0;
        for (Index k = a.begin(row); k < a.end(row); ++k) {
          const T pull = a.column(k) == row ? 0 : heddle::max<T>(strength.pull(row, k), 0);
          greatest = heddle::max(greatest, pull);
          total += pull;
        }
        // The smoother alone deals with a row that its diagonal dominates.
        thresholds[row] =
            total * inverse_roots[row] * inverse_roots[row] > T(0.1) ? fraction * greatest : infinity_v<T>;
        Offset length = 1;
        for (Index k = a.begin(row); k < a.end(row); ++k) length += strength.is_strong(row, k) ? 1 : 0;
        offsets[row] = length;
      });
  smoother.allocate(queue);
  const View<Column*, Queue> mutual_view =
      sparse::lowered::uninitialised<Column>(queue, "mutual couplings", smoother.values.size());
  Column *const indices = smoother.indices.data(), *const mutual = mutual_view.data();
  T* const values = smoother.values.data();
  const T damping = T(1.6);
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        const Offset first = offsets[row];
        Offset place = first + 1;
        T diagonal = 0, strong = 0;
        for (Index k = a.begin(row); k < a.end(row); ++k) {
          if (strength.is_strong(row, k)) {
            indices[place] = a.indices[k];
            mutual[place] = strength.pull(row, k) >= thresholds[a.column(k)] ? a.indices[k] : static_cast<Column>(row);
            strong += values[place++] = strength.pull(row, k);
          } else {
            diagonal -= strength.pull(row, k);
          }
        }
        // The row's sum of sizes bounds its eigenvalues.
        const T weight = strong == 0 ? 0 : damping / (abs(diagonal) + strong);
        indices[first] = mutual[first] = static_cast<Column>(row);
        values[first] = 1 - weight * diagonal;
        for (Offset k = first + 1; k < place; ++k) values[k] *= weight;
      });
  return {smoother.matrix(), mutual_view};
}

template <class R>
HEDDLE_FORCEINLINE_FUNCTION bool has_neighbour(const R& graph, Index node) {
  for (Index k = graph.begin(node); k < graph.end(node); ++k)
    if (graph.column(k) != node) return true;
  return false;
}

/// Marks nodes that are at least three steps apart, to which none can be added. A CPU takes them in their own order,
/// which is quicker and packs them more closely than a parallel choice does.
template <class Queue, class R>
void choose_roots(const Queue& queue, const R& graph, std::uint64_t* states) {
  if constexpr (runs_on_host<Queue>) {
    std::vector<char> is_covered(graph.count);
    for (Index node = 0; node < graph.count; ++node) {
      Index k = graph.begin(node);
      while (k < graph.end(node) && is_covered[graph.column(k)] == 0) ++k;
      states[node] = k == graph.end(node) ? chosen : left_out;
      for (k = graph.begin(node); states[node] == chosen && k < graph.end(node); ++k) is_covered[graph.column(k)] = 1;
    }
  } else {
    sparse::lowered::find_independent_set(queue, graph, 2, states);
  }
}

/// A node with no aggregate joins the one that it is most strongly coupled to.
template <class R, class Column = typename R::column_type>
struct JoinNeighbours {
  static constexpr Column none = std::numeric_limits<Column>::max();

  R couplings;
  const Column* before;
  Column* after;

  HEDDLE_FUNCTION void operator()(Index node) const {
    Column best = before[node];
    typename R::value_type strongest = 0;
    const Index first = couplings.begin(node) + 1,
                stop = best == none ? heddle::min(couplings.end(node), first + 64) : first;
    for (Index k = first; k < stop; ++k) {
      const Column aggregate = before[couplings.column(k)];
      if (aggregate == none || aggregate == best) continue;
      typename R::value_type sum = 0;
      for (Index other = k; other < stop; ++other)
        sum += before[couplings.column(other)] == aggregate ? couplings.values[other] : 0;
      if (sum > strongest) best = aggregate, strongest = sum;
    }
    after[node] = best;
  }
};

/// Gives a new number, from `first`, to each node that `starts_one`. Returns the next number.
template <class Queue, class Column, class Test>
Index number_aggregates(const Queue& queue, Index nodes, Index first, Column* aggregates, const Test& starts_one) {
  Index count = 0;
  heddle::parallel_scan(
      set_up_label, sparse::lowered::range_for(queue, nodes),
      HEDDLE_LAMBDA(Index node, Index & number, bool is_final) {
        if (!starts_one(node)) return;
        if (is_final) aggregates[node] = static_cast<Column>(first + number);
        ++number;
      },
      count);
  return first + count;
}

template <class R>
struct IsRoot {
  R graph;
  const std::uint64_t* states;

  HEDDLE_FUNCTION bool operator()(Index node) const {
    return states[node] == chosen && detail::has_neighbour(graph, node);
  }
};

template <class R>
struct IsLeftOver {
  R couplings;
  const typename R::column_type* aggregates;

  HEDDLE_FUNCTION bool operator()(Index node) const {
    return aggregates[node] == JoinNeighbours<R>::none && detail::has_neighbour(couplings, node);
  }
};

/// Returns a matrix with a one in each node's row, in its aggregate's column. A node with no strong coupling has none.
template <class Queue, class T, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> aggregate(const Queue& queue,
                                                      const StrongCouplings<T, Queue, Offset, Column>& strong) {
  using R = Rows<T, Offset, Column>;
  constexpr Column none = JoinNeighbours<R>::none;
  const R graph = strong.graph(), couplings = sparse::lowered::rows_of(strong.smoother);
  const Index nodes = graph.count;
  const Workspace<Queue, std::uint64_t> states(queue, nodes);
  const Workspace<Queue, Column> storage(queue, 2 * nodes);
  Column *const aggregates = storage.data(), *const spare = aggregates + nodes;
  heddle::deep_copy(queue, View<Column*, Queue>(aggregates, nodes), none);
  detail::choose_roots(queue, graph, states.data());
  Index count = detail::number_aggregates(queue, nodes, 0, aggregates, IsRoot<R>{graph, states.data()});
  // Two steps reach every node that has a mutual coupling. The others then follow their own strong ones.
  for (const R& along : {graph, couplings}) {
    heddle::parallel_for(set_up_label, sparse::lowered::range_of_rows(queue, graph),
                         JoinNeighbours<R>{along, aggregates, spare});
    heddle::parallel_for(set_up_label, sparse::lowered::range_of_rows(queue, graph),
                         JoinNeighbours<R>{along, spare, aggregates});
  }
  count = detail::number_aggregates(queue, nodes, count, aggregates, IsLeftOver<R>{couplings, aggregates});

  Builder<T, Queue, Offset, Column> members(queue, nodes, count);
  Offset* const offsets = members.offsets.data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_for(queue, nodes),
      HEDDLE_LAMBDA(Index node) { offsets[node] = aggregates[node] == none ? 0 : 1; });
  members.allocate(queue);
  Column* const indices = members.indices.data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_for(queue, nodes), HEDDLE_LAMBDA(Index node) {
        if (aggregates[node] != none) indices[offsets[node]] = aggregates[node];
      });
  heddle::deep_copy(queue, members.values, 1);
  return members.matrix();
}

}  // namespace heddle::solvers::detail
