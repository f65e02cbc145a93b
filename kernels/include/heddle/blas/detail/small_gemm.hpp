// A CPU's product of a few dozen nanoseconds cannot afford to describe its views for messages. So one whose operands
// are plainly sound goes straight to the micro-kernels, and any other takes the usual way.
#pragma once
#include <heddle/blas/detail/tuned.hpp>
#include <heddle/operands/lowering.hpp>

namespace heddle::blas::detail {

/// Up to this, a product is not worth a second thread.
inline constexpr Index small_gemm_side = 64;

template <class V, class Real>
concept StridedMatrixOf =
    MatrixInput<V> && StridedMapping<typename view_of<V>::mapping_type> && std::is_same_v<value_of<V>, Real> &&
    (std::is_same_v<Real, float> || std::is_same_v<Real, double>);

template <class Real, class Given>
[[gnu::always_inline]] inline Matrix<Real> as_matrix(const Given& given) {
  if constexpr (AdjustedView<Given>) {
    const Matrix<Real> stored = detail::as_matrix<Real>(given.view);
    return given.is_transposed ? stored.transposed() : stored;
  } else {
    return {const_cast<Real*>(given.data()), given.extents().extent(0), given.extents().extent(1),
            given.mapping().stride(0), given.mapping().stride(1)};
  }
}

template <class Real>
[[gnu::always_inline]] inline bool spans_are_disjoint(const Matrix<const Real>& input, const Matrix<Real>& output) {
  const auto ends_before = [](const auto& a, const auto& b) {
    return reinterpret_cast<std::uintptr_t>(&a(a.rows - 1, a.columns - 1)) < reinterpret_cast<std::uintptr_t>(b.data);
  };
  return input.data != nullptr && (ends_before(input, output) || ends_before(output, input));
}

/// Returns false, having done nothing, if the product is not of that kind.
template <class Real>
[[gnu::always_inline]] inline bool try_small_gemm(const Product<Real>& p) {
  const auto is_small = [](Index side) { return 2 <= side && side <= small_gemm_side; };
  const bool is_valid = is_small(p.c.rows) && is_small(p.c.columns) && is_small(p.depth()) && p.a.rows == p.c.rows &&
                        p.b.rows == p.depth() && p.b.columns == p.c.columns && p.c.data != nullptr &&
                        detail::spans_are_disjoint(p.a, p.c) && detail::spans_are_disjoint(p.b, p.c);
  if (!is_valid || p.alpha == 0 || heddle::detail::is_watched(heddle::detail::topic::kernels)) return false;
  if (p.c.row_stride == 1 && p.c.column_stride >= p.c.rows) return detail::small_gemm(p), true;
  if (p.c.column_stride == 1 && p.c.row_stride >= p.c.columns) return detail::small_gemm(p.transposed()), true;
  return false;
}

}  // namespace heddle::blas::detail
