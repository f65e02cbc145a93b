// BLAS and LAPACK libraries have each routine in four precisions.
#pragma once
#include <heddle/operands/scalars.hpp>

#include <tuple>

namespace heddle::operands {

/// The one that is for T, of the routines for float, double, complex<float> and complex<double>.
template <class T, class... Routines>
auto precision_for(Routines... routines) {
  return std::get<(Complex<T> ? 2 : 0) + (sizeof(real_of<T>) == sizeof(double) ? 1 : 0)>(std::tuple(routines...));
}

}  // namespace heddle::operands
