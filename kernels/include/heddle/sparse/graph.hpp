// Colourings and independent sets of a matrix's pattern. Each vertex has a fixed pseudo-random priority, and decides
// once its neighbours of higher priority have. So the result is that of a greedy pass in their order, on every back
// end.
#pragma once
#include <heddle/sparse/algebra.hpp>

namespace heddle::sparse {

/// What `colour` returns.
template <class Space>
struct Colouring {
  /// The colour of each row, counted from 0.
  View<int*, Space> colours;
  /// How many colours there are.
  int count = 0;
};

namespace lowered {

/// No two vertices have the same, and none has 0 or the greatest number.
HEDDLE_INLINE_FUNCTION std::uint64_t priority_of(Index vertex) { return heddle::detail::mix64(vertex + 1); }

/// Of a graph that lists each edge at both ends, by Jones and Plassmann's method.
template <class Queue, class R>
Colouring<Queue> colour(const Queue& queue, const R& graph) {
  constexpr std::string_view label = "heddle::sparse::colour";
  View<int*, Queue> known = lowered::uninitialised<int>(queue, "colours", graph.count);
  View<int*, Queue> next = lowered::uninitialised<int>(queue, "colours", graph.count);
  heddle::deep_copy(queue, known, -1);
  for (Index waiting = graph.count; waiting != 0; std::swap(known, next)) {
    const int* const before = known.data();
    int* const after = next.data();
    heddle::parallel_reduce(
        label, lowered::range_of_rows(queue, graph),
        HEDDLE_LAMBDA(Index v, Index & undecided) {
          after[v] = before[v];
          for (int first = 0; after[v] < 0; first += 64) {
            std::uint64_t taken = 0;
            for (Index k = graph.begin(v); k < graph.end(v); ++k) {
              const int other = before[graph.column(k)];
              if (other < 0 && lowered::priority_of(graph.column(k)) > priority_of(v)) return void(++undecided);
              if (first <= other && other < first + 64) taken |= std::uint64_t{1} << (other - first);
            }
            if (~taken != 0) after[v] = first + heddle::countr_one(taken);
          }
        },
        waiting);
  }
  const int* const colours = known.data();
  int greatest = 0;
  heddle::parallel_reduce(
      label, lowered::range_for(queue, graph.count),
      HEDDLE_LAMBDA(Index v, int& most) { most = heddle::max(most, colours[v]); }, Max<int>(greatest));
  return {known, graph.count == 0 ? 0 : greatest + 1};
}

/// A vertex's state in `find_independent_set` is its priority until it has decided.
inline constexpr std::uint64_t left_out = 0, chosen = ~left_out;

/// Leaves each vertex `chosen` or `left_out`, for a distance of 1 or 2, by Bell, Dalton and Olson's method.
template <class Queue, class R>
void find_independent_set(const Queue& queue, const R& graph, int distance, std::uint64_t* states) {
  constexpr std::string_view label = "heddle::sparse::independent_set";
  const Workspace<Queue, std::uint64_t> storage(queue, graph.count);
  std::uint64_t* const nearby = storage.data();  // The greatest state within one step less than the distance.
  const auto vertices = lowered::range_of_rows(queue, graph);
  heddle::parallel_for(label, vertices, HEDDLE_LAMBDA(Index v) { states[v] = nearby[v] = priority_of(v); });
  for (Index waiting = graph.count; waiting != 0;) {
    heddle::parallel_for(
        label, vertices, HEDDLE_LAMBDA(Index v) {
          if (nearby[v] == chosen || nearby[v] == left_out) return;
          std::uint64_t greatest = states[v];
          for (Index k = graph.begin(v); distance == 2 && k < graph.end(v); ++k)
            greatest = heddle::max(greatest, states[graph.column(k)]);
          nearby[v] = greatest;
        });
    heddle::parallel_reduce(
        label, vertices,
        HEDDLE_LAMBDA(Index v, Index & undecided) {
          if (states[v] == chosen || states[v] == left_out) return;
          std::uint64_t greatest = nearby[v];
          for (Index k = graph.begin(v); k < graph.end(v); ++k)
            greatest = heddle::max(greatest, nearby[graph.column(k)]);
          if (greatest == chosen || greatest == states[v])
            states[v] = greatest == chosen ? left_out : chosen;
          else
            ++undecided;
        },
        waiting);
  }
}

/// The chosen vertices, in rising order.
template <class Queue, class R, class Column = typename R::column_type>
View<Column*, Queue> independent_set(const Queue& queue, const R& graph, int distance) {
  constexpr std::string_view label = "heddle::sparse::independent_set";
  const Workspace<Queue, std::uint64_t> storage(queue, graph.count);
  std::uint64_t* const states = storage.data();
  lowered::find_independent_set(queue, graph, distance, states);
  Index count = 0;
  heddle::parallel_reduce(
      label, lowered::range_for(queue, graph.count),
      HEDDLE_LAMBDA(Index v, Index & sum) { sum += states[v] == chosen ? 1 : 0; }, count);
  const View<Column*, Queue> set = lowered::uninitialised<Column>(queue, "independent set", count);
  heddle::parallel_scan(
      label, lowered::range_for(queue, graph.count),
      HEDDLE_LAMBDA(Index v, Index & place, bool is_final) {
        if (is_final && states[v] == chosen) set(place) = static_cast<Column>(v);
        place += states[v] == chosen ? 1 : 0;
      },
      count);
  return set;
}

}  // namespace lowered

namespace detail {

/// Has an edge at both its ends.
template <class Queue, class M>
lowered::result_of<Queue, M> undirected(const char* routine, const Queue& queue, const M& a) {
  lowered::require_square(routine, a.rows(), a.columns());
  return sparse::add(queue, 1, a, 0, sparse::transpose(queue, a));
}

}  // namespace detail

/// Colours the rows of a square matrix, such that rows i and j differ if it has an entry at (i, j) or at (j, i).
/// There is at most one more colour than the most neighbours of a row. Waits, and gives the same on every back end.
template <ExecutionSpace Queue, AnyCsrMatrix M>
Colouring<Queue> colour(const Queue& queue, const M& a) {
  return lowered::colour(queue, lowered::rows_of(detail::undirected("sparse::colour", queue, a)));
}

/// Returns rows of a square matrix, in rising order, of which no two are within `distance` entries of each other, and
/// to which none can be added. The distance is 1 or 2. Waits, and gives the same on every back end.
template <ExecutionSpace Queue, AnyCsrMatrix M>
View<typename M::column_type*, Queue> independent_set(const Queue& queue, const M& a, int distance = 1) {
  if (distance != 1 && distance != 2)
    detail::fail("sparse::independent_set: the distance is %d, and must be 1 or 2.", distance);
  return lowered::independent_set(queue, lowered::rows_of(detail::undirected("sparse::independent_set", queue, a)),
                                  distance);
}

HEDDLE_ON_MATRIX_QUEUE(colour)
HEDDLE_ON_MATRIX_QUEUE(independent_set)

}  // namespace heddle::sparse
