// Collectives within a wave, for values of any type and waves of any width.
#pragma once
#include <heddle/launch/reduction_tree.hpp>

namespace heddle::gpu {

/// A value as the 32-bit words that a GPU moves.
template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned word[count] = {};

  Words() = default;
  HEDDLE_FUNCTION explicit Words(const T& value) {
    __builtin_memcpy(word, static_cast<const void*>(&value), sizeof(T));
  }
  HEDDLE_FUNCTION void store(T& value) const { __builtin_memcpy(static_cast<void*>(&value), word, sizeof(T)); }
};

/// The lanes [first, first + count) of a wave, of which every `stride`-th holds a value. All of them make each call.
class WaveGroup {
 public:
  HEDDLE_FORCEINLINE_FUNCTION WaveGroup(int first, int count, int stride = 1)
      : lanes_(first, count), first_(first), count_(count), stride_(stride), position_(vendor::lane_index() - first) {}

  HEDDLE_FORCEINLINE_FUNCTION static WaveGroup whole_wave(int stride = 1) { return {0, vendor::wave_width(), stride}; }

  HEDDLE_FUNCTION void sync() const { lanes_.sync(); }

  /// The value of the lane at `position` in the group.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T read(const T& value, int position) const {
    Words<T> words(value);
    lanes_.shuffle(words.word, first_ + position);
    T result = value;
    words.store(result);
    return result;
  }

  /// Joins neighbours pairwise. The result is in the first lane.
  template <class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void reduce(T& value, const R& reducer) const {
    for (int distance = stride_; distance < count_; distance *= 2) join_from(distance, value, reducer);
  }

  /// The same joins, made by every lane for itself. The count is a power of two, and the stride one.
  template <class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void reduce_for_all(T& value, const R& reducer) const {
    for (int distance = 1; distance < vendor::wave_width(); distance *= 2) {
      if (distance >= count_) return;
      T other = read(value, position_ ^ distance);
      if ((position_ & distance) != 0) heddle::swap_values(value, other);
      reducer.join(value, other);
    }
  }

  /// Joins by halving, as the reduction tree does; the count is a power of two. The result is in the first lane.
  template <class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void halve(T& value, const R& reducer) const {
    for (int distance = count_ / 2; distance > 0; distance /= 2) join_from(distance, value, reducer);
  }

  /// Replaces each value by the join of those before it, and returns the join of all.
  template <class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION T scan(T& value, const R& reducer) const {
    for (int distance = stride_; distance < count_; distance *= 2) {
      const bool has_earlier = position_ >= distance;
      T earlier = read(value, has_earlier ? position_ - distance : position_);
      if (has_earlier) {
        reducer.join(earlier, value);
        value = earlier;
      }
    }
    const T total = read(value, count_ - stride_);
    const bool is_first = position_ < stride_;
    value = read(value, is_first ? position_ : position_ - stride_);
    if (is_first) value = detail::identity(reducer);
    return total;
  }

 private:
  template <class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void join_from(int distance, T& value, const R& reducer) const {
    const bool has_later = position_ + distance < count_;
    const T later = read(value, has_later ? position_ + distance : position_);
    if (has_later) reducer.join(value, later);
  }

  vendor::Lanes lanes_;
  int first_;
  int count_;
  int stride_;
  int position_;
};

}  // namespace heddle::gpu
