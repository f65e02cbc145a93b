// Heddle's bit functions use the processor's instructions already, so Kokkos's `_builtin` forms are the same.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/base/bits.hpp>
#include <heddle/base/numbers.hpp>

namespace heddle::Experimental {

using namespace numeric_traits;

template <class To, class From>
HEDDLE_FUNCTION auto bit_cast_builtin(const From& from) noexcept -> decltype(heddle::bit_cast<To>(from)) {
  return heddle::bit_cast<To>(from);
}

#define HEDDLE_BUILTIN_FORM(name)                                                                                     \
  template <class T, class... Distance>                                                                               \
  HEDDLE_FUNCTION auto name##_builtin(T x, Distance... distance) noexcept -> decltype(heddle::name(x, distance...)) { \
    return heddle::name(x, distance...);                                                                              \
  }

HEDDLE_BUILTIN_FORM(bit_ceil)
HEDDLE_BUILTIN_FORM(bit_floor)
HEDDLE_BUILTIN_FORM(bit_width)
HEDDLE_BUILTIN_FORM(byteswap)
HEDDLE_BUILTIN_FORM(countl_one)
HEDDLE_BUILTIN_FORM(countl_zero)
HEDDLE_BUILTIN_FORM(countr_one)
HEDDLE_BUILTIN_FORM(countr_zero)
HEDDLE_BUILTIN_FORM(has_single_bit)
HEDDLE_BUILTIN_FORM(popcount)
HEDDLE_BUILTIN_FORM(rotl)
HEDDLE_BUILTIN_FORM(rotr)

#undef HEDDLE_BUILTIN_FORM

}  // namespace heddle::Experimental
