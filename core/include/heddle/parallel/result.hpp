// Turns the result argument of a reduction or a scan into a Combiner and a Destination.
#pragma once
#include <heddle/parallel/body.hpp>
#include <heddle/parallel/reducers.hpp>

namespace heddle::detail {

template <class Result>
struct ResultValue : std::type_identity<Result> {};
template <class Result>
  requires(AnyView<Result> || Reducer<Result>)
struct ResultValue<Result> : std::type_identity<typename Result::value_type> {};

template <class Result>
using result_value = typename ResultValue<std::remove_cvref_t<Result>>::type;

// `Tags` is the work tag or nothing. An `init` that also takes a temporary is some other function of that name.
template <class Source, class T, class... Tags>
concept HasInit = requires(Source& source, T& value) { source.init(Tags()..., value); } &&
                  !requires(Source& source) { source.init(Tags()..., std::declval<T>()); };
template <class Source, class T, class... Tags>
concept HasJoin = requires(Source& source, T& into, const T& other) { source.join(Tags()..., into, other); };
template <class Source, class T, class... Tags>
concept HasFinal = requires(Source& source, T& value) { source.final(Tags()..., value); } &&
                   !requires(Source& source) { source.final(Tags()..., std::declval<T>()); };

/// Whether a class has a `join` of two values, of whatever type: one that does not fit is a mistake, not a sum.
template <class Result, class Class, class A, class B>
void takes_two(Result (Class::*)(A, B));
template <class Result, class Class, class A, class B>
void takes_two(Result (Class::*)(A, B) const);
template <class Source>
concept NamesJoin = requires { takes_two(&Source::join); };

template <class Source, class T, class... Tags>
concept HasAnyStep = HasInit<Source, T, Tags...> || HasJoin<Source, T, Tags...> || HasFinal<Source, T, Tags...>;

/// Combines values with whichever of init, join and final a functor or a user's reducer has, and else as a sum.
template <class Source, class T, class... Tags>
struct UserCombiner {
  using value_type = T;
  using Plain = std::remove_cvref_t<Source>;
  Source source;

