// BLAS's option letters, in either case, for code that is given them at run time.
#pragma once
#include <heddle/blas/options.hpp>
#include <heddle/operands/checks.hpp>

namespace heddle::blas {

/// Applies BLAS's transpose letter to an input matrix. "N" leaves it as it is, "T" transposes it, and "C" or "H" also
/// conjugates it. Either case will do, and any other letter throws.
template <AnyView V>
Adjusted<V> adjusted(const char* letter, const V& matrix) {
  const int choice = operands::letter_among(letter, "NTCH", "transpose");
  return {.view = matrix, .is_transposed = choice > 0, .is_conjugated = choice > 1};
}

/// Converts BLAS's letter for the stored triangle, "L" or "U", to a `Triangle`. The result is the triangle that a call
/// sees after the letter `transpose` is applied. Either case will do, and any other letter throws.
inline Triangle triangle_named(const char* letter, const char* transpose = "N") {
  const bool is_lower = operands::letter_among(letter, "LU", "triangle") == 0;
  return is_lower == (operands::letter_among(transpose, "NTCH", "transpose") == 0) ? Triangle::lower : Triangle::upper;
}

/// Converts BLAS's letter "L" or "R" to a `Side`. Either case will do, and any other letter throws.
inline Side side_named(const char* letter) {
  return operands::letter_among(letter, "LR", "side") == 0 ? Side::left : Side::right;
}

/// Converts BLAS's letter "U" to `Diagonal::unit`, and "N" to `Diagonal::stored`. Either case will do, and any other
/// letter throws.
inline Diagonal diagonal_named(const char* letter) {
  return operands::letter_among(letter, "UN", "diagonal") == 0 ? Diagonal::unit : Diagonal::stored;
}

}  // namespace heddle::blas
