// Kokkos's names for heddle::algorithms. They take a label, views or iterators, return iterators, and wait.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/algorithms.hpp>
#include <heddle/algorithms/iterator.hpp>

namespace heddle::Experimental {

using algorithms::begin, algorithms::cbegin, algorithms::cend, algorithms::distance, algorithms::end;

namespace with_views {

namespace own = heddle::algorithms;

/// The view from an iterator on. Anything else is left as it is.
template <class T, class Space>
auto rest_of_view(const own::Iterator<T, Space>& first) {
  return first.until_end();
}
template <class Other>
const Other& rest_of_view(const Other& other) {
  return other;
}

/// Kokkos lets an output be longer than it needs to be.
template <class Out, class In>
auto as_long_as(const Out& out, const In& in) {
  if (out.extent(0) < in.extent(0))
    heddle::detail::fail("an algorithm needs %zu elements of view \"%s\", which has only %zu.", in.extent(0),
                         out.allocation().label(), out.extent(0));
  return heddle::subview(out, pair<std::size_t, std::size_t>(0, in.extent(0)));
}

#define HEDDLE_RETURNS_VALUE(name) \
  auto name(const auto& queue, const auto&... arguments) { return own::name(queue, arguments...); }
#define HEDDLE_RETURNS_PLACE_IN_FIRST(name)                             \
  auto name(const auto& queue, const auto& view, const auto&... rest) { \
    return own::begin(view) + own::name(queue, view, rest...);          \
  }
#define HEDDLE_RETURNS_PLACE_IN_OUTPUT(name)                                           \
  auto name(const auto& queue, const auto& in, const auto& out, const auto&... rest) { \
    return own::begin(out) + own::name(queue, in, out, rest...);                       \
  }
#define HEDDLE_RETURNS_END_OF_OUTPUT(name)                                             \
  auto name(const auto& queue, const auto& in, const auto& out, const auto&... rest) { \
    own::name(queue, in, with_views::as_long_as(out, in), rest...);                    \
    return own::begin(out) + in.extent(0);                                             \
  }

HEDDLE_RETURNS_VALUE(fill)
HEDDLE_RETURNS_VALUE(reverse)
HEDDLE_RETURNS_VALUE(reduce)
HEDDLE_RETURNS_VALUE(count_if)
HEDDLE_RETURNS_VALUE(transform_reduce)
HEDDLE_RETURNS_PLACE_IN_FIRST(find_if)
HEDDLE_RETURNS_PLACE_IN_FIRST(min_element)
HEDDLE_RETURNS_PLACE_IN_FIRST(max_element)
HEDDLE_RETURNS_PLACE_IN_FIRST(unique)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(copy_if)
HEDDLE_RETURNS_PLACE_IN_OUTPUT(unique_copy)
HEDDLE_RETURNS_END_OF_OUTPUT(copy)
HEDDLE_RETURNS_END_OF_OUTPUT(transform)
HEDDLE_RETURNS_END_OF_OUTPUT(inclusive_scan)
HEDDLE_RETURNS_END_OF_OUTPUT(exclusive_scan)

#undef HEDDLE_RETURNS_VALUE
#undef HEDDLE_RETURNS_PLACE_IN_FIRST
#undef HEDDLE_RETURNS_PLACE_IN_OUTPUT
#undef HEDDLE_RETURNS_END_OF_OUTPUT

auto transform(const auto& queue, const auto& first, const auto& second, const auto& out, const auto& f) {
  own::transform(queue, first, with_views::as_long_as(second, first), with_views::as_long_as(out, first), f);
  return own::begin(out) + first.extent(0);
}

template <AnyView Second>
auto transform_reduce(const auto& queue, const auto& first, const Second& second, const auto&... rest) {
  return own::transform_reduce(queue, first, with_views::as_long_as(second, first), rest...);
}

template <class Queue>
struct WaitAtEnd {
  const Queue& queue;
  int exceptions = std::uncaught_exceptions();
  // A second exception, on top of one that the call has thrown, would end the program.
  ~WaitAtEnd() noexcept(false) {
    if (std::uncaught_exceptions() == exceptions) queue.fence();
  }
};

}  // namespace with_views

#define HEDDLE_STD_ALGORITHM(name)                                                                         \
  template <ExecutionSpace Queue, AnyView V, class... Rest>                                                \
  auto name(const Queue& queue, const V& view, const Rest&... rest) {                                      \
    const with_views::WaitAtEnd<Queue> wait{queue};                                                        \
    return with_views::name(queue, view, with_views::rest_of_view(rest)...);                               \
  }                                                                                                        \
  template <ExecutionSpace Queue, class T, class Space, class... Rest>                                     \
  auto name(const Queue& queue, algorithms::Iterator<T, Space> first, algorithms::Iterator<T, Space> last, \
            const Rest&... rest) {                                                                         \
    return Experimental::name(queue, first.until(last), rest...);                                          \
  }                                                                                                        \
  template <ExecutionSpace Queue, class... Rest>                                                           \
  auto name(std::string_view /*label*/, const Queue& queue, const Rest&... rest) {                         \
    return Experimental::name(queue, rest...);                                                             \
  }

HEDDLE_STD_ALGORITHM(copy)
HEDDLE_STD_ALGORITHM(copy_if)
HEDDLE_STD_ALGORITHM(count_if)
HEDDLE_STD_ALGORITHM(exclusive_scan)
HEDDLE_STD_ALGORITHM(fill)
HEDDLE_STD_ALGORITHM(find_if)
HEDDLE_STD_ALGORITHM(inclusive_scan)
HEDDLE_STD_ALGORITHM(max_element)
HEDDLE_STD_ALGORITHM(min_element)
HEDDLE_STD_ALGORITHM(reduce)
HEDDLE_STD_ALGORITHM(reverse)
HEDDLE_STD_ALGORITHM(transform)
HEDDLE_STD_ALGORITHM(transform_reduce)
HEDDLE_STD_ALGORITHM(unique)
HEDDLE_STD_ALGORITHM(unique_copy)

#undef HEDDLE_STD_ALGORITHM

}  // namespace heddle::Experimental
