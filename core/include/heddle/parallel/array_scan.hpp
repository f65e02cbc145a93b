// A scan of arrays whose length is known only at run time. One pass sums each block of the range, the sums are scanned
// in a tree, and a second pass runs each block from its prefix. The blocks depend on the count and the array's size
// alone, so the result is reproducible.
#pragma once
#include <heddle/parallel/array_reduction.hpp>

namespace heddle::detail {

/// Runs each block from the array in its slot, which only the first pass initialises.
template <class Slots, class Range>
struct ScanArrayBlocks {
  Slots slots;
  Range range;
  Index blocks;
  bool is_final;

  HEDDLE_FUNCTION void operator()(Index block) const {
    if (!is_final) slots.init(slots.slot(block));
    const Interval share = detail::share_of(range.size(), block, blocks);
    for (Index k = share.begin; k < share.end; ++k) Range::call(slots, range.point_at(k), slots.slot(block), is_final);
  }
};

/// Joins the slots of each group into one.
template <class Slots, class T = typename Slots::T>
struct SumArrayGroups {
  Slots slots;
  Index count;
  T* sums;

  HEDDLE_FUNCTION void operator()(Index group) const {
    T* const sum = sums + group * slots.length;
    slots.init(sum);
    for (Index k = group * array_fan_in; k < heddle::min(count, (group + 1) * array_fan_in); ++k)
      slots.join(sum, slots.slot(k));
  }
};

/// Gives each slot the join of all before it, from its group's prefix. With no prefixes there is one group.
template <class Slots, class T = typename Slots::T>
struct SpreadArrayPrefixes {
  Slots slots;
  Index count;
  const T* group_prefixes;
  T* prefixes;

  HEDDLE_FUNCTION void operator()(Index group) const {
    const Index first = group * array_fan_in;
    // As a branch within the loop, the first slot hangs nvcc 12.6.
    T* prefix = prefixes + first * slots.length;
    slots.init(prefix);
    if (group_prefixes != nullptr) slots.join(prefix, group_prefixes + group * slots.length);
    for (Index k = first + 1; k < heddle::min(count, first + array_fan_in); ++k) {
      prefix += slots.length;
      slots.init(prefix);
      slots.join(prefix, prefix - slots.length);
      slots.join(prefix, slots.slot(k - 1));
    }
  }
};

/// The exclusive scan of `count` slots.
template <class Queue, class Slots, class T>
void scan_slots(const Queue& queue, const Slots& slots, Index count, T* prefixes) {
  const Index groups = ceil_div(count, array_fan_in);
  const Workspace<Queue, T> above(queue, groups > 1 ? 2 * groups * slots.length : 0);
  T* const group_prefixes = groups > 1 ? above.data() + groups * slots.length : nullptr;
  if (groups > 1) {
    dispatch::for_each(queue, range_of(groups), SumArrayGroups<Slots>{slots, count, above.data()});
    detail::scan_slots(queue, Slots{slots.body, slots.length, above.data()}, groups, group_prefixes);
  }
  dispatch::for_each(queue, range_of(groups), SpreadArrayPrefixes<Slots>{slots, count, group_prefixes, prefixes});
}

template <class Policy, class Body, class... Total>
void scan_array(const Policy& policy, const Body& body, Total&... total) {
  using Queue = typename Policy::execution_space;
  using Slots = ArraySlotsFor<Policy, Body>;
  using T = typename Slots::T;
  const Queue& queue = policy.space();
  const Index length = detail::array_length(body);
  const Destination<T> destination = detail::array_destination<Queue, T>(queue, total..., length);
  const Index bytes = length * static_cast<Index>(sizeof(T));
  const auto range = Signature<Policy, Body, T*, bool>::checked_box(policy);
  const Index blocks = heddle::clamp<Index>(range.size() / heddle::max<Index>(length, 16), 1, most_array_slots(bytes));

  const Workspace<Queue, T> storage(queue, 2 * blocks * length);
  const Slots sums{body, length, storage.data()}, running{body, length, sums.slot(blocks)};
  using Pass = ScanArrayBlocks<Slots, std::remove_const_t<decltype(range)>>;
  dispatch::for_each(queue, range_of(blocks), Pass{sums, range, blocks, false});
  detail::scan_slots(queue, sums, blocks, running.data);
  dispatch::for_each(queue, range_of(blocks), Pass{running, range, blocks, true});
  detail::deliver_array(queue, destination, running.slot(blocks - 1), bytes);
}

}  // namespace heddle::detail
