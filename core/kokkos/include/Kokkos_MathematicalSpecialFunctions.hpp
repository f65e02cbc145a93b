// Kokkos's names for the special functions.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/base/bessel.hpp>

namespace heddle::Experimental {

using heddle::erf, heddle::erfcx, heddle::expint1;

// The last two arguments tune Kokkos's method. Heddle's has full accuracy without them.
#define HEDDLE_KOKKOS_BESSEL(name, function)                                                                 \
  template <class Complex, class Real = typename Complex::value_type, class Integer = int>                   \
  HEDDLE_FUNCTION Complex cyl_bessel_##name(const Complex& z, Real /*joint*/ = {}, Integer /*start*/ = {}) { \
    return heddle::function(complex<typename Complex::value_type>(z));                                       \
  }

HEDDLE_KOKKOS_BESSEL(i0, bessel_i<0>)
HEDDLE_KOKKOS_BESSEL(i1, bessel_i<1>)
HEDDLE_KOKKOS_BESSEL(j0, bessel_j<0>)
HEDDLE_KOKKOS_BESSEL(j1, bessel_j<1>)
HEDDLE_KOKKOS_BESSEL(k0, bessel_k<0>)
HEDDLE_KOKKOS_BESSEL(k1, bessel_k<1>)
HEDDLE_KOKKOS_BESSEL(y0, bessel_y<0>)
HEDDLE_KOKKOS_BESSEL(y1, bessel_y<1>)
HEDDLE_KOKKOS_BESSEL(h10, hankel1<0>)
HEDDLE_KOKKOS_BESSEL(h11, hankel1<1>)
HEDDLE_KOKKOS_BESSEL(h20, hankel2<0>)
HEDDLE_KOKKOS_BESSEL(h21, hankel2<1>)

#undef HEDDLE_KOKKOS_BESSEL

}  // namespace heddle::Experimental
