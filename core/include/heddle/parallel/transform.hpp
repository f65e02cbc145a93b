// An array assignment: out = f(inputs...), element by element.
#pragma once
#include <heddle/parallel/elementwise.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {
namespace detail {

template <class Input>
struct ElementOf : std::type_identity<const Input&> {};
template <AnyView V>
struct ElementOf<V> : std::type_identity<const typename V::value_type&> {};

template <class Queue, class Out, class F, class... In>
constexpr bool check_transform() {
  constexpr auto is_reached = []<class T>(std::type_identity<T>) {
    if constexpr (AnyView<T>) return reaches<Queue, typename T::memory_space>;
    return true;
  };
  constexpr auto has_rank = []<class T>(std::type_identity<T>) {
    if constexpr (Field<T>) return T::extents_type::rank == Out::extents_type::rank;
    return true;
  };
  constexpr bool is_writable = !std::is_const_v<typename Out::value_type>;
  constexpr bool are_reached = (is_reached(std::type_identity<Out>()) && ... && is_reached(std::type_identity<In>()));
  constexpr bool ranks_match = (has_rank(std::type_identity<In>()) && ...);
  constexpr bool is_callable = requires(const F& f) {
    std::declval<typename Out::non_const_value_type&>() = f(std::declval<typename ElementOf<In>::type>()...);
  };
  static_assert(is_writable, "transform cannot write to a view of const.");
  static_assert(are_reached, "Every view given to transform must be in memory that its queue can reach.");
  static_assert(ranks_match, "Each input of transform is a view of the output's rank, a view of rank 0, or a value.");
  static_assert(
      is_callable,
      "transform's function takes one element of each input, by value or const reference, and returns the output's.");
  return is_writable && are_reached && ranks_match && is_callable;
}

template <class Queue, class Out, class Input>
void check_operand([[maybe_unused]] const Queue& queue, [[maybe_unused]] const Out& out,
                   [[maybe_unused]] const Input& input) {
  if constexpr (Field<Input>) detail::require_same_shape("transform", out, input);
  if constexpr (AnyView<Input>) {
    if (input.data() == nullptr && out.size() != 0) fail("transform was given a view that has not been allocated.");
    detail::require_on_device(queue, input);
  }
}

/// Whether writing one element of the output might change what is read for another.
template <class Out, class Input>
bool may_overlap([[maybe_unused]] const Out& out, [[maybe_unused]] const Input& input) {
  if constexpr (AnyView<Input>) {
    if constexpr (Out::extents_type::rank == Input::extents_type::rank && sizeof(*out.data()) == sizeof(*input.data()))
      if (static_cast<const void*>(out.data()) == input.data() && detail::maps_alike(out, input)) return false;
    return detail::spans_overlap(out, input);
  } else {
    return false;
  }
}

}  // namespace detail

/// Sets each element of `out` to `f` of the inputs' elements.
///
/// An input is a view of the same shape in any layout, or else a value or a view of rank 0, which every call gets.
/// Inputs are read as they were before the call: if one overlaps `out` and is not `out` itself, the result goes through
/// a temporary. The work is ordered on `queue`. Throws Error if the shapes differ, or a view has not been allocated.
///
/// ```cpp
/// heddle::transform(u, HEDDLE_LAMBDA(double x, double y, double dt) { return x + dt * y; }, u, v, 0.5);
/// ```
template <ExecutionSpace Queue, AnyView Out, class F, class... In>
void transform(std::string_view label, const Queue& queue, const Out& out, const F& f, const In&... inputs) {
  if constexpr (AnyView<F>) {
    static_assert(!AnyView<F>, "transform takes the output, then the function, and then the inputs.");
  } else if constexpr (detail::check_transform<Queue, Out, F, In...>()) {
    {
      const detail::KernelScope scope(label);
      (detail::check_operand(queue, out, out), ..., detail::check_operand(queue, out, inputs));
    }
    if (out.size() == 0) return;
    if (!(detail::may_overlap(out, inputs) || ...)) return detail::transform_elements(label, queue, out, f, inputs...);

    HEDDLE_RECORDABLE_AS(label, queue, heddle::transform(kept_label, queue, out, f, inputs...));
    using T = typename Out::value_type;
    const auto mapping = detail::packed_mapping(out);
    const detail::ViewAlloc<Queue, void, !std::is_trivially_copyable_v<T>> options{"heddle::transform", queue};
    const auto storage = detail::make_storage<T, typename Out::device_type>(options, mapping.required_span_size());
    const typename Out::view_type aside(storage.allocation, storage.data, mapping);
    detail::transform_elements(label, queue, aside, f, inputs...);
    heddle::deep_copy(queue, out, aside);
  }
}

///@{

/// Sets each element of `out` to `f` of the inputs' elements, with a default label or queue. The label is
/// `"heddle::transform"`, and the queue is the default one of `out`.
template <AnyView Out, class F, class... In>
void transform(std::string_view label, const Out& out, const F& f, const In&... inputs) {
  heddle::transform(label, detail::queue_for(out), out, f, inputs...);
}

template <ExecutionSpace Queue, AnyView Out, class F, class... In>
void transform(const Queue& queue, const Out& out, const F& f, const In&... inputs) {
  heddle::transform("heddle::transform", queue, out, f, inputs...);
}

template <AnyView Out, class F, class... In>
void transform(const Out& out, const F& f, const In&... inputs) {
  heddle::transform("heddle::transform", out, f, inputs...);
}
///@}

}  // namespace heddle
