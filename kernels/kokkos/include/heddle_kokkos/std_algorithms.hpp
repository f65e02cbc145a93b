// Kokkos's arguments and results for heddle::algorithms. A pair of iterators becomes a view, a lone iterator the rest
// of its view, and a position an iterator.
#pragma once
#include <heddle/algorithms.hpp>
#include <heddle/algorithms/iterator.hpp>

namespace heddle::Experimental::adapted {

namespace own = heddle::algorithms;
using own::AnyIterator;

/// The view from an iterator on. Anything else is left as it is.
template <class Argument>
HEDDLE_FUNCTION decltype(auto) rest_of_view(const Argument& argument) {
  if constexpr (AnyIterator<Argument>)
    return argument.until_end();
  else
    return argument;
}

template <class V>
HEDDLE_FUNCTION Index length_of(const V& view) {
  return static_cast<Index>(view.extent(0));
}

/// `count` elements from `first`. Kokkos lets a view be longer than it needs to be.
template <class V>
HEDDLE_FUNCTION auto slice(const V& view, Index first, Index count) {
  HEDDLE_REQUIRE(count <= adapted::length_of(view), "an algorithm needs more elements than its view has.",
                 heddle::detail::fail("an algorithm needs %lld elements of view \"%s\", which has only %zu.",
                                      static_cast<long long>(count), view.allocation().label(), view.extent(0)));
  return heddle::subview(view, pair<Index, Index>(first, first + count));
}
template <class V, class In>
HEDDLE_FUNCTION auto front_for(const V& view, const In& in) {
  return adapted::slice(view, 0, adapted::length_of(in));
}
template <class V, class In>
HEDDLE_FUNCTION auto back_for(const V& view, const In& in) {
  return adapted::slice(view, adapted::length_of(view) - adapted::length_of(in), adapted::length_of(in));
}

// The forms that take iterators, each in terms of the form that takes views.

#define HEDDLE_TAKES_RANGE(name)                                                                      \
  template <AnyIterator It>                                                                           \
  HEDDLE_FUNCTION auto name(const auto& exec, const It& first, const It& last, const auto&... rest) { \
    return adapted::name(exec, first.until(last), adapted::rest_of_view(rest)...);                    \
  }
#define HEDDLE_TAKES_TWO_RANGES(name)                                                                    \
  template <AnyIterator It, AnyIterator Other>                                                           \
  HEDDLE_FUNCTION auto name(const auto& exec, const It& first, const It& last, const Other& other_first, \
                            const Other& other_last, const auto&... rest) {                              \
    return adapted::name(exec, first.until(last), other_first.until(other_last), rest...);               \
  }
/// The second range is as long as the first.
#define HEDDLE_TAKES_RANGE_AND_START(name)                                                         \
  template <AnyIterator It, AnyIterator Other, class... Rest>                                      \
    requires(!(AnyIterator<Rest> || ...))                                                          \
  HEDDLE_FUNCTION auto name(const auto& exec, const It& first, const It& last, const Other& other, \
                            const Rest&... rest) {                                                 \
    return adapted::name(exec, first.until(last), other.until(other + (last - first)), rest...);   \
  }
#define HEDDLE_TAKES_RANGE_AND_END(name)                                                                           \
  template <AnyIterator It>                                                                                        \
  HEDDLE_FUNCTION auto name(const auto& exec, const It& first, const It& last, const AnyIterator auto& out_last) { \
    return adapted::name(exec, first.until(last), out_last.since_begin());                                         \
  }

// The forms that take views, by what they return.

#define HEDDLE_RETURNS_VALUE(name, takes)                                                      \
  HEDDLE_FUNCTION auto name(const auto& exec, const AnyView auto& view, const auto&... rest) { \
    return own::name(exec, view, rest...);                                                     \
  }                                                                                            \
  HEDDLE_TAKES_##takes(name)
#define HEDDLE_RETURNS_PLACE(name, takes)                                                      \
  HEDDLE_FUNCTION auto name(const auto& exec, const AnyView auto& view, const auto&... rest) { \
    return own::begin(view) + own::name(exec, view, rest...);                                  \
  }                                                                                            \
  HEDDLE_TAKES_##takes(name)
#define HEDDLE_RETURNS_PLACE_IN_OUTPUT(name)                                                                  \
  HEDDLE_FUNCTION auto name(const auto& exec, const AnyView auto& in, const auto& out, const auto&... rest) { \
    return own::begin(out) + own::name(exec, in, out, rest...);                                               \
  }                                                                                                           \
  HEDDLE_TAKES_RANGE(name)
#define HEDDLE_RETURNS_END_OF_OUTPUT(name, own_name)                                                          \
  HEDDLE_FUNCTION auto name(const auto& exec, const AnyView auto& in, const auto& out, const auto&... rest) { \
    own::own_name(exec, in, adapted::front_for(out, in), rest...);                                            \
    return own::begin(out) + adapted::length_of(in);                                                          \
  }                                                                                                           \
  HEDDLE_TAKES_RANGE(name)
#define HEDDLE_RETURNS_START_OF_OUTPUT(name, own_name)                                   \
  HEDDLE_FUNCTION auto name(const auto& exec, const AnyView auto& in, const auto& out) { \
    own::own_name(exec, in, adapted::back_for(out, in));                                 \
    return own::end(out) - adapted::length_of(in);                                       \
  }                                                                                      \
  HEDDLE_TAKES_RANGE_AND_END(name)
/// For a view or an iterator. A negative count is zero.
#define HEDDLE_RETURNS_END_OF_COUNT(name)                                                                 \
  HEDDLE_FUNCTION auto name##_n(const auto& exec, const auto& start, Index count, const auto& argument) { \
    const auto& view = adapted::rest_of_view(start);                                                      \
    own::name(exec, adapted::slice(view, 0, heddle::max<Index>(count, 0)), argument);                     \
    return own::begin(view) + heddle::max<Index>(count, 0);                                               \
  }

