// The kernels of out = f(inputs...), element by element.
#pragma once
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/several_results.hpp>

namespace heddle::detail {

/// An input with an element for each of the output's, as opposed to one value for them all.
template <class T>
concept Field = AnyView<T> && T::extents_type::rank > 0;

/// For any layouts.
template <class F, class Out, class... In>
struct TransformPoints {
  F f;
  Out out;
  Tuple<In...> inputs;

  template <class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Indices... indices) const {
    apply(std::index_sequence_for<In...>(), indices...);
  }

 private:
  template <class Input, class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION static decltype(auto) read(const Input& input, [[maybe_unused]] Indices... indices) {
    if constexpr (AnyView<Input>)
      return input.access(indices...);
    else
      return input;
  }

  HEDDLE_CALLS_USER_CODE
  template <std::size_t... P, class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION void apply(std::index_sequence<P...> /*inputs*/, Indices... indices) const {
    out.access(indices...) = f(read(detail::item_at<P>(inputs), indices...)...);
  }
};

/// Consecutive elements that move in one access.
template <class T, int Count>
struct alignas(Count == 1 ? alignof(T) : Count * sizeof(T)) Pack {
  T items[Count];

  HEDDLE_FUNCTION T& operator[](int k) { return items[k]; }
};

template <class T>
struct Repeated {
  const T& value;

  HEDDLE_FUNCTION const T& operator[](int /*k*/) const { return value; }
};

/// An input of the flat kernel.
template <class Input>
struct FlatInput {
  Input value;

  static FlatInput of(const Input& input) { return {input}; }
  template <int Count>
  HEDDLE_FORCEINLINE_FUNCTION Repeated<Input> load(Index /*first*/) const {
    return {value};
  }
};
template <AnyView V>
struct FlatInput<V> {
  using T = typename V::non_const_value_type;
  const T* data;

  static FlatInput of(const V& view) { return {view.data()}; }
  template <int Count>
  HEDDLE_FORCEINLINE_FUNCTION auto load([[maybe_unused]] Index first) const {
    if constexpr (!Field<V>)
      return Repeated<T>{*data};
    else if constexpr (Count == 1)
      return Pack<T, 1>{{data[first]}};
    else
      return *reinterpret_cast<const Pack<T, Count>*>(data + first);
  }
};

inline constexpr std::size_t widest_access = 16;

/// The bytes that an operand takes of a pack's slot, or zero if it cannot be in one.
template <class Operand>
constexpr std::size_t packed_size() {
  if constexpr (AnyView<Operand>) {
    using T = typename Operand::non_const_value_type;
    constexpr bool is_plain = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> &&
                              widest_access % sizeof(T) == 0 && StridedMapping<typename Operand::mapping_type> &&
                              !Operand::memory_traits::is_atomic;
    return !is_plain ? 0 : Field<Operand> ? sizeof(T) : 1;
  } else {
    return 1;
  }
}

/// For operands that lie alike with no gaps. The first `packs` indices each take a pack, starting at the element
/// `head`, and the rest take the single elements on either side of those.
template <int Count, class F, class T, class... In>
struct TransformPacks {
  using bytes_per_call =
      std::integral_constant<int, Count * (sizeof(T) + ... + (Field<In> ? detail::packed_size<In>() : 0))>;

  F f;
  T* out;
  Tuple<FlatInput<In>...> inputs;
  Index head;
  Index packs;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const {
    constexpr std::index_sequence_for<In...> all;
    if constexpr (Count == 1)
      apply<1>(all, i);
    else if (i < packs)
      apply<Count>(all, head + i * Count);
    else
      apply<1>(all, i - packs < head ? i - packs : i + packs * (Count - 1));
  }

 private:
  template <int N, std::size_t... P>
  HEDDLE_FORCEINLINE_FUNCTION void apply(std::index_sequence<P...> /*inputs*/, Index first) const {
    store<N>(first, detail::item_at<P>(inputs).template load<N>(first)...);
  }

  HEDDLE_CALLS_USER_CODE
  template <int N, class... Loaded>
  HEDDLE_FORCEINLINE_FUNCTION void store(Index first, Loaded... loaded) const {
    if constexpr (N == 1) {
      out[first] = f(loaded[0]...);
    } else {
      Pack<T, N> results;
      HEDDLE_UNROLL(N)
      for (int k = 0; k < N; ++k) results[k] = f(loaded[k]...);
      *reinterpret_cast<Pack<T, N>*>(out + first) = results;
    }
  }
};

/// Whether the same indices give the same offset in both, which have the same shape.
template <class A, class B>
bool maps_alike([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (StridedMapping<typename A::mapping_type> && StridedMapping<typename B::mapping_type>) {
    for (int r = 0; r < A::extents_type::rank; ++r)
      if (a.extent(r) > 1 && a.stride(r) != b.stride(r)) return false;
    return true;
  } else {
    return std::is_same_v<typename A::array_layout, typename B::array_layout>;
  }
}

template <int Count, class Out, class Operand>
bool packs_beside([[maybe_unused]] const Out& out, [[maybe_unused]] const Operand& operand,
                  [[maybe_unused]] Index head) {
  if constexpr (Field<Operand>) {
    const std::size_t size = sizeof(*operand.data());
    return detail::maps_alike(out, operand) &&
           (Count == 1 || (reinterpret_cast<std::uintptr_t>(operand.data()) + head * size) % (Count * size) == 0);
  } else {
    return true;
  }
}

/// The operands have been checked, and an input is either the output itself or apart from it. A GPU needs wide accesses
/// to reach its bandwidth on small elements, and cannot find them for itself. A CPU's compiler can.
template <class Queue, class Out, class F, class... In>
void transform_elements(std::string_view label, const Queue& queue, const Out& out, const F& f, const In&... inputs) {
  HEDDLE_RECORDABLE_AS(label, queue, detail::transform_elements(kept_label, queue, out, f, inputs...));
  if constexpr (Field<Out> && heddle::min({detail::packed_size<Out>(), detail::packed_size<In>()...}) != 0) {
    using T = typename Out::value_type;
    constexpr int count =
        runs_on_host<Queue> ? 1 : widest_access / heddle::max({sizeof(T), detail::packed_size<In>()...});
    const auto size = static_cast<Index>(out.size());
    const auto to_boundary = static_cast<Index>(-reinterpret_cast<std::uintptr_t>(out.data()) / sizeof(T) % count);
    const Index head = heddle::min(to_boundary, size);
    if (out.span_is_contiguous() && detail::packs_beside<count>(out, out, head) &&
        (detail::packs_beside<count>(out, inputs, head) && ...)) {
      const Index packs = (size - head) / count;
      return heddle::parallel_for(
          label, RangePolicy<Queue>(queue, 0, size - packs * (count - 1)),
          TransformPacks<count, F, T, In...>{f, out.data(), {{FlatInput<In>::of(inputs)}...}, head, packs});
    }
  }
  heddle::parallel_for(label, detail::points_of(queue, out), TransformPoints<F, Out, In...>{f, out, {{inputs}...}});
}

}  // namespace heddle::detail
