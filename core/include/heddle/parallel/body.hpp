// What can be learnt of a body at compile time, and the checks made before it is launched.
#pragma once
#include <heddle/base/call_site.hpp>
#include <heddle/host/borrow_scope.hpp>
#include <heddle/policy/team.hpp>
#include <heddle/policy/view_points.hpp>

#include <limits>

namespace heddle::detail {

template <class... Types>
struct List {};

/// A body with its policy's work tag, if any, and launch bounds, so that back ends never see policies.
template <class Body, class Bounds, class... Tags>
struct Bound {
  using launch_bounds = Bounds;
  Body body;

  template <class... Arguments>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Arguments&&... arguments) const {
    detail::call(body, Tags()..., static_cast<Arguments&&>(arguments)...);
  }
};

template <class Policy, class Body>
decltype(auto) bound(const Body& body) {
  using Bounds = typename Policy::launch_bounds;
  if constexpr (!std::is_void_v<typename Policy::work_tag>)
    return Bound<Body, Bounds, typename Policy::work_tag>{body};
  else if constexpr (Bounds::max_threads != 0)
    return Bound<Body, Bounds>{body};
  else
    return body;
}

template <class Tag, class Body, class... Arguments>
concept Takes = (std::is_void_v<Tag> && requires(const Body& body) { body(std::declval<Arguments>()...); }) ||
                requires(const Body& body) { body(Tag(), std::declval<Arguments>()...); };

/// Whether the parameter between `Before` and `After` accepts `{T}`. Braces forbid narrowing, do not bind to a
/// non-const reference, and are never deduced, so they reveal a parameter's type even among overloads.
template <class Tag, class Body, class Before, class T, class After>
inline constexpr bool takes_braced = false;
template <class Body, class... Before, class T, class... After>
inline constexpr bool takes_braced<void, Body, List<Before...>, T, List<After...>> =
    requires(const Body& body) { body(std::declval<Before>()..., {std::declval<T>()}, std::declval<After>()...); };
template <class Tag, class Body, class... Before, class T, class After>
  requires(!std::is_void_v<Tag>)
inline constexpr bool takes_braced<Tag, Body, List<Before...>, T, After> =
    takes_braced<void, Body, List<Tag, Before...>, T, After>;

/// Whether a generic lambda takes its T as `auto`, in the template parameter after `Leading`. The first call shows that
/// this is the one. No reference binds in the second, so a correct body is never compiled for what it will not get.
template <class Body, class Leading, class Before, class T, class After>
inline constexpr bool copies_generic = false;
template <class Body, class... Leading, class... Before, class T, class... After>
inline constexpr bool copies_generic<Body, List<Leading...>, List<Before...>, T, List<After...>> = requires(
    const Body& body, T& variable, const T& constant) {
  body.template operator()<std::decay_t<Leading>..., T&>(std::declval<Before>()..., variable, std::declval<After>()...);
  body.template operator()<std::decay_t<Leading>..., T>(std::declval<Before>()..., constant, std::declval<After>()...);
};

/// Whether the parameter between `Before` and `After` is a copy of its T.
template <class Tag, class Body, class Before, class T, class After>
inline constexpr bool takes_by_value = takes_braced<Tag, Body, Before, T, After>;
template <class Body, class Before, class T, class After>
  requires(!takes_braced<void, Body, Before, T, After>)
inline constexpr bool takes_by_value<void, Body, Before, T, After> =
    copies_generic<Body, Before, Before, T, After> || copies_generic<Body, List<>, Before, T, After>;

/// The type of the index that has `Before` indices ahead of it and `After` behind, or `Given` if the body is generic.
template <class Tag, class Body, class Given, class Before, class After, class... Extra>
struct IndexParameter;
template <class Tag, class Body, class Given, std::size_t... B, std::size_t... A, class... Extra>
struct IndexParameter<Tag, Body, Given, std::index_sequence<B...>, std::index_sequence<A...>, Extra...> {
  using Before = List<repeat<Given, B>...>;
  using After = List<repeat<Given, A>..., Extra...>;
  template <class T>
  using Fits = std::bool_constant<takes_braced<Tag, Body, Before, T, After>>;
  using type = find_first<Fits, Given, std::int64_t, std::uint64_t, std::int32_t, std::uint32_t, std::int16_t,
                          std::uint16_t, std::int8_t, std::uint8_t>;
};

