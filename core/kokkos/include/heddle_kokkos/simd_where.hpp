// Kokkos 4's way to work on the lanes that a mask selects: `where(mask, x) = y`.
#pragma once
#include <heddle/simd.hpp>

namespace heddle {

template <class Mask, class V>
class const_where_expression {
 public:
  using T = typename V::value_type;

  HEDDLE_FORCEINLINE_FUNCTION const_where_expression(const Mask& mask, const V& value) : mask_(mask), value_(value) {}

  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION void copy_to(T* first, simd_flags<P...> /*flags*/) const {
    value_.store(first, mask_);
  }
  template <class Indices>
  HEDDLE_FORCEINLINE_FUNCTION void scatter_to(T* base, const Indices& indices) const {
    value_.scatter(base, indices, mask_);
  }

  HEDDLE_FORCEINLINE_FUNCTION const Mask& impl_get_mask() const { return mask_; }
  HEDDLE_FORCEINLINE_FUNCTION const V& impl_get_value() const { return value_; }

 private:
  Mask mask_;
  const V& value_;
};

template <class Mask, class V>
class where_expression : public const_where_expression<Mask, V> {
  using T = typename V::value_type;

 public:
  HEDDLE_FORCEINLINE_FUNCTION where_expression(const Mask& mask, V& value)
      : const_where_expression<Mask, V>(mask, value), target_(value) {}

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): there is no whole value to return.
  HEDDLE_FORCEINLINE_FUNCTION void operator=(const V& other) const {
    target_ = heddle::select(this->impl_get_mask(), other, target_);
  }
  HEDDLE_FORCEINLINE_FUNCTION void operator+=(const V& other) const { *this = target_ + other; }
  HEDDLE_FORCEINLINE_FUNCTION void operator-=(const V& other) const { *this = target_ - other; }
  HEDDLE_FORCEINLINE_FUNCTION void operator*=(const V& other) const { *this = target_ * other; }
  HEDDLE_FORCEINLINE_FUNCTION void operator/=(const V& other) const {
    target_ /= heddle::select(this->impl_get_mask(), other, 1);
  }

  template <class... P>
  HEDDLE_FORCEINLINE_FUNCTION void copy_from(const T* first, simd_flags<P...> /*flags*/) const {
    *this = V::load(first, this->impl_get_mask());
  }
  template <class Indices>
  HEDDLE_FORCEINLINE_FUNCTION void gather_from(const T* base, const Indices& indices) const {
    *this = V::gather(base, indices, this->impl_get_mask());
  }

 private:
  V& target_;
};

/// Generic code uses a plain number as a simd of one lane.
template <class T>
class where_expression<bool, T> {
 public:
  HEDDLE_FORCEINLINE_FUNCTION where_expression(bool holds, T& value) : holds_(holds), target_(value) {}

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as above.
  HEDDLE_FORCEINLINE_FUNCTION void operator=(const T& other) const {
    if (holds_) target_ = other;
  }

 private:
  bool holds_;
  T& target_;
};

template <class T>
  requires std::is_arithmetic_v<T>
HEDDLE_FORCEINLINE_FUNCTION auto where(bool holds, T& x) {
  return where_expression<bool, T>(holds, x);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto where(const typename basic_simd<T, Abi>::mask_type& mask, basic_simd<T, Abi>& x) {
  return where_expression<basic_simd_mask<T, Abi>, basic_simd<T, Abi>>(mask, x);
}
template <class T, class Abi>
HEDDLE_FORCEINLINE_FUNCTION auto where(const typename basic_simd<T, Abi>::mask_type& mask,
                                       const basic_simd<T, Abi>& x) {
  return const_where_expression<basic_simd_mask<T, Abi>, basic_simd<T, Abi>>(mask, x);
}

template <class Mask, class V>
HEDDLE_FORCEINLINE_FUNCTION auto hmin(const const_where_expression<Mask, V>& x) {
  return heddle::reduce_min(x.impl_get_value(), x.impl_get_mask());
}
template <class Mask, class V>
HEDDLE_FORCEINLINE_FUNCTION auto hmax(const const_where_expression<Mask, V>& x) {
  return heddle::reduce_max(x.impl_get_value(), x.impl_get_mask());
}
template <class Mask, class V, class Join = detail::AddLanes>
HEDDLE_FORCEINLINE_FUNCTION auto reduce(const const_where_expression<Mask, V>& x, typename V::value_type identity = 0,
                                        const Join& join = {}) {
  return heddle::reduce(x.impl_get_value(), x.impl_get_mask(), join, identity);
}

namespace Experimental {
using heddle::const_where_expression, heddle::where_expression, heddle::where, heddle::hmin, heddle::hmax;
}

}  // namespace heddle
