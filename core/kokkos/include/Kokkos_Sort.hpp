#pragma once
#include <Kokkos_Core.hpp>
#include <Kokkos_NestedSort.hpp>
#include <heddle/sort.hpp>
#include <std_algorithms/Kokkos_BeginEnd.hpp>

namespace heddle {

template <class DataType, class... Properties>
class DynamicView;

/// Sorts the elements [begin, end), in a copy that is in one piece.
template <ExecutionSpace Queue, class... Properties>
void sort(const Queue& queue, const DynamicView<Properties...>& view, std::size_t begin, std::size_t end) {
  const auto first = static_cast<Index>(begin), last = static_cast<Index>(end);
  if (begin > end || end > view.size())
    detail::fail_slice(view.label().c_str(), 0, first, last, static_cast<Index>(view.size()));
  const View<typename DynamicView<Properties...>::value_type*, Queue> joined(heddle::view_alloc(queue, view.label()),
                                                                             last - first);
  const auto place_of = [&](const auto& run, Index start) {
    return heddle::subview(joined, pair<Index, Index>(start - first, start - first + run.size()));
  };
  view.for_each_run(first, last,
                    [&](const auto& run, Index start) { heddle::deep_copy(queue, place_of(run, start), run); });
  heddle::sort(queue, joined);
  view.for_each_run(first, last,
                    [&](const auto& run, Index start) { heddle::deep_copy(queue, run, place_of(run, start)); });
}
template <class... Properties>
void sort(const DynamicView<Properties...>& view, std::size_t begin, std::size_t end) {
  const typename DynamicView<Properties...>::execution_space queue;
  detail::run_fenced(queue, [&] { heddle::sort(queue, view, begin, end); });
}

namespace Experimental {
using heddle::sort_by_key;
}

}  // namespace heddle
