// A sparse matrix times dense vectors. With beta zero the output is never read, and with alpha zero the inputs are not.
#pragma once
#include <heddle/blas.hpp>
#include <heddle/operands/footprint.hpp>
#include <heddle/sparse/algebra.hpp>
#include <heddle/sparse/transposed_product.hpp>

namespace heddle::sparse {

/// A sparse matrix and how `spmv` or `spmm` reads it, as `transposed` and `conjugate_transposed` return it.
template <class M>
struct Adjusted {
  /// The matrix's execution space.
  using execution_space = typename M::execution_space;

  /// The matrix as it is stored.
  M matrix;
  /// Whether a product uses the transpose.
  bool is_transposed = false;
  /// Whether a product conjugates the values.
  bool is_conjugated = false;
};

/// Has `spmv` or `spmm` multiply by the transpose. Such a product waits, so a graph cannot record it. On a GPU the
/// first one works out the transpose, which the matrix then keeps.
template <AnyCsrMatrix M>
Adjusted<M> transposed(const M& a) {
  return {a, true, false};
}
/// Has `spmv` or `spmm` multiply by the conjugate transpose. As with `transposed`, a graph cannot record the product.
template <AnyCsrMatrix M>
Adjusted<M> conjugate_transposed(const M& a) {
  return {a, true, true};
}

namespace detail {

template <bool IsTransposed, class Queue, class M, class X, class Y>
void checked_product(const char* routine, const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a,
                     const X& x, const operands::coefficient_of<Y>& beta, const Y& y, bool is_conjugated) {
  static_assert(can_take<typename Y::value_type, operands::product_of<typename M::value_type, typename X::value_type>>,
                "An output of integers would drop the fractions of these terms.");
  constexpr bool by_chunks = IsTransposed && runs_on_host<Queue>;
  constexpr int width = Y::rank == 1 || by_chunks ? 1 : 4;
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
  shape.rows = IsTransposed ? a.columns() : a.rows();
  shape.columns = IsTransposed ? a.rows() : a.columns();
  require.product_shapes(shape, input, output);
  require.disjoint(output, input);
  operands::require_disjoint_from_sparse("sparse", routine, {"y", y}, a);
  if (typename P::T(alpha) == typename P::T() || a.entries() == 0)
    return blas::scal(queue, operands::scalar_of<Y>(beta), y);
  P p{a.offsets().data(),
      a.indices().data(),
      values.input().data,
      a.rows(),
      a.entries(),
      is_conjugated,
      alpha,
      {},
      beta,
      {}};
  const auto for_each_group = [&](const auto& multiply_group) {
    for (Index left = 0; left < output.columns; left += width) {
      const Index count = heddle::min<Index>(width, output.columns - left);
      p.x = input.input().some_columns(left, count);
      p.y = output.output().some_columns(left, count);
      multiply_group(operands::lower(queue), p);
    }
  };
  using Lowered = std::remove_cvref_t<decltype(operands::lower(queue))>;
  if constexpr (by_chunks) {
    for_each_group(detail::multiply_by_chunks<Lowered, P>);
  } else if constexpr (IsTransposed) {
    const auto turned = detail::transposition_of(queue, a, p.values);
    p.offsets = turned->offsets.data();
    p.indices = turned->indices.data();
    p.values = reinterpret_cast<const A*>(turned->values.data());
    p.rows = a.columns();
    for_each_group(detail::multiply_in_tiles<Lowered, P>);
  } else {
    for_each_group(detail::multiply_in_tiles<Lowered, P>);
  }
  output.write_back();
}

template <class Queue, AnyCsrMatrix M, class X, class Y>
void multiply(const char* routine, const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
              const operands::coefficient_of<Y>& beta, const Y& y, bool is_conjugated = false) {
  HEDDLE_RECORDABLE(queue, detail::multiply(routine, queue, alpha, a, x, beta, y, is_conjugated));
  detail::checked_product<false>(routine, queue, alpha, a, x, beta, y, is_conjugated);
}

template <class Queue, class M, class X, class Y>
void multiply(const char* routine, const Queue& queue, const operands::coefficient_of<Y>& alpha, const Adjusted<M>& a,
              const X& x, const operands::coefficient_of<Y>& beta, const Y& y) {
  if (!a.is_transposed) return detail::multiply(routine, queue, alpha, a.matrix, x, beta, y, a.is_conjugated);
  heddle::detail::refuse_recording("a product with a transposed sparse matrix", "Record one with transpose(a).");
  detail::checked_product<true>(routine, queue, alpha, a.matrix, x, beta, y, a.is_conjugated);
}

}  // namespace detail

/// Computes `y = alpha * a * x + beta * y` for a sparse matrix and dense vectors. `a` is a `CsrMatrix`, or what
/// `transposed` or `conjugate_transposed` returns. With `beta` zero `y` is not read, and with `alpha` zero `a` and `x`
/// are not. It needs no set-up, and does not wait unless `a` is transposed. It throws if the shapes do not fit, or if
/// `y` shares an element with `x` or the matrix.
///
/// ```cpp
/// sparse::spmv(1, a, x, 0, y);  // y = a x
/// ```
template <ExecutionSpace Queue, class M, operands::VectorView X, operands::VectorView Y>
void spmv(const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
          const operands::coefficient_of<Y>& beta, const Y& y) {
  detail::multiply("spmv", queue, alpha, a, x, beta, y);
}

/// Computes `y = alpha * a * x + beta * y` for a sparse matrix `a` and dense matrices `x` and `y`. It is `spmv` for
/// each column, with the same guarantees.
template <ExecutionSpace Queue, class M, operands::MatrixView X, operands::MatrixView Y>
void spmm(const Queue& queue, const operands::coefficient_of<Y>& alpha, const M& a, const X& x,
          const operands::coefficient_of<Y>& beta, const Y& y) {
  detail::multiply("spmm", queue, alpha, a, x, beta, y);
}

HEDDLE_ON_DEFAULT_QUEUE(spmv)
HEDDLE_ON_DEFAULT_QUEUE(spmm)

}  // namespace heddle::sparse
