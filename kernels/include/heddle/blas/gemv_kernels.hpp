// The matrix-vector product, on core's public API. It reads the matrix once, along whichever way is contiguous.
// A matrix with few rows is cut into slabs of columns to have enough teams, and the slabs' sums are added afterwards.
// The cuts depend on the shape alone, so the thread count never changes the result.
#pragma once
#include <heddle/blas/operands.hpp>

namespace heddle::blas::detail {

template <class A, class X, class T>
struct Product {
  T alpha;
  Matrix<const A> a;
  Vector<const X> x;
  T beta;
  Vector<T> y;
  Index slabs = 1;
  T* slab_sums = nullptr;  // Slab by slab; null if there is only one.

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION T term(const A& element, const X& factor) const {
    if constexpr (Complex<A>)
      if (a.is_conjugated) return conjugate(element) * factor;
    return element * factor;
  }

  /// With beta zero, y is never read.
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void update(Index row, const T& sum) const {
    y[row] = beta == T() ? alpha * sum : alpha * sum + beta * y[row];
  }

  HEDDLE_FUNCTION void keep(Index slab, Index row, const T& sum) const {
    if (slabs == 1)
      update(row, sum);
    else
      slab_sums[slab * a.rows + row] = sum;
  }

  HEDDLE_FUNCTION Index first_column(Index slab) const {
    return heddle::min(slab * ((a.columns + slabs - 1) / slabs), a.columns);
  }
};

/// Rows are contiguous: a team takes the dot product of one row of one slab.
template <class A, class X, class T, bool IsContiguous>
struct SumAlongRows {
  Product<A, X, T> p;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index slab = p.slabs == 1 ? 0 : team.league_rank() / p.a.rows;
    const Index row = team.league_rank() - slab * p.a.rows;
    const A* const elements = p.a.data + row * p.a.row_stride;
    T sum{};
    parallel_reduce(
        TeamThreadRange(team, p.first_column(slab), p.first_column(slab + 1)),
        [&](Index column, T& partial) {
          partial += IsContiguous ? p.term(elements[column], p.x.data[column])
                                  : p.term(elements[column * p.a.column_stride], p.x[column]);
        },
        sum);
    single(PerTeam(team), [&] { p.keep(slab, row, sum); });
  }
};

/// Columns are contiguous: a team keeps the sums of a band of rows in scratch, and adds several columns at a time.
/// A row stays with one thread throughout, so no barrier is needed.
template <class A, class X, class T>
struct SumAcrossColumns {
  Product<A, X, T> p;
  Index band_rows;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    constexpr int together = 8;
    const Index bands = (p.a.rows + band_rows - 1) / band_rows;
    const Index slab = team.league_rank() / bands;
    const Index top = team.league_rank() % bands * band_rows;
    const auto rows = TeamThreadRange(team, static_cast<int>(heddle::min(band_rows, p.a.rows - top)));
    T* const sums = static_cast<T*>(team.team_scratch(0).get_shmem_aligned(band_rows * sizeof(T), alignof(T)));

    parallel_for(rows, [&](int row) { sums[row] = T(); });
    Index column = p.first_column(slab);
    const Index stop = p.first_column(slab + 1);
    for (; column + together <= stop; column += together) add_columns<together>(rows, top, column, sums);
    for (; column < stop; ++column) add_columns<1>(rows, top, column, sums);
    parallel_for(rows, [&](int row) { p.keep(slab, top + row, sums[row]); });
  }

  HEDDLE_CALLS_USER_CODE
  template <int Count, class Rows>
  HEDDLE_FORCEINLINE_FUNCTION void add_columns(const Rows& rows, Index top, Index column, T* __restrict sums) const {
    const A* const corner = p.a.data + top + column * p.a.column_stride;
    const Index stride = p.a.column_stride;
    X factors[Count];
    for (int k = 0; k < Count; ++k) factors[k] = p.x[column + k];
    parallel_for(rows, [&](int row) {
      T sum = p.term(corner[row], factors[0]);
      for (int k = 1; k < Count; ++k) sum += p.term(corner[row + k * stride], factors[k]);
      sums[row] += sum;
    });
  }
};

template <class A, class X, class T>
struct AddSlabs {
  Product<A, X, T> p;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index row = team.league_rank();
    T sum{};
    parallel_reduce(
        TeamThreadRange(team, p.slabs), [&](Index slab, T& partial) { partial += p.slab_sums[slab * p.a.rows + row]; },
        sum);
    single(PerTeam(team), [&] { p.update(row, sum); });
  }
};

template <class T>
struct ScaleOutput {
  T beta;
  Vector<T> y;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { y[i] = beta == T() ? T() : beta * y[i]; }
};

template <class Queue, class A, class X, class T>
void gemv(const Queue& queue, T alpha, Matrix<const A> a, Vector<const X> x, T beta, Vector<T> y) {
  constexpr std::string_view label = "heddle::blas::gemv";
  if (a.rows == 0) return;
  if (alpha == T() || a.columns == 0)
    return parallel_for(label, RangePolicy(queue, 0, a.rows), ScaleOutput<T>{beta, y});

  // A CPU wants long runs and a few teams for each core; a GPU, a row for each thread and thousands of teams.
  constexpr bool on_host = Queue::memory_space::host_accessible;
  constexpr Index band_rows = on_host ? 2048 : 256;
  const bool across_columns = a.row_stride == 1 && a.rows >= 16 && (a.column_stride != 1 || a.columns == 1);
  const Index units = across_columns ? (a.rows + band_rows - 1) / band_rows : a.rows;
  const Index wanted_teams = on_host ? 64 : across_columns ? 4096 : 16384;
  const Index narrowest_slab = across_columns ? 64 : 2048;

  Product<A, X, T> product{
      alpha, a, x, beta, y, heddle::max<Index>(1, heddle::min(wanted_teams / units, a.columns / narrowest_slab))};
  const Workspace<Queue, T> slab_sums(queue, product.slabs == 1 ? 0 : product.slabs * a.rows);
  product.slab_sums = slab_sums.data();

  using Teams = TeamPolicy<Queue, IndexType<Index>>;
  if (across_columns) {
    Teams teams(queue, units * product.slabs, on_host ? 1 : heddle::min(band_rows, a.rows));
    parallel_for(label, teams.set_scratch_size(0, PerTeam(band_rows * sizeof(T))),
                 SumAcrossColumns<A, X, T>{product, band_rows});
  } else if (a.column_stride == 1 && x.stride == 1) {
    parallel_for(label, Teams(queue, units * product.slabs, AUTO), SumAlongRows<A, X, T, true>{product});
  } else {
    parallel_for(label, Teams(queue, units * product.slabs, AUTO), SumAlongRows<A, X, T, false>{product});
  }
  if (product.slabs > 1) parallel_for(label, Teams(queue, a.rows, AUTO), AddSlabs<A, X, T>{product});
}

}  // namespace heddle::blas::detail

#define HEDDLE_BLAS_GEMV(linkage, Queue, T) \
  linkage template void heddle::blas::detail::gemv(const Queue&, T, Matrix<const T>, Vector<const T>, T, Vector<T>);
