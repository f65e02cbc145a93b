// The algorithms that find an element or a run of them. Each gives the view's length if there is none.
#pragma once
#include <heddle/algorithms/sequence.hpp>

namespace heddle::algorithms {
namespace detail {

/// For a pattern that is not empty. Most places fail on its first element, which a loop over them keeps at hand.
template <class V, class Pattern, class Same>
struct PatternStarts {
  V view;
  Pattern pattern;
  Same same;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION bool operator()(Index i) const {
    if (!same(view(i), pattern(0))) [[likely]]
      return false;
    for (Index k = 1; k < static_cast<Index>(pattern.extent(0)); ++k)
      if (!same(view(i + k), pattern(k))) return false;
    return true;
  }
};

/// Only a run's first element looks along it, so the work does not grow with `count`.
template <class Test>
struct LongRunStarts {
  Test test;
  Index count;

  HEDDLE_FUNCTION bool operator()(Index i) const {
    if (!test(i) || (i > 0 && test(i - 1))) return false;
    for (Index k = 1; k < count; ++k)
      if (!test(i + k)) return false;
    return true;
  }
};

template <class Choices, class Same>
struct IsAmong {
  Choices choices;
  Same same;

  HEDDLE_CALLS_USER_CODE
  template <class T>
  HEDDLE_FUNCTION bool operator()(T&& value) const {
    for (Index k = 0; k < static_cast<Index>(choices.extent(0)); ++k)
      if (same(value, choices(k))) return true;
    return false;
  }
};

}  // namespace detail

/// Returns the position of the first element that satisfies `predicate`, or else the view's length. The time taken
/// grows with that position, not with the length. `predicate` may be called on later elements too.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION Index find_if(const Exec& exec, const V& view, const Predicate& predicate) {
  return detail::first_match("heddle::algorithms::find_if", exec, 0, detail::checked_length(exec, view),
                             detail::Satisfies<Predicate, V>{predicate, view});
}

/// Returns the position of the first element that does not satisfy `predicate`, or else the view's length.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION Index find_if_not(const Exec& exec, const V& view, const Predicate& predicate) {
  return algorithms::find_if(exec, view, detail::Not<Predicate>{predicate});
}

/// Returns the position of the first element that equals `value`, or else the view's length.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T>
HEDDLE_FUNCTION Index find(const Exec& exec, const V& view, const T& value) {
  return algorithms::find_if(exec, view, detail::ComparedWith<T>{value, {}});
}

/// Returns whether some element satisfies `predicate`. It is false for an empty view.
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION bool any_of(const Exec& exec, const V& view, const Predicate& predicate) {
  return algorithms::find_if(exec, view, predicate) < static_cast<Index>(view.extent(0));
}

/// Returns whether no element satisfies `predicate`. It is true for an empty view.
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION bool none_of(const Exec& exec, const V& view, const Predicate& predicate) {
  return !algorithms::any_of(exec, view, predicate);
}

/// Returns whether every element satisfies `predicate`. It is true for an empty view.
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION bool all_of(const Exec& exec, const V& view, const Predicate& predicate) {
  return algorithms::find_if_not(exec, view, predicate) == static_cast<Index>(view.extent(0));
}

/// Returns the position of the first element that is the same as one of `choices`, or else the view's length.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, detail::Sequence Choices, class Same = Equal>
HEDDLE_FUNCTION Index find_first_of(const Exec& exec, const V& view, const Choices& choices, const Same& same = {}) {
  detail::checked_length(exec, choices);
  return algorithms::find_if(exec, view, detail::IsAmong<Choices, Same>{choices, same});
}

/// Returns the first `i` for which `same(view(i), view(i + 1))`, or else the view's length.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Same = Equal>
HEDDLE_FUNCTION Index adjacent_find(const Exec& exec, const V& view, const Same& same = {}) {
  const Index pairs = detail::checked_length(exec, view) - 1;
  const Index first = detail::first_match("heddle::algorithms::adjacent_find", exec, 0, pairs,
                                          detail::AppliedToPair<Same, V, detail::From<V>>{same, view, {view, 1}});
  return first < pairs ? first : pairs + 1;
}

/// Returns the position at which `pattern` first occurs, or else the view's length. An empty pattern occurs at 0.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, detail::Sequence Pattern, class Same = Equal>
HEDDLE_FUNCTION Index search(const Exec& exec, const V& view, const Pattern& pattern, const Same& same = {}) {
  const Index length = detail::checked_length(exec, view);
  const Index starts = length - detail::checked_length(exec, pattern) + 1;
  if (pattern.extent(0) == 0) return 0;
  const Index first = detail::first_match("heddle::algorithms::search", exec, 0, starts,
                                          detail::PatternStarts<V, Pattern, Same>{view, pattern, same});
  return first < starts ? first : length;
}

/// Returns the position at which `pattern` last occurs, or else the view's length. An empty pattern occurs at the
/// view's end.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, detail::Sequence Pattern, class Same = Equal>
HEDDLE_FUNCTION Index find_end(const Exec& exec, const V& view, const Pattern& pattern, const Same& same = {}) {
  const Index length = detail::checked_length(exec, view);
  const Index starts = length - detail::checked_length(exec, pattern) + 1;
  if (pattern.extent(0) == 0) return length;
  const Index from_last =
      detail::first_match("heddle::algorithms::find_end", exec, 0, starts,
                          detail::Backwards<detail::PatternStarts<V, Pattern, Same>>{{view, pattern, same}, starts});
  return from_last < starts ? starts - 1 - from_last : length;
}

/// Returns the start of the first run of `count` elements that are the same as `value`, or else the view's length. It
/// is 0 if `count` is not positive.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T, class Same = Equal>
HEDDLE_FUNCTION Index search_n(const Exec& exec, const V& view, Index count, const T& value, const Same& same = {}) {
  using Test = detail::Satisfies<detail::ComparedWith<T, Same>, V>;
  const Index length = detail::checked_length(exec, view);
  if (count <= 0) return 0;
  const Index starts = length - count + 1;
  const Index first = detail::first_match("heddle::algorithms::search_n", exec, 0, starts,
                                          detail::LongRunStarts<Test>{{{value, same}, view}, count});
  return first < starts ? first : length;
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(find_if)
HEDDLE_ON_DEFAULT_QUEUE(find_if_not)
HEDDLE_ON_DEFAULT_QUEUE(find)
HEDDLE_ON_DEFAULT_QUEUE(any_of)
HEDDLE_ON_DEFAULT_QUEUE(none_of)
HEDDLE_ON_DEFAULT_QUEUE(all_of)
HEDDLE_ON_DEFAULT_QUEUE(find_first_of)
HEDDLE_ON_DEFAULT_QUEUE(adjacent_find)
HEDDLE_ON_DEFAULT_QUEUE(search)
HEDDLE_ON_DEFAULT_QUEUE(find_end)
HEDDLE_ON_DEFAULT_QUEUE(search_n)
///@}

}  // namespace heddle::algorithms
