// The algorithms' default operations, which work in kernels.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::algorithms {

/// Adds, in a kernel or on the host. It uses `+=` on a type that has no `+`.
struct Plus {
  /// Returns the sum.
  HEDDLE_CALLS_USER_CODE
  template <class A, class B>
  HEDDLE_FORCEINLINE_FUNCTION auto operator()(const A& a, const B& b) const {
    if constexpr (requires { a + b; }) {
      return a + b;
    } else {
      A sum = a;
      sum += b;
      return sum;
    }
  }
};

#define HEDDLE_OPERATION(Name, op)                                              \
  struct Name {                                                                 \
    /** Applies the operator, with `a` on its left. */                          \
    HEDDLE_CALLS_USER_CODE                                                      \
    template <class A, class B>                                                 \
    HEDDLE_FORCEINLINE_FUNCTION auto operator()(const A& a, const B& b) const { \
      return a op b;                                                            \
    }                                                                           \
  }

/// Computes `a - b`, in a kernel or on the host.
HEDDLE_OPERATION(Minus, -);
/// Computes `a * b`, in a kernel or on the host.
HEDDLE_OPERATION(Times, *);
/// Computes `a < b`, in a kernel or on the host.
HEDDLE_OPERATION(Less, <);
/// Computes `a == b`, in a kernel or on the host.
HEDDLE_OPERATION(Equal, ==);

#undef HEDDLE_OPERATION

/// Returns its argument, in a kernel or on the host.
struct Identity {
  /// Returns `value`.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION const T& operator()(const T& value) const {
    return value;
  }
};

namespace detail {

template <class Predicate>
struct Not {
  Predicate predicate;

  HEDDLE_CALLS_USER_CODE
  template <class... Values>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Values&&... values) const {
    return !predicate(values...);
  }
};

/// Compares an element, on the left, with one value.
template <class T, class Compare = Equal>
struct ComparedWith {
  T value;
  Compare compare;

  HEDDLE_CALLS_USER_CODE
  template <class Element>
  HEDDLE_FORCEINLINE_FUNCTION bool operator()(Element&& element) const {
    return static_cast<bool>(compare(element, value));
  }
};

}  // namespace detail
}  // namespace heddle::algorithms
