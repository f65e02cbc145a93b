#pragma once
#include <heddle/parallel/result.hpp>

namespace heddle {
namespace detail {

/// Runs a team's body and leaves the team's result in a slot, which later batches of teams join into.
template <class Body, class R, class T = typename R::value_type>
struct ReduceEachTeam {
  Body body;
  R reducer;
  T* slots = nullptr;
  Index first_team = 0;

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    HEDDLE_OBSERVE(rehearse(reducer, 1, [&](Index /*only*/, T& partial) { body(team, partial); }));
    T value = identity(reducer);
    call(body, team, value);
    HEDDLE_OBSERVE(contribution(reducer, value));
    team.template reduce<Across::threads>(value, reducer);
    if (team.template rank<Across::team>() != 0) return;
    T* const slot = slots + (team.wide_league_rank() - first_team);
    if (first_team == 0)
      new (slot) T(value);
    else
      reducer.join(*slot, value);
  }
};

template <class R, class T = typename R::value_type>
struct DrainSlots {
  R reducer;
  T* slots;

  HEDDLE_FUNCTION void operator()(Index slot, T& value) const {
    reducer.join(value, slots[slot]);
    slots[slot].~T();
  }
};

/// The teams' results go through the range reduction's tree, so the way teams are scheduled leaves no trace.
template <class Queue, class Body, class R, class T>
void reduce_teams(const Queue& queue, TeamShape shape, const Body& body, const R& reducer, Destination<T> destination) {
  constexpr Index most_slots = heddle::max<Index>(1, (Index{32} << 20) / sizeof(T));
  const Index slot_count = heddle::min(shape.league_size, most_slots);
  const Workspace<Queue, T> slots(queue, slot_count);
  ReduceEachTeam<Body, R> each{body, reducer, slots.data()};
  for (; shape.first < shape.league_size; shape.first = shape.last) {
    shape.last = shape.first + heddle::min(slot_count, shape.league_size - shape.first);
    each.first_team = shape.first;
    dispatch::teams(queue, shape, each);
  }
  dispatch::reduce(queue, range_of(slot_count), DrainSlots<R>{reducer, slots.data()}, reducer, destination);
}

template <class Queue, class Box, class Body, class R, class T>
void reduce_box(const Queue& queue, const Box& box, const Body& body, const R& reducer, Destination<T> destination) {
  HEDDLE_OBSERVE(
      rehearse(reducer, box.size(), [&](Index k, T& partial) { Box::call(body, box.point_at(k), partial); }));
  dispatch::reduce(queue, box, body, reducer, destination);
}

template <class Policy, class Body, class Pattern>
TeamSizes team_sizes(const Policy& policy, const Body& body, Pattern /*pattern*/) {
  using Tag = typename Policy::work_tag;
  using T = accumulator_of<Tag, Body>;
  const auto& queue = policy.space();
  if constexpr (!requires { queue.team_sizes(policy.shape(), body); }) {
    return {.recommended = 1, .largest = heddle::min(queue.concurrency(), max_team_size)};
  } else if constexpr (std::is_same_v<Pattern, ParallelForTag>) {
    using Checked = TeamSignature<Policy, Body>;
    return queue.team_sizes(Checked::checked_shape(policy, body), Checked::adapt(body));
  } else {
    // The reducer is not known here, so a body that takes the same scratch stands in.
    using Checked = TeamSignature<Policy, Body, std::conditional_t<std::is_void_v<T>, int, T>&>;
    const TeamSizes sizes = queue.team_sizes(Checked::checked_shape(policy, body), AnyBody());
    constexpr int fits_any_register_count = 256;
    const int largest = heddle::clamp(fits_any_register_count / policy.vector_length(), 1, sizes.largest);
    return {.recommended = heddle::min(sizes.recommended, largest), .largest = largest};
  }
}

}  // namespace detail

/// Combines what the body adds to its accumulator. The result is a variable or a view, which get the sum (or the
/// body's own `join`), or a reducer. A result on the host has arrived on return; a view on the device is ordered on
/// the queue.
template <detail::PolicyOrCount Work, class Body, class Result>
void parallel_reduce(std::string_view label, const Work& work, const Body& body, Result&& result) {
  const detail::KernelScope scope(label);
  const auto& policy = detail::as_policy<Body>(work);
  using Policy = std::remove_cvref_t<decltype(policy)>;
  using Tag = typename Policy::work_tag;
  using T = detail::result_value<Result>;
  if constexpr (detail::check_result_is_writable<Result>()) {
    if constexpr (detail::check_accumulating_body<Policy, Body, T>()) {
      using Signature = detail::Signature<Policy, Body, T&>;
      const auto combiner = detail::combiner_for<Tag, detail::ByValue>(body, result);
      const auto destination = detail::destination_of<typename Policy::execution_space>(result);
      if constexpr (detail::BoxPolicy<Policy>)
        detail::reduce_box(policy.space(), Signature::checked_box(policy), detail::with_tag<Tag>(body), combiner,
                           destination);
      else
        detail::reduce_teams(policy.space(), Signature::checked_shape(policy, body), Signature::adapt(body), combiner,
                             destination);
    }
  }
}

template <detail::PolicyOrCount Work, class Body, class Result>
void parallel_reduce(const Work& work, const Body& body, Result&& result) {
  heddle::parallel_reduce(detail::unnamed, work, body, static_cast<Result&&>(result));
}

}  // namespace heddle
