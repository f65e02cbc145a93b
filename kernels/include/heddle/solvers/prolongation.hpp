// Smoothed aggregation's prolongator: the near-null space cut into aggregates, after one step of damped Jacobi.
#pragma once
#include <heddle/solvers/aggregation.hpp>

namespace heddle::solvers::detail {

/// The errors that the smoother is slowest to damp. With no vectors, that is the constant.
template <class T, class Space>
struct NearNullSpace {
  View<T**, LayoutRight, Space> vectors;
  int unknowns_per_node = 1;
};

/// A matrix with an entry for each pair of nodes, whose pull is the size of their block once the diagonal is one.
template <class Queue, class T, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> matrix_of_nodes(
    const Queue& queue, const sparse::CsrMatrix<const T, Queue, Offset, Column>& matrix, const T* inverse_roots,
    int unknowns) {
  const auto a = sparse::lowered::rows_of(matrix);
  const View<T*, Queue> squares = sparse::lowered::uninitialised<T>(queue, "squares", a.entries);
  Builder<T, Queue, Offset, Column> node_of(queue, a.count, a.count / unknowns);
  heddle::deep_copy(queue, node_of.offsets, 1);
  node_of.allocate(queue);
  heddle::deep_copy(queue, node_of.values, 1);
  Column* const nodes = node_of.indices.data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        nodes[row] = static_cast<Column>(row / unknowns);
        for (Index k = a.begin(row); k < a.end(row); ++k) {
          const T scaled = a.values[k] * inverse_roots[row] * inverse_roots[a.column(k)];
          squares(k) = scaled * scaled;
        }
      });
  const sparse::CsrMatrix<T, Queue, Offset, Column> squared(sparse::unchecked, a.count, a.count, matrix.offsets(),
                                                            matrix.indices(), squares);
  const auto blocks = sparse::spgemm(queue, sparse::transpose(queue, node_of.matrix()),
                                     sparse::spgemm(queue, squared, node_of.matrix()));
  T* const values = blocks.values().data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_for(queue, blocks.entries()),
      HEDDLE_LAMBDA(Index k) { values[k] = -heddle::sqrt(values[k]); });
  return blocks;
}

/// Makes an aggregate's part of the vectors orthonormal, by Gram-Schmidt, and leaves the factors as the coarse vectors.
/// A vector that depends on the others there becomes zero, and so does its coarse unknown's row.
template <class R, class Vectors, class T = typename R::value_type>
struct Orthonormalise {
  R members;  // A row for each aggregate.
  int unknowns;
  const typename R::offset_type* offsets;
  T* values;  // Those of the tentative prolongator.
  Vectors coarse;

  template <class Visit>
  HEDDLE_FORCEINLINE_FUNCTION void for_each_row(Index aggregate, const Visit& visit) const {
    for (Index k = members.begin(aggregate); k < members.end(aggregate); ++k)
      for (int c = 0; c < unknowns; ++c) visit(values + offsets[members.column(k) * unknowns + c]);
  }
  HEDDLE_FUNCTION T dot(Index aggregate, int first, int second) const {
    T sum = 0;
    for_each_row(aggregate, [&](const T* row) { sum += row[first] * row[second]; });
    return sum;
  }

  HEDDLE_FUNCTION void operator()(Index aggregate) const {
    const int count = coarse.extent_int(1);
    for (int j = 0; j < count; ++j) {
      const T before = dot(aggregate, j, j);
      for (int i = 0; i < j; ++i) {
        const T share = coarse(aggregate * count + i, j) = dot(aggregate, i, j);
        for_each_row(aggregate, [&](T* row) { row[j] -= share * row[i]; });
      }
      const T left = dot(aggregate, j, j), norm = left > 16 * epsilon_v<T> * before ? heddle::sqrt(left) : 0;
      coarse(aggregate * count + j, j) = norm;
      for_each_row(aggregate, [&](T* row) { row[j] = norm == 0 ? 0 : row[j] / norm; });
    }
  }
};

