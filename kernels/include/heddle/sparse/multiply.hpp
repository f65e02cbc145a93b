// A sparse matrix times dense vectors. With beta zero the output is never read, and with alpha zero the inputs are not.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/operands/footprint.hpp>
#include <heddle/sparse/algebra.hpp>
#include <heddle/sparse/tiles.hpp>

namespace heddle::sparse {

/// A matrix to be read transposed, conjugated or both. A product with a transposed one builds the transpose, as adding
/// into the output would give other bits in each run. To multiply more than once, keep `transpose(a)` instead.
template <class M>
struct Adjusted {
  using execution_space = typename M::execution_space;

  M matrix;
  bool is_transposed = false;
  bool is_conjugated = false;
};

template <AnyCsrMatrix M>
Adjusted<M> transposed(const M& a) {
  return {a, true, false};
}
template <AnyCsrMatrix M>
Adjusted<M> conjugate_transposed(const M& a) {
  return {a, true, true};
}

namespace detail {

template <class Queue, AnyCsrMatrix M, class X, class Y>
void multiply(const char* routine, const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
              const operands::coefficient_of<Y>& beta, const Y& y, bool is_conjugated = false) {
  HEDDLE_RECORDABLE(queue, detail::multiply(routine, queue, alpha, a, x, beta, y, is_conjugated));
  static_assert(heddle::detail::reaches<Queue, typename M::memory_space>,
                "The matrix must be in memory that the queue can reach.");
  static_assert(can_take<typename Y::value_type, operands::product_of<typename M::value_type, typename X::value_type>>,
                "An output of integers would drop the fractions of these terms.");
  constexpr int width = Y::rank == 1 ? 1 : 4;
  using A = operands::canonical<typename M::value_type>;
  using P = Product<A, typename M::offset_type, typename M::column_type, operands::element_of<X>,
                    operands::element_of<Y>, width>;
  const operands::Require require(routine, "sparse");
  detail::require_on_device(queue, a);
  const operands::Lowered values(queue, "A", a.values());
  const operands::Lowered input(queue, "x", x);
  const operands::Lowered output(queue, "y", y);
  operands::Operand shape = values;
  shape.rank = 2;
  shape.rows = a.rows();
  shape.columns = a.columns();
  require.product_shapes(shape, input, output);
  require.apart(output, input);
  operands::require_apart_from_sparse("sparse", routine, {"y", y}, a);
  if (typename P::T(alpha) == typename P::T() || a.entries() == 0)
    return blas::scal(queue, operands::scalar_of<Y>(beta), y);
  for (Index left = 0; left < output.columns; left += width) {
    const Index count = heddle::min<Index>(width, output.columns - left);
    detail::multiply_in_tiles(
        operands::lower(queue),
        P{a.offsets().data(), a.indices().data(), values.input().data, a.rows(), a.entries(), is_conjugated, alpha,
          input.input().some_columns(left, count), beta, output.output().some_columns(left, count)});
  }
  output.write_back();
}

template <class Queue, class M, class X, class Y>
void multiply(const char* routine, const Queue& queue, const operands::coefficient_of<Y>& alpha, const Adjusted<M>& a,
              const X& x, const operands::coefficient_of<Y>& beta, const Y& y) {
  if (!a.is_transposed) return detail::multiply(routine, queue, alpha, a.matrix, x, beta, y, a.is_conjugated);
  operands::require_apart_from_sparse("sparse", routine, {"y", y}, a.matrix);
  detail::multiply(routine, queue, alpha, sparse::transpose(queue, a.matrix), x, beta, y, a.is_conjugated);
}

}  // namespace detail

/// y = alpha * a * x + beta * y.
template <ExecutionSpace Queue, class M, operands::VectorView X, operands::VectorView Y>
void spmv(const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
          const operands::coefficient_of<Y>& beta, const Y& y) {
  detail::multiply("spmv", queue, alpha, a, x, beta, y);
}

/// The same for each column of dense matrices.
template <ExecutionSpace Queue, class M, operands::MatrixView X, operands::MatrixView Y>
void spmm(const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
          const operands::coefficient_of<Y>& beta, const Y& y) {
  detail::multiply("spmm", queue, alpha, a, x, beta, y);
}

HEDDLE_ON_DEFAULT_QUEUE(spmv)
HEDDLE_ON_DEFAULT_QUEUE(spmm)

}  // namespace heddle::sparse
