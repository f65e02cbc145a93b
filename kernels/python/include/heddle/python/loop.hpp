// What `heddle.vectorize` compiles a function into.
#pragma once
#include <heddle/core.hpp>
#include <heddle/parallel/transform.hpp>
#include <heddle/python/numpy_operations.hpp>

namespace heddle::python::detail {

/// A loop's operand: an array of rank 3, or a number.
struct LoopOperand {
  union {
    void* data;
    alignas(16) char number[16];
  };
  Index strides[3];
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
  Index strides[3];

  explicit Elements(const LoopOperand& operand)
      : data(static_cast<T*>(operand.data)), strides{operand.strides[0], operand.strides[1], operand.strides[2]} {}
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
    if (call.is_flat)
      return heddle::transform(call.label, results.template flat<Space>(fast), F(),
                               In(call.operands[P + 1]).template flat<Space>(fast)...);
    using Policy = MDRangePolicy<Space, Rank<3, Iterate::Right, Iterate::Right>>;
    heddle::parallel_for(call.label,
                         Policy(heddle::detail::queue_at<Space>(results.data), {0, 0, 0}, {slow, middle, fast}),
                         StridedLoop{results, {{In(call.operands[P + 1])}...}});
  }
};

/// Each of `In` is `Elements<const T>` or `Number<T>`.
template <class Space, class F, class Out, class... In>
void run_loop(const LoopCall& call) {
  StridedLoop<F, Out, std::index_sequence_for<In...>, In...>::template run<Space>(call);
}

}  // namespace heddle::python::detail