  static constexpr bool names_join = sizeof...(Tags) == 0 && NamesJoin<Plain>;
  static_assert((HasJoin<Plain, T, Tags...> || names_join) == HasJoin<const Plain, T, Tags...> &&
                    HasInit<Plain, T, Tags...> == HasInit<const Plain, T, Tags...> &&
                    HasFinal<Plain, T, Tags...> == HasFinal<const Plain, T, Tags...>,
                "init, join and final must be const members: write void join(T& into, const T& other) const.");

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void init(T& value) const {
    value = T();
    if constexpr (HasInit<const Plain, T, Tags...>)
      source.init(Tags()..., value);
    else if constexpr (HasInit<const Plain, T>)
      source.init(value);
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(T& into, const T& other) const {
    if constexpr (HasJoin<const Plain, T, Tags...>)
      source.join(Tags()..., into, other);
    else if constexpr (HasJoin<const Plain, T>)
      source.join(into, other);
    else
      into += other;
  }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void final([[maybe_unused]] T& value) const {
    if constexpr (HasFinal<const Plain, T, Tags...>)
      source.final(Tags()..., value);
    else if constexpr (HasFinal<const Plain, T>)
      source.final(value);
  }
};

/// `Keep<Source>` is how a user's object is held: by value to go to a device, by reference inside a kernel.
template <class Tag, template <class> class Keep, class Body, class Result>
HEDDLE_FUNCTION auto combiner_for([[maybe_unused]] const Body& body, [[maybe_unused]] const Result& result) {
  using T = result_value<Result>;
  if constexpr (requires {
                  requires std::is_same_v<typename Result::reducer, Result>;
                  typename Result::combiner_type;
                })
    return typename Result::combiner_type();
  else if constexpr (Reducer<Result>)
    return UserCombiner<Keep<Result>, T>{result};
  else if constexpr (requires { requires HasAnyStep<Body, T, Tag>; })
    return UserCombiner<Keep<Body>, T, Tag>{body};
  else if constexpr (HasAnyStep<Body, T> || (std::is_void_v<Tag> && NamesJoin<Body>))
    return UserCombiner<Keep<Body>, T>{body};
  else
    return Plus<T>();
}

template <class T>
using ByValue = T;
template <class T>
using ByReference = const T&;

template <class Queue, class Result>
Destination<result_value<Result>> destination_of(Result& result) {
  if constexpr (Reducer<Result>) {
    if constexpr (requires { result.references_scalar(); })
      if (result.references_scalar()) return {&result.reference(), true};
    if constexpr (requires { result.view(); }) {
      const auto view = result.view();
      return destination_of<Queue>(view);
    } else {
      return {&result.reference(), true};
    }
  } else if constexpr (AnyView<std::remove_const_t<Result>>) {
    using Memory = typename Result::memory_space;
    static_assert(reaches<Queue, Memory> || Memory::host_accessible,
                  "The result view is in memory that neither this execution space nor the host can write.");
    if (result.size() != 1 || result.data() == nullptr)
      fail("the result view \"%s\" must be allocated and have one element.", result.allocation().label());
    return {result.data(), !reaches<Queue, Memory> || std::is_same_v<Memory, HostSpace>};
  } else {
    return {&result, true};
  }
}

/// A view, or a reducer that may stand for one.
template <class Result>
concept ViewResult = AnyView<Result> || (Reducer<Result> && requires(const Result& result) { result.view(); });

template <class Body, class... Results>
concept MayRecord = std::is_copy_constructible_v<Body> && sizeof...(Results) > 0 &&
                    (ViewResult<std::remove_cvref_t<Results>> && ...);

/// Whether a result is a view that the queue writes, so that the host need not be there to receive it.
template <class Queue, ViewResult Result>
bool stays_on([[maybe_unused]] const Queue& queue, [[maybe_unused]] const Result& result) {
  if constexpr (AnyView<Result>)
    return reaches<Queue, typename Result::memory_space>;
  else if constexpr (requires { result.references_scalar(); })
    return !result.references_scalar() && stays_on(queue, result.view());
  else
    return stays_on(queue, result.view());
}

inline void refuse_recording_a_result(std::string_view label) {
  if (recording == nullptr) return;
  const KernelScope scope(label);
  fail_to_record("a result that goes to the host", "Give it a view in the queue's memory.");
}

/// Checks a body that accumulates into a T, and whose parameters go on with `After`. Each mistake gets one message.
template <class Policy, class Body, class T, class... After>
constexpr bool check_accumulating_body() {
  using Checked = Signature<Policy, Body, T&, After...>;
  using Tag = typename Policy::work_tag;
  using Declared = accumulator_of<Tag, Body>;
  constexpr bool by_value = takes_braced<Tag, Body, typename Checked::Leading, T, List<After...>>;
  constexpr bool other_type = !Checked::is_callable && !std::is_void_v<Declared> && !std::is_same_v<Declared, T>;
  static_assert(!by_value, "The body takes its accumulator by value, so its updates would be lost: take it as T&.");
  static_assert(by_value || !other_type, "The result's type is not the type of the body's accumulator.");
  static_assert(by_value || other_type || Checked::is_callable,
                "The body must be const and take, after any work tag, one index for each dimension of the policy (or "
                "the team's handle), then a reference to the result's type, and in a scan a bool.");
  return Checked::is_callable && !by_value;
}

template <class Result>
constexpr bool check_result_is_writable() {
  using Plain = std::remove_cvref_t<Result>;
  constexpr bool writable =
      AnyView<Plain> || Reducer<Plain> ? !std::is_const_v<result_value<Result>> : std::is_same_v<Result, Plain&>;
  static_assert(writable, "The result must be a variable, a view or a reducer that can be written.");
  return writable;
}

}  // namespace heddle::detail
