// gemv, and the choice of a kernel for gemm.
#pragma once
#include <heddle/blas/detail/elementwise.hpp>
#include <heddle/blas/detail/row_sums.hpp>
#include <heddle/blas/detail/tuned.hpp>

namespace heddle::blas::detail {

template <class A, class X, class T>
struct TimesVector {
  Matrix<const A> a;
  Matrix<const X> x;

  bool has(Unit unit) const { return a.has(unit) && (unit == Unit::down || x.has(Unit::down)); }
  bool runs_down() const { return a.runs_down(); }
  HEDDLE_CALLS_USER_CODE
  template <Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION T at(Index row, Index column) const {
    constexpr Unit unit_of_x = unit == Unit::along ? Unit::down : Unit::none;
    return detail::times<T>(a.template read<unit>(row, column), x.template read<unit_of_x>(column));
  }
};

/// A product whose b and c are one column, with a's elements outside the band taken as zero and never read.
template <class Queue, class A, class X, class Y>
void gemv(const Queue& queue, const Product<A, X, Y>& p, Band band) {
  static_assert(!Narrow<Y>, "Of the products, only gemm can write 16-bit numbers: give this one an output of float.");
  static_assert(!std::is_integral_v<Y> || std::is_integral_v<product_of<A, X>>,
                "An output of integers would drop the fraction of each term: give this product an output of reals.");
  if (p.alpha == Y() || p.depth() == 0) return detail::scale(queue, p.beta, p.c);
  if (band.is_whole() ? detail::goes_to_vendor<A, X, Y>(queue, p)
                      : detail::goes_to_vendor<A, X, Y>(queue, BandedProduct<A, X, Y>{p, band}))
    return;
  detail::sum_rows("heddle::blas::gemv", queue, TimesVector<A, X, Y>{p.a, p.b}, p.a.rows, p.depth(),
                   SumsInto<Y>{p.c, p.alpha, p.beta}, band);
}

template <class Queue, class A, class B, class T>
void gemm(const Queue& queue, const Product<A, B, T>& p) {
  if (p.c.size() == 0) return;
  if (p.alpha == T() || p.depth() == 0) return detail::scale(queue, p.beta, p.c);
  if constexpr (Tuned<Queue, A, B, T>) {
    if (Narrow<A> || (p.c.rows > 1 && p.c.columns > 1)) {
      if constexpr (HasVendor<Queue>)
        if (detail::try_vendor(queue, p)) return;
      return detail::tuned_gemm(queue, p);
    }
  }
  if constexpr (!(Tuned<Queue, A, B, T> && Narrow<A>)) {
    if (p.c.rows < p.c.columns) return detail::gemm(queue, p.transposed());
    for (Index j = 0; j < p.c.columns; ++j)
      detail::gemv(queue, Product<A, B, T>{p.alpha, p.a, p.b.some_columns(j, 1), p.beta, p.c.some_columns(j, 1)}, {});
  }
}

/// Computes in float, and rounds each element of c once.
template <class Queue, class A, class B, Narrow C>
void narrow_gemm(const Queue& queue, float alpha, Matrix<const A> a, Matrix<const B> b, float beta, Matrix<C> c) {
  const Workspace<Queue, float> sums(queue, c.size());
  const Matrix<float> wide = c.packed_alike(sums.data());
  detail::gemm(queue, Product<A, B, float>{alpha, a, b, 0, wide});
  detail::axpby(queue, Axpby<float, C>{{1}, wide.input(), {beta}, c});
}

}  // namespace heddle::blas::detail
