// The positions of the least and the greatest elements.
#pragma once
#include <heddle/algorithms/sequence.hpp>
#include <heddle/base/nan.hpp>

namespace heddle::algorithms {
namespace detail {

enum class Wanted { first_least, first_greatest, last_greatest };

template <class V, class Compare, Wanted wanted>
struct Extreme {
  struct value_type {
    value_of<V> value;
    Index position = -1;
  };
  static constexpr bool any_order = true;

  V view;
  Compare less;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool beats(const value_of<V>& a, const value_of<V>& b) const {
    return wanted == Wanted::first_least ? less(a, b) : less(b, a);
  }
  /// Nothing would beat such a NaN, so one that became the best would hide the elements after it.
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION bool is_unordered([[maybe_unused]] const value_of<V>& value) const {
    if constexpr (heddle::detail::Floating<value_of<V>>)
      return heddle::detail::is_nan(value) && !beats(value, 0) && !beats(0, value);
    else
      return false;
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(value_type& best, const value_type& other) const {
    if (other.position < 0) return;
    const bool wins_tie = (other.position < best.position) != (wanted == Wanted::last_greatest);
    if (best.position < 0 || (wins_tie ? !beats(best.value, other.value) : beats(other.value, best.value)))
      best = other;
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, value_type& best) const {
    const value_of<V> value = view(i);
    if constexpr (wanted == Wanted::last_greatest) {
      if ((best.position < 0 || !beats(best.value, value)) && !is_unordered(value)) best = {value, i};
    } else {
      if (best.position < 0 ? !is_unordered(value) : beats(value, best.value)) best = {value, i};
    }
  }
};

template <class V, class Compare>
struct BothExtremes {
  using Least = Extreme<V, Compare, Wanted::first_least>;
  using Greatest = Extreme<V, Compare, Wanted::last_greatest>;
  struct value_type {
    typename Least::value_type least;
    typename Greatest::value_type greatest;
  };
  static constexpr bool any_order = true;

  Least least;
  Greatest greatest;

  HEDDLE_FUNCTION void join(value_type& best, const value_type& other) const {
    least.join(best.least, other.least);
    greatest.join(best.greatest, other.greatest);
  }
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, value_type& best) const {
    least(i, best.least);
    greatest(i, best.greatest);
  }
};

HEDDLE_CALLS_USER_CODE
template <Wanted wanted, class Exec, class V, class Compare>
HEDDLE_FUNCTION Index find_extreme(const char* label, const Exec& exec, const V& view, const Compare& less) {
  using Body = Extreme<V, Compare, wanted>;
  typename Body::value_type best{};
  detail::reduce_indices(label, exec, detail::checked_length(exec, view), Body{view, less}, best);
  return heddle::max<Index>(best.position, 0);
}

}  // namespace detail

/// Returns the position of the first of the least elements. A NaN that `less` cannot order is passed over. With no
/// other elements the position is 0.
template <Executor Exec, detail::Sequence V, class Compare = Less>
HEDDLE_FUNCTION Index min_element(const Exec& exec, const V& view, const Compare& less = {}) {
  return detail::find_extreme<detail::Wanted::first_least>("heddle::algorithms::min_element", exec, view, less);
}

/// Returns the position of the first of the greatest elements. A NaN that `less` cannot order is passed over. With no
/// other elements the position is 0.
template <Executor Exec, detail::Sequence V, class Compare = Less>
HEDDLE_FUNCTION Index max_element(const Exec& exec, const V& view, const Compare& less = {}) {
  return detail::find_extreme<detail::Wanted::first_greatest>("heddle::algorithms::max_element", exec, view, less);
}

/// Returns the positions of the first of the least elements and the last of the greatest, in one pass. A NaN that
/// `less` cannot order is passed over. With no other elements the position is 0.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Compare = Less>
HEDDLE_FUNCTION pair<Index, Index> minmax_element(const Exec& exec, const V& view, const Compare& less = {}) {
  using Body = detail::BothExtremes<V, Compare>;
  typename Body::value_type best{};
  detail::reduce_indices("heddle::algorithms::minmax_element", exec, detail::checked_length(exec, view),
                         Body{{view, less}, {view, less}}, best);
  return {heddle::max<Index>(best.least.position, 0), heddle::max<Index>(best.greatest.position, 0)};
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(min_element)
HEDDLE_ON_DEFAULT_QUEUE(max_element)
HEDDLE_ON_DEFAULT_QUEUE(minmax_element)
///@}

}  // namespace heddle::algorithms
