// The ways to put a key in a bin that come with BinSort. Each gives a negative bin for a key that is outside its
// bounds.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/base/utility.hpp>

#include <limits>

namespace heddle {
namespace detail {

/// Refuses a count below one, and bounds that are reversed or not finite.
void check_bin_axis(const char* op, int count, long double least, long double greatest);
/// Refuses more bins than an int can count.
void check_bin_total(const char* op, double bins);

/// Equal bins along one axis.
template <class Key>
class BinAxis {
  using Real = std::conditional_t<std::is_same_v<Key, long double>, long double, double>;

 public:
  static constexpr int outside = -1;

  BinAxis() = default;
  BinAxis(const char* op, int count, Key least, Key greatest) : least_(least), greatest_(greatest), count_(count) {
    detail::check_bin_axis(op, count, static_cast<long double>(least), static_cast<long double>(greatest));
    if (least == greatest) return;
    // A power of two brings a width or a scale that would overflow into range, and changes no digit.
    constexpr Real most = std::numeric_limits<Real>::max();
    if (distance_to(greatest) > most)
      zoom_ = 0.5;
    else if (count / distance_to(greatest) > most)
      zoom_ = 0x1p128;
    scale_ = count / distance_to(greatest);
  }

  HEDDLE_FUNCTION int count() const { return count_; }

  /// Below `count()`, but for the upper bound, which gives `count()`.
  HEDDLE_FUNCTION int bin(Key key) const {
    if (!(least_ <= key && key < greatest_)) return key == greatest_ ? count_ : outside;
    const auto bin = static_cast<int>(scale_ * distance_to(key));
    return bin < count_ ? bin : count_ - 1;
  }

  /// Integers subtract exactly, however large they are.
  HEDDLE_FUNCTION Real distance_to(Key key) const {
    if constexpr (std::is_integral_v<Key> && sizeof(Key) < sizeof(Index))
      return static_cast<Real>(Index{key} - Index{least_});
    else if constexpr (std::is_integral_v<Key>)
      return static_cast<Real>(static_cast<std::uint64_t>(key) - static_cast<std::uint64_t>(least_));
    else
      return zoom_ * static_cast<Real>(key) - zoom_ * static_cast<Real>(least_);
  }

 private:
  Key least_{};
  Key greatest_{};
  int count_ = 0;
  Real zoom_ = 1;
  Real scale_ = 0;
};

}  // namespace detail

/// Puts the keys of a view of rank 1 into equal bins, for `BinSort`. `Keys` is the type of that view.
///
/// There are `count` equal bins over [least, greatest), and one more that `greatest` itself falls in. If the keys are
/// integers and `greatest - least <= count`, bin k instead holds the keys that equal `least + k`.
template <class Keys>
class BinOp1D {
  using Key = typename Keys::non_const_value_type;

 public:
  /// Makes a placeholder to assign to.
  BinOp1D() = default;
  /// Makes `count + 1` bins for the keys in [least, greatest]. The bounds may be equal. Throws `Error` if they are
  /// reversed or not finite, if `count` is below 1, or if an `int` cannot count the bins.
  BinOp1D(int count, Key least, Key greatest) : axis_("BinOp1D", count, least, greatest) {
    detail::check_bin_total("BinOp1D", count + 1.0);
    has_bin_for_each_ = std::is_integral_v<Key> && axis_.distance_to(greatest) <= count;
  }

  /// The bin of `keys(i)`, or -1 if that key is NaN or outside the bounds.
  template <class V>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    const Key key = keys(i);
    const int bin = axis_.bin(key);
    if constexpr (std::is_integral_v<Key>)
      if (has_bin_for_each_ && bin != axis_.outside) return static_cast<int>(axis_.distance_to(key));
    return bin;
  }
  /// The number of bins, which is `count + 1`.
  HEDDLE_FUNCTION int max_bins() const { return axis_.count() + 1; }
  /// Whether `keys(a) < keys(b)`. So sorting within bins puts the keys in rising order.
  template <class V>
  HEDDLE_FUNCTION bool operator()(const V& keys, Index a, Index b) const {
    return keys(a) < keys(b);
  }

 private:
  detail::BinAxis<Key> axis_;
  bool has_bin_for_each_ = false;
};

/// Puts points into a grid of equal cells over a box, for `BinSort`.
///
/// `Keys` is the type of a view of rank 2, in which `keys(i, d)` is coordinate d of point i. The cell (x, y, z) is bin
/// `(x * counts[1] + y) * counts[2] + z`. A coordinate on its upper bound is in the last cell along that axis.
template <class Keys>
class BinOp3D {
  using Key = typename Keys::non_const_value_type;

 public:
  /// Makes a placeholder to assign to.
  BinOp3D() = default;
  /// Makes `counts[d]` cells over [least[d], greatest[d]] along each of the three axes. Throws `Error` if bounds are
  /// reversed or not finite, if a count is below 1, or if an `int` cannot count the cells.
  BinOp3D(const int counts[], const Key least[], const Key greatest[]) {
    for (int d = 0; d < 3; ++d) axes_[d] = {"BinOp3D", counts[d], least[d], greatest[d]};
    detail::check_bin_total("BinOp3D", 1.0 * counts[0] * counts[1] * counts[2]);
  }

  /// The bin of point `i`, or -1 if one of its coordinates is NaN or outside the bounds.
  template <class V>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    // Loaded together, before any branch.
    const Key point[] = {keys(i, 0), keys(i, 1), keys(i, 2)};
    int cell = 0;
    for (int d = 0; d < 3; ++d) {
      const int bin = axes_[d].bin(point[d]);
      if (bin == axes_[d].outside) return bin;
      cell = cell * axes_[d].count() + heddle::min(bin, axes_[d].count() - 1);
    }
    return cell;
  }
  /// The number of bins, which is the product of the three counts.
  HEDDLE_FUNCTION int max_bins() const { return axes_[0].count() * axes_[1].count() * axes_[2].count(); }
  /// Whether point `a` is lexicographically greater than point `b`. So sorting within bins puts the points in falling
  /// order, as in Kokkos.
  template <class V>
  HEDDLE_FUNCTION bool operator()(const V& keys, Index a, Index b) const {
    for (int d = 0; d < 2; ++d)
      if (keys(a, d) != keys(b, d)) return keys(a, d) > keys(b, d);
    return keys(a, 2) > keys(b, 2);
  }

 private:
  detail::BinAxis<Key> axes_[3];
};

}  // namespace heddle
