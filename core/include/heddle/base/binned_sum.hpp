// A sum whose bits depend on its terms alone: not on their order, nor on how threads or processes share them.
//
// The range of double is cut into bins of 50 bits, at fixed places. A term is split into a whole number of each bin's
// units, and each bin adds up its pieces as an integer, with no carry into the next. Only the three bins from the
// largest term down are kept, and what those hold does not depend on when that term came.
#pragma once
#include <heddle/base/math.hpp>
#include <heddle/base/utility.hpp>

#include <limits>

namespace heddle {

/// A sum whose bits depend only on its terms, not on their order or on how threads and processes share them.
///
/// It starts at zero. It works in kernels, and as the accumulator of `parallel_sum`, `parallel_reduce` and `Sum`.
///
/// Terms within a factor of 2^46 of the largest are added exactly. Each smaller one is off by at most 2^-100 of the
/// largest. The total is rounded once. Infinities and NaN behave as in any sum. Terms have the range of a `double`.
/// ```cpp
/// const double total = heddle::parallel_sum<heddle::BinnedSum>(x, HEDDLE_LAMBDA(int i) { return x(i); }).value();
/// ```
class BinnedSum {
 public:
  /// Tells reductions that regrouping the terms cannot change the result.
  static constexpr bool any_order = true;

  /// Adds one term.
  HEDDLE_FORCEINLINE_FUNCTION BinnedSum& operator+=(double term) {
    if (!(::fabs(term * scale_) < bin_size / 2)) [[unlikely]]
      term = rescale_for(term);
    std::uint64_t pieces[kept] = {};
    split(term, pieces);
    take(pieces, 1);
    return *this;
  }

  /// The most terms that `add` takes.
  static constexpr int batch = 512;
  /// Adds `count` terms in loops that a CPU vectorises. The result is that of adding each in turn.
  ///
  /// `count` must not exceed `batch`. It is for the host only.
  void add(const double* terms, int count) {
    std::int32_t highest = 0;  // Only the exponent matters, so half of each term is compared.
    for (int k = 0; k < count; ++k)
      highest = heddle::max(highest, static_cast<std::int32_t>(bits_of(terms[k]) >> 32) & INT32_MAX);
    const double largest = number_of(std::int64_t{highest} << 32);
    if (!(largest <= std::numeric_limits<double>::max())) {
      for (int k = 0; k < count; ++k) *this += terms[k];
      return;
    }
    if (largest * scale_ >= bin_size / 2) move_up_to(scale_for(largest));
    std::uint64_t pieces[kept] = {};
    for (int k = 0; k < count; ++k) split(terms[k], pieces);
    take(pieces, count);
  }

  /// Adds a 64-bit integer or a `long double`. It is split into several terms, so that it keeps its digits.
  template <class Number>
    requires(std::is_arithmetic_v<Number> && std::numeric_limits<Number>::digits > 53)
  HEDDLE_FORCEINLINE_FUNCTION BinnedSum& operator+=(Number term) {
    if constexpr (std::is_integral_v<Number>) {
      double weight = 1;
      for (; !(::fabs(static_cast<double>(term)) < 0x1p53); term >>= 32, weight *= 0x1p32)
        *this += weight * static_cast<std::uint32_t>(term);
      return *this += weight * static_cast<double>(term);
    } else {
      const auto leading = static_cast<double>(term);
      *this += leading;
      return std::isfinite(leading) ? *this += static_cast<double>(term - leading) : *this;
    }
  }

  /// Adds all the terms of another sum.
  HEDDLE_FORCEINLINE_FUNCTION BinnedSum& operator+=(BinnedSum other) {
    move_up_to(other.scale_);
    other.move_up_to(scale_);
    for (int k = 0; k < kept; ++k) bins_[k] += other.bins_[k];
    not_finite_ += other.not_finite_;
    return *this;
  }

