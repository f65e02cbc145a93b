// The operations of a ScatterView, and the element that takes contributions by them.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/parallel/reducers.hpp>

namespace heddle {

/// How a `ScatterView` combines contributions. Use `ScatterSum`, `ScatterProd`, `ScatterMin` or `ScatterMax`.
template <template <class> class Combiner, class Operation>
struct ScatterOperation {
  /// @cond
  template <class T>
  using combiner = Combiner<T>;
  using operation = Operation;
  /// @endcond
};
/// Adds the contributions to a `ScatterView`. Its identity is 0.
using ScatterSum = ScatterOperation<combine::Sum, atomics::Add>;
/// Multiplies the contributions to a `ScatterView`. Its identity is 1.
using ScatterProd = ScatterOperation<combine::Prod, atomics::Mul>;
/// Keeps the least contribution to a `ScatterView`. Contribute with `update(x)`.
using ScatterMin = ScatterOperation<combine::Min, atomics::Min>;
/// Keeps the greatest contribution to a `ScatterView`. Contribute with `update(x)`.
using ScatterMax = ScatterOperation<combine::Max, atomics::Max>;

/// One element of a `ScatterView`, as `access()(i)` gives it. It takes contributions, and cannot be read or assigned.
template <class T, class Op, bool HasCopies = false>
class ScatterValue {
 public:
  /// @cond
  HEDDLE_FUNCTION ScatterValue(T& target, bool is_atomic) : target_(target), is_atomic_(is_atomic) {}
  /// @endcond

  /// Contributes `value` by the view's operation. It is the only way to contribute with `ScatterMin` and `ScatterMax`.
  HEDDLE_FUNCTION void update(T value) const { apply<typename Op::operation>(value); }

  /// Adds `value`. Only for `ScatterSum`.
  HEDDLE_FUNCTION void operator+=(T value) const
    requires std::is_same_v<Op, ScatterSum>
  {
    update(value);
  }
  /// Subtracts `value`. Only for `ScatterSum`.
  HEDDLE_FUNCTION void operator-=(T value) const
    requires std::is_same_v<Op, ScatterSum>
  {
    update(static_cast<T>(-value));
  }
  /// Multiplies by `value`. Only for `ScatterProd`.
  HEDDLE_FUNCTION void operator*=(T value) const
    requires std::is_same_v<Op, ScatterProd>
  {
    update(value);
  }
  /// Divides by `value`. Only for `ScatterProd`, and not for integers.
  HEDDLE_FUNCTION void operator/=(T value) const
    requires std::is_same_v<Op, ScatterProd>
  {
    static_assert(!std::is_integral_v<T>, "Integers cannot be divided in any order: multiply the divisors instead.");
    apply<atomics::Div>(value);
  }
  /// Adds or subtracts one. Only for `ScatterSum`.
  ///@{
  HEDDLE_FUNCTION void operator++() const { *this += T(1); }
  HEDDLE_FUNCTION void operator--() const { *this -= T(1); }
  HEDDLE_FUNCTION void operator++(int) const { ++*this; }
  HEDDLE_FUNCTION void operator--(int) const { --*this; }
  ///@}

 private:
  template <class Operation>
  HEDDLE_FUNCTION void apply(T value) const {
    if (!is_atomic_)
      target_ = Operation::apply(target_, value);
    else if constexpr (HasCopies)
      apply_to_shared<Operation>(&target_, value);
    else
      atomics::apply<Operation>(&target_, value);
  }
  /// Out of line, so that it takes no registers from the body's loop.
  template <class Operation>
  [[gnu::cold]] __attribute__((noinline)) HEDDLE_FUNCTION static void apply_to_shared(T* target, T value) {
    atomics::apply<Operation>(target, value);
  }

  T& target_;
  bool is_atomic_;
};

}  // namespace heddle
