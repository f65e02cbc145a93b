// A matrix as LAPACK takes it, and the choice among a routine's four precisions.
#pragma once
#include <heddle/lapack/kernels.hpp>

#include <tuple>

namespace heddle::lapack::detail {

template <class T>
struct Stored {
  T* data;
  int rows;
  int columns;
  int leading;
};

template <class T, class... Routines>
auto precision_for(Routines... routines) {
  return std::get<(Complex<T> ? 2 : 0) + (sizeof(real_of<T>) == sizeof(double) ? 1 : 0)>(std::tuple(routines...));
}

}  // namespace heddle::lapack::detail
