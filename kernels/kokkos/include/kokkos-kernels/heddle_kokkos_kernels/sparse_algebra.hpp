// Kokkos Kernels' sparse products, sums, transposes and triangular solves, as names for heddle::sparse.
#pragma once
#include <KokkosKernels_Handle.hpp>

namespace heddle::kokkos_kernels {

inline void refuse_transposes(bool of_a, bool of_b) {
  if (of_a || of_b) throw Error("spgemm does not transpose its operands. Call transpose_matrix first.");
}

template <class Handle, class M, class Offsets>
void keep_pattern(Handle& handle, const M& pattern, const Offsets& offsets) {
  heddle::deep_copy(offsets, pattern.offsets());
  handle = {pattern.indices(), true};
}

/// Writes the kept columns into the result's arrays, and returns those as a matrix.
template <class Queue, class Handle, class Offsets, class Indices, class Values>
auto result_in(const Queue& queue, const Handle& handle, Index rows, Index columns, const Offsets& offsets,
               const Indices& indices, const Values& values) {
  if (!handle.has_pattern) throw Error("a numeric phase needs its symbolic phase first, on the same handle.");
  if (indices.data() != handle.columns.data()) heddle::deep_copy(queue, indices, handle.columns);
  return kokkos_kernels::matrix_of<Queue>(rows, columns, offsets, indices, values);
}

template <class M>
auto matrix_of(const M& a) {
  return kokkos_kernels::matrix_of<typename M::execution_space>(a.numRows(), a.numCols(), a.graph.row_map,
                                                                a.graph.entries, a.values);
}

template <class M>
concept CrsMatrix = KokkosSparse::is_crs_matrix_v<M>;

}  // namespace heddle::kokkos_kernels

