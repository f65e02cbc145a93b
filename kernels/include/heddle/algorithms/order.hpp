// The algorithms that compare two views, test the order of one, or bisect one that is in order.
#pragma once
#include <heddle/algorithms/search.hpp>
#include <heddle/base/bisect.hpp>
#include <heddle/parallel/elementwise.hpp>

namespace heddle::algorithms {
namespace detail {

template <class Compare>
struct Descends {
  Compare less;

  HEDDLE_CALLS_USER_CODE
  template <class A, class B>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(A&& a, B&& b) const {
    return static_cast<bool>(less(b, a));
  }
};

template <class Compare>
struct Equivalent {
  Compare less;

  HEDDLE_CALLS_USER_CODE
  template <class A, class B>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(A&& a, B&& b) const {
    return !less(a, b) && !less(b, a);
  }
};

/// The body of a reduction over one index, which brings a bisection's result from where the view is.
template <class IsBefore>
struct Bisect {
  IsBefore is_before;
  Index length;

  HEDDLE_FUNCTION void operator()(Index /*only*/, Index& position) const {
    position += heddle::detail::bisect(0, length, is_before);
  }
};

template <class Sorted, class Compare>
struct LowerBound {
  Sorted sorted;
  Compare less;

  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION Index operator()(const T& value) const {
    return heddle::detail::bisect(0, static_cast<Index>(sorted.extent(0)),
                                  [&](Index i) { return less(sorted(i), value); });
  }
};

}  // namespace detail

/// Returns the first position at which two views differ, or else the length of the shorter.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence First, detail::Sequence Second, class Same = Equal>
HEDDLE_FUNCTION Index mismatch(const Exec& exec, const First& first, const Second& second, const Same& same = {}) {
  const Index length = heddle::min(detail::checked_length(exec, first), detail::checked_length(exec, second));
  return detail::first_match("heddle::algorithms::mismatch", exec, 0, length,
                             detail::AppliedToPair<detail::Not<Same>, First, Second>{{same}, first, second});
}

/// Returns whether two views have the same length, and `same(first(i), second(i))` for every `i`.
template <Executor Exec, detail::Sequence First, detail::Sequence Second, class Same = Equal>
HEDDLE_FUNCTION bool equal(const Exec& exec, const First& first, const Second& second, const Same& same = {}) {
  return first.extent(0) == second.extent(0) &&
         algorithms::mismatch(exec, first, second, same) == static_cast<Index>(first.extent(0));
}

/// Returns whether `first` would come before `second` in a dictionary. Their lengths may differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence First, detail::Sequence Second, class Compare = Less>
HEDDLE_FUNCTION bool lexicographical_compare(const Exec& exec, const First& first, const Second& second,
                                             const Compare& less = {}) {
  const Index at = algorithms::mismatch(exec, first, second, detail::Equivalent<Compare>{less});
  if (at == static_cast<Index>(second.extent(0))) return false;
  return at == static_cast<Index>(first.extent(0)) ||
         detail::first_match("heddle::algorithms::lexicographical_compare", exec, at, at + 1,
                             detail::AppliedToPair<Compare, First, Second>{less, first, second}) == at;
}

/// Returns the length of the longest prefix of `view` that is sorted by `less`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Compare = Less>
HEDDLE_FUNCTION Index is_sorted_until(const Exec& exec, const V& view, const Compare& less = {}) {
  return heddle::min(algorithms::adjacent_find(exec, view, detail::Descends<Compare>{less}) + 1,
                     static_cast<Index>(view.extent(0)));
}

/// Returns whether no element is less than the one before it.
template <Executor Exec, detail::Sequence V, class Compare = Less>
HEDDLE_FUNCTION bool is_sorted(const Exec& exec, const V& view, const Compare& less = {}) {
  return algorithms::is_sorted_until(exec, view, less) == static_cast<Index>(view.extent(0));
}

/// Returns whether all the elements that satisfy `predicate` come before all that do not.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION bool is_partitioned(const Exec& exec, const V& view, const Predicate& predicate) {
  const auto length = static_cast<Index>(view.extent(0));
  return detail::first_match("heddle::algorithms::is_partitioned", exec, algorithms::find_if_not(exec, view, predicate),
                             length, detail::Satisfies<Predicate, V>{predicate, view}) == length;
}

/// Returns the position of the first element that does not satisfy `predicate`, or else the view's length. It bisects,
/// so `view` must be partitioned.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION Index partition_point(const Exec& exec, const V& view, const Predicate& predicate) {
  using Body = detail::Bisect<detail::Satisfies<Predicate, V>>;
  Index position = 0;
  detail::reduce_indices("heddle::algorithms::partition_point", exec, 1,
                         Body{{predicate, view}, detail::checked_length(exec, view)}, position);
  return position;
}

/// Returns the position of the first element of `sorted` that is not less than `value`, or else the view's length. It
/// bisects, so the view must be sorted by `less`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence Sorted, class T, class Compare = Less>
  requires(!AnyView<T>)
HEDDLE_FUNCTION Index lower_bound(const Exec& exec, const Sorted& sorted, const T& value, const Compare& less = {}) {
  return algorithms::partition_point(exec, sorted, detail::ComparedWith<T, Compare>{value, less});
}

/// Sets `positions(i)` to the lower bound of `values(i)` in `sorted`, which must be sorted by `less`. `positions` may
/// be `values`. Throws Error if their lengths differ, if `positions` overlaps an input in any other way, or if its type
/// is too narrow for the length of `sorted`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence Sorted, detail::Sequence Values, detail::Sequence Out, class Compare = Less>
HEDDLE_FUNCTION void lower_bound(const Exec& exec, const Sorted& sorted, const Values& values, const Out& positions,
                                 const Compare& less = {}) {
  detail::require_matching<Exec>("lower_bound", values, positions);
  detail::require_disjoint<Exec>("lower_bound", sorted, positions);
  if constexpr (std::is_integral_v<detail::value_of<Out>>)
    HEDDLE_REQUIRE(
        sorted.extent(0) <= static_cast<std::size_t>(std::numeric_limits<detail::value_of<Out>>::max()),
        "the elements of lower_bound's output are too narrow for its positions.",
        heddle::detail::fail("algorithms::lower_bound: the elements of \"%s\" are too narrow for positions up to %zu.",
                             positions.allocation().label(), sorted.extent(0)));
  detail::for_indices("heddle::algorithms::lower_bound", exec, detail::checked_length(exec, values, sorted, positions),
                      heddle::detail::TransformPoints<detail::LowerBound<Sorted, Compare>, Out, Values>{
                          {sorted, less}, positions, {{values}}});
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(mismatch)
HEDDLE_ON_DEFAULT_QUEUE(equal)
HEDDLE_ON_DEFAULT_QUEUE(lexicographical_compare)
HEDDLE_ON_DEFAULT_QUEUE(is_sorted_until)
HEDDLE_ON_DEFAULT_QUEUE(is_sorted)
HEDDLE_ON_DEFAULT_QUEUE(is_partitioned)
HEDDLE_ON_DEFAULT_QUEUE(partition_point)
HEDDLE_ON_DEFAULT_QUEUE(lower_bound)
///@}

}  // namespace heddle::algorithms
