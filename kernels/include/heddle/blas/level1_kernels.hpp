// The level-1 kernels, on core's public API. The library holds them compiled for float and double.
#pragma once
#include <heddle/blas/operands.hpp>

namespace heddle::blas::detail {

template <class X, class Y>
using product_of = decltype(std::declval<X>() * std::declval<Y>());

template <class X, class Y, class T>
struct DotTerm {
  X x;
  Y y;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, T& sum) const { sum += conjugate(x[i]) * y[i]; }
};

template <class Queue, class X, class Y>
product_of<X, Y> dot(const Queue& queue, Vector<const X> x, Vector<const Y> y) {
  using T = product_of<X, Y>;
  T sum{};
  const RangePolicy range(queue, 0, x.size);
  if (x.stride == 1 && y.stride == 1)
    parallel_reduce("heddle::blas::dot", range,
                    DotTerm<Contiguous<const X>, Contiguous<const Y>, T>{{x.data}, {y.data}}, sum);
  else
    parallel_reduce("heddle::blas::dot", range, DotTerm<Vector<const X>, Vector<const Y>, T>{x, y}, sum);
  return sum;
}

template <class X, class Y, class T>
struct AxpyStep {
  T alpha;
  X x;
  Y y;
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { y[i] += alpha * x[i]; }
};

template <class Queue, class X, class Y>
void axpy(const Queue& queue, Y alpha, Vector<const X> x, Vector<Y> y) {
  if (alpha == Y()) return;
  const RangePolicy range(queue, 0, x.size);
  if (x.stride == 1 && y.stride == 1)
    parallel_for("heddle::blas::axpy", range,
                 AxpyStep<Contiguous<const X>, Contiguous<Y>, Y>{alpha, {x.data}, {y.data}});
  else
    parallel_for("heddle::blas::axpy", range, AxpyStep<Vector<const X>, Vector<Y>, Y>{alpha, x, y});
}

template <class X, class Real>
struct SquareTerm {
  X x;
  Real scale;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, Real& sum) const {
    if constexpr (Complex<std::remove_cvref_t<decltype(x[i])>>)
      sum += square(x[i].real()) + square(x[i].imag());
    else
      sum += square(static_cast<Real>(x[i]));
  }
  HEDDLE_FUNCTION Real square(Real part) const { return (scale * part) * (scale * part); }
};

/// One pass, unless the squares overflow or underflow. Then a second scales them by a power of two, which is exact.
template <class Queue, class X>
real_of<X> nrm2(const Queue& queue, Vector<const X> x) {
  using Real = real_of<X>;
  using Limits = std::numeric_limits<Real>;
  const auto sum_of_squares = [&](Real scale) {
    Real sum{};
    const RangePolicy range(queue, 0, x.size);
    if (x.stride == 1)
      parallel_reduce("heddle::blas::nrm2", range, SquareTerm<Contiguous<const X>, Real>{{x.data}, scale}, sum);
    else
      parallel_reduce("heddle::blas::nrm2", range, SquareTerm<Vector<const X>, Real>{x, scale}, sum);
    return sum;
  };
  const Real plain = sum_of_squares(1);
  // Below this, what underflow took from the terms could add up to a rounding error of the sum.
  const Real least_trusted = Limits::min() * static_cast<Real>(x.size);
  if (!(plain > Limits::max() || plain < least_trusted)) return std::sqrt(plain);
  const int exponent = Limits::max_exponent * 3 / 4;
  const Real scale = std::ldexp(Real(1), plain < least_trusted ? exponent : -exponent);
  return std::sqrt(sum_of_squares(scale)) / scale;
}

}  // namespace heddle::blas::detail

#define HEDDLE_BLAS_LEVEL1(linkage, Queue, T)                                                    \
  linkage template T heddle::blas::detail::dot(const Queue&, Vector<const T>, Vector<const T>);  \
  linkage template void heddle::blas::detail::axpy(const Queue&, T, Vector<const T>, Vector<T>); \
  linkage template T heddle::blas::detail::nrm2(const Queue&, Vector<const T>);
