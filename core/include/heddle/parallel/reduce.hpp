#pragma once
#include <heddle/parallel/array_reduction.hpp>
#include <heddle/parallel/several_results.hpp>

namespace heddle {
namespace detail {

/// Runs a team's body and leaves the team's result in a slot, which later batches of teams join into.
template <class Body, class R, class T = typename R::value_type>
struct ReduceEachTeam {
  Body body;
  R reducer;
  T* slots = nullptr;
  Index first_team = 0;
  bool is_automatic = false;  // Whether the team's size is AUTO.

  template <class Member>
  HEDDLE_FUNCTION void operator()(const Member& team) const {
    run(team, slots + (team.wide_league_rank() - first_team), first_team == 0);
  }

  template <class Member>
  HEDDLE_FORCEINLINE_FUNCTION void run(const Member& team, T* slot, bool is_first_batch) const {
    HEDDLE_OBSERVE(check_reducer(reducer, 1, [&](Index /*only*/, T& partial) { body(team, partial); }));
    T value = detail::identity(reducer);
    HEDDLE_OBSERVE(accumulator_begins(value));
    detail::call(body, team, value);
    HEDDLE_OBSERVE(contribution(reducer, value, is_automatic));
    team.template reduce<Across::threads>(value, reducer);
    if (team.template rank<Across::team>() != 0) return;
    if (is_first_batch)
      new (slot) T(value);
    else
      reducer.join(*slot, value);
  }
};

/// The teams' results go through the range reduction's tree, so the way teams are scheduled leaves no trace.
template <class Queue, class Body, class R, class T>
void reduce_teams(const Queue& queue, TeamShape shape, const Body& body, const R& reducer, Destination<T> destination) {
  constexpr Index most_slots = heddle::max<Index>(1, (Index{32} << 20) / sizeof(T));
  const Index slot_count = heddle::min(shape.league_size, most_slots);
  ReduceEachTeam<Body, R> each{body, reducer, nullptr, 0, shape.team_size == TeamShape::automatic};
  if constexpr (requires { queue.reduce_teams(shape, slot_count, each, reducer, destination); }) {
    queue.reduce_teams(shape, slot_count, each, reducer, destination);
  } else {
    const Workspace<Queue, T> slots(queue, slot_count);
    each.slots = slots.data();
    detail::for_each_batch(shape, slot_count, [&] {
      each.first_team = shape.first;
      dispatch::teams(queue, shape, each);
    });
    dispatch::reduce(queue, range_of(slot_count, grain_of_bytes(sizeof(T))),
                     derived::DrainSlots<R>{reducer, slots.data()}, reducer, destination);
  }
}

template <class Queue, class Box, class Body, class R, class T>
void reduce_box(const Queue& queue, const Box& box, const Body& body, const R& reducer, Destination<T> destination) {
  HEDDLE_OBSERVE(
      check_reducer(reducer, box.size(), [&](Index k, T& partial) { Box::call(body, box.point_at(k), partial); }));
  dispatch::reduce(queue, box, body, reducer, destination);
}

template <class Policy, class Body, class Pattern>
TeamSizes team_sizes(const Policy& policy, const Body& body, Pattern /*pattern*/) {
  using Tag = typename Policy::work_tag;
  using T = accumulator_of<Tag, Body>;
  const auto& queue = policy.space();
  if constexpr (!requires { queue.team_sizes(policy.shape(), body); }) {
    return {.recommended = 1, .largest = heddle::min(queue.limits().concurrency, max_team_size)};
  } else if constexpr (std::is_same_v<Pattern, ParallelForTag>) {
    using Checked = TeamSignature<Policy, Body>;
    return queue.team_sizes(Checked::checked_shape(policy, body), Checked::adapt(policy, body));
  } else {
    // The reducer is not known here, so a body that takes the same scratch stands in.
    using Checked = TeamSignature<Policy, Body, std::conditional_t<std::is_void_v<T>, int, T>&>;
    const TeamSizes sizes = queue.team_sizes(Checked::checked_shape(policy, body), AnyBody());
    constexpr int fits_any_register_count = 256;
    const int largest = heddle::clamp(fits_any_register_count / policy.vector_length(), 1, sizes.largest);
    return {.recommended = heddle::min(sizes.recommended, largest), .largest = largest};
  }
}

/// `adapted` is `body` as the back end should call it.
template <class Checked, class Policy, class Body, class Adapted, class R, class T>
void launch_reduce(const Policy& policy, [[maybe_unused]] const Body& body, const Adapted& adapted, const R& combiner,
                   Destination<T> destination) {
  if constexpr (BoxPolicy<Policy>)
    detail::reduce_box(policy.space(), Checked::checked_box(policy), adapted, combiner, destination);
  else
    detail::reduce_teams(policy.space(), Checked::checked_shape(policy, body), adapted, combiner, destination);
}

template <class Policy, class Body, class Result>
void reduce_one(const Policy& policy, const Body& body, Result& result) {
  using T = result_value<Result>;
  if constexpr (detail::check_accumulating_body<Policy, Body, T>()) {
    using Checked = Signature<Policy, Body, T&>;
    detail::launch_reduce<Checked>(policy, body, Checked::adapt(policy, body),
                                   detail::combiner_for<typename Policy::work_tag, ByValue>(body, result),
                                   detail::destination_of(policy.space(), result));
  }
}

template <class Policy, class Body, std::size_t... P, class... Results>
void reduce_several(const Policy& policy, const Body& body, std::index_sequence<P...> /*positions*/,
                    Results&... results) {
  using Queue = typename Policy::execution_space;
  using Checked = Signature<Policy, Body, result_value<Results>&...>;
  if constexpr (detail::check_several_accumulators<typename Policy::work_tag, Body, Results...>(
                    typename Checked::Leading(), std::index_sequence<P...>())) {
    auto combiner = detail::combine_each<ByValue>(results...);
    const Tuple<Destination<result_value<Results>>...> places{{detail::destination_of(policy.space(), results)}...};
    ((detail::item_at<P>(combiner.outputs) =
          detail::item_at<P>(places).on_host ? nullptr : detail::item_at<P>(places).data),
     ...);

    using T = typename decltype(combiner)::value_type;
    const bool host_waits = (detail::item_at<P>(places).on_host || ...) || runs_on_host<Queue>;
    T total{};
    const Workspace<Queue, T> unread(policy.space(), host_waits ? 0 : 1);
    using Adapted =
        Spread<std::remove_cvref_t<decltype(Checked::adapt(policy, body))>, Checked::leading_count, sizeof...(P)>;
    detail::launch_reduce<Checked>(policy, body, Adapted{Checked::adapt(policy, body)}, combiner,
                                   Destination<T>{host_waits ? &total : unread.data(), host_waits});
    ((detail::item_at<P>(places).on_host ? void(*detail::item_at<P>(places).data = detail::item_at<P>(total)) : void()),
     ...);
  }
}

}  // namespace detail

/// Calls `body` in parallel over `work`, and combines what it adds to its accumulators.
///
/// A result on the host has arrived on return. A view on the device is written in queue order, with no wait. An empty
/// range gives the identity. The terms are combined in a fixed order, so the bits do not depend on the thread count or
/// the schedule. Over teams they depend on the team size and the vector length. A `join` must be commutative.
///
/// ```cpp
/// double total = 0;
/// heddle::parallel_reduce("total", n, HEDDLE_LAMBDA(int i, double& sum) { sum += x(i); }, total);
/// ```
///
/// A functor with `using value_type = T[]` and a member `value_count` reduces an array of that length. It takes its
/// accumulator as `T*`, and its result is a pointer or a contiguous view.
///
/// @param label Names the kernel in errors and in profiling tools.
/// @param work A policy, a count, or a view, which stands for its indices.
/// @param body Takes its indices or its team's handle, and then a reference to one accumulator for each result.
/// @param results Each is a variable, a view of one element, or a reducer such as Max. Its old value is overwritten. A
///   variable or a view gets the sum, unless it is the only result and the body has its own `init`, `join` or `final`.
///   With no result, the body must have a `final`, which alone sees the value.
template <detail::ReferencedWork Work, class Body, class... Results>
void parallel_reduce(std::string_view label, const Work& work, const Body& body, Results&&... results) {
  const auto& policy = detail::as_policy<Body>(work);
  if constexpr (detail::MayRecord<Body, Results...>) {
    if ((detail::stays_on(policy.space(), results) && ...)) {
      HEDDLE_RECORDABLE_AS(label, policy.space(), heddle::parallel_reduce(kept_label, work, body, results...));
    }
  }
  detail::refuse_recording_a_result(label);
  const detail::Operation operation(detail::Activity::reduction, label, policy.space());
  const detail::BorrowScope borrowing(body);
  using Tag = typename std::remove_cvref_t<decltype(policy)>::work_tag;
  if constexpr (sizeof...(Results) == 0) {
    if constexpr (!detail::check_body_has_final<Tag, Body>()) {
      return;
    } else if constexpr (detail::ReducesArray<Body>) {
      detail::reduce_array(policy, body);
    } else {
      detail::accumulator_of<Tag, Body> unread{};
      detail::reduce_one(policy, body, unread);
    }
  } else if constexpr (detail::ReducesArray<Body>) {
    detail::reduce_array(policy, body, results...);
  } else if constexpr (!(detail::check_result_is_writable<Results>() && ...)) {
    return;
  } else if constexpr (sizeof...(Results) == 1) {
    detail::reduce_one(policy, body, results...);
  } else {
    detail::reduce_several(policy, body, std::index_sequence_for<Results...>(), results...);
  }
}

HEDDLE_PATTERN_OVER_A_COUNT(parallel_reduce)

namespace detail {

struct NoResult {};

template <std::size_t Position, class Reference>
Reference forward_at(const Item<Position, Reference>& holder) {
  return static_cast<Reference>(holder.item);
}

template <class Work, class Body, class... Results>
void reduce_at(CallSite site, const Work& work, const Body& body, Results&&... results) {
  const Tuple<Results&&...> all{{static_cast<Results&&>(results)}...};
  [&]<std::size_t... P>(std::index_sequence<P...> /*given*/) {
    heddle::parallel_reduce(SiteLabel(site).text(), work, body, detail::forward_at<P>(all)...);
  }(std::make_index_sequence<((std::is_same_v<Results, NoResult> ? 0 : 1) + ...)>());
}

}  // namespace detail

// No parameter with a default, as the call site is, can follow a pack. So the first few results are optional
// parameters.
#define HEDDLE_UNLABELLED_REDUCE(Concept, Parameter)                                                                 \
  /** Reduces into up to six results, `a` to `f`. Tools name it by its file and line. */                             \
  template <Concept Work, class Body, class A = detail::NoResult, class B = detail::NoResult,                        \
            class C = detail::NoResult, class D = detail::NoResult, class E = detail::NoResult,                      \
            class F = detail::NoResult>                                                                              \
    requires(!detail::PolicyOrCount<Body>)                                                                           \
  void parallel_reduce(Parameter work, const Body& body, A&& a = {}, B&& b = {}, C&& c = {}, D&& d = {}, E&& e = {}, \
                       F&& f = {}, HEDDLE_CALL_SITE) {                                                               \
    detail::reduce_at(site, detail::as_policy<Body>(work), body, std::forward<A>(a), std::forward<B>(b),             \
                      std::forward<C>(c), std::forward<D>(d), std::forward<E>(e), std::forward<F>(f));               \
  }                                                                                                                  \
  /** Reduces into more than six results, with an empty label. */                                                    \
  template <Concept Work, class Body, class... Results>                                                              \
    requires(!detail::PolicyOrCount<Body> && sizeof...(Results) > 6)                                                 \
  void parallel_reduce(Parameter work, const Body& body, Results&&... results) {                                     \
    heddle::parallel_reduce("", work, body, static_cast<Results&&>(results)...);                                     \
  }

HEDDLE_UNLABELLED_REDUCE(detail::ReferencedWork, const Work&)
HEDDLE_UNLABELLED_REDUCE(std::integral, Work)

#undef HEDDLE_UNLABELLED_REDUCE

}  // namespace heddle
