// Checks and lowers the operands of the products. A level-2 routine is the level-3 one with a single column.
#pragma once
#include <heddle/blas/detail/precompiled.hpp>
#include <heddle/blas/detail/small_gemm.hpp>
#include <heddle/operands/default_queue.hpp>

namespace heddle::blas::detail {

/// What messages call an operand, by its rank.
template <class V>
const char* role(const char* matrix, const char* vector) {
  return VectorView<V> ? vector : matrix;
}

template <class Queue, class A, class B, class C>
void checked_gemm(const Require& require, const Queue& queue, const coefficient_of<C>& alpha, const A& a, const B& b,
                  const coefficient_of<C>& beta, const C& c) {
  HEDDLE_RECORDABLE(queue, detail::checked_gemm(require, queue, alpha, a, b, beta, c));
  using T = value_of<C>;
  if constexpr (host::Forks<Queue> && StridedMatrixOf<A, T> && StridedMatrixOf<B, T> && StridedMatrixOf<C, T>)
    if (detail::try_small_gemm<T>(
            {alpha, detail::as_matrix<const T>(a), detail::as_matrix<const T>(b), beta, detail::as_matrix<T>(c)}))
      return;
  const Lowered left(queue, "A", a);
  const Lowered right(queue, detail::role<B>("B", "x"), b);
  const Lowered result(queue, detail::role<C>("C", "y"), c);
  require.product_shapes(left, right, result);
  require.disjoint(result, left);
  require.disjoint(result, right);
  if constexpr (Narrow<element_of<C>>)
    detail::narrow_gemm(detail::lower(queue), alpha, left.input(), right.input(), beta, result.output());
  else
    detail::gemm(detail::lower(queue), Product<element_of<A>, element_of<B>, element_of<C>>{
                                           alpha, left.input(), right.input(), beta, result.output()});
  result.write_back();
}

template <class Queue, class A, class B, class C>
void checked_symm(const Require& require, bool is_hermitian, const Queue& queue, Side side, Triangle triangle,
                  const coefficient_of<C>& alpha, const A& a, const B& b, const coefficient_of<C>& beta, const C& c) {
  HEDDLE_RECORDABLE(queue, detail::checked_symm(require, is_hermitian, queue, side, triangle, alpha, a, b, beta, c));
  using P = SymmetricProduct<element_of<A>, element_of<B>, element_of<C>>;
  const Lowered square(queue, "A", a);
  const Lowered other(queue, detail::role<B>("B", "x"), b);
  const Lowered result(queue, detail::role<C>("C", "y"), c);
  require.square(square);
  require.fit(square, other, square.rows == (side == Side::left ? other.rows : other.columns));
  require.same_shape(other, result);
  require.disjoint(result, square);
  require.disjoint(result, other);
  // On the right, it is the transposed problem on the left.
  if (side == Side::left)
    detail::symm(detail::lower(queue),
                 P{{alpha, square.input(), other.input(), beta, result.output()}, triangle, is_hermitian});
  else
    detail::symm(detail::lower(queue),
                 P{{alpha, square.input().transposed(), other.input().transposed(), beta, result.output().transposed()},
                   opposite(triangle),
                   is_hermitian});
  result.write_back();
}

template <class Queue, class A, class C>
void checked_syrk(const Require& require, bool is_hermitian, const Queue& queue, Triangle triangle,
                  const coefficient_of<C>& alpha, const A& a, const coefficient_of<C>& beta, const C& c) {
  HEDDLE_RECORDABLE(queue, detail::checked_syrk(require, is_hermitian, queue, triangle, alpha, a, beta, c));
  const Lowered factor(queue, "A", a);
  const Lowered result(queue, "C", c);
  require.square(result);
  require.fit(factor, result, factor.rows == result.rows);
  require.disjoint(result, factor);
  detail::syrk(detail::lower(queue), RankUpdate<element_of<A>, element_of<C>>{triangle, is_hermitian, alpha,
                                                                              factor.input(), beta, result.output()});
  result.write_back();
}

template <class Queue, class A, class B, class C>
void checked_syr2k(const Require& require, bool is_hermitian, const Queue& queue, Triangle triangle,
                   const coefficient_of<C>& alpha, const A& a, const B& b, const coefficient_of<C>& beta, const C& c) {
  HEDDLE_RECORDABLE(queue, detail::checked_syr2k(require, is_hermitian, queue, triangle, alpha, a, b, beta, c));
  const Lowered first(queue, "A", a);
  const Lowered second(queue, "B", b);
  const Lowered result(queue, "C", c);
  require.square(result);
  require.same_shape(first, second);
  require.fit(first, result, first.rows == result.rows);
  require.disjoint(result, first);
  require.disjoint(result, second);
  detail::syr2k(detail::lower(queue),
                TwofoldUpdate<element_of<A>, element_of<B>, element_of<C>>{
                    {triangle, is_hermitian, alpha, first.input(), beta, result.output()}, second.input()});
  result.write_back();
}

template <class Queue, class A, class B>
void checked_triangular(const Require& require, bool solves, const Queue& queue, Side side, Triangle triangle,
                        Diagonal diagonal, const coefficient_of<B>& alpha, const A& a, const B& b) {
  HEDDLE_RECORDABLE(queue, detail::checked_triangular(require, solves, queue, side, triangle, diagonal, alpha, a, b));
  using Call = Triangular<element_of<A>, element_of<B>>;
  const Lowered square(queue, "A", a);
  const Lowered result(queue, detail::role<B>("B", "x"), b);
  require.square(square);
  require.fit(square, result, square.rows == (side == Side::left ? result.rows : result.columns));
  require.disjoint(result, square);
  if constexpr (std::is_integral_v<element_of<B>>) require.no_division(result, solves && diagonal == Diagonal::stored);
  detail::apply_triangle(detail::lower(queue),
                         side == Side::left ? Call{solves, triangle, diagonal, alpha, square.input(), result.output()}
                                            : Call{solves, opposite(triangle), diagonal, alpha,
                                                   square.input().transposed(), result.output().transposed()});
  result.write_back();
}

/// What a rank-one or rank-two update does with its two vectors.
struct OuterForm {
  bool conjugates;
  Band band = {};  // Of `a`, which is left alone beyond it.
  bool is_twofold = false;
};

template <class Queue, class X, class Y, class A>
void checked_outer_product(const Require& require, const OuterForm& form, const Queue& queue,
                           const coefficient_of<A>& alpha, const X& x, const Y& y, const A& a) {
  HEDDLE_RECORDABLE(queue, detail::checked_outer_product(require, form, queue, alpha, x, y, a));
  const Lowered column(queue, "x", x);
  const Lowered row(queue, form.band.is_whole() || form.is_twofold ? "y" : "x", y);
  const Lowered result(queue, "A", a);
  require.fit(column, result, column.rows == result.rows);
  require.fit(row, result, row.rows == result.columns);
  if (!form.band.is_whole()) require.square(result);
  require.disjoint(result, column);
  require.disjoint(result, row);
  detail::add_outer_product(detail::lower(queue),
                            OuterProduct<element_of<X>, element_of<Y>, element_of<A>>{
                                alpha, column.input(), row.input().transposed().conjugated(form.conjugates),
                                result.output(), form.band, form.conjugates && !form.band.is_whole(), form.is_twofold});
  result.write_back();
}

}  // namespace heddle::blas::detail
