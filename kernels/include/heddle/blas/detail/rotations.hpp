// Plane rotations: making one, and applying it.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/parallel/for.hpp>

namespace heddle::blas {

/// A plane rotation, as `rotg` returns it. The matrix `[c, s; -conj(s), c]` takes `(a, b)` to `(r, 0)`.
template <class T>
struct Rotation {
  /// The cosine, which is real.
  detail::real_of<T> c;
  /// The sine.
  T s;
  /// What `a` becomes.
  T r;
};

/// Returns the plane rotation that takes the numbers `(a, b)` to `(r, 0)`. Nothing overflows or underflows unless `r`
/// does. A kernel may call it.
HEDDLE_CALLS_USER_CODE
template <class T>
  requires(std::is_floating_point_v<T> || detail::Complex<T>)
HEDDLE_FUNCTION Rotation<T> rotg(const T& a, const T& b) {
  if (b == T()) return {1, T(), a};
  const auto size_of_a = abs(a);
  const auto size_of_b = abs(b);
  const auto length = heddle::hypot(size_of_a, size_of_b);
  if constexpr (detail::Complex<T>) {
    const T phase = a == T() ? T(1) : a / size_of_a;
    return {size_of_a / length, phase * (heddle::conj(b) / length), phase * length};
  } else {
    const T r = heddle::copysign(length, size_of_a > size_of_b ? a : b);
    return {a / r, b / r, r};
  }
}

namespace detail {

template <class T>
struct Rotate {
  Coefficient<real_of<T>> c;
  Coefficient<widened<T>> s;
  Matrix<T> x;
  Matrix<T> y;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const {
    const widened<T> first = x(i);
    const widened<T> second = y(i);
    x(i) = c() * first + s() * second;
    y(i) = c() * second - detail::conjugate_if(true, s()) * first;
  }
};

template <class Queue, class T>
void rotate(const Queue& queue, const Rotate<T>& step) {
  heddle::parallel_for("heddle::blas::rot", RangePolicy<Queue>(detail::sized_for(queue, step.x.rows), 0, step.x.rows),
                       step);
}

template <class T>
struct MakeRotation {
  T* a;
  T* b;
  real_of<T>* c;
  T* s;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    const Rotation<T> made = blas::rotg(*a, *b);
    // BLAS leaves in b the one number from which c and s can be rebuilt.
    if constexpr (!Complex<T>) *b = abs(*a) > abs(*b) || *b == 0 ? made.s : made.c == 0 ? 1 : 1 / made.c;
    *a = made.r;
    *c = made.c;
    *s = made.s;
  }
};

template <class Queue, class T>
void make_rotation(const Queue& queue, const MakeRotation<T>& step) {
  heddle::parallel_for("heddle::blas::rotg", RangePolicy<Queue>(queue, 0, 1), step);
}

}  // namespace detail
}  // namespace heddle::blas
