// A matrix as LAPACK takes it.
#pragma once
#include <heddle/lapack/kernels.hpp>
#include <heddle/operands/precision.hpp>

namespace heddle::lapack::detail {

template <class T>
struct Stored {
  T* data;
  int rows;
  int columns;
  int leading;
};

}  // namespace heddle::lapack::detail
