// The algorithms that treat each element on its own.
#pragma once
#include <heddle/algorithms/sequence.hpp>
#include <heddle/parallel/elementwise.hpp>

namespace heddle::algorithms {
namespace detail {

HEDDLE_CALLS_USER_CODE
template <class Exec, class F, class Out, class... In>
HEDDLE_FUNCTION void transform(const char* label, const Exec& exec, const F& f, const Out& out, const In&... in) {
  [[maybe_unused]] const Index length = detail::checked_length(exec, out, in...);
  if constexpr (TeamHandle<Exec>)
    detail::for_indices(label, exec, length, heddle::detail::TransformPoints<F, Out, In...>{f, out, {{in}...}});
  else
    heddle::detail::transform_elements(label, exec, out, f, in...);
}

template <class T>
struct Constant {
  T value;

  HEDDLE_FUNCTION const T& operator()() const { return value; }
};

template <class F, class V>
struct Visit {
  F f;
  V view;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const { f(view(i)); }
};

template <class Predicate, class T>
struct Replace {
  Predicate predicate;
  T value;

  HEDDLE_CALLS_USER_CODE
  template <class Element>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Element&& element) const {
    if (predicate(element)) element = value;
  }
};

template <class Predicate, class T>
struct Replaced {
  Predicate predicate;
  T value;

  HEDDLE_CALLS_USER_CODE
  template <class Element>
  HEDDLE_FORCEINLINE_FUNCTION T operator()(Element&& element) const {
    return predicate(element) ? value : static_cast<T>(element);
  }
};

}  // namespace detail

/// Calls `f(view(i))` once for each `i`, in no fixed order. `f` may change the element.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class F>
HEDDLE_FUNCTION void for_each(const Exec& exec, const V& view, const F& f) {
  detail::for_indices("heddle::algorithms::for_each", exec, detail::checked_length(exec, view),
                      detail::Visit<F, V>{f, view});
}

/// Sets each element to `generator()`, in no fixed order.
template <Executor Exec, detail::Sequence V, class Generator>
HEDDLE_FUNCTION void generate(const Exec& exec, const V& view, const Generator& generator) {
  detail::transform("heddle::algorithms::generate", exec, generator, view);
}

/// Sets each element to `value`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V>
HEDDLE_FUNCTION void fill(const Exec& exec, const V& view, const typename V::value_type& value) {
  detail::transform("heddle::algorithms::fill", exec, detail::Constant<detail::value_of<V>>{value}, view);
}

/// Sets `out(i) = f(in(i))`. `out` may be `in`. Throws Error if they overlap in any other way, or their lengths differ.
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class F>
HEDDLE_FUNCTION void transform(const Exec& exec, const In& in, const Out& out, const F& f) {
  detail::require_matching<Exec>("transform", in, out);
  detail::transform("heddle::algorithms::transform", exec, f, out, in);
}

/// Sets `out(i) = f(first(i), second(i))`. `out` may be one of the inputs. Throws Error if it overlaps one in any other
/// way, or the lengths differ.
template <Executor Exec, detail::Sequence First, detail::Sequence Second, detail::Sequence Out, class F>
HEDDLE_FUNCTION void transform(const Exec& exec, const First& first, const Second& second, const Out& out, const F& f) {
  detail::require_matching<Exec>("transform", first, out);
  detail::require_matching<Exec>("transform", second, out);
  detail::transform("heddle::algorithms::transform", exec, f, out, first, second);
}

/// Sets `out(i) = in(i)`. `out` may be `in`. Throws Error if they overlap in any other way, or their lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out>
HEDDLE_FUNCTION void copy(const Exec& exec, const In& in, const Out& out) {
  detail::require_matching<Exec>("copy", in, out);
  if constexpr (ExecutionSpace<Exec> && std::is_same_v<detail::value_of<In>, detail::value_of<Out>>) {
    heddle::detail::require_on_device(exec, in, out);
    heddle::deep_copy(exec, out, in);
  } else {
    detail::transform("heddle::algorithms::copy", exec, Identity(), out, in);
  }
}

/// Sets the elements that satisfy `predicate` to `value`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class Predicate>
HEDDLE_FUNCTION void replace_if(const Exec& exec, const V& view, const Predicate& predicate,
                                const detail::value_of<V>& value) {
  algorithms::for_each(exec, view, detail::Replace<Predicate, detail::value_of<V>>{predicate, value});
}

/// Sets the elements that equal `old` to `value`.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence V, class T>
HEDDLE_FUNCTION void replace(const Exec& exec, const V& view, const T& old, const detail::value_of<V>& value) {
  algorithms::replace_if(exec, view, detail::ComparedWith<T>{old, {}}, value);
}

/// Copies `in` to `out`, with `value` in place of each element that satisfies `predicate`. `out` may be `in`. Throws
/// Error if they overlap in any other way, or their lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class Predicate>
HEDDLE_FUNCTION void replace_copy_if(const Exec& exec, const In& in, const Out& out, const Predicate& predicate,
                                     const detail::value_of<Out>& value) {
  algorithms::transform(exec, in, out, detail::Replaced<Predicate, detail::value_of<Out>>{predicate, value});
}

/// Copies `in` to `out`, with `value` in place of each element that equals `old`. `out` may be `in`. Throws Error if
/// they overlap in any other way, or their lengths differ.
HEDDLE_CALLS_USER_CODE
template <Executor Exec, detail::Sequence In, detail::Sequence Out, class T>
HEDDLE_FUNCTION void replace_copy(const Exec& exec, const In& in, const Out& out, const T& old,
                                  const detail::value_of<Out>& value) {
  algorithms::replace_copy_if(exec, in, out, detail::ComparedWith<T>{old, {}}, value);
}

///@{

/// Runs the algorithm on the default queue of its views. The arguments are those that follow the queue in its other
/// form.
HEDDLE_ON_DEFAULT_QUEUE(for_each)
HEDDLE_ON_DEFAULT_QUEUE(generate)
HEDDLE_ON_DEFAULT_QUEUE(fill)
HEDDLE_ON_DEFAULT_QUEUE(transform)
HEDDLE_ON_DEFAULT_QUEUE(copy)
HEDDLE_ON_DEFAULT_QUEUE(replace_if)
HEDDLE_ON_DEFAULT_QUEUE(replace)
HEDDLE_ON_DEFAULT_QUEUE(replace_copy_if)
HEDDLE_ON_DEFAULT_QUEUE(replace_copy)
///@}

}  // namespace heddle::algorithms
