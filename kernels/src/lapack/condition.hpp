// Whether a matrix is singular to working precision, though no one pivot shows it.
#pragma once
#include "lu.hpp"

namespace heddle::lapack::detail {

/// A vector of signs that no null vector is likely to be orthogonal to.
template <class T>
struct DrawSigns {
  T* x;

  HEDDLE_FUNCTION void operator()(Index i) const { x[i] = T(heddle::detail::mix64(i) >> 63 == 0 ? 1 : -1); }
};

template <class T>
struct Weigh {
  T* x;
  const real_of<T>* weights;
  real_of<T> divisor;

  HEDDLE_FUNCTION void operator()(Index i) const { x[i] = x[i] / divisor * weights[i]; }
};

/// Estimates the least singular value of the matrix with each column divided by its norm, by one step of inverse
/// iteration. The estimate is never too small. It is NaN if it overflows.
template <class Queue, class T>
real_of<T> least_singular_value(const Queue& queue, Matrix<const T> factors, const int* pivots,
                                const real_of<T>* column_norms) {
  constexpr std::string_view label = "heddle::lapack::condition";
  const Workspace<Queue, T> storage(queue, factors.rows);
  const auto x = Matrix<T>::packed(storage.data(), factors.rows);
  const RangePolicy<Queue> range(operands::sized_for(queue, x.rows), 0, x.rows);
  const auto norm = [&] {
    real_of<T> result = 0;
    norms(queue, x.input(), Matrix<real_of<T>>::packed(&result, 1), true);
    return operands::is_finite(result) ? result : quiet_NaN_v<real_of<T>>;
  };
  heddle::parallel_for(label, range, DrawSigns<T>{x.data});
  solve_with_lu(queue, factors, pivots, x, false);
  heddle::parallel_for(label, range, Weigh<T>{x.data, column_norms, 1});
  heddle::parallel_for(label, range, Weigh<T>{x.data, column_norms, norm()});
  solve_with_lu(queue, factors, pivots, x, true);
  return 1 / norm();
}

}  // namespace heddle::lapack::detail
