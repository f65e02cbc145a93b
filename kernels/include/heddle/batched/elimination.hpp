// Gaussian elimination of one small dense matrix, with row exchanges.
#pragma once
#include <heddle/batched/matching.hpp>
#include <heddle/batched/scaling.hpp>

namespace heddle::batched::detail {

/// Right of the diagonal of `pivot_row`. A few elements are read before any is written, so that the loads overlap.
template <class A, class T>
HEDDLE_FORCEINLINE_FUNCTION void subtract_row(const A& a, int row, const T& factor, int pivot_row) {
  constexpr int together = 4;
  int j = pivot_row + 1;
  HEDDLE_UNROLL(1)
  for (; j + together <= a.extent_int(1); j += together) {
    T results[together];
    for (int n = 0; n < together; ++n) results[n] = a(row, j + n) - factor * a(pivot_row, j + n);
    for (int n = 0; n < together; ++n) a(row, j + n) = results[n];
  }
  HEDDLE_UNROLL(1)
  for (; j < a.extent_int(1); ++j) a(row, j) -= factor * a(pivot_row, j);
}

/// The row from k down with the greatest `size(i)`, or -1 if that is zero or any is not finite.
template <class Real, class ThreadGroup, class Size>
HEDDLE_FORCEINLINE_FUNCTION int row_of_greatest(const ThreadGroup& thread_group, int k, int order, const Size& size) {
  const auto best = detail::gather(thread_group, k, order, combine::Extreme<Real, int, false>(),
                                   [&](int i, ValLocScalar<Real, int>& so_far) {
                                     if (const Real own = size(i); !(own <= so_far.val))
                                       so_far = {own < infinity_v<Real> ? own : infinity_v<Real>, i};
                                   });
  return 0 < best.val && best.val < infinity_v<Real> ? best.loc : -1;
}

/// How `eliminate` pivots and divides, where the rows are alike: a column's largest element is its pivot.
template <class T, class Real = real_of<T>>
struct PlainSteps {
  /// The row to exchange with row k, or -1 if the matrix is singular or not finite.
  template <class ThreadGroup, class A>
  HEDDLE_FORCEINLINE_FUNCTION int pivot_row(const ThreadGroup& thread_group, const A& a, int k) const {
    return detail::row_of_greatest<Real>(thread_group, k, a.extent_int(0),
                                         [&](int i) { return detail::magnitude(a(i, k)); });
  }

  /// Clears element (i, k), and returns the multiple of row k that did so.
  template <class A>
  HEDDLE_FORCEINLINE_FUNCTION T clear(const A& a, int i, int k) const {
    const T factor = a(i, k) / a(k, k);
    a(i, k) = factor;
    detail::subtract_row(a, i, factor, k);
    return factor;
  }

  /// The size of what step j took from pivot k.
  template <class A>
  HEDDLE_FORCEINLINE_FUNCTION Real taken(const A& a, int k, int j) const {
    return detail::magnitude(a(k, j)) * detail::magnitude(a(j, k));
  }
};

/// The same where an element's size may say more of its scale than of its worth as a pivot. A multiplier may then be
/// out of range, so L is left undivided by the pivots.
template <class T, class Real = real_of<T>>
class ScaleFreeSteps {
 public:
  template <class ThreadGroup, class A>
  HEDDLE_FUNCTION int pivot_row(const ThreadGroup& thread_group, const A& a, int k) {
    constexpr int capacity = Matching<Real>::capacity;
    const int order = a.extent_int(0);
    if (order - k > capacity)
      return detail::row_of_greatest<Real>(thread_group, k, order, [&](int i) {
        return a(i, k) == T() ? 0 : detail::magnitude(a(i, k)) / detail::row_size(a, i, k);
      });
    int row = k == 0 || order - k == capacity ? -1 : matching_.row_for(a, k);
    if (row < 0 && matching_.find(a, k)) row = matching_.row_for(a, k);
    if (row >= 0 && !detail::is_finite(a(row, k))) row = -1;
    if (row >= 0) matching_.exchange_rows(k, row);
    detail::barrier(thread_group);
    return row;
  }