  /// The total, rounded to the nearest `double`.
  HEDDLE_FUNCTION double value() const {
    // Which NaN a sum gives depends on its order.
    if (not_finite_ != 0)
      return not_finite_ == not_finite_
                 ? not_finite_
                 : std::numeric_limits<double>::quiet_NaN();  // NOLINT(misc-redundant-expression)
    const int sign = bins_[0] + ((bins_[1] + (bins_[2] >> bin_bits)) >> bin_bits) < 0 ? -1 : 1;
    constexpr Wide unit = Wide{1} << bin_bits;
    const Wide middle = sign * bins_[1] + (sign * bins_[2] >> bin_bits);
    Wide whole = sign * bins_[0] + (middle >> bin_bits);
    Wide fraction = (middle & (unit - 1)) * unit + (sign * bins_[2] & (unit - 1));
    if (whole == 0 && fraction == 0) return 0;
    // Brings `whole` to 64 bits. Its last one then stands for all below it, so that the conversion rounds right.
    int exponent = -::ilogb(scale_);
    for (; whole >> 63 == 0; --exponent) {
      whole = 2 * whole + (fraction >> (2 * bin_bits - 1));
      fraction = 2 * fraction & (unit * unit - 1);
    }
    for (; whole >> 64 != 0; ++exponent) whole = whole >> 1 | (whole & 1);
    return sign * ::ldexp(static_cast<double>(static_cast<std::uint64_t>(whole) | (fraction != 0 ? 1 : 0)), exponent);
  }

 private:
  using Wide = __int128_t;
  static constexpr int kept = 3;
  static constexpr int bin_bits = 50;
  static constexpr double bin_size = 0x1p50;

  HEDDLE_FORCEINLINE_FUNCTION static std::int64_t bits_of(double number) {
    std::int64_t bits = 0;
    __builtin_memcpy(&bits, &number, sizeof(bits));
    return bits;
  }

  HEDDLE_FORCEINLINE_FUNCTION static double number_of(std::int64_t bits) {
    double number = 0;
    __builtin_memcpy(&number, &bits, sizeof(number));
    return number;
  }

  /// Adding this rounds a number to a whole number of the bin's units, and leaves that in the low bits.
  HEDDLE_FORCEINLINE_FUNCTION static double rounder(int bin) {
    return bin == 0 ? 0x1.8p52 : bin == 1 ? 0x1.8p2 : 0x1.8p-48;
  }

  /// Adds up the pieces of a term that there is room for, each with its rounder's bits.
  HEDDLE_FORCEINLINE_FUNCTION void split(double term, std::uint64_t (&pieces)[kept]) const {
    double rest = term * scale_;
    HEDDLE_UNROLL(kept)
    for (int k = 0; k < kept; ++k) {
      const double rounded = rest + rounder(k);
      pieces[k] += bits_of(rounded);
      rest -= rounded - rounder(k);
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION void take(const std::uint64_t (&pieces)[kept], std::uint64_t terms) {
    HEDDLE_UNROLL(kept)
    for (int k = 0; k < kept; ++k) bins_[k] += static_cast<std::int64_t>(pieces[k] - terms * bits_of(rounder(k)));
  }

  HEDDLE_FORCEINLINE_FUNCTION void move_up_to(double scale) {
    if (scale >= scale_) return;
    const bool is_one_up = scale * bin_size == scale_, is_two_up = scale * bin_size * bin_size == scale_;
    bins_[2] = is_one_up ? bins_[1] : is_two_up ? bins_[0] : 0;
    bins_[1] = is_one_up ? bins_[0] : 0;
    bins_[0] = 0;
    scale_ = scale;
  }

  /// Returns what is left to add to the bins.
  HEDDLE_FORCEINLINE_FUNCTION double rescale_for(double term) {
    if (!(::fabs(term) <= std::numeric_limits<double>::max())) {
      not_finite_ += term;
      return 0;
    }
    move_up_to(scale_for(term));
    return term;
  }

  /// That of the lowest bin whose next one up gets nothing of the term.
  HEDDLE_FORCEINLINE_FUNCTION static double scale_for(double term) {
    const auto exponent = static_cast<unsigned>(bits_of(term) >> 52 & 0x7FF);
    return number_of(bits_of(lowest_scale) - (std::int64_t{(exponent - 48) / bin_bits * bin_bits} << 52));
  }

  /// Gives the third bin the unit of the subnormals.
  static constexpr double lowest_scale = 0x1p974;

  Wide bins_[kept] = {};         // Highest first.
  double scale_ = lowest_scale;  // One over the unit of the first.
  double not_finite_ = 0;        // The sum of the infinities and NaNs.
};

}  // namespace heddle
