// The algorithms that treat each element on its own.
#pragma once
#include <heddle/algorithms/sequence.hpp>
#include <heddle/parallel/elementwise.hpp>

namespace heddle::algorithms {
namespace detail {

template <class Queue, class F, class Out, class... In>
void transform(const Queue& queue, const F& f, const Out& out, const In&... in) {
  operands::indices_of(queue, out, in...);
  heddle::detail::transform_elements("heddle::algorithms::transform", queue, out, f, in...);
}

template <class T>
struct Constant {
  T value;

  HEDDLE_FUNCTION const T& operator()() const { return value; }
};

template <class V>
struct SwapEnds {
  V view;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { heddle::swap_values(view(i), view(view.extent(0) - 1 - i)); }
};

}  // namespace detail

template <ExecutionSpace Queue, detail::Sequence V>
void fill(const Queue& queue, const V& view, const typename V::value_type& value) {
  detail::transform(queue, detail::Constant<detail::value_of<V>>{value}, view);
}

/// out(i) = f(in(i)). Here and in the scans, `out` may be an input.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class F>
void transform(const Queue& queue, const In& in, const Out& out, const F& f) {
  detail::require_matching("transform", in, out);
  detail::transform(queue, f, out, in);
}

/// out(i) = f(first(i), second(i)).
template <ExecutionSpace Queue, detail::Sequence First, detail::Sequence Second, detail::Sequence Out, class F>
void transform(const Queue& queue, const First& first, const Second& second, const Out& out, const F& f) {
  detail::require_matching("transform", first, out);
  detail::require_matching("transform", second, out);
  detail::transform(queue, f, out, first, second);
}

template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out>
void copy(const Queue& queue, const In& in, const Out& out) {
  detail::require_matching("copy", in, out);
  heddle::detail::require_on_device(queue, in, out);
  if constexpr (std::is_same_v<detail::value_of<In>, detail::value_of<Out>>)
    heddle::deep_copy(queue, out, in);
  else
    detail::transform(queue, Identity(), out, in);
}

template <ExecutionSpace Queue, detail::Sequence V>
void reverse(const Queue& queue, const V& view) {
  heddle::parallel_for("heddle::algorithms::reverse",
                       RangePolicy<Queue>(queue, 0, operands::indices_of(queue, view).end() / 2),
                       detail::SwapEnds<V>{view});
}

HEDDLE_ON_DEFAULT_QUEUE(fill)
HEDDLE_ON_DEFAULT_QUEUE(transform)
HEDDLE_ON_DEFAULT_QUEUE(copy)
HEDDLE_ON_DEFAULT_QUEUE(reverse)

}  // namespace heddle::algorithms
