// Turns the result argument of a reduction or a scan into a Combiner and a Destination.
#pragma once
#include <heddle/parallel/body.hpp>
#include <heddle/parallel/reducers.hpp>
#include <heddle/parallel/user_combiner.hpp>

namespace heddle::detail {

template <class Result>
struct ResultValue : std::type_identity<Result> {};
template <class Result>
  requires(AnyView<Result> || Reducer<Result>)
struct ResultValue<Result> : std::type_identity<typename Result::value_type> {};

template <class Result>
using result_value = typename ResultValue<std::remove_cvref_t<Result>>::type;

/// `Keep<Source>` is how a user's object is held: by value to go to a device, by reference inside a kernel.
template <class Tag, template <class> class Keep, class Body, class Result>
HEDDLE_FUNCTION auto combiner_for([[maybe_unused]] const Body& body, [[maybe_unused]] const Result& result) {
  using T = result_value<Result>;
  // A class that is derived from a built-in reducer may have steps of its own.
  if constexpr (requires { requires std::is_same_v<typename Result::built_in, Result>; })
    return result.combiner();
  else if constexpr (Reducer<Result>)
    return UserCombiner<Keep<Result>, T>{result};
  else if constexpr (!CombinesItself<Body, T, Tag>)
    return Plus<T>();
  else if constexpr (std::is_void_v<Tag>)
    return UserCombiner<Keep<Body>, T>{body};
  else
    return UserCombiner<Keep<Body>, T, Tag>{body};
}

template <class T>
using ByValue = T;
template <class T>
using ByReference = const T&;

template <class Queue, class Result>
Destination<result_value<Result>> destination_of([[maybe_unused]] const Queue& queue, Result& result) {
  if constexpr (Reducer<Result>) {
    if constexpr (requires { result.references_scalar(); })
      if (result.references_scalar()) return {&result.reference(), true};
    if constexpr (requires { result.view(); }) {
      const auto view = result.view();
      return detail::destination_of(queue, view);
    } else {
      return {&result.reference(), true};
    }
  } else if constexpr (AnyView<std::remove_const_t<Result>>) {
    using Memory = typename Result::memory_space;
    static_assert(reaches<Queue, Memory> || Memory::host_accessible,
                  "The result view is in memory that neither this execution space nor the host can write.");
    if (result.size() != 1 || result.data() == nullptr)
      detail::fail("the result view \"%s\" must be allocated and have one element.", result.allocation().label());
    detail::require_on_device(queue, result);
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
    return !result.references_scalar() && detail::stays_on(queue, result.view());
  else
    return detail::stays_on(queue, result.view());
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
  constexpr bool by_value = takes_by_value<Tag, Body, typename Checked::Leading, T, List<After...>>;
  constexpr bool other_type = !Checked::is_callable && !std::is_void_v<Declared> && !std::is_same_v<Declared, T>;
  static_assert(!by_value, "The body takes its accumulator by value, so its updates would be lost: take it as T&.");
  static_assert(by_value || !other_type, "The result's type is not the type of the body's accumulator.");
  static_assert(by_value || other_type || Checked::is_callable,
                "The body must be const and take, after any work tag, one index for each dimension of the policy (or "
                "the team's handle), then a reference to the result's type, and in a scan a bool.");
  return Checked::is_callable && !by_value;
}

template <class Body>
concept ReducesArray = std::is_unbounded_array_v<typename Body::value_type>;

/// How a body's accumulator is passed to its steps.
template <class Tag, class Body>
struct PassedValue : std::add_lvalue_reference<accumulator_of<Tag, Body>> {};
template <class Tag, ReducesArray Body>
struct PassedValue<Tag, Body> : std::decay<typename Body::value_type> {};

/// With no result, only the body's `final` could see the value.
template <class Tag, class Body>
constexpr bool check_body_has_final() {
  using Value = typename PassedValue<Tag, Body>::type;
  constexpr bool has_final = requires { requires HasFinal<Body, Value>; } ||
                             requires { requires HasFinal<Body, Value, std::remove_reference_t<Tag&>>; };
  static_assert(has_final, "parallel_reduce has no result. Pass one after the body, or give the body a final.");
  return has_final;
}

template <class Result>
HEDDLE_FUNCTION constexpr bool check_result_is_writable() {
  using Plain = std::remove_cvref_t<Result>;
  constexpr bool writable =
      AnyView<Plain> || Reducer<Plain> ? !std::is_const_v<result_value<Result>> : std::is_same_v<Result, Plain&>;
  static_assert(writable, "The result must be a variable, a view or a reducer that can be written.");
  return writable;
}

}  // namespace heddle::detail