// Those that fit no such form, or have one more.

HEDDLE_FUNCTION auto transform(const auto& exec, const AnyView auto& first, const auto& second, const auto& out,
                               const auto& f) {
  own::transform(exec, first, adapted::front_for(second, first), adapted::front_for(out, first), f);
  return own::begin(out) + adapted::length_of(first);
}

HEDDLE_FUNCTION auto transform_reduce(const auto& exec, const AnyView auto& first, const AnyView auto& second,
                                      const auto&... rest) {
  return own::transform_reduce(exec, first, adapted::front_for(second, first), rest...);
}

HEDDLE_FUNCTION auto minmax_element(const auto& exec, const AnyView auto& view, const auto&... less) {
  const pair<Index, Index> places = own::minmax_element(exec, view, less...);
  return heddle::make_pair(own::begin(view) + places.first, own::begin(view) + places.second);
}
HEDDLE_TAKES_RANGE(minmax_element)

HEDDLE_FUNCTION auto mismatch(const auto& exec, const AnyView auto& first, const auto& second, const auto&... same) {
  const Index place = own::mismatch(exec, first, second, same...);
  return heddle::make_pair(own::begin(first) + place, own::begin(second) + place);
}
HEDDLE_TAKES_TWO_RANGES(mismatch)

HEDDLE_FUNCTION auto partition_copy(const auto& exec, const AnyView auto& in, const auto& chosen, const auto& others,
                                    const auto& predicate) {
  const Index count = own::partition_copy(exec, in, chosen, others, predicate);
  return heddle::make_pair(own::begin(chosen) + count, own::begin(others) + (adapted::length_of(in) - count));
}
HEDDLE_TAKES_RANGE(partition_copy)

HEDDLE_FUNCTION auto shift_left(const auto& exec, const AnyView auto& view, Index places) {
  own::shift_left(exec, view, places);
  return own::end(view) - heddle::min(places, adapted::length_of(view));
}
HEDDLE_TAKES_RANGE(shift_left)

HEDDLE_FUNCTION auto shift_right(const auto& exec, const AnyView auto& view, Index places) {
  own::shift_right(exec, view, places);
  return own::begin(view) + heddle::min(places, adapted::length_of(view));
}
HEDDLE_TAKES_RANGE(shift_right)

HEDDLE_FUNCTION auto rotate(const auto& exec, const AnyView auto& view, Index middle) {
  own::rotate(exec, view, middle);
  return own::end(view) - middle;
}
template <AnyIterator It>
HEDDLE_FUNCTION auto rotate(const auto& exec, const It& first, const It& middle, const It& last) {
  return adapted::rotate(exec, first.until(last), middle - first);
}

HEDDLE_FUNCTION auto rotate_copy(const auto& exec, const AnyView auto& in, Index middle, const auto& out) {
  own::rotate_copy(exec, in, middle, adapted::front_for(out, in));
  return own::begin(out) + adapted::length_of(in);
}
template <AnyIterator It>
HEDDLE_FUNCTION auto rotate_copy(const auto& exec, const It& first, const It& middle, const It& last, const auto& out) {
  return adapted::rotate_copy(exec, first.until(last), middle - first, out.until_end());
}