/// Also replaces the near-null space by the coarse one.
template <class Queue, class T, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> tentative_prolongator(const Queue& queue,
                                                                  const Rows<T, Offset, Column>& aggregates,
                                                                  NearNullSpace<T, Queue>& space) {
  const auto vectors = space.vectors;
  const int unknowns = space.unknowns_per_node, count = vectors.extent_int(1);
  Builder<T, Queue, Offset, Column> tentative(queue, aggregates.count * unknowns, aggregates.columns * count);
  tentative.allocate(queue, aggregates.entries * unknowns * count);
  Offset* const offsets = tentative.offsets.data();
  Column* const indices = tentative.indices.data();
  T* const values = tentative.values.data();
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_for(queue, tentative.rows + 1), HEDDLE_LAMBDA(Index row) {
        const Index node = row / unknowns, k = aggregates.begin(node);
        const bool is_member = node < aggregates.count && k < aggregates.end(node);
        const Index first = (k * unknowns + (is_member ? row % unknowns : 0)) * count;
        offsets[row] = static_cast<Offset>(first);
        for (int j = 0; is_member && j < count; ++j) {
          indices[first + j] = static_cast<Column>(aggregates.column(k) * count + j);
          values[first + j] = vectors(row, j);
        }
      });
  space = {View<T**, LayoutRight, Queue>(heddle::view_alloc(queue, "near-null space"), tentative.columns, count),
           count};
  const auto members = sparse::lowered::group_by_column(queue, aggregates);
  heddle::parallel_for(set_up_label, sparse::lowered::range_for(queue, members.rows(), tentative.rows),
                       Orthonormalise<Rows<T, Offset, Column>, View<T**, LayoutRight, Queue>>{
                           sparse::lowered::rows_of(members), unknowns, offsets, values, space.vectors});
  return tentative.matrix();
}

/// The identity less a multiple of each of a's rows.
template <class Queue, class T, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> jacobi_step(const Queue& queue,
                                                        const sparse::CsrMatrix<const T, Queue, Offset, Column>& matrix,
                                                        const T* weights) {
  const auto a = sparse::lowered::rows_of(matrix);
  const View<T*, Queue> values = sparse::lowered::uninitialised<T>(queue, "Jacobi step", a.entries);
  const T damping = T(4) / 3;
  heddle::parallel_for(
      set_up_label, sparse::lowered::range_of_rows(queue, a), HEDDLE_LAMBDA(Index row) {
        T one = 1;
        for (Index k = a.begin(row); k < a.end(row); ++k) {
          values(k) = -damping * weights[row] * a.values[k];
          if (a.column(k) == row) values(k) += one, one = 0;
        }
      });
  return {sparse::unchecked, a.count, a.count, matrix.offsets(), matrix.indices(), values};
}

/// Also replaces the near-null space by the coarse one.
template <class T, class Queue, class Offset, class Column>
sparse::CsrMatrix<T, Queue, Offset, Column> prolongator(const Queue& queue,
                                                        const ChebyshevIteration<T, Queue, Offset, Column>& level,
                                                        NearNullSpace<T, Queue>& space, T strength) {
  if (space.vectors.size() == 0) {
    const auto strong = detail::find_strong_couplings(queue, level.a.rows(), level.inverse_roots.data(), strength);
    return sparse::spgemm(queue, strong.smoother, detail::aggregate(queue, strong));
  }
  const auto nodes =
      detail::matrix_of_nodes(queue, level.a.matrix(), level.inverse_roots.data(), space.unknowns_per_node);
  const View<T*, Queue> ones = sparse::lowered::uninitialised<T>(queue, "ones", nodes.rows());
  heddle::deep_copy(queue, ones, 1);
  const auto aggregates = detail::aggregate(
      queue, detail::find_strong_couplings(queue, sparse::lowered::rows_of(nodes), ones.data(), strength));
  return sparse::spgemm(queue, detail::jacobi_step(queue, level.a.matrix(), level.weights.data()),
                        detail::tentative_prolongator(queue, sparse::lowered::rows_of(aggregates), space));
}

}  // namespace heddle::solvers::detail
