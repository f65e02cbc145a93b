// One set of names for the limits and functions of integer, real and complex types.
#pragma once
#include <KokkosKernels_config.h>

#include <Kokkos_Core.hpp>
#include <heddle/operands/scalars.hpp>

namespace KokkosKernels {

template <class T>
class ArithTraits {
 public:
  using val_type = std::remove_cv_t<T>;
  using mag_type = heddle::operands::part_of<val_type>;
  using magnitudeType = mag_type;

 private:
  using Limits = std::numeric_limits<mag_type>;

 public:
  static constexpr bool is_specialized = Limits::is_specialized;
  static constexpr bool is_signed = Limits::is_signed;
  static constexpr bool is_integer = Limits::is_integer;
  static constexpr bool is_exact = Limits::is_exact;
  static constexpr bool has_infinity = Limits::has_infinity;
  static constexpr bool is_complex = heddle::operands::Complex<val_type>;
  static constexpr bool isComplex = is_complex;
  static constexpr bool isOrdinal = is_integer;
  static constexpr bool isComparable = !is_complex;

  HEDDLE_FUNCTION static constexpr val_type zero() { return val_type(0); }
  HEDDLE_FUNCTION static constexpr val_type one() { return val_type(1); }
  /// The most negative number, unlike `numeric_limits::min`.
  HEDDLE_FUNCTION static constexpr val_type min() { return in_each_part(Limits::lowest()); }
  HEDDLE_FUNCTION static constexpr val_type max() { return in_each_part(Limits::max()); }
  HEDDLE_FUNCTION static constexpr val_type infinity() { return in_each_part(Limits::infinity()); }
  /// An integer has none, and gives -1 as its type holds it.
  HEDDLE_FUNCTION static constexpr val_type nan() {
    return in_each_part(is_integer ? static_cast<mag_type>(-1) : Limits::quiet_NaN());
  }
  HEDDLE_FUNCTION static constexpr mag_type epsilon() { return Limits::epsilon(); }
  HEDDLE_FUNCTION static constexpr mag_type eps() { return epsilon(); }
  HEDDLE_FUNCTION static constexpr mag_type sfmin() { return Limits::min(); }
  HEDDLE_FUNCTION static constexpr mag_type rmin() { return Limits::min(); }
  HEDDLE_FUNCTION static constexpr mag_type rmax() { return Limits::max(); }

  HEDDLE_FUNCTION static mag_type real(const val_type& x) { return heddle::operands::real_part(x); }
  HEDDLE_FUNCTION static mag_type imag([[maybe_unused]] const val_type& x) {
    if constexpr (is_complex)
      return x.imag();
    else
      return mag_type(0);
  }
  HEDDLE_FUNCTION static val_type conj(const val_type& x) { return heddle::operands::conjugate_if(true, x); }
  HEDDLE_FUNCTION static val_type conjugate(const val_type& x) { return conj(x); }
  HEDDLE_FUNCTION static mag_type abs(const val_type& x) {
    if constexpr (is_signed)
      return static_cast<mag_type>(heddle::abs(x));
    else
      return x;
  }
  HEDDLE_FUNCTION static mag_type magnitude(const val_type& x) { return abs(x); }
  HEDDLE_FUNCTION static bool isNan(const val_type& x) { return heddle::isnan(real(x)) || heddle::isnan(imag(x)); }
  HEDDLE_FUNCTION static bool isInf(const val_type& x) { return heddle::isinf(real(x)) || heddle::isinf(imag(x)); }
  HEDDLE_FUNCTION static bool isnaninf(const val_type& x) { return isNan(x) || isInf(x); }

  HEDDLE_FUNCTION static val_type pow(const val_type& x, const val_type& y) { return val_type(heddle::pow(x, y)); }
  HEDDLE_FUNCTION static val_type sqrt(const val_type& x) { return val_type(heddle::sqrt(x)); }
  HEDDLE_FUNCTION static val_type squareroot(const val_type& x) { return sqrt(x); }
  HEDDLE_FUNCTION static val_type exp(const val_type& x) { return val_type(heddle::exp(x)); }
  HEDDLE_FUNCTION static val_type log(const val_type& x) { return val_type(heddle::log(x)); }
  HEDDLE_FUNCTION static val_type log10(const val_type& x) { return val_type(heddle::log10(x)); }
  HEDDLE_FUNCTION static val_type sin(const val_type& x) { return val_type(heddle::sin(x)); }
  HEDDLE_FUNCTION static val_type cos(const val_type& x) { return val_type(heddle::cos(x)); }
  HEDDLE_FUNCTION static val_type tan(const val_type& x) { return val_type(heddle::tan(x)); }

 private:
  HEDDLE_FUNCTION static constexpr val_type in_each_part(mag_type part) {
    if constexpr (is_complex)
      return {part, part};
    else
      return part;
  }
};

}  // namespace KokkosKernels

namespace Kokkos {

using KokkosKernels::ArithTraits;

namespace Details {

template <class T>
struct InnerProductSpaceTraits {
  using val_type = T;
  using dot_type = T;
  using mag_type = typename ArithTraits<T>::mag_type;

  HEDDLE_FUNCTION static mag_type norm(const T& x) { return ArithTraits<T>::abs(x); }
  HEDDLE_FUNCTION static dot_type dot(const T& x, const T& y) { return ArithTraits<T>::conj(x) * y; }
};

}  // namespace Details

}  // namespace Kokkos
