// What `heddle.vectorize` compiles a function into.
#pragma once
#include <heddle/core.hpp>
#include <heddle/operands/lowering.hpp>
#include <heddle/parallel/transform.hpp>
#include <heddle/python/numpy_operations.hpp>

namespace heddle::python::detail {

/// A loop's operand: an array of rank 3, or a number.
struct LoopOperand {
  union {
    void* data;
    alignas(16) char number[16];
  };
  Array<Index, 3> strides;
};

struct LoopCall {
  const char* label;
  Index extents[3];
  /// Whether every array is one run of `extents[2]` elements.
  bool is_flat;
  /// The output is first.
  const LoopOperand* operands;
};

using Loop = void (*)(const LoopCall&);

template <class T>
struct Elements {
  T* data;
  Array<Index, 3> strides;

  explicit Elements(const LoopOperand& operand) : data(static_cast<T*>(operand.data)), strides(operand.strides) {}
  HEDDLE_FORCEINLINE_FUNCTION T& operator()(Index i, Index j, Index k) const {
    return data[i * strides[0] + j * strides[1] + k * strides[2]];
  }
  template <class Space>
  View<T*, Space> flat(Index count) const {
    return View<T*, Space>(data, count);
  }
};

template <class T>
struct Number {
  T value;

  explicit Number(const LoopOperand& operand) {
    __builtin_memcpy(static_cast<void*>(&value), operand.number, sizeof value);
  }
  HEDDLE_FORCEINLINE_FUNCTION T operator()(Index /*i*/, Index /*j*/, Index /*k*/) const { return value; }
  template <class Space>
  T flat(Index /*count*/) const {
    return value;
  }
};

/// A view's strides cannot be negative, and a NumPy array's can.
template <class F, class Out, class Positions, class... In>
struct StridedLoop;
template <class F, class Out, std::size_t... P, class... In>
struct StridedLoop<F, Out, std::index_sequence<P...>, In...> {
  Elements<Out> out;
  heddle::detail::Tuple<In...> inputs;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, Index j, Index k) const {
    out(i, j, k) = F()(heddle::detail::item_at<P>(inputs)(i, j, k)...);
  }

  template <class Space>
  static void run(const LoopCall& call) {
    const Elements<Out> results(call.operands[0]);
    const auto [slow, middle, fast] = call.extents;
    const Space on_device = heddle::detail::queue_at<Space>(results.data);
    using Queue = std::remove_cvref_t<decltype(operands::lower(on_device))>;
    // A short loop on a CPU ends before the other threads could wake.
    const auto queue = operands::sized_for<Queue>(operands::lower(on_device), slow * middle * fast * F::cost);
    if (call.is_flat)
      return heddle::transform(call.label, queue, results.template flat<Space>(fast), F(),
                               In(call.operands[P + 1]).template flat<Space>(fast)...);
    using Policy = MDRangePolicy<Queue, Rank<3, Iterate::Right, Iterate::Right>>;
    heddle::parallel_for(call.label, Policy(queue, {0, 0, 0}, {slow, middle, fast}),
                         StridedLoop{results, {{In(call.operands[P + 1])}...}});
  }
};

/// `F::cost` is roughly that of an element, where a copy's is 1. Each of `In` is `Elements<const T>` or `Number<T>`.
template <class Space, class F, class Out, class... In>
void run_loop(const LoopCall& call) {
  StridedLoop<F, Out, std::index_sequence_for<In...>, In...>::template run<Space>(call);
}

}  // namespace heddle::python::detail
