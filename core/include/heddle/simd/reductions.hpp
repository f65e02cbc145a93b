// Joining the lanes of one simd. They are joined by halving, so the result depends on the width and not on the
// processor.
#pragma once
#include <heddle/parallel/reducers.hpp>
#include <heddle/simd/simd.hpp>

namespace heddle {

/// The lesser of `a` and `b` in each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> min(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return heddle::select(b < a, b, a);
}
/// The greater of `a` and `b` in each lane.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION basic_simd<T, Abi> max(const basic_simd<T, Abi>& a, const basic_simd<T, Abi>& b) {
  return heddle::select(a < b, b, a);
}
/// Limits each lane of `value` to the range from `low` to `high`.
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

/// The sum of the lanes of a simd, or their reduction by `join(a, b)`.
///
/// The lanes are combined in a fixed tree, so the result depends on the width and not on the processor. Name the width,
/// as in `simd<double, 4>`, to get the same bits on every machine.
template <class T, class Abi, std::invocable<T, T> Join = detail::AddLanes>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const Join& join = {}) {
  return detail::join_lanes<0, 1>(x, join);
}

/// Reduces a simd by `join(a, b)`, with `identity` in place of the lanes where `mask` is false.
HEDDLE_CALLS_USER_CODE
template <class T, class Abi, class Join>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask, const Join& join,
                                     std::type_identity_t<T> identity) {
  return heddle::none_of(mask) ? identity : heddle::reduce(heddle::select(mask, x, identity), join);
}
/// The sum of the lanes of a simd where `mask` is true.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask) {
  return heddle::reduce(heddle::select(mask, x, 0));
}

// These pass over a NaN, as `Min` and `Max` do. Left in the tree, it would hide the lanes that are joined to it.

/// The least of the lanes where `mask` is true. It skips NaN. With no lane left, it returns the identity of `Min`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_min(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask = true) {
  return heddle::reduce(heddle::select(mask && detail::is_number(x), x, reduction_identity<T>::min()),
                        detail::PickLane<true>());
}
/// The greatest of the lanes where `mask` is true. It skips NaN. With no lane left, it returns the identity of `Max`.
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION T reduce_max(const basic_simd<T, Abi>& x, const basic_simd_mask<T, Abi>& mask = true) {
  return heddle::reduce(heddle::select(mask && detail::is_number(x), x, reduction_identity<T>::max()),
                        detail::PickLane<false>());
}

}  // namespace heddle