/// The type that a loop over indices of type T counts in.
template <class T>
using counter_for = std::conditional_t<sizeof(T) == sizeof(Index), Index, decltype(+T())>;

/// The bounds that a loop can have if its body takes the index as a given type.
struct IndexLimits {
  Index lowest_begin;
  Index highest_end;

  template <class T>
  HEDDLE_FUNCTION static constexpr IndexLimits of() {
    constexpr bool is_promoted = sizeof(T) < sizeof(counter_for<T>);
    return {std::numeric_limits<T>::min(), is_promoted ? Index{1} << (std::numeric_limits<T>::digits % 32)
                                                       : Index{std::numeric_limits<counter_for<T>>::max()}};
  }
};

/// Refuses reversed bounds, negative tiles, counts that overflow, and indices that the body's parameters cannot hold.
/// `limits` is in the order of those parameters.
void check_box(int rank, Iterate order, const Index* begin, const Index* end, const Index* tile,
               const IndexLimits* limits);
void check_league(Index size, bool has_wide_rank);
[[noreturn]] void fail_nested_range(Index begin, Index end);

/// A body of a RangePolicy or an MDRangePolicy, whose parameters are the indices and then `Extra`.
template <class Policy, class Body, class Positions, class... Extra>
struct BoxSignature;
template <class Policy, class Body, std::size_t... P, class... Extra>
struct BoxSignature<Policy, Body, std::index_sequence<P...>, Extra...> {
  using Tag = typename Policy::work_tag;
  using Given = typename Policy::index_type;
  using Leading = List<repeat<Given, P>...>;
  static constexpr bool is_callable = Takes<Tag, Body, repeat<Given, P>..., Extra...>;

  template <std::size_t Position>
  using index_at = typename IndexParameter<Tag, Body, Given, std::make_index_sequence<Position>,
                                           std::make_index_sequence<Policy::rank - 1 - Position>, Extra...>::type;

  static constexpr int leading_count = Policy::rank;

  static decltype(auto) adapt(const Policy& /*policy*/, const Body& body) { return detail::bound<Policy>(body); }

  static auto checked_box(const Policy& policy) {
    using Counter = counter_for<index_at<Policy::order == Iterate::Left ? 0 : Policy::rank - 1>>;
    using Outer = std::conditional_t<(std::is_same_v<counter_for<index_at<P>>, Counter> && ...), Counter, Index>;
    static constexpr IndexLimits limits[] = {IndexLimits::of<index_at<P>>()...};
    const auto& box = policy.box();
    detail::check_box(Policy::rank, Policy::order, box.begin.data(), box.end.data(), box.tile.data(), limits);
    return IndexBox<Policy::rank, Counter, Policy::order, Outer>{box.begin, box.end, box.tile, box.dynamic};
  }
};

/// Gives a body the handle that its policy promises, which extends the back end's.
template <class Handles, class Body>
struct WithHandle {
  Handles handles;
  Body body;

  template <class Narrow, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(const Narrow& team, Extra&... extra) const {
    const auto handle = handles.of(team);
    detail::call(body, handle, extra...);
  }
};

template <class Body>
concept AsksForScratch =
    requires(Body& body) { body.team_shmem_size(1); } || requires(Body& body) { body.shmem_size(1); };

/// A body of a TeamPolicy, whose parameters are the team's handle and then `Extra`.
template <class Policy, class Body, class... Extra>
struct TeamSignature {
  using Tag = typename Policy::work_tag;
  using Member = typename Policy::member_type;
  using Narrow = typename Policy::execution_space::team_member;
  using Leading = List<const Member&>;
  static constexpr bool is_callable = Takes<Tag, Body, const Member&, Extra...>;
  static constexpr int leading_count = 1;
  static constexpr bool is_wide = std::is_same_v<Member, WideTeamMember<Narrow>>;

  static TeamShape checked_shape(const Policy& policy, [[maybe_unused]] const Body& body) {
    TeamShape shape = policy.shape();
    if constexpr (is_wide)
      detail::check_league(shape.league_size, !takes_braced<Tag, Body, List<>, const Narrow&, List<Extra...>>);
    else
      check_league(shape.league_size, false);
    if constexpr (AsksForScratch<Body>) {
      static_assert(AsksForScratch<const Body>, "team_shmem_size must be a const member.");
      if (shape.team_size == TeamShape::automatic)
        shape.team_size = runs_on_host<typename Policy::execution_space> ? 1 : 128;
      if constexpr (requires { body.team_shmem_size(1); })
        shape.scratch[0].per_team += detail::checked_scratch_size(body.team_shmem_size(shape.team_size));
      else if constexpr (AsksForScratch<const Body>)
        shape.scratch[0].per_team += detail::checked_scratch_size(body.shmem_size(shape.team_size));
    }
    return shape;
  }

