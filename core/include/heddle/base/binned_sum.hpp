// A sum whose bits depend on its terms alone: not on their order, nor on how threads or processes share them.
//
// The exponents of double are cut into bins of 64 bits, at fixed places. A term's significand falls in two neighbouring
// bins, and each bin adds up its pieces as an integer, with no carry into the next. Only the three bins from the
// largest term down are kept, and what those hold does not depend on when that term came.
#pragma once
#include <heddle/base/math.hpp>
#include <heddle/base/utility.hpp>

#include <limits>

namespace heddle {

/// Terms within 2^-64 of the largest are added exactly. Each smaller one loses less than 2^-116 of the largest.
class BinnedSum {
 public:
  static constexpr bool any_order = true;

  HEDDLE_FORCEINLINE_FUNCTION BinnedSum& operator+=(double term) {
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &term, sizeof(bits));
    const bool is_negative = bits >> 63 != 0;
    const auto exponent = static_cast<int>(bits >> 52 & 0x7FF);
    const std::uint64_t fraction = bits & (implicit_one - 1);
    if (exponent == 0x7FF) {
      infinities_ |= fraction != 0 ? positive | negative : is_negative ? negative : positive;
      return *this;
    }
    const std::uint64_t significand = exponent == 0 ? fraction : fraction | implicit_one;
    const int place = exponent == 0 ? 1 : exponent;
    const int upper_bin = place / 64 + 1;
    if (upper_bin > top_) raise_top(upper_bin);
    const std::uint64_t lower = significand << place % 64;
    const std::uint64_t upper = significand >> 1 >> (63 - place % 64);
    const int depth = static_cast<int>(top_) - upper_bin;
    add(bins_[0], depth == 0 ? upper : 0, is_negative);
    add(bins_[1], depth == 0 ? lower : depth == 1 ? upper : 0, is_negative);
    add(bins_[2], depth == 1 ? lower : depth == 2 ? upper : 0, is_negative);
    return *this;
  }

  HEDDLE_FUNCTION BinnedSum& operator+=(BinnedSum other) {
    raise_top(other.top_);
    other.raise_top(top_);
    for (int k = 0; k < kept; ++k) bins_[k] += other.bins_[k];
    infinities_ |= other.infinities_;
    return *this;
  }

  /// The nearest double to what the bins hold.
  HEDDLE_FUNCTION double value() const {
    using Real = std::numeric_limits<double>;
    if (infinities_ != 0)
      return infinities_ == positive   ? Real::infinity()
             : infinities_ == negative ? -Real::infinity()
                                       : Real::quiet_NaN();
    const bool is_negative = bins_[0] + ((bins_[1] + (bins_[2] >> 64)) >> 64) < 0;
    std::uint64_t digits[kept + 1] = {};
    Wide carry = 0;
    for (int k = 0; k <= kept; ++k) {
      if (k < kept) carry += is_negative ? -bins_[kept - 1 - k] : bins_[kept - 1 - k];
      digits[k] = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    // Shifts the leading one to the top. A last bit then stands for all below it, so that the conversion rounds right.
    int shift = 0;
    for (; shift < 64 * (kept + 1) && digits[kept] >> 63 == 0; ++shift)
      for (int k = kept; k >= 0; --k) digits[k] = digits[k] << 1 | (k == 0 ? 0 : digits[k - 1] >> 63);
    const auto leading = static_cast<double>(digits[kept] | ((digits[0] | digits[1] | digits[2]) != 0 ? 1 : 0));
    return ::ldexp(is_negative ? -leading : leading, 64 * (static_cast<int>(top_) + 1) - shift - 1075);
  }

 private:
  using Wide = __int128_t;
  static constexpr int kept = 3;
  static constexpr std::uint64_t implicit_one = std::uint64_t{1} << 52;
  static constexpr std::int64_t positive = 1, negative = 2;

  HEDDLE_FORCEINLINE_FUNCTION static void add(Wide& bin, std::uint64_t piece, bool is_negative) {
    const Wide sign = -static_cast<Wide>(is_negative);
    bin += (piece ^ sign) - sign;
  }

  HEDDLE_FORCEINLINE_FUNCTION void raise_top(std::int64_t top) {
    const std::int64_t rise = top - top_;
    if (rise <= 0) return;
    bins_[2] = rise == 1 ? bins_[1] : rise == 2 ? bins_[0] : 0;
    bins_[1] = rise == 1 ? bins_[0] : 0;
    bins_[0] = 0;
    top_ = top;
  }

  Wide bins_[kept] = {};  // Bin `top_` first. One unit of bin b is 2^(64 b - 1075).
  std::int64_t top_ = 0;
  std::int64_t infinities_ = 0;  // A NaN counts as both.
};

}  // namespace heddle
