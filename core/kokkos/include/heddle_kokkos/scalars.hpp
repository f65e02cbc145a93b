// Kokkos's names for scalars and small values.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

template <class T>
HEDDLE_FUNCTION constexpr void kokkos_swap(T& a, T& b) {
  heddle::swap_values(a, b);
}

namespace Experimental {

using heddle::bhalf_t, heddle::half_t;
using namespace numeric_traits;
#define HEDDLE_HALF_CASTS(kind)                                  \
  template <class T>                                             \
  HEDDLE_FUNCTION constexpr kind##_t cast_to_##kind(T value) {   \
    return static_cast<kind##_t>(value);                         \
  }                                                              \
  template <class T>                                             \
  HEDDLE_FUNCTION constexpr T cast_from_##kind(kind##_t value) { \
    return static_cast<T>(value);                                \
  }
HEDDLE_HALF_CASTS(half)
HEDDLE_HALF_CASTS(bhalf)
#undef HEDDLE_HALF_CASTS

}  // namespace Experimental

}  // namespace heddle
