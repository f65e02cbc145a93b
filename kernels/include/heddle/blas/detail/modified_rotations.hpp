// Gentleman's rotations, which need no square root as each vector keeps a scale factor apart: making one, and applying
// it.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/parallel/for.hpp>

namespace heddle::blas::detail {

/// The matrix [h11, h12; h21, h22]. BLAS stores it as five numbers: a form, and then the elements by column, of which
/// those that the form fixes are neither written nor read.
template <class T>
struct ModifiedRotation {
  static constexpr int identity = -2, general = -1, unit_diagonal = 0, unit_off_diagonal = 1;

  T form = identity;
  T h[4] = {1, 0, 0, 1};

  HEDDLE_FUNCTION bool stores(int k) const {
    const bool is_on_diagonal = k == 0 || k == 3;
    return form != identity && (form < 0 || (form == unit_diagonal) != is_on_diagonal);
  }

  HEDDLE_FUNCTION static ModifiedRotation read(const Matrix<const T>& parameters) {
    ModifiedRotation made{parameters(0), {1, -1, 1, 1}};
    for (int k = 0; k < 4; ++k)
      if (made.stores(k)) made.h[k] = parameters(1 + k);
    return made;
  }
};

template <class T>
struct RotateModified {
  Matrix<const T> parameters;
  Matrix<T> x;
  Matrix<T> y;
  ModifiedRotation<T> known = {};  // Where the host could read the parameters, which are then null.

  HEDDLE_FUNCTION void operator()(Index i) const {
    const ModifiedRotation<T> by = parameters.data == nullptr ? known : ModifiedRotation<T>::read(parameters);
    if (by.form == by.identity) return;
    const T first = x(i), second = y(i);
    x(i) = by.h[0] * first + by.h[2] * second;
    y(i) = by.h[1] * first + by.h[3] * second;
  }
};

template <class Queue, class T>
void rotate(const Queue& queue, RotateModified<T> step) {
  if constexpr (runs_on_host<Queue>) step = {{}, step.x, step.y, ModifiedRotation<T>::read(step.parameters)};
  heddle::parallel_for("heddle::blas::rotm", RangePolicy<Queue>(detail::sized_for(queue, step.x.rows), 0, step.x.rows),
                       step);
}

template <class T>
struct MakeModifiedRotation {
  using Rotation = ModifiedRotation<T>;

  T* d1;
  T* d2;
  T* x1;
  const T* y1;
  Matrix<T> parameters;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    const Rotation made = make();
    parameters(0) = made.form;
    for (int k = 0; k < 4; ++k)
      if (made.stores(k)) parameters(1 + k) = made.h[k];
  }

 private:
  HEDDLE_FUNCTION Rotation make() const {
    if (*d1 < 0) return annihilate();
    const T p1 = *d1 * *x1, p2 = *d2 * *y1, q1 = p1 * *x1, q2 = p2 * *y1;
    if (p2 == 0) return {};
    const bool keeps_order = abs(q1) > abs(q2);
    Rotation made = keeps_order ? Rotation{Rotation::unit_diagonal, {1, -*y1 / *x1, p2 / p1, 1}}
                                : Rotation{Rotation::unit_off_diagonal, {p1 / p2, -1, 1, *x1 / *y1}};
    const T determinant = made.h[0] * made.h[3] - made.h[2] * made.h[1];
    if (keeps_order ? !(determinant > 0) : q2 < 0) return annihilate();
    if (!keeps_order) heddle::swap_values(*d1, *d2);
    *d1 /= determinant;
    *d2 /= determinant;
    *x1 = (keeps_order ? *x1 : *y1) * determinant;
    *x1 *= keep_in_range(*d1, made, 0);
    keep_in_range(*d2, made, 1);
    return made;
  }

  /// BLAS's answer to scales that have no real square root.
  HEDDLE_FUNCTION Rotation annihilate() const {
    *d1 = *d2 = *x1 = 0;
    return {Rotation::general, {0, 0, 0, 0}};
  }

  /// Moves powers of two from a scale into a row of the matrix, and returns their product.
  HEDDLE_FUNCTION static T keep_in_range(T& scale, Rotation& made, int row) {
    constexpr T step = 4096;
    T moved = 1;
    while (scale != 0 && detail::is_finite(scale) && (abs(scale) <= 1 / (step * step) || abs(scale) >= step * step)) {
      const T factor = abs(scale) < 1 ? 1 / step : step;
      scale /= factor * factor;
      moved *= factor;
      made.form = Rotation::general;
    }
    made.h[row] *= moved;
    made.h[row + 2] *= moved;
    return moved;
  }
};

template <class Queue, class T>
void make_rotation(const Queue& queue, const MakeModifiedRotation<T>& step) {
  heddle::parallel_for("heddle::blas::rotmg", RangePolicy<Queue>(queue, 0, 1), step);
}

}  // namespace heddle::blas::detail
