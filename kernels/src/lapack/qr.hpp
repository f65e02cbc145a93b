// Householder's QR. A block of reflectors is applied through their inner products, by a triangular solve, as in the UT
// transform of Joffrain and others (2006), so that nothing but LAPACK's own `tau` has to be kept.
#pragma once
#include "blocks.hpp"

namespace heddle::lapack::detail {

/// Its columns are contiguous.
template <class T>
struct ReflectPanel {
  using Real = real_of<T>;

  Matrix<T> a;
  Matrix<T> tau;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    for (int k = 0; k < a.columns; ++k) {
      const auto below = TeamThreadRange(team, k + 1, static_cast<int>(a.rows));
      T* const __restrict v = &a(0, k);
      const T factor = make_reflector(team, below, v, k);
      for (int j = k + 1; j < a.columns; ++j) {
        T* const __restrict column = &a(0, j);
        const T top = column[k];
        T dot{};
        heddle::parallel_reduce(
            below, [&](int i, T& sum) { sum += operands::conjugate_if(true, v[i]) * column[i]; }, dot);
        const T amount = operands::conjugate_if(true, factor) * (top + dot);
        heddle::parallel_for(below, [&](int i) { column[i] -= v[i] * amount; });
        heddle::single(PerTeam(team), [&] { column[k] = top - amount; });
      }
      team.team_barrier();
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION static Real square(const T& x) {
    return operands::real_part(x * operands::conjugate_if(true, x));
  }

  /// Leaves the reflector below the diagonal and R's element on it, and returns its tau.
  template <class Team, class Rows>
  HEDDLE_FORCEINLINE_FUNCTION T make_reflector(const Team& team, const Rows& below, T* column, int k) const {
    T top = column[k];
    Real scale = 1, rest = 0;
    // If the squares leave the range in which they keep their digits, the column is scaled and they are summed again.
    for (bool is_scaled = false;; is_scaled = true) {
      heddle::parallel_reduce(below, [&](int i, Real& sum) { sum += square(column[i]); }, rest);
      const Real all = rest + square(top);
      const bool is_tiny = all < norm_min_v<Real> / (epsilon_v<Real> * epsilon_v<Real>);
      if (is_scaled || !(is_tiny || all > finite_max_v<Real>)) break;
      scale = heddle::ldexp(Real(1), (is_tiny ? 1 : -1) * (max_exponent_v<Real> / 2 + digits_v<Real>));
      top *= scale;
      heddle::parallel_for(below, [&](int i) { column[i] *= scale; });
    }
    const bool is_done = rest == 0 && top == T(operands::real_part(top));
    const Real length = -heddle::copysign(heddle::sqrt(rest + square(top)), operands::real_part(top));
    const T factor = is_done ? T() : (length - top) / length, reciprocal = is_done ? T() : T(1) / (top - length);
    heddle::parallel_for(below, [&](int i) { column[i] *= reciprocal; });
    heddle::single(PerTeam(team), [&] {
      column[k] = (is_done ? top : T(length)) / scale;
      tau(k) = factor;
    });
    return factor;
  }
};

/// Multiplies each row by its tau.
template <class T>
struct ScaleRows {
  Matrix<const T> tau;
  Matrix<T> a;

  ScaleRows transposed() const { return {tau.transposed(), a.transposed()}; }
  HEDDLE_FUNCTION void operator()(Index row, Index column) const { a(row, column) *= tau.read(row, column); }
};

/// c = Q * c, or Q^H * c, for the Q of a few reflectors, which lie below the diagonal of `v`.
template <class Queue, class T>
void reflect(const Queue& queue, Matrix<const T> v, Matrix<const T> tau, Matrix<T> c, bool is_adjoint) {
  constexpr std::string_view label = "heddle::lapack::reflect";
  const Index count = v.columns, rest = v.rows - count;
  const Workspace<Queue, T> storage(queue, count * (2 * count + c.columns));
  const auto head = Matrix<T>::packed(storage.data(), count, count);
  const auto both = Matrix<T>::packed(storage.data() + head.size(), count, count + c.columns);
  const Matrix<T> inner = both.some_columns(0, count), amounts = both.some_columns(count, c.columns);
  const Matrix<const T> tail = v.some_rows(count, rest);
  for_each_element(label, queue, head, SpellOutTriangle<T>{v, head, Band::of(Triangle::lower), true});

  const auto project = [&](Matrix<const T> top, Matrix<const T> bottom, Matrix<T> into) {
    gemm(queue, Product<T>{T(1), adjoint(head.input()), top, T(), into});
    gemm(queue, Product<T>{T(1), adjoint(tail), bottom, T(1), into});
  };
  project(head.input(), tail, inner);
  project(c.some_rows(0, count).input(), c.some_rows(count, rest).input(), amounts);
  tau.column_stride = 0;
  for_each_element(label, queue, both, ScaleRows<T>{tau.conjugated(is_adjoint), both});
  divide(queue, is_adjoint ? Triangle::lower : Triangle::upper, Diagonal::unit, inner.input(), amounts);
  subtract(queue, head.input(), amounts.input(), c.some_rows(0, count));
  subtract(queue, tail, amounts.input(), c.some_rows(count, rest));
}

/// Their inner products cost as much as half that many more columns would.
inline Index reflectors_at_once(Index columns) { return heddle::clamp<Index>(first_half(columns / 4), 32, 192); }

template <class Queue, class T>
void factor_qr(const Queue& queue, Matrix<T> a, Matrix<T> tau) {
  const Index steps = heddle::min(a.rows, a.columns);
  if (a.row_stride != 1 && a.columns == steps && steps <= 4 * panel_columns)
    return by_columns(queue, a, [&](Matrix<T> packed) { factor_qr(queue, packed, tau); });
  if (a.columns == steps && steps <= panel_columns)
    return in_one_team("heddle::lapack::qr", queue, a.rows, ReflectPanel<T>{a, tau});
  for (Index first = 0, count = 0; first < steps; first += count) {
    const Index left = a.columns - first;
    count = heddle::min({steps - first, reflectors_at_once(left), heddle::max<Index>(first_half(a.columns), 1)});
    const Matrix<T> panel = a.block(first, first, a.rows - first, count);
    factor_qr(queue, panel, tau.some_rows(first, count));
    if (count < left)
      reflect(queue, panel.input(), tau.some_rows(first, count).input(),
              a.block(first, first + count, panel.rows, left - count), true);
  }
}

template <class Queue, class T>
void reflect_all(const Queue& queue, Matrix<const T> factors, Matrix<const T> tau, Matrix<T> b, bool is_adjoint) {
  const Index block = runs_on_host<Queue> ? heddle::clamp<Index>(b.columns / 4, 8, 128) : 128;
  const Index blocks = ceil_div(tau.rows, block);
  for (Index turn = 0; turn < blocks && b.size() != 0; ++turn) {
    const Index first = (is_adjoint ? turn : blocks - 1 - turn) * block, count = heddle::min(block, tau.rows - first);
    reflect(queue, factors.block(first, first, factors.rows - first, count), tau.some_rows(first, count),
            b.some_rows(first, b.rows - first), is_adjoint);
  }
}

}  // namespace heddle::lapack::detail
