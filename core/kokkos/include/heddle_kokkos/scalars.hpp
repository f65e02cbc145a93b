// Kokkos's names for scalars and small values.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

template <class T>
  requires std::is_move_constructible_v<T> && std::is_move_assignable_v<T>
HEDDLE_FUNCTION constexpr void kokkos_swap(T& a, T& b) noexcept(std::is_nothrow_move_constructible_v<T> &&
                                                                std::is_nothrow_move_assignable_v<T>) {
  heddle::swap_values(a, b);
}
// The calls on elements are unqualified, so that a user's type finds its own.
template <class T, std::size_t N>
  requires std::is_swappable_v<T>
HEDDLE_FUNCTION constexpr void kokkos_swap(T (&a)[N], T (&b)[N]) noexcept(std::is_nothrow_swappable_v<T>) {
  for (std::size_t i = 0; i != N; ++i) kokkos_swap(a[i], b[i]);
}
template <class T, std::size_t N>
  requires(N == 0 || std::is_swappable_v<T>)
HEDDLE_FUNCTION constexpr void kokkos_swap(Array<T, N>& a,
                                           Array<T, N>& b) noexcept(N == 0 || std::is_nothrow_swappable_v<T>) {
  if constexpr (N != 0) kokkos_swap(a.elements, b.elements);
}

template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr T* begin(Array<T, N>& array) noexcept {
  return array.begin();
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T* begin(const Array<T, N>& array) noexcept {
  return array.begin();
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr T* end(Array<T, N>& array) noexcept {
  return array.end();
}
template <class T, std::size_t N>
HEDDLE_FUNCTION constexpr const T* end(const Array<T, N>& array) noexcept {
  return array.end();
}

template <detail::ForeignComplex Z>
auto exp(const Z& z) {
  return heddle::exp(complex<typename Z::value_type>(z));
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
