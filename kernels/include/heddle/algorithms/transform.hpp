// The algorithms that treat each element on its own.
#pragma once
#include <heddle/algorithms/operands.hpp>

namespace heddle::algorithms {
namespace detail {

template <class F, class Out, class... In>
struct TransformOne {
  F f;
  Out out;
  heddle::detail::Tuple<In...> in;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { apply(i, std::index_sequence_for<In...>()); }

  HEDDLE_CALLS_USER_CODE
  template <std::size_t... P>
  HEDDLE_FORCEINLINE_FUNCTION void apply(Index i, std::index_sequence<P...> /*inputs*/) const {
    out(i) = f(heddle::detail::item_at<P>(in)(i)...);
  }
};

template <class T, int Count>
struct alignas(Count * sizeof(T)) Pack {
  T items[Count];
};

/// Applies `f` to each place in some packs. They are taken by value, so that each is one load.
template <class F, class Out, int Count>
struct OnPacks {
  F f;

  HEDDLE_CALLS_USER_CODE
  template <class... In>
  HEDDLE_FORCEINLINE_FUNCTION Pack<Out, Count> operator()(Pack<In, Count>... in) const {
    Pack<Out, Count> out;
    HEDDLE_UNROLL(Count)
    for (int k = 0; k < Count; ++k) out.items[k] = f(in.items[k]...);
    return out;
  }
};

template <class V>
concept HoldsNumbers =
    std::is_arithmetic_v<value_of<V>> && StridedMapping<typename V::mapping_type> && !V::memory_traits::is_atomic;

/// A GPU needs 16-byte accesses to reach its bandwidth on small numbers, and cannot find them for itself.
template <class Queue, class F, class Out, class... In>
void transform(const Queue& queue, Index length, const F& f, const Out& out, const In&... in) {
  constexpr std::string_view label = "heddle::algorithms::transform";
  indices_of(queue, out, in...);
  Index done = 0;
#ifndef HEDDLE_CHECK_BOUNDS
  if constexpr (!blas::detail::runs_on_host<Queue> && (HoldsNumbers<Out> && ... && HoldsNumbers<In>)) {
    constexpr int count = 16 / heddle::max({sizeof(value_of<Out>), sizeof(value_of<In>)...});
    const auto is_aligned = [](const auto& view) {
      return view.stride(0) == 1 && reinterpret_cast<std::uintptr_t>(view.data()) % 16 == 0;
    };
    if ((is_aligned(out) && ... && is_aligned(in))) {
      using OutPacks = View<Pack<value_of<Out>, count>*, Queue, MemoryUnmanaged>;
      const Index packs = length / count;
      parallel_for(label, RangePolicy<Queue>(queue, 0, packs),
                   TransformOne<OnPacks<F, value_of<Out>, count>, OutPacks,
                                View<const Pack<value_of<In>, count>*, Queue, MemoryUnmanaged>...>{
                       {f},
                       OutPacks(reinterpret_cast<Pack<value_of<Out>, count>*>(out.data()), packs),
                       {{View<const Pack<value_of<In>, count>*, Queue, MemoryUnmanaged>(
                           reinterpret_cast<const Pack<value_of<In>, count>*>(in.data()), packs)}...}});
      done = packs * count;
    }
  }
#endif
  parallel_for(label, RangePolicy<Queue>(queue, done, length), TransformOne<F, Out, In...>{f, out, {{in}...}});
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
  HEDDLE_FUNCTION void operator()(Index i) const { swap_values(view(i), view(view.extent(0) - 1 - i)); }
};

}  // namespace detail

template <ExecutionSpace Queue, detail::Sequence V>
void fill(const Queue& queue, const V& view, const typename V::value_type& value) {
  detail::transform(queue, view.extent(0), detail::Constant<detail::value_of<V>>{value}, view);
}

/// out(i) = f(in(i)). Here and in the scans, `out` may be an input.
template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out, class F>
void transform(const Queue& queue, const In& in, const Out& out, const F& f) {
  detail::require_matching("transform", in, out);
  detail::transform(queue, out.extent(0), f, out, in);
}

/// out(i) = f(first(i), second(i)).
template <ExecutionSpace Queue, detail::Sequence First, detail::Sequence Second, detail::Sequence Out, class F>
void transform(const Queue& queue, const First& first, const Second& second, const Out& out, const F& f) {
  detail::require_matching("transform", first, out);
  detail::require_matching("transform", second, out);
  detail::transform(queue, out.extent(0), f, out, first, second);
}

template <ExecutionSpace Queue, detail::Sequence In, detail::Sequence Out>
void copy(const Queue& queue, const In& in, const Out& out) {
  detail::require_matching("copy", in, out);
  if constexpr (std::is_same_v<detail::value_of<In>, detail::value_of<Out>>)
    deep_copy(queue, out, in);
  else
    detail::transform(queue, out.extent(0), Identity(), out, in);
}

template <ExecutionSpace Queue, detail::Sequence V>
void reverse(const Queue& queue, const V& view) {
  parallel_for("heddle::algorithms::reverse", RangePolicy<Queue>(queue, 0, detail::indices_of(queue, view).end() / 2),
               detail::SwapEnds<V>{view});
}

HEDDLE_ON_DEFAULT_QUEUE(fill)
HEDDLE_ON_DEFAULT_QUEUE(transform)
HEDDLE_ON_DEFAULT_QUEUE(copy)
HEDDLE_ON_DEFAULT_QUEUE(reverse)

}  // namespace heddle::algorithms
