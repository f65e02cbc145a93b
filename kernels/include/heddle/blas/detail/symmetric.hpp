// Products with, and updates of, a symmetric or Hermitian matrix of which one triangle is stored.
#pragma once
#include <heddle/blas/detail/products.hpp>
#include <heddle/blas/detail/symv.hpp>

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
void symm(const Queue& queue, const SymmetricProduct<A, B, T>& p) {
  const Index order = p.a.rows;
  const Triangle triangle = p.triangle;
  const bool is_hermitian = p.is_hermitian;
  if (p.c.size() == 0 || p.alpha == T()) return detail::scale(queue, p.beta, p.c);
  if (detail::goes_to_vendor<A, B, T>(queue, p)) return;
  const Matrix<const A> mirrored = p.a.transposed().conjugated(is_hermitian);
  const Band beyond = Band::strictly(opposite(triangle), p.reach);
  if (p.c.columns == 1) {
    if constexpr (runs_on_host<Queue> && !Narrow<T>)
      if (detail::try_symv_in_one_pass(queue, p)) return;
    heddle::parallel_for("heddle::blas::symv", RangePolicy<Queue>(detail::sized_for(queue, order), 0, order),
                         TimesDiagonal<A, B, T>{{p.alpha, p.a.diagonal(), p.b, p.beta, p.c}, is_hermitian});
    detail::gemv(queue, Product<A, B, T>{p.alpha, p.a, p.b, T(1), p.c}, Band::strictly(triangle, p.reach));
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

/// One triangle of a product. A GPU's gemm can leave out the rest. Otherwise the triangle is halved into two triangles
/// and a rectangle, until one is small enough to compute whole.
template <class Queue, class A, class B, class T>
void triangle_of_product(const Queue& queue, const Product<A, B, T>& p, Triangle triangle, bool is_hermitian) {
  const Index order = p.c.rows;
  if constexpr (Tuned<Queue, A, B, T> && !Narrow<A> && !runs_on_host<Queue>) {
    detail::tuned_gemm(queue, p, Bands{.c = Band::of(triangle), .is_hermitian = is_hermitian});
  } else if (order <= (runs_on_host<Queue> ? 48 : 1024)) {
    const Workspace<Queue, T> storage(queue, order * order);
    const Matrix<T> whole = p.c.packed_alike(storage.data());
    detail::gemm(queue, Product<A, B, T>{p.alpha, p.a, p.b, T(), whole});
    detail::axpby(queue, Axpby<T>{{T(1)}, whole.input(), {p.beta}, p.c, Band::of(triangle), is_hermitian});
  } else {
    const Index half = ceil_div(order / 2, 16) * 16;
    const heddle::detail::Interval parts[] = {{0, half}, {half, order}};
    const auto block = [&](int row, int column) {
      const auto [top, bottom] = parts[row];
      const auto [left, right] = parts[column];
      return Product<A, B, T>{p.alpha, p.a.some_rows(top, bottom - top), p.b.some_columns(left, right - left), p.beta,
                              p.c.block(top, left, bottom - top, right - left)};
    };
    for (const int k : {0, 1}) detail::triangle_of_product(queue, block(k, k), triangle, is_hermitian);
    detail::gemm(queue, triangle == Triangle::lower ? block(1, 0) : block(0, 1));
  }
}

/// Does an update that has no terms to add, and returns whether this was one.
template <class Queue, class A, class T>
bool only_scales(const Queue& queue, const RankUpdate<A, T>& u) {
  if (u.c.rows != 0 && !(u.alpha == T()) && u.a.columns != 0) return false;
  if (!(u.beta == T(1))) detail::axpby(queue, Axpby<T>{{}, {}, {u.beta}, u.c, Band::of(u.triangle), u.is_hermitian});
  return true;
}

template <class Queue, class A, class T>
void syrk(const Queue& queue, const RankUpdate<A, T>& u) {
  if (detail::only_scales(queue, u) || detail::goes_to_vendor<A, A, T>(queue, u)) return;
  detail::triangle_of_product(queue,
                              Product<A, A, T>{u.alpha, u.a, u.a.transposed().conjugated(u.is_hermitian), u.beta, u.c},
                              u.triangle, u.is_hermitian);
}

template <class Queue, class A, class B, class T>
void syr2k(const Queue& queue, const TwofoldUpdate<A, B, T>& u) {
  if (detail::only_scales(queue, u) || detail::goes_to_vendor<A, B, T>(queue, u)) return;
  detail::triangle_of_product(queue,
                              Product<A, B, T>{u.alpha, u.a, u.b.transposed().conjugated(u.is_hermitian), u.beta, u.c},
                              u.triangle, u.is_hermitian);
  detail::triangle_of_product(queue,
                              Product<B, A, T>{detail::conjugate_if(u.is_hermitian, u.alpha), u.b,
                                               u.a.transposed().conjugated(u.is_hermitian), T(1), u.c},
                              u.triangle, u.is_hermitian);
}

}  // namespace heddle::blas::detail
