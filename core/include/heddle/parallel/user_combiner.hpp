// Finds a functor's or a reducer's own init, join and final, and refuses one that it would have to pass over.
#pragma once
#include <heddle/base/utility.hpp>

namespace heddle::detail {

// `Value` is how the accumulator is passed: a reference, or an array's pointer. `Tags` is the work tag or nothing.

template <class Value>
using read_only = std::conditional_t<std::is_pointer_v<Value>, std::add_pointer_t<const std::remove_pointer_t<Value>>,
                                     const std::remove_reference_t<Value>&>;

template <class Source, class... Parameters>
using ConstMember = void (std::remove_const_t<Source>::*)(Parameters...) const;

template <class Source, class... Parameters>
concept DeclaresInit = requires { static_cast<ConstMember<Source, Parameters...>>(&Source::init); } ||
                       requires { static_cast<void (*)(Parameters...)>(&Source::init); };
template <class Source, class... Parameters>
concept DeclaresJoin = requires { static_cast<ConstMember<Source, Parameters...>>(&Source::join); } ||
                       requires { static_cast<void (*)(Parameters...)>(&Source::join); };
template <class Source, class... Parameters>
concept DeclaresFinal = requires { static_cast<ConstMember<Source, Parameters...>>(&Source::final); } ||
                        requires { static_cast<void (*)(Parameters...)>(&Source::final); };

/// An `init` or a `final` that takes a temporary is some other function of that name, unless it has a step's signature.
template <class Source, class Value, class... Tags>
concept HasInit = (requires(Source& source, Value value) {
                    source.init(Tags()..., value);
                  } && (std::is_pointer_v<Value> || !requires(Source& source, Value value) {
                     source.init(Tags()..., std::move(value));
                   })) || DeclaresInit<Source, Tags..., Value> || DeclaresInit<Source, const Tags&..., Value>;
template <class Source, class Value, class... Tags>
concept HasFinal =
    (requires(Source& source, Value value) { source.final(Tags()..., value); } &&
     (std::is_pointer_v<Value> ||
      !requires(Source& source, Value value) { source.final(Tags()..., std::move(value)); })) ||
    DeclaresFinal<Source, Tags..., Value> || DeclaresFinal<Source, const Tags&..., Value> ||
    DeclaresFinal<Source, Tags..., read_only<Value>> || DeclaresFinal<Source, const Tags&..., read_only<Value>>;
template <class Source, class Value, class... Tags>
concept HasJoin = requires(Source& source, Value into, read_only<Value> other) { source.join(Tags()..., into, other); };

/// Whether a class has a `join` of two values, of whatever type: one that does not fit is a mistake, not a sum.
template <class Result, class Class, class A, class B>
void takes_two(Result (Class::*)(A, B));
template <class Result, class Class, class A, class B>
void takes_two(Result (Class::*)(A, B) const);
template <class Source, class Value, class... Tags>
concept NamesJoin = requires(Source& source, Value value) { source.join(Tags()..., value, value); } ||
                    (sizeof...(Tags) == 0 && requires { detail::takes_two(&Source::join); });

/// Braces do not bind to a reference that can be written through. Empty ones also find a copy of a narrower type.
template <class Source, class Value, class... Tags>
concept JoinsACopy = !std::is_pointer_v<Value> && HasJoin<Source, Value, Tags...> &&
                     (requires(Source& source, Value value) { source.join(Tags()..., {std::move(value)}, value); } ||
                      requires(Source& source, Value value) { source.join(Tags()..., {}, value); }) &&
                     !DeclaresJoin<Source, Tags..., Value, read_only<Value>> && !DeclaresJoin<Source, const Tags&..., Value, read_only<Value>>;

template <class Source, class Value, class... Tags>
concept HasAnyStep =
    HasInit<Source, Value, Tags...> || NamesJoin<Source, Value, Tags...> || HasFinal<Source, Value, Tags...>;

/// A step that takes the work tag comes before one that does not.
template <class Source, class Value, class... Tags>
struct ReducerHooks {
  static constexpr bool has_init = HasInit<const Source, Value, Tags...> || HasInit<const Source, Value>;
  static constexpr bool has_join = HasJoin<const Source, Value, Tags...> || HasJoin<const Source, Value>;
  static constexpr bool has_final = HasFinal<const Source, Value, Tags...> || HasFinal<const Source, Value>;

  template <class... Given>
  static constexpr bool are_const = HasInit<Source, Value, Given...> == HasInit<const Source, Value, Given...> &&
                                    HasFinal<Source, Value, Given...> == HasFinal<const Source, Value, Given...>;
  static constexpr bool joins_in_place = HasJoin<const Source, Value, Tags...>
                                             ? !JoinsACopy<const Source, Value, Tags...>
                                             : !JoinsACopy<const Source, Value>;
  // Another tag's reduction, of another type, may be what an untagged join is for.
  static constexpr bool join_fits =
      NamesJoin<Source, Value, Tags...>
          ? HasJoin<const Source, Value, Tags...>
          : has_join || !requires(Source& source, Value value) { source.join(value, value); };
  static_assert(are_const<Tags...> && are_const<> && join_fits && joins_in_place,
                "init, join and final must be const members: write void join(T& into, const T& other) const.");

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION static void init([[maybe_unused]] const Source& source, [[maybe_unused]] Value value) {
    if constexpr (HasInit<const Source, Value, Tags...>)
      source.init(Tags()..., value);
    else if constexpr (has_init)
      source.init(value);
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION static void join(const Source& source, Value into, read_only<Value> other) {
    if constexpr (HasJoin<const Source, Value, Tags...>)
      source.join(Tags()..., into, other);
    else
      source.join(into, other);
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION static void final([[maybe_unused]] const Source& source, [[maybe_unused]] Value value) {
    if constexpr (HasFinal<const Source, Value, Tags...>)
      source.final(Tags()..., value);
    else if constexpr (has_final)
      source.final(value);
  }
};

/// Combines values with whichever of the steps a functor or a user's reducer has, and else as a sum.
template <class Source, class T, class... Tags>
struct UserCombiner {
  using value_type = T;
  using Steps = ReducerHooks<std::remove_cvref_t<Source>, T&, Tags...>;
  static constexpr bool has_join = Steps::has_join;
  static constexpr bool any_order = requires { requires std::remove_cvref_t<Source>::any_order; };

  Source source;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void init(T& value) const {
    value = T();
    Steps::init(source, value);
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(T& into, const T& other) const {
    if constexpr (has_join)
      Steps::join(source, into, other);
    else
      into += other;
  }
  HEDDLE_FUNCTION void final(T& value) const { Steps::final(source, value); }
};

/// Whether a body has a step of its own for a reduction into a T. `Tag` may be void.
template <class Body, class T, class Tag>
concept CombinesItself =
    requires { requires HasAnyStep<Body, T&, std::remove_reference_t<Tag&>>; } || HasInit<Body, T&> ||
    HasFinal<Body, T&> || requires(Body& body, T& value) { body.join(value, value); } ||
    (std::is_void_v<Tag> && NamesJoin<Body, T&>);

}  // namespace heddle::detail