  static decltype(auto) adapt([[maybe_unused]] const Policy& policy, const Body& body) {
    if constexpr (!std::is_same_v<Member, Narrow>)
      return WithHandle<typename Policy::Handles, std::remove_cvref_t<decltype(detail::bound<Policy>(body))>>{
          policy.handles(), detail::bound<Policy>(body)};
    else
      return detail::bound<Policy>(body);
  }
};

template <class Policy, class Body, class... Extra>
struct Signature : TeamSignature<Policy, Body, Extra...> {};
template <BoxPolicy Policy, class Body, class... Extra>
struct Signature<Policy, Body, Extra...>
    : BoxSignature<Policy, Body, std::make_index_sequence<Policy::rank>, Extra...> {};

/// The accumulator's type, for a body with one call operator (for this tag) that takes an index or a team first.
template <class Result, class Class, class First, class T, class... Rest>
T untagged_accumulator(Result (Class::*)(First, T&, Rest...) const);
template <class Tag, class Result, class Class, class First, class T, class... Rest>
T tagged_accumulator(Result (Class::*)(Tag, First, T&, Rest...) const);

template <class Tag, class Body>
constexpr auto deduce_accumulator() {
  using AnyTag = std::conditional_t<std::is_void_v<Tag>, List<>, Tag>;
  if constexpr (std::is_void_v<Tag> && requires { detail::untagged_accumulator(&Body::operator()); })
    return std::type_identity<decltype(detail::untagged_accumulator(&Body::operator()))>();
  else if constexpr (requires { detail::tagged_accumulator<AnyTag>(&Body::operator()); })
    return std::type_identity<decltype(detail::tagged_accumulator<AnyTag>(&Body::operator()))>();
  else if constexpr (requires { detail::tagged_accumulator<const AnyTag&>(&Body::operator()); })
    return std::type_identity<decltype(detail::tagged_accumulator<const AnyTag&>(&Body::operator()))>();
  else if constexpr (requires { typename Body::value_type; })
    return std::type_identity<typename Body::value_type>();
  else
    return std::type_identity<void>();
}

/// Void if it cannot be told.
template <class Tag, class Body>
using accumulator_of = typename decltype(detail::deduce_accumulator<Tag, Body>())::type;

/// Narrows `shape` to each run of at most `teams` ranks in turn.
template <class Work>
void for_each_batch(TeamShape& shape, Index teams, const Work& work) {
  for (; shape.first < shape.league_size; shape.first = shape.last) {
    shape.last = shape.first + heddle::min(teams, shape.league_size - shape.first);
    work();
  }
}

template <class T>
concept PolicyOrCount = BoxPolicy<T> || TeamsPolicy<T> || Number<T> || AnyView<T>;

/// What a pattern takes by reference, which is all but a plain integer.
template <class T>
concept ReferencedWork = PolicyOrCount<T> && !std::is_integral_v<T>;

/// A bare count runs where the body says, else in the default space. A view stands for its indices.
template <class Body, class Work>
decltype(auto) as_policy(const Work& work) {
  if constexpr (AnyView<Work>)
    return detail::points_of(detail::queue_for(work), work);
  else if constexpr (!Number<Work>)
    return work;
  else if constexpr (requires { typename Body::execution_space; })
    return RangePolicy<typename Body::execution_space>(0, work);
  else if constexpr (requires { typename Body::device_type::execution_space; })
    return RangePolicy<typename Body::device_type::execution_space>(0, work);
  else
    return RangePolicy<typename DefaultSpace<Body>::type>(0, work);
}

}  // namespace heddle::detail

// A pattern takes an integer by value, as a class's static constant may have no definition to refer to.
#define HEDDLE_PATTERN_OVER_A_COUNT(pattern)                                                                  \
  /** Runs over the indices from 0 up to `count`, as the form that takes a policy does over a RangePolicy. */ \
  template <std::integral Count, class Body, class... Results>                                                \
  void pattern(std::string_view label, Count count, const Body& body, Results&&... results) {                 \
    heddle::pattern(label, detail::as_policy<Body>(count), body, static_cast<Results&&>(results)...);         \
  }
