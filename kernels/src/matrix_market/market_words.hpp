// The words of a Matrix Market header, in the order of the enumerations, and what each symmetry implies.
#pragma once
#include <heddle/matrix_market/contents.hpp>

#include <array>
#include <complex>

namespace heddle::matrix_market::detail {

inline constexpr std::array<std::string_view, 2> format_words = {"coordinate", "array"};
inline constexpr std::array<std::string_view, 4> field_words = {"real", "integer", "complex", "pattern"};
inline constexpr std::array<std::string_view, 4> symmetry_words = {"general", "symmetric", "skew-symmetric",
                                                                   "hermitian"};

/// The entry across the diagonal. Subtracting keeps a zero positive.
template <class Real>
std::complex<Real> mirror_of(Symmetry symmetry, const std::complex<Real>& value) {
  if (symmetry == Symmetry::skew_symmetric) return {0 - value.real(), 0 - value.imag()};
  return {value.real(), symmetry == Symmetry::hermitian ? 0 - value.imag() : value.imag()};
}

/// The part of a diagonal entry that the symmetry forbids.
template <class Real>
std::complex<Real> diagonal_excess(Symmetry symmetry, const std::complex<Real>& value) {
  if (symmetry == Symmetry::skew_symmetric) return value;
  return {0, symmetry == Symmetry::hermitian ? value.imag() : 0};
}

/// The first row of a column that an array lists.
inline Index first_listed_row(Symmetry symmetry, Index column) {
  return symmetry == Symmetry::general ? 0 : symmetry == Symmetry::skew_symmetric ? column + 1 : column;
}

}  // namespace heddle::matrix_market::detail
