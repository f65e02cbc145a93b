// BLAS's option letters, in either case, for code that is given them at run time.
#pragma once
#include <heddle/blas/options.hpp>
#include <heddle/operands/checks.hpp>

namespace heddle::blas {

/// "N" for the matrix as it is, "T" for its transpose and "C" or "H" for its conjugate transpose.
template <AnyView V>
Adjusted<V> adjusted(const char* letter, const V& matrix) {
  const int choice = operands::letter_among(letter, "NTCH", "transpose");
  return {.view = matrix, .is_transposed = choice > 0, .is_conjugated = choice > 1};
}

/// "L" or "U" for the triangle that is stored. The result is the one that a call sees, after `transpose`.
inline Triangle triangle_named(const char* letter, const char* transpose = "N") {
  const bool is_lower = operands::letter_among(letter, "LU", "triangle") == 0;
  return is_lower == (operands::letter_among(transpose, "NTCH", "transpose") == 0) ? Triangle::lower : Triangle::upper;
}

/// "L" or "R".
inline Side side_named(const char* letter) {
  return operands::letter_among(letter, "LR", "side") == 0 ? Side::left : Side::right;
}

/// "U" for unit, or "N".
inline Diagonal diagonal_named(const char* letter) {
  return operands::letter_among(letter, "UN", "diagonal") == 0 ? Diagonal::unit : Diagonal::stored;
}

}  // namespace heddle::blas
