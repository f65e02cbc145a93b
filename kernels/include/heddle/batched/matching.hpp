// Pivots that do not depend on how a matrix's rows and columns are scaled.
//
// Scaling multiplies every product of one element from each row and column by the same factor. So the rows that the
// greatest such product matches to the columns are the same in any scaling (Olschowka and Neumaier, 1996).
#pragma once
#include <heddle/batched/scaling.hpp>

namespace heddle::batched::detail {

/// Finds that matching by the Hungarian method, on the elements' binary exponents. Each of a team keeps its own.
template <class Real>
class Matching {
 public:
  /// A GPU sets aside room for the arrays in every thread that it could run.
  static constexpr int capacity = HEDDLE_DEVICE_PASS ? 96 : 1024;

  /// Matches the rows and columns from `first` on, of which there are at most `capacity`. It is false if every product
  /// is zero.
  template <class A>
  HEDDLE_FUNCTION bool find(const A& a, int first) {
    const int count = a.extent_int(0) - first;
    const auto exponent = [&](int i, int j) { return detail::exponent_of(a(first + i, first + j)); };
    for (int i = 0; i < count; ++i) {
      const Real largest = detail::row_size(a, first + i, first);
      if (largest == 0) return false;
      row_scale_[i] = detail::exponent_of(largest);
      column_of_[i] = none;
    }
    for (int j = 0; j < count; ++j)
      if (!add_column(j, count, exponent)) return false;
    first_ = first;
    return true;
  }

  /// The row matched to column k, or -1 if elimination has since left it a poor pivot.
  template <class A>
  HEDDLE_FUNCTION int row_for(const A& a, int k) const {
    constexpr int leeway = 3;
    int matched = none;
    for (int i = k; i < a.extent_int(0); ++i) {
      const int size = detail::exponent_of(a(i, k)) - row_scale_[i - first_] - column_scale_[k - first_];
      const bool is_matched = column_of_[i - first_] == k - first_;
      if (size > leeway || (is_matched && size < -leeway)) return none;
      if (is_matched) matched = i;
    }
    return matched;
  }

  HEDDLE_FUNCTION void exchange_rows(int i, int j) {
    heddle::swap_values(row_scale_[i - first_], row_scale_[j - first_]);
    heddle::swap_values(column_of_[i - first_], column_of_[j - first_]);
  }

 private:
  static constexpr int none = -1;
  using Exponent = std::conditional_t<sizeof(Real) <= 8, std::int16_t, int>;
  using Place = std::conditional_t<capacity <= 128, std::int8_t, std::int16_t>;
  static constexpr Exponent far = finite_max_v<Exponent>;

  /// Dijkstra's search from the new column to a free row. An element's cost is how far below one it lies once scaled.
  template <class Exponents>
  HEDDLE_FUNCTION bool add_column(int added, int count, const Exponents& exponent) {
    int largest = exponent_of_zero / 2;
    int best = none;
    for (int i = 0; i < count; ++i) {
      if (const int size = exponent(i, added) - row_scale_[i]; size > largest) {
        largest = size;
        best = i;
      }
    }
    if (best == none) return false;
    column_scale_[added] = static_cast<Exponent>(largest);
    if (column_of_[best] == none) {
      column_of_[best] = static_cast<Place>(added);
      return true;
    }

    for (int i = 0; i < count; ++i) {
      distance_[i] = far;
      is_reached_[i] = false;
    }
    int row = none;
    for (int column = added; column != none; column = column_of_[row]) {
      const int so_far = row == none ? 0 : distance_[row];
      int nearest = none;
      for (int i = 0; i < count; ++i) {
        if (is_reached_[i]) continue;
        const int distance = so_far + row_scale_[i] + column_scale_[column] - exponent(i, column);
        if (distance < distance_[i]) {
          distance_[i] = static_cast<Exponent>(distance);
          previous_[i] = static_cast<Place>(row);
        }
        // Of equals, a free row ends the search.
        if (nearest == none || distance_[i] < distance_[nearest] ||
            (distance_[i] == distance_[nearest] && column_of_[i] == none))
          nearest = i;
      }
      if (distance_[nearest] == far) return false;
      row = nearest;
      is_reached_[row] = true;
    }

    // Rescale so that the path's elements are ones, and shift each row on it to the column that it was reached from.
    column_scale_[added] -= distance_[row];
    for (int i = 0; i < count; ++i) {
      if (!is_reached_[i] || i == row) continue;
      row_scale_[i] += distance_[row] - distance_[i];
      column_scale_[column_of_[i]] -= distance_[row] - distance_[i];
    }
    for (; previous_[row] != none; row = previous_[row]) column_of_[row] = column_of_[previous_[row]];
    column_of_[row] = static_cast<Place>(added);
    return true;
  }

  int first_;
  /// Divided by two to these powers, no element is much above one, and the matched ones are near it.
  Exponent row_scale_[capacity];
  Exponent column_scale_[capacity];
  Place column_of_[capacity];
  Exponent distance_[capacity];
  Place previous_[capacity];
  bool is_reached_[capacity];
};

}  // namespace heddle::batched::detail