  template <class A>
  HEDDLE_FORCEINLINE_FUNCTION Ratio<widened<T>> clear(const A& a, int i, int k) const {
    const Ratio<widened<T>> factor(a(i, k), a(k, k));
    HEDDLE_UNROLL(1)
    for (int j = k + 1; j < a.extent_int(1); ++j) a(i, j) -= factor * a(k, j);
    return factor;
  }

  template <class A>
  HEDDLE_FUNCTION Real taken(const A& a, int k, int j) const {
    return detail::magnitude(Ratio<widened<T>>(a(k, j), a(j, j)) * a(j, k));
  }

 private:
  Matching<Real> matching_;
};

/// Divides L by the pivots. It fails if a multiplier overflows, or underflows though it matters to its row.
template <class ThreadGroup, class A>
HEDDLE_FUNCTION Status divide_lower(const ThreadGroup& thread_group, const A& a) {
  using T = element_of<A>;
  return detail::worst(thread_group, a.extent_int(0), [&](int i) {
    const auto negligible = Sizes<T>::epsilon * detail::magnitude(a(i, i));
    bool is_valid = true;
    for (int j = 0; j < i; ++j) {
      const T factor = a(i, j) / a(j, j);
      is_valid = is_valid && detail::is_finite(factor) &&
                 (detail::magnitude(factor) >= Sizes<T>::least_normal || detail::magnitude(a(i, j)) <= negligible);
      a(i, j) = factor;
    }
    return is_valid ? Status::success : Status::not_finite;
  });
}

template <class Steps, class ThreadGroup, class A, class Exchange, class Subtract>
HEDDLE_FUNCTION Status eliminate_by(const ThreadGroup& thread_group, const A& a, const Exchange& exchange,
                                    const Subtract& subtract) {
  using T = element_of<A>;
  const int order = a.extent_int(0);
  Steps steps;
  for (int k = 0; k < order; ++k) {
    const int row = steps.pivot_row(thread_group, a, k);
    if (row < 0)
      return detail::check_finite(thread_group, a) == Status::success ? Status::singular : Status::not_finite;
    if (row != k) detail::share(thread_group, 0, order, [&](int j) { detail::swap_in_column(a, j, k, row); });
    exchange(k, row);
    detail::barrier(thread_group);
    detail::share(thread_group, k + 1, order, [&](int i) { subtract(i, steps.clear(a, i, k), k); });
    detail::barrier(thread_group);
  }
  return detail::worst(thread_group, order, [&](int k) {
    real_of<T> subtracted = 0;
    for (int j = 0; j < k; ++j) subtracted += steps.taken(a, k, j);
    return detail::is_rounding_error<T>(detail::magnitude(a(k, k)), subtracted, order) ? Status::singular
                                                                                       : Status::success;
  });
}

/// LU of a square matrix. Each step's exchange goes to `exchange(k, pivot_row)`, which everyone calls, and each
/// multiple of row k that is taken from row i to `subtract(i, factor, k)`. Unless it `KeepsLower`, only U is of use.
template <bool KeepsLower, class ThreadGroup, class A, class Exchange, class Subtract>
HEDDLE_FORCEINLINE_FUNCTION Status eliminate(const ThreadGroup& thread_group, const A& a, const Exchange& exchange,
                                             const Subtract& subtract) {
  using T = element_of<A>;
  detail::expect_fit(a.extent_int(0) == a.extent_int(1));
  if (detail::is_evenly_scaled(thread_group, a)) [[likely]]
    return detail::eliminate_by<PlainSteps<T>>(thread_group, a, exchange, subtract);
  const Status status = detail::eliminate_by<ScaleFreeSteps<T>>(thread_group, a, exchange, subtract);
  return KeepsLower && status == Status::success ? detail::divide_lower(thread_group, a) : status;
}

}  // namespace heddle::batched::detail
