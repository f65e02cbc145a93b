// Many small products on a CPU, for the batched routines.
#pragma once
#include <heddle/operands/matrix.hpp>

namespace heddle::blas::extensions {

/// Matrices of one shape, `stride` elements apart.
template <class T>
struct Strided {
  operands::Matrix<T> first;
  Index stride;

  operands::Matrix<T> operator[](Index n) const {
    operands::Matrix<T> matrix = first;
    matrix.data += n * stride;
    return matrix;
  }
  Strided transposed() const { return {first.transposed(), stride}; }
};

/// c[n] = alpha * a[n] * b[n] + beta * c[n], each on one thread, for a BlasScalar.
/// The caller has checked the operands.
template <class T>
void strided_gemm(std::string_view label, const host::AnyQueue& queue, Index count, T alpha, const Strided<const T>& a,
                  const Strided<const T>& b, T beta, const Strided<T>& c);

}  // namespace heddle::blas::extensions
