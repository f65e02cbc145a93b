// Joining the lanes of one simd. They are joined by halving, so the result depends on the width and not on the
// processor.
#pragma once
#include <heddle/parallel/reducers.hpp>
#include <heddle/simd/simd.hpp>

namespace heddle {

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> min(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return heddle::select(b < a, b, a);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> max(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return heddle::select(a < b, b, a);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> clamp(const basic_simd<T, Abi>& value, const basic_simd<T, Abi>& low,
                                                     const basic_simd<T, Abi>& high) {
  return heddle::min(heddle::max(value, low), high);
}

namespace detail {

struct AddLanes {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};
template <bool Least>
struct PickLane {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return Least ? heddle::min(a, b) : heddle::max(a, b);
  }
};

template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd_mask<T, Abi> is_number(const basic_simd<T, Abi>& x) {
  return x == x;  // NOLINT(misc-redundant-expression)
}

/// Joins the lanes `First`, `First + Step` and so on.
HEDDLE_CALLS_USER_CODE
template <int First, int Step, class T, class Abi, class Join>
HEDDLE_FORCEINLINE_FUNCTION T join_lanes(const basic_simd<T, Abi>& x, const Join& join) {
  if constexpr (First + Step >= Abi::width)
    return x[First];
  else
    return static_cast<T>(
        join(detail::join_lanes<First, 2 * Step>(x, join), detail::join_lanes<First + Step, 2 * Step>(x, join)));
}

}  // namespace detail

/// The sum of the lanes, or what `join(a, b)` makes of them.
template <class T, class Abi, std::invocable<T, T> Join = detail::AddLanes>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const Join& join = {}) {
  return detail::join_lanes<0, 1>(x, join);
}

/// The same, with `identity` in the lanes that are masked off.
HEDDLE_CALLS_USER_CODE
template <class T, class Abi, class Join>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask, const Join& join,
                                     std::type_identity_t<T> identity) {
  return heddle::none_of(mask) ? identity : heddle::reduce(heddle::select(mask, x, identity), join);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask) {
  return heddle::reduce(heddle::select(mask, x, 0));
}

// These pass over a NaN, as `Min` and `Max` do. Left in the tree, it would hide the lanes that are joined to it.

/// The least lane. With a mask that is all false, the identity of `Min`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_min(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask = true) {
  return heddle::reduce(heddle::select(mask && detail::is_number(x), x, reduction_identity<T>::min()),
                        detail::PickLane<true>());
}
/// The greatest lane. With a mask that is all false, the identity of `Max`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_max(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask = true) {
  return heddle::reduce(heddle::select(mask && detail::is_number(x), x, reduction_identity<T>::max()),
                        detail::PickLane<false>());
}

}  // namespace heddle