namespace KokkosSparse {

template <class Handle, class OffsetsA, class IndicesA, class OffsetsB, class IndicesB, class OffsetsC>
void spgemm_symbolic(Handle* handle, heddle::Index m, heddle::Index n, heddle::Index k, const OffsetsA& a_offsets,
                     const IndicesA& a_indices, bool transposes_a, const OffsetsB& b_offsets, const IndicesB& b_indices,
                     bool transposes_b, const OffsetsC& c_offsets, bool /*computes_offsets*/ = false) {
  using Queue = typename Handle::HandleExecSpace;
  heddle::kokkos_kernels::refuse_transposes(transposes_a, transposes_b);
  heddle::kokkos_kernels::keep_pattern(
      handle->impl_spgemm(),
      heddle::sparse::spgemm_pattern(heddle::kokkos_kernels::graph_of<Queue>(m, n, a_offsets, a_indices),
                                     heddle::kokkos_kernels::graph_of<Queue>(n, k, b_offsets, b_indices)),
      c_offsets);
}

template <class Handle, class OffsetsA, class IndicesA, class ValuesA, class OffsetsB, class IndicesB, class ValuesB,
          class OffsetsC, class IndicesC, class ValuesC>
void spgemm_numeric(Handle* handle, heddle::Index m, heddle::Index n, heddle::Index k, const OffsetsA& a_offsets,
                    const IndicesA& a_indices, const ValuesA& a_values, bool transposes_a, const OffsetsB& b_offsets,
                    const IndicesB& b_indices, const ValuesB& b_values, bool transposes_b, const OffsetsC& c_offsets,
                    const IndicesC& c_indices, const ValuesC& c_values) {
  using Queue = typename Handle::HandleExecSpace;
  heddle::kokkos_kernels::refuse_transposes(transposes_a, transposes_b);
  heddle::sparse::spgemm(
      heddle::kokkos_kernels::matrix_of<Queue>(m, n, a_offsets, a_indices, a_values),
      heddle::kokkos_kernels::matrix_of<Queue>(n, k, b_offsets, b_indices, b_values),
      heddle::kokkos_kernels::result_in(Queue(), handle->impl_spgemm(), m, k, c_offsets, c_indices, c_values));
}

template <class Handle, class A, class B, class C>
void spgemm_symbolic(Handle& handle, const A& a, bool transposes_a, const B& b, bool transposes_b, C& c) {
  heddle::kokkos_kernels::refuse_transposes(transposes_a, transposes_b);
  c = C(heddle::sparse::spgemm_pattern(heddle::kokkos_kernels::matrix_of(a), heddle::kokkos_kernels::matrix_of(b)));
  handle.impl_spgemm() = {c.graph.entries, true};
}

template <class Handle, class A, class B, class C>
void spgemm_numeric(Handle& handle, const A& a, bool transposes_a, const B& b, bool transposes_b, C& c) {
  KokkosSparse::spgemm_numeric(&handle, a.numRows(), b.numRows(), b.numCols(), a.graph.row_map, a.graph.entries,
                               a.values, transposes_a, b.graph.row_map, b.graph.entries, b.values, transposes_b,
                               c.graph.row_map, c.graph.entries, c.values);
}

template <class C, class A, class B>
C spgemm(const A& a, bool transposes_a, const B& b, bool transposes_b) {
  heddle::kokkos_kernels::refuse_transposes(transposes_a, transposes_b);
  return C(heddle::sparse::spgemm(heddle::kokkos_kernels::matrix_of(a), heddle::kokkos_kernels::matrix_of(b)));
}

template <heddle::ExecutionSpace Queue, class Handle, class OffsetsA, class IndicesA, class OffsetsB, class IndicesB,
          class OffsetsC>
void spadd_symbolic(const Queue& queue, Handle* handle, heddle::Index m, heddle::Index n, const OffsetsA& a_offsets,
                    const IndicesA& a_indices, const OffsetsB& b_offsets, const IndicesB& b_indices,
                    const OffsetsC& c_offsets) {
  heddle::kokkos_kernels::keep_pattern(
      handle->impl_spadd(),
      heddle::sparse::add(queue, 0, heddle::kokkos_kernels::graph_of<Queue>(m, n, a_offsets, a_indices), 0,
                          heddle::kokkos_kernels::graph_of<Queue>(m, n, b_offsets, b_indices)),
      c_offsets);
}

template <heddle::ExecutionSpace Queue, class Handle, class OffsetsA, class IndicesA, class ValuesA, class Alpha,
          class OffsetsB, class IndicesB, class ValuesB, class Beta, class OffsetsC, class IndicesC, class ValuesC>
void spadd_numeric(const Queue& queue, Handle* handle, heddle::Index m, heddle::Index n, const OffsetsA& a_offsets,
                   const IndicesA& a_indices, const ValuesA& a_values, const Alpha& alpha, const OffsetsB& b_offsets,
                   const IndicesB& b_indices, const ValuesB& b_values, const Beta& beta, const OffsetsC& c_offsets,
                   const IndicesC& c_indices, const ValuesC& c_values) {
  heddle::sparse::add(
      queue, alpha, heddle::kokkos_kernels::matrix_of<Queue>(m, n, a_offsets, a_indices, a_values), beta,
      heddle::kokkos_kernels::matrix_of<Queue>(m, n, b_offsets, b_indices, b_values),
      heddle::kokkos_kernels::result_in(queue, handle->impl_spadd(), m, n, c_offsets, c_indices, c_values));
}

template <heddle::ExecutionSpace Queue, class Handle, class A, class B, class C>
void spadd_symbolic(const Queue& queue, Handle* handle, const A& a, const B& b, C& c) {
  c = C(heddle::sparse::add(queue, 0, heddle::kokkos_kernels::matrix_of(a), 0, heddle::kokkos_kernels::matrix_of(b)));
  handle->impl_spadd() = {c.graph.entries, true};
}

template <heddle::ExecutionSpace Queue, class Handle, class Alpha, class A, class Beta, class B, class C>
void spadd_numeric(const Queue& queue, Handle* handle, const Alpha& alpha, const A& a, const Beta& beta, const B& b,
                   C& c) {
  KokkosSparse::spadd_numeric(queue, handle, a.numRows(), a.numCols(), a.graph.row_map, a.graph.entries, a.values,
                              alpha, b.graph.row_map, b.graph.entries, b.values, beta, c.graph.row_map, c.graph.entries,
                              c.values);
}

/// It takes the values too, and needs none of them.
template <heddle::ExecutionSpace Queue, class Handle, class Offsets, class Indices, class... Values>
void sptrsv_symbolic(const Queue& queue, Handle* handle, const Offsets& offsets, const Indices& indices,
                     const Values&... /*unused*/) {
  auto& kept = handle->impl_sptrsv();
  kept.levels = {queue, heddle::kokkos_kernels::graph_of<Queue>(kept.rows, kept.rows, offsets, indices),
                 kept.is_lower ? heddle::blas::Triangle::lower : heddle::blas::Triangle::upper};
  kept.has_levels = true;
}

template <heddle::ExecutionSpace Queue, class Handle, class Offsets, class Indices, class Values, class B, class X>
void sptrsv_solve(const Queue& queue, Handle* handle, const Offsets& offsets, const Indices& indices,
                  const Values& values, const B& b, const X& x) {
  const auto& kept = handle->impl_sptrsv();
  if (!kept.has_levels) KokkosSparse::sptrsv_symbolic(queue, handle, offsets, indices);
  const heddle::operands::Require require("sptrsv_solve", "KokkosSparse");
  require.length({"b", b}, kept.rows);
  require.length({"x", x}, kept.rows);
  require.disjoint_or_same({"x", x}, {"b", b});
  const auto a = heddle::sparse::lowered::rows_of(
      heddle::kokkos_kernels::matrix_of<Queue>(kept.rows, kept.rows, offsets, indices, values));
  kept.levels.for_each_row(
      "KokkosSparse::sptrsv", queue,
      heddle::sparse::lowered::SubstituteAsStored<std::remove_const_t<decltype(a)>, B, X>{a, b, x});
}

#define HEDDLE_ON_HANDLES_QUEUE(routine)                                                             \
  template <class Handle, class... Rest>                                                             \
  void routine(Handle* handle, Rest&&... rest) {                                                     \
    KokkosSparse::routine(typename Handle::HandleExecSpace(), handle, static_cast<Rest&&>(rest)...); \
  }
HEDDLE_ON_HANDLES_QUEUE(spadd_symbolic)
HEDDLE_ON_HANDLES_QUEUE(spadd_numeric)
HEDDLE_ON_HANDLES_QUEUE(sptrsv_symbolic)
HEDDLE_ON_HANDLES_QUEUE(sptrsv_solve)
#undef HEDDLE_ON_HANDLES_QUEUE

template <heddle::kokkos_kernels::CrsMatrix M>
M sort_and_merge_matrix(const M& a) {
  return M(heddle::sparse::sorted(heddle::kokkos_kernels::matrix_of(a)));
}

/// Sorts each row in place, and keeps its duplicates.
template <heddle::kokkos_kernels::CrsMatrix M>
void sort_crs_matrix(const M& a) {
  const typename M::execution_space queue;
  const auto sorted = heddle::sparse::lowered::group_by_column(
      queue, heddle::sparse::lowered::rows_of(heddle::sparse::lowered::group_by_column(
                 queue, heddle::sparse::lowered::rows_of(heddle::kokkos_kernels::matrix_of(a)))));
  heddle::deep_copy(a.graph.entries, sorted.indices());
  heddle::deep_copy(a.values, sorted.values());
}

namespace Impl {
template <heddle::kokkos_kernels::CrsMatrix M>
M transpose_matrix(const M& a) {
  return M(heddle::sparse::transpose(heddle::kokkos_kernels::matrix_of(a)));
}
}  // namespace Impl

namespace Experimental {
using KokkosSparse::spadd_numeric, KokkosSparse::spadd_symbolic, KokkosSparse::spgemm_numeric,
    KokkosSparse::spgemm_symbolic, KokkosSparse::sptrsv_solve, KokkosSparse::sptrsv_symbolic;
}

}  // namespace KokkosSparse