HEDDLE_RETURNS_VALUE(all_of, RANGE)
HEDDLE_RETURNS_VALUE(any_of, RANGE)
HEDDLE_RETURNS_VALUE(count, RANGE)
HEDDLE_RETURNS_VALUE(count_if, RANGE)
HEDDLE_RETURNS_VALUE(fill, RANGE)
HEDDLE_RETURNS_VALUE(for_each, RANGE)
HEDDLE_RETURNS_VALUE(generate, RANGE)
HEDDLE_RETURNS_VALUE(is_partitioned, RANGE)
HEDDLE_RETURNS_VALUE(is_sorted, RANGE)
HEDDLE_RETURNS_VALUE(none_of, RANGE)
HEDDLE_RETURNS_VALUE(reduce, RANGE)
HEDDLE_RETURNS_VALUE(replace, RANGE)
HEDDLE_RETURNS_VALUE(replace_if, RANGE)
HEDDLE_RETURNS_VALUE(reverse, RANGE)
HEDDLE_RETURNS_VALUE(transform_reduce, RANGE)
HEDDLE_RETURNS_VALUE(equal, TWO_RANGES)
HEDDLE_TAKES_RANGE_AND_START(equal)
HEDDLE_RETURNS_VALUE(lexicographical_compare, TWO_RANGES)
HEDDLE_RETURNS_PLACE(adjacent_find, RANGE)
HEDDLE_RETURNS_PLACE(find, RANGE)
HEDDLE_RETURNS_PLACE(find_if, RANGE)
HEDDLE_RETURNS_PLACE(find_if_not, RANGE)
HEDDLE_RETURNS_PLACE(is_sorted_until, RANGE)
HEDDLE_RETURNS_PLACE(max_element, RANGE)
HEDDLE_RETURNS_PLACE(min_element, RANGE)
HEDDLE_RETURNS_PLACE(remove, RANGE)
HEDDLE_RETURNS_PLACE(remove_if, RANGE)
HEDDLE_RETURNS_PLACE(search_n, RANGE)
HEDDLE_RETURNS_PLACE(unique, RANGE)
HEDDLE_RETURNS_PLACE(find_end, TWO_RANGES)
HEDDLE_RETURNS_PLACE(find_first_of, TWO_RANGES)
HEDDLE_RETURNS_PLACE(search, TWO_RANGES)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(copy_if)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(remove_copy)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(remove_copy_if)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(unique_copy)
HEDDLE_RETURNS_END_OF_OUTPUT(adjacent_difference, adjacent_difference)
HEDDLE_RETURNS_END_OF_OUTPUT(copy, copy_overlapping)
HEDDLE_RETURNS_END_OF_OUTPUT(exclusive_scan, exclusive_scan)
HEDDLE_RETURNS_END_OF_OUTPUT(inclusive_scan, inclusive_scan)
HEDDLE_RETURNS_END_OF_OUTPUT(move, move)
HEDDLE_RETURNS_END_OF_OUTPUT(replace_copy, replace_copy)
HEDDLE_RETURNS_END_OF_OUTPUT(replace_copy_if, replace_copy_if)
HEDDLE_RETURNS_END_OF_OUTPUT(reverse_copy, reverse_copy)
HEDDLE_RETURNS_END_OF_OUTPUT(swap_ranges, swap_ranges)
HEDDLE_RETURNS_END_OF_OUTPUT(transform, transform)
HEDDLE_RETURNS_END_OF_OUTPUT(transform_exclusive_scan, transform_exclusive_scan)
HEDDLE_RETURNS_END_OF_OUTPUT(transform_inclusive_scan, transform_inclusive_scan)
HEDDLE_RETURNS_START_OF_OUTPUT(copy_backward, copy_overlapping)
HEDDLE_RETURNS_START_OF_OUTPUT(move_backward, move)
HEDDLE_RETURNS_END_OF_COUNT(fill)
HEDDLE_RETURNS_END_OF_COUNT(for_each)
HEDDLE_RETURNS_END_OF_COUNT(generate)

/// No bisection, as Kokkos's also takes a view that is not partitioned.
HEDDLE_FUNCTION auto partition_point(const auto& exec, const auto&... arguments) {
  return adapted::find_if_not(exec, arguments...);
}

HEDDLE_FUNCTION auto copy_n(const auto& exec, const auto& in, Index count, const auto& out) {
  return adapted::copy(exec, adapted::slice(adapted::rest_of_view(in), 0, heddle::max<Index>(count, 0)),
                       adapted::rest_of_view(out));
}

#undef HEDDLE_TAKES_RANGE
#undef HEDDLE_TAKES_TWO_RANGES
#undef HEDDLE_TAKES_RANGE_AND_START
#undef HEDDLE_TAKES_RANGE_AND_END
#undef HEDDLE_RETURNS_VALUE
#undef HEDDLE_RETURNS_PLACE
#undef HEDDLE_RETURNS_PLACE_IN_OUTPUT
#undef HEDDLE_RETURNS_END_OF_OUTPUT
#undef HEDDLE_RETURNS_START_OF_OUTPUT
#undef HEDDLE_RETURNS_END_OF_COUNT

}  // namespace heddle::Experimental::adapted
