// Kokkos's names for heddle::algorithms. They take a team, or a queue and perhaps a label, and wait for the queue.
#pragma once
#include <Kokkos_Core.hpp>
#include <heddle_kokkos/std_algorithms.hpp>
#include <std_algorithms/Kokkos_BeginEnd.hpp>

namespace heddle::Experimental {

namespace adapted {

template <class Queue>
struct WaitAtEnd {
  const Queue& queue;
  int exceptions = std::uncaught_exceptions();
  // A second exception, on top of one that the call has thrown, would end the program.
  ~WaitAtEnd() noexcept(false) {
    if (std::uncaught_exceptions() == exceptions) queue.fence();
  }
};

}  // namespace adapted

#define HEDDLE_STD_ALGORITHM(name)                                                           \
  template <heddle::detail::TeamHandle Team, class... Arguments>                             \
  HEDDLE_FUNCTION auto name(const Team& team, const Arguments&... arguments) {               \
    return adapted::name(team, arguments...);                                                \
  }                                                                                          \
  template <ExecutionSpace Queue, class... Arguments>                                        \
  auto name(const Queue& queue, const Arguments&... arguments) {                             \
    const adapted::WaitAtEnd<Queue> wait{queue};                                             \
    return adapted::name(queue, arguments...);                                               \
  }                                                                                          \
  template <ExecutionSpace Queue, class... Arguments>                                        \
  auto name(std::string_view label, const Queue& queue, const Arguments&... arguments) {     \
    const heddle::detail::Operation operation(heddle::detail::Activity::loop, label, queue); \
    return Experimental::name(queue, arguments...);                                          \
  }

HEDDLE_STD_ALGORITHM(adjacent_difference)
HEDDLE_STD_ALGORITHM(adjacent_find)
HEDDLE_STD_ALGORITHM(all_of)
HEDDLE_STD_ALGORITHM(any_of)
HEDDLE_STD_ALGORITHM(copy)
HEDDLE_STD_ALGORITHM(copy_backward)
HEDDLE_STD_ALGORITHM(copy_if)
HEDDLE_STD_ALGORITHM(copy_n)
HEDDLE_STD_ALGORITHM(count)
HEDDLE_STD_ALGORITHM(count_if)
HEDDLE_STD_ALGORITHM(equal)
HEDDLE_STD_ALGORITHM(exclusive_scan)
HEDDLE_STD_ALGORITHM(fill)
HEDDLE_STD_ALGORITHM(fill_n)
HEDDLE_STD_ALGORITHM(find)
HEDDLE_STD_ALGORITHM(find_end)
HEDDLE_STD_ALGORITHM(find_first_of)
HEDDLE_STD_ALGORITHM(find_if)
HEDDLE_STD_ALGORITHM(find_if_not)
HEDDLE_STD_ALGORITHM(for_each)
HEDDLE_STD_ALGORITHM(for_each_n)
HEDDLE_STD_ALGORITHM(generate)
HEDDLE_STD_ALGORITHM(generate_n)
HEDDLE_STD_ALGORITHM(inclusive_scan)
HEDDLE_STD_ALGORITHM(is_partitioned)
HEDDLE_STD_ALGORITHM(is_sorted)
HEDDLE_STD_ALGORITHM(is_sorted_until)
HEDDLE_STD_ALGORITHM(lexicographical_compare)
HEDDLE_STD_ALGORITHM(max_element)
HEDDLE_STD_ALGORITHM(min_element)
HEDDLE_STD_ALGORITHM(minmax_element)
HEDDLE_STD_ALGORITHM(mismatch)
HEDDLE_STD_ALGORITHM(move)
HEDDLE_STD_ALGORITHM(move_backward)
HEDDLE_STD_ALGORITHM(none_of)
HEDDLE_STD_ALGORITHM(partition_copy)
HEDDLE_STD_ALGORITHM(partition_point)
HEDDLE_STD_ALGORITHM(reduce)
HEDDLE_STD_ALGORITHM(remove)
HEDDLE_STD_ALGORITHM(remove_copy)
HEDDLE_STD_ALGORITHM(remove_copy_if)
HEDDLE_STD_ALGORITHM(remove_if)
HEDDLE_STD_ALGORITHM(replace)
HEDDLE_STD_ALGORITHM(replace_copy)
HEDDLE_STD_ALGORITHM(replace_copy_if)
HEDDLE_STD_ALGORITHM(replace_if)
HEDDLE_STD_ALGORITHM(reverse)
HEDDLE_STD_ALGORITHM(reverse_copy)
HEDDLE_STD_ALGORITHM(rotate)
HEDDLE_STD_ALGORITHM(rotate_copy)
HEDDLE_STD_ALGORITHM(search)
HEDDLE_STD_ALGORITHM(search_n)
HEDDLE_STD_ALGORITHM(shift_left)
HEDDLE_STD_ALGORITHM(shift_right)
HEDDLE_STD_ALGORITHM(swap_ranges)
HEDDLE_STD_ALGORITHM(transform)
HEDDLE_STD_ALGORITHM(transform_exclusive_scan)
HEDDLE_STD_ALGORITHM(transform_inclusive_scan)
HEDDLE_STD_ALGORITHM(transform_reduce)
HEDDLE_STD_ALGORITHM(unique)
HEDDLE_STD_ALGORITHM(unique_copy)

#undef HEDDLE_STD_ALGORITHM

/// Swaps two elements from the host, wherever they are, and waits.
template <algorithms::AnyIterator First, algorithms::AnyIterator Second>
void iter_swap(const First& first, const Second& second) {
  const auto element = first.until(first + 1);
  Experimental::swap_ranges(heddle::detail::queue_for(element), element, second.until(second + 1));
}

}  // namespace heddle::Experimental
