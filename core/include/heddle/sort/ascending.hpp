// The order of a sort that is given none.
#pragma once
#include <heddle/base/math.hpp>
#include <heddle/base/nan.hpp>

namespace heddle::detail {

/// `<`, made a total order as the radix sorts make it: a NaN comes last, or first if its sign bit is set.
struct AscendingKeys {
  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const {
    constexpr bool is_ordered = requires { a < b; };
    static_assert(is_ordered, "These keys have no operator<. Give the sort a comparison.");
    if constexpr (Floating<T>)
      return a < b || (!(a >= b) && side_of(a) < side_of(b));
    else if constexpr (is_ordered)
      return a < b;
    else
      return false;
  }

 private:
  template <class T>
  HEDDLE_FUNCTION static int side_of(const T& key) {
    return !detail::is_nan(key) ? 0 : std::signbit(static_cast<float>(key)) ? -1 : 1;
  }
};

/// Ascending order for unsigned keys below 2^bits, which a radix sort takes in fewer passes.
struct AscendingBits : AscendingKeys {
  int bits;
};

}  // namespace heddle::detail
