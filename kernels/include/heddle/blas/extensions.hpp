// Variants of the standard routines, for faces that give another library's semantics.
#pragma once
#include <heddle/blas.hpp>

namespace heddle::blas::extensions {

/// The sum of the squares of each vector's parts.
template <class Queue, class X, class R>
void nrm2_squared(const Queue& queue, const X& x, const R& result) {
  HEDDLE_RECORDABLE(queue, extensions::nrm2_squared(queue, x, result));
  using T = operands::element_of<X>;
  const operands::Lowered from(queue, "x", x);
  detail::reduce_into<operands::real_of<T>>(
      operands::Require("nrm2_squared"), queue, from, result, [&](const auto& sums) {
        detail::sum_each("heddle::blas::nrm2", operands::lower(queue),
                         detail::Squares<T, false>{from.input().transposed()}, from.rows, sums);
      });
}

/// `iamax`, with indices that count from `first`.
template <class Queue, class X, class R>
void iamax_from(const Queue& queue, Index first, const X& x, const R& result) {
  detail::checked_iamax(queue, x, first, result);
}

/// `syr`, or if it `conjugates`, `her` with an alpha that may be complex.
template <class Queue, class X, class A>
void syr(const Queue& queue, bool conjugates, Triangle triangle, const typename A::value_type& alpha, const X& x,
         const A& a) {
  detail::checked_outer_product(operands::Require("syr"), {conjugates, detail::Band::of(triangle)}, queue, alpha, x, x,
                                a);
}

}  // namespace heddle::blas::extensions
