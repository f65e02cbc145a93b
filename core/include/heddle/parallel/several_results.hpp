// A reduction with several results, as a reduction of one tuple.
#pragma once
#include <heddle/launch/lanes.hpp>
#include <heddle/parallel/result.hpp>

namespace heddle::detail {

template <std::size_t Position, class T>
struct Item {
  T item;
};

/// An aggregate, unlike std::tuple, and so as cheap to copy and to shuffle as its members.
template <class Positions, class... Types>
struct TupleOf;
template <std::size_t... P, class... Types>
struct TupleOf<std::index_sequence<P...>, Types...> : Item<P, Types>... {};
template <class... Types>
using Tuple = TupleOf<std::index_sequence_for<Types...>, Types...>;

template <std::size_t Position, class T>
HEDDLE_FUNCTION T& item_at(Item<Position, T>& holder) {
  return holder.item;
}
template <std::size_t Position, class T>
HEDDLE_FUNCTION const T& item_at(const Item<Position, T>& holder) {
  return holder.item;
}

/// Each result has lanes of its own.
template <std::size_t... P, class... Types, int Width, std::size_t MostMembers>
  requires((std::is_arithmetic_v<Types> || Splittable<Types, MostMembers>) && ...)
struct LanesOf<TupleOf<std::index_sequence<P...>, Types...>, Width, MostMembers> {
  struct type {
    using Value = Tuple<Types...>;
    Tuple<Lanes<Types, Width, MostMembers>...> each;

    HEDDLE_FORCEINLINE_FUNCTION Value load(int lane) { return {{detail::item_at<P>(each).load(lane)}...}; }
    HEDDLE_FORCEINLINE_FUNCTION void store(int lane, const Value& value) {
      (detail::item_at<P>(each).store(lane, detail::item_at<P>(value)), ...);
    }
  };
};

template <class Positions, class... Combiners>
struct CombineEach;
template <std::size_t... P, class... Combiners>
struct CombineEach<std::index_sequence<P...>, Combiners...> {
  using value_type = Tuple<typename Combiners::value_type...>;
  static constexpr bool any_order = (AnyOrder<Combiners> && ...);
  static constexpr bool is_memberwise = (Memberwise<Combiners> && ...);

  Tuple<Combiners...> combiners;
  Tuple<typename Combiners::value_type*...> outputs{};  // Null for the results that go to the host.

  HEDDLE_FUNCTION void init(value_type& value) const {
    (detail::item_at<P>(combiners).init(detail::item_at<P>(value)), ...);
  }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& other) const {
    (detail::item_at<P>(combiners).join(detail::item_at<P>(into), detail::item_at<P>(other)), ...);
  }
  HEDDLE_FUNCTION void final(value_type& value) const {
    (detail::finish(detail::item_at<P>(combiners), detail::item_at<P>(value)), ...);
    ((detail::item_at<P>(outputs) != nullptr ? void(*detail::item_at<P>(outputs) = detail::item_at<P>(value)) : void()),
     ...);
  }
};

/// A plain result is a sum.
template <template <class> class Keep, class... Results>
HEDDLE_FUNCTION auto combine_each(const Results&... results) {
  return CombineEach<std::index_sequence_for<Results...>,
                     decltype(detail::combiner_for<void, Keep>(AnyBody(), results))...>{
      {{detail::combiner_for<void, Keep>(AnyBody(), results)}...}};
}

/// Whether a generic lambda, given the template arguments `Leading` and then `Given`, can be called with `Arguments`.
template <class Body, class Leading, class Given, class... Arguments>
inline constexpr bool takes_given = false;
template <class Body, class... Leading, class... Given, class... Arguments>
inline constexpr bool takes_given<Body, List<Leading...>, List<Given...>, Arguments...> = requires(const Body& body) {
  body.template operator()<std::decay_t<Leading>..., Given...>(std::declval<Arguments>()...);
};

/// An `auto&&` accepts a temporary too, but refuses a variable once its template argument is no reference.
template <class Body, class Leading, class References, class OneValue, class... Arguments>
concept Forwards =
    (takes_given<Body, Leading, References, Arguments...> && !takes_given<Body, Leading, OneValue, Arguments...>) ||
    (takes_given<Body, List<>, References, Arguments...> && !takes_given<Body, List<>, OneValue, Arguments...>);

/// Whether the body still accepts its arguments when the accumulator at `Position` is a temporary.
template <class Tag, class Body, class Leading, std::size_t Position, class Positions, class... Types>
inline constexpr bool takes_one_by_value = false;
template <class Tag, class Body, class... Leading, std::size_t Position, std::size_t... P, class... Types>
  requires(!Forwards<Body, List<Leading...>, List<Types&...>, List<std::conditional_t<P == Position, Types, Types&>...>,
                     Leading..., Types&...>)
inline constexpr bool takes_one_by_value<Tag, Body, List<Leading...>, Position, std::index_sequence<P...>, Types...> =
    Takes<Tag, Body, Leading..., std::conditional_t<P == Position, Types, Types&>...>;

/// A body's own steps cannot say which of several results they are for.
template <class Body, class Result, class Tag>
concept IgnoresHooks = !Reducer<std::remove_cvref_t<Result>> &&
                       (HasJoin<Body, result_value<Result>&> || HasInit<Body, result_value<Result>&> ||
                        requires { requires HasAnyStep<Body, result_value<Result>&, std::remove_reference_t<Tag&>>; });

template <class Tag, class Body, class... Results, class... Leading, std::size_t... P>
HEDDLE_FUNCTION constexpr bool check_several_accumulators(List<Leading...> /*leading*/,
                                                          std::index_sequence<P...> /*positions*/) {
  constexpr bool by_value =
      (takes_one_by_value<Tag, Body, List<Leading...>, P, std::index_sequence<P...>, result_value<Results>...> || ...);
  constexpr bool is_callable = Takes<Tag, Body, Leading..., result_value<Results>&...>;
  static_assert(!by_value, "The body takes an accumulator by value, so its updates would be lost: take it as T&.");
  static_assert(is_callable, "After its indices, the body must take a reference to each result's type, in order.");
  static_assert(!(IgnoresHooks<Body, Results, Tag> || ...),
                "With several results, the body's own init and join are not used. Pass each result in a reducer, such "
                "as Sum<T> or Max<T>.");
  return is_callable;
}

/// Passes the members of its last argument, a Tuple, as separate accumulators.
template <class Body, class Leading, class Accumulators>
struct SpreadTuple;
template <class Body, std::size_t... L, std::size_t... A>
struct SpreadTuple<Body, std::index_sequence<L...>, std::index_sequence<A...>> {
  Body body;

  template <class... Arguments>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Arguments&&... arguments) const {
    const Tuple<Arguments&...> all{{arguments}...};
    auto& accumulators = detail::item_at<sizeof...(L)>(all);
    detail::call(body, detail::item_at<L>(all)..., detail::item_at<A>(accumulators)...);
  }
};

template <class Body, std::size_t LeadingCount, std::size_t AccumulatorCount>
using Spread = SpreadTuple<Body, std::make_index_sequence<LeadingCount>, std::make_index_sequence<AccumulatorCount>>;

}  // namespace heddle::detail
