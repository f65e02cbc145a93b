// The algorithms that move elements to places that do not depend on their values.
#pragma once
#include <heddle/algorithms/modifying.hpp>

namespace heddle::algorithms {
namespace detail {

/// to(i) = source(i), where a write can land only on what an earlier index reads. A GPU's team goes in rounds, each of
/// which reads before it writes. A CPU's team has one thread to run on, so one member does it all.
HEDDLE_CALLS_USER_CODE
template <class T, class Team, class Source, class To>
HEDDLE_FUNCTION void assign_in_order(const Team& team, Index count, const Source& source, const To& to) {
  const int rank = team.template rank<Across::team>();
  team.team_barrier();
  if constexpr (Team::interleaves) {
    for (Index i = rank; i - rank < count; i += team.template size<Across::team>()) {
      T held{};
      if (i < count) held = source(i);
      team.team_barrier();
      if (i < count) to(i) = std::move(held);
    }
  } else if (rank == 0) {
    for (Index i = 0; i < count; ++i) to(i) = source(i);
  }
  team.team_barrier();
}

template <class Queue, class Source, class Out>
void assign_through_staging(const Queue& queue, const Source& source, const Out& out) {
  HEDDLE_RECORDABLE(queue, detail::assign_through_staging(queue, source, out));
  constexpr const char* label = "heddle::algorithms::move";
  const auto length = static_cast<Index>(out.extent(0));
  const Staging<Queue, value_of<Out>> staging(queue, length);
  using Staged = View<value_of<Out>*, Queue>;
  if constexpr (AnyView<Source>) {
    algorithms::copy(queue, source, staging.view());
    algorithms::copy(queue, staging.view(), out);
  } else {
    detail::for_indices(label, queue, length, Assign<Staged, Source>{staging.view(), source});
    detail::for_indices(label, queue, length, Assign<Out, Moved<Staged>>{out, {staging.view()}});
  }
}

/// out(i) = source(i), where the source reads `in`, as `in` was before the call.
HEDDLE_CALLS_USER_CODE
template <class Exec, class In, class Source, class Out>
HEDDLE_FUNCTION void assign_overlapping(const Exec& exec, const In& in, const Source& source, const Out& out) {
  const Index length = detail::checked_length(exec, in, out);
  detail::require_same_length("move", in, out);
  if (detail::overlap_with_same_stride(in, out)) {
    const void *const from = in.data(), *const to = out.data();
    if (from == to && std::is_same_v<value_of<In>, value_of<Out>>) return;
    if constexpr (!TeamHandle<Exec>)
      detail::assign_through_staging(exec, source, out);
    else if (to <= from)
      detail::assign_in_order<value_of<In>>(exec, length, source, out);
    else
      detail::assign_in_order<value_of<In>>(exec, length, Backwards<Source>{source, length},
                                            Backwards<Out>{out, length});
  } else if constexpr (AnyView<Source>) {
    algorithms::copy(exec, in, out);
  } else {
    detail::require_disjoint<Exec>("move", in, out);
    detail::for_indices("heddle::algorithms::move", exec, length, Assign<Out, Source>{out, source});
  }
}

template <class V>
HEDDLE_FUNCTION void require_middle([[maybe_unused]] const char* algorithm, const V& view, Index middle) {
  HEDDLE_REQUIRE(0 <= middle && middle <= static_cast<Index>(view.extent(0)),
                 "a rotation's middle is outside its view.",
                 heddle::detail::fail("algorithms::%s: the middle is %lld, and view \"%s\" has length %zu.", algorithm,
                                      static_cast<long long>(middle), view.allocation().label(), view.extent(0)));
}

HEDDLE_INLINE_FUNCTION void require_shift([[maybe_unused]] const char* algorithm, Index places) {
  HEDDLE_REQUIRE(places >= 0, "a shift is negative.",
                 heddle::detail::fail("algorithms::%s: the shift is %lld, and must not be negative.", algorithm,
                                      static_cast<long long>(places)));
}

}  // namespace detail

/// Copies `in` to `out`, which may overlap if they have the same stride and size of element. `out` gets what `in` held
/// before the call. Throws Error if their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out>
HEDDLE_FUNCTION void copy_overlapping(const Exec& exec, const In& in, const Out& out) {
  detail::assign_overlapping(exec, in, in, out);
}

/// Move-assigns the elements of `in` to `out`, which may overlap if they have the same stride and size of element.
/// `out` gets what `in` held before the call. Throws Error if their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out>
HEDDLE_FUNCTION void move(const Exec& exec, const In& in, const Out& out) {
  if constexpr (std::is_trivial_v<detail::value_of<In>>)
    detail::assign_overlapping(exec, in, in, out);
  else
    detail::assign_overlapping(exec, in, detail::Moved<In>{in}, out);
}

/// Moves each element `places` towards the front, if it has that far to go. The last `places` elements are not assigned
/// to. Throws Error if `places` is negative.
template <Executor Exec, detail::Sequence V>
HEDDLE_FUNCTION void shift_left(const Exec& exec, const V& view, Index places) {
  const Index length = detail::checked_length(exec, view);
  detail::require_shift("shift_left", places);
  if (places < length)
    algorithms::move(exec, detail::part_of(view, places, length), detail::part_of(view, 0, length - places));
}

/// Moves each element `places` towards the back, if it has that far to go. The first `places` elements are not assigned
/// to. Throws Error if `places` is negative.
template <Executor Exec, detail::Sequence V>
HEDDLE_FUNCTION void shift_right(const Exec& exec, const V& view, Index places) {
  const Index length = detail::checked_length(exec, view);
  detail::require_shift("shift_right", places);
  if (places < length)
    algorithms::move(exec, detail::part_of(view, 0, length - places), detail::part_of(view, places, length));
}

/// Swaps `first(i)` with `second(i)` for each `i`. Throws Error if the lengths differ, or the views overlap without
/// being the same.
template <Executor Exec, detail::Sequence First, detail::Sequence Second>
HEDDLE_FUNCTION void swap_ranges(const Exec& exec, const First& first, const Second& second) {
  detail::require_matching<Exec>("swap_ranges", first, second);
  detail::for_indices("heddle::algorithms::swap_ranges", exec, detail::checked_length(exec, first, second),
                      detail::Swap<First, Second>{first, second});
}

/// Reverses the order of the elements, in place.
template <Executor Exec, detail::Sequence V>
HEDDLE_FUNCTION void reverse(const Exec& exec, const V& view) {
  const Index length = detail::checked_length(exec, view);
  detail::for_indices("heddle::algorithms::reverse", exec, length / 2,
                      detail::Swap<V, detail::Backwards<V>>{view, {view, length}});
}

/// Copies `in` to `out` in reverse order. Throws Error if the views overlap, or their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out>
HEDDLE_FUNCTION void reverse_copy(const Exec& exec, const In& in, const Out& out) {
  const Index length = detail::checked_length(exec, in, out);
  detail::require_same_length("reverse_copy", in, out);
  detail::require_disjoint<Exec>("reverse_copy", in, out);
  detail::for_indices("heddle::algorithms::reverse_copy", exec, length,
                      detail::Assign<Out, detail::Backwards<In>>{out, {in, length}});
}

/// Rotates the elements in place, so that the one at `middle` comes first. It needs no temporary memory. Throws Error
/// if `middle` is negative or greater than the length.
template <Executor Exec, detail::Sequence V>
HEDDLE_FUNCTION void rotate(const Exec& exec, const V& view, Index middle) {
  const Index length = detail::checked_length(exec, view);
  detail::require_middle("rotate", view, middle);
  if (middle == 0 || middle == length) return;
  algorithms::reverse(exec, detail::part_of(view, 0, middle));
  algorithms::reverse(exec, detail::part_of(view, middle, length));
  algorithms::reverse(exec, detail::part_of(view, 0, length));
}

/// Copies the elements of `in` from `middle` on to `out`, and after them those before `middle`. Throws Error if
/// `middle` is negative or greater than the length, if the views overlap, or if their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out>
HEDDLE_FUNCTION void rotate_copy(const Exec& exec, const In& in, Index middle, const Out& out) {
  const Index length = detail::checked_length(exec, in, out);
  detail::require_middle("rotate_copy", in, middle);
  detail::require_same_length("rotate_copy", in, out);
  detail::require_disjoint<Exec>("rotate_copy", in, out);
  constexpr Index worth_two_launches = 1 << 18;
  if (length < worth_two_launches)
    return detail::for_indices("heddle::algorithms::rotate_copy", exec, length,
                               detail::Assign<Out, detail::Rotated<In>>{out, {in, middle, length}});
  algorithms::copy(exec, detail::part_of(in, middle, length), detail::part_of(out, 0, length - middle));
  algorithms::copy(exec, detail::part_of(in, 0, middle), detail::part_of(out, length - middle, length));
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(copy_overlapping)
HEDDLE_ON_DEFAULT_QUEUE(move)
HEDDLE_ON_DEFAULT_QUEUE(shift_left)
HEDDLE_ON_DEFAULT_QUEUE(shift_right)
HEDDLE_ON_DEFAULT_QUEUE(swap_ranges)
HEDDLE_ON_DEFAULT_QUEUE(reverse)
HEDDLE_ON_DEFAULT_QUEUE(reverse_copy)
HEDDLE_ON_DEFAULT_QUEUE(rotate)
HEDDLE_ON_DEFAULT_QUEUE(rotate_copy)
///@}

}  // namespace heddle::algorithms
