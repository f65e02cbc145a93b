// Products with, and updates of, a symmetric or Hermitian matrix of which one triangle is stored.
#pragma once
#include <heddle/blas/detail/products.hpp>
#include <heddle/operands/tuning.hpp>

namespace heddle::blas::detail {

/// c = alpha * a * b + beta * c, for a diagonal a that is given as a column.
template <class A, class B, class T>
struct TimesDiagonal {
  Product<A, B, T> p;
  bool is_real;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const {
    detail::update(p.c(i), p.alpha, detail::times<T>(detail::real_part_if(is_real, p.a.read(i)), p.b.read(i)), p.beta);
  }
};

/// A vector meets the stored triangle twice. For a matrix, panels of whole rows are written out and go to gemm.
template <class Queue, class A, class B, class T>
void symm(const Queue& queue, const Product<A, B, T>& p, Triangle triangle, bool is_hermitian) {
  const Index order = p.a.rows;
  if (p.c.size() == 0 || p.alpha == T()) return detail::scale(queue, p.beta, p.c);
  const Matrix<const A> mirrored = p.a.transposed().conjugated(is_hermitian);
  const Band beyond = Band::strictly(opposite(triangle));
  if (p.c.columns == 1) {
    heddle::parallel_for("heddle::blas::symv", RangePolicy<Queue>(detail::sized_for(queue, order), 0, order),
                         TimesDiagonal<A, B, T>{{p.alpha, p.a.diagonal(), p.b, p.beta, p.c}, is_hermitian});
    detail::gemv(queue, Product<A, B, T>{p.alpha, p.a, p.b, T(1), p.c}, Band::strictly(triangle));
    return detail::gemv(queue, Product<A, B, T>{p.alpha, mirrored, p.b, T(1), p.c}, beyond);
  }
  constexpr Index panel_elements = Index{1} << (runs_on_host<Queue> ? 21 : 24);
  const Index panel_rows = heddle::min(order, heddle::max<Index>(panel_elements / order / 256, 1) * 256);
  const Workspace<Queue, A> storage(queue, panel_rows * order);
  for (Index top = 0; top < order; top += panel_rows) {
    const Index rows = heddle::min(panel_rows, order - top);
    const auto panel = Matrix<A>::packed(storage.data(), rows, order);
    detail::axpby(
        queue,
        Axpby<A>{{widened<A>(1)}, p.a.some_rows(top, rows), {}, panel, Band::of(triangle).from_row(top), is_hermitian});
    detail::assign(queue, panel, mirrored.some_rows(top, rows), beyond.from_row(top));
    detail::gemm(queue, Product<A, B, T>{p.alpha, panel.input(), p.b, p.beta, p.c.some_rows(top, rows)});
  }
}

/// Halves the triangle into two triangles and a rectangle. A small triangle is computed whole, and half of it kept.
template <class Queue, class A, class T>
void syrk(const Queue& queue, const RankUpdate<A, T>& update) {
  const auto& [triangle, is_hermitian, alpha, a, beta, c] = update;
  const Index order = c.rows;
  const bool has_terms = !(alpha == T()) && a.columns != 0;
  if (order == 0 || (!has_terms && beta == T(1))) return;
  if (!has_terms) return detail::axpby(queue, Axpby<T>{{}, {}, {beta}, c, Band::of(triangle), is_hermitian});
  if constexpr (HasVendor<Queue> && Tuned<Queue, A, T, T>)
    if (detail::try_vendor(queue, update)) return;

  const Matrix<const A> mirrored = a.transposed().conjugated(is_hermitian);
  if (order <= (runs_on_host<Queue> ? 96 : gpu_tuning.gemm.whole_syrk)) {
    const Workspace<Queue, T> storage(queue, order * order);
    const auto whole = Matrix<T>::packed(storage.data(), order, order);
    detail::gemm(queue, Product<A, A, T>{alpha, a, mirrored, T(), whole});
    return detail::axpby(queue, Axpby<T>{{T(1)}, whole.input(), {beta}, c, Band::of(triangle), is_hermitian});
  }
  const Index half = ceil_div(order / 2, 16) * 16;
  const heddle::detail::Interval parts[] = {{0, half}, {half, order}};
  for (const auto& [first, stop] : parts)
    detail::syrk(queue, RankUpdate<A, T>{triangle, is_hermitian, alpha, a.some_rows(first, stop - first), beta,
                                         c.block(first, first, stop - first, stop - first)});
  const auto [top, bottom] = parts[triangle == Triangle::lower ? 1 : 0];
  const auto [left, right] = parts[triangle == Triangle::lower ? 0 : 1];
  detail::gemm(queue, Product<A, A, T>{alpha, a.some_rows(top, bottom - top), mirrored.some_columns(left, right - left),
                                       beta, c.block(top, left, bottom - top, right - left)});
}

}  // namespace heddle::blas::detail
