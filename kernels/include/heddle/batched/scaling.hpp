// What elimination needs to know of the sizes of a matrix's rows, and how it keeps in range.
#pragma once
#include <heddle/batched/group.hpp>

namespace heddle::batched::detail {

/// The range and precision in which a T is stored.
template <class T>
using limits_of = std::numeric_limits<std::conditional_t<operands::Narrow<T>, T, real_of<T>>>;

template <class Real>
HEDDLE_FUNCTION constexpr Real power_of_two(int exponent) {
  Real power = 1;
  for (Real factor = exponent < 0 ? 0.5 : 2; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) power *= factor;
    if (exponent / 2 != 0) factor *= factor;
  }
  return power;
}

template <class T, class Real = real_of<T>>
struct Sizes {
  static_assert(!std::is_integral_v<T>, "A batched solver needs floating-point or complex elements.");

  static constexpr Real epsilon = detail::power_of_two<Real>(1 - limits_of<T>::digits);
  static constexpr Real least_normal = detail::power_of_two<Real>(limits_of<T>::min_exponent - 1);
  /// Rows within this factor of one another are alike: comparing their elements costs few digits.
  static constexpr Real alike = detail::power_of_two<Real>(limits_of<T>::digits / 6);
  /// An element this far below its row's largest may be so by the scale of its column.
  static constexpr Real faint = detail::power_of_two<Real>(-heddle::max(limits_of<T>::digits / 2, 16));
};

/// Whether a pivot could be nothing but the error in subtracting `count` terms whose sizes add up to `subtracted`.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_rounding_error(real_of<T> pivot, real_of<T> subtracted, int count) {
  return pivot <= static_cast<real_of<T>>(4 * count) * Sizes<T>::epsilon * subtracted;
}

inline constexpr int exponent_of_zero = -(1 << 28);

/// The binary exponent of a number's magnitude.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION int exponent_of(const T& value) {
  const real_of<T> size = detail::magnitude(value);
  // Reading it from a normal double's bits is many times faster than ilogb.
  const auto biased = static_cast<int>(__builtin_bit_cast(std::uint64_t, static_cast<double>(size)) >> 52);
  if (0 < biased && biased < 2047) [[likely]]
    return biased - 1023;
  if (size == 0) return exponent_of_zero;
  return detail::is_finite(size) ? heddle::ilogb(size) : std::numeric_limits<real_of<T>>::max_exponent;
}

/// The greatest magnitude in a row, from column `first` on.
template <class A>
HEDDLE_FORCEINLINE_FUNCTION auto row_size(const A& a, int row, int first) {
  real_of<element_of<A>> largest = 0;
  for (int j = first; j < a.extent_int(1); ++j) largest = heddle::max(largest, detail::magnitude(a(row, j)));
  return largest;
}

/// A combiner of what is known of some rows.
template <class Real>
struct RowStatistics {
  struct value_type {
    /// Of the rows' largest elements.
    Real least = infinity_v<Real>;
    Real greatest = 0;
    int faint = 0;
    int zeros = 0;
  };

  HEDDLE_FORCEINLINE_FUNCTION void init(value_type& value) const { value = {}; }
  HEDDLE_FORCEINLINE_FUNCTION void join(value_type& a, const value_type& b) const {
    a = {heddle::min(a.least, b.least), heddle::max(a.greatest, b.greatest), a.faint + b.faint, a.zeros + b.zeros};
  }
};

/// Whether the rows are alike in size, and no column's scale can be hiding a row's.
template <class ThreadGroup, class A>
HEDDLE_FORCEINLINE_FUNCTION bool is_evenly_scaled(const ThreadGroup& thread_group, const A& a) {
  using T = element_of<A>;
  using Real = real_of<T>;
  using Found = typename RowStatistics<Real>::value_type;
  const int order = a.extent_int(0);
  const Found rows = detail::gather(thread_group, 0, order, RowStatistics<Real>(), [&](int i, Found& so_far) {
    Real least = detail::magnitude(a(i, 0));
    Real largest = least;
    for (int j = 1; j < order; ++j) {
      const Real size = detail::magnitude(a(i, j));
      least = least < size ? least : size;
      largest = largest > size ? largest : size;
    }
    RowStatistics<Real>().join(so_far, {largest, largest});
    if (const Real bar = Sizes<T>::faint * largest; least < bar) {
      HEDDLE_UNROLL(1)
      for (int j = 0; j < order; ++j) {
        so_far.zeros += a(i, j) == T() ? 1 : 0;
        so_far.faint += a(i, j) != T() && detail::magnitude(a(i, j)) < bar ? 1 : 0;
      }
    }
  });
  // Scales that hide each other leave a block of small elements, whose height and width add up to the order.
  const bool may_hide = rows.faint != 0 && rows.faint + rows.zeros >= order - 1;
  return rows.least >= rows.greatest / Sizes<T>::alike && !may_hide;
}

/// A quotient to multiply by, which may itself be beyond the range of its type.
template <class T>
class Ratio {
 public:
  HEDDLE_FORCEINLINE_FUNCTION Ratio(const T& above, const T& below) : quotient_(above / below) {
    const real_of<T> size = detail::magnitude(quotient_);
    if ((size < Sizes<T>::least_normal || size > finite_max_v<real_of<T>>) && above != T() && below != T() &&
        detail::is_finite(below)) [[unlikely]] {
      // The quotient is kept below one, so that no product with it overflows.
      const int top = detail::exponent_of(above) + 3;
      const int bottom = detail::exponent_of(below);
      quotient_ = shifted(above, -top) / shifted(below, -bottom);
      exponent_ = top - bottom;
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION T operator*(const T& x) const {
    return exponent_ == 0 ? quotient_ * x : shifted(quotient_ * x, exponent_);
  }

 private:
  HEDDLE_FUNCTION static T shifted(const T& x, int exponent) {
    if constexpr (operands::Complex<T>)
      return T(heddle::ldexp(x.real(), exponent), heddle::ldexp(x.imag(), exponent));
    else
      return heddle::ldexp(x, exponent);
  }

  T quotient_;
  int exponent_ = 0;
};

}  // namespace heddle::batched::detail
