// The checks and the default operations that the algorithms share.
#pragma once
#include <heddle/operands/default_queue.hpp>

namespace heddle::algorithms {
namespace detail {

using operands::value_of;

template <class V>
concept Sequence = operands::VectorView<V>;

/// For an output with an element for each of the input's, which may be the input itself.
template <class In, class Out>
void require_matching(const char* algorithm, const In& in, const Out& out) {
  const operands::Require require(algorithm, "algorithms");
  require.same_shape({"the input", in}, {"the output", out});
  require.apart_or_same({"sequence", out}, {"the input", in});
}

template <class In, class Out>
void require_apart(const char* algorithm, const In& in, const Out& out) {
  operands::Require(algorithm, "algorithms").apart({"sequence", out}, {"the input", in});
}

}  // namespace detail

#define HEDDLE_OPERATION(Name, op)                                              \
  struct Name {                                                                 \
    HEDDLE_CALLS_USER_CODE                                                      \
    template <class A, class B>                                                 \
    HEDDLE_FORCEINLINE_FUNCTION auto operator()(const A& a, const B& b) const { \
      return a op b;                                                            \
    }                                                                           \
  }

HEDDLE_OPERATION(Plus, +);
HEDDLE_OPERATION(Times, *);
HEDDLE_OPERATION(Less, <);
HEDDLE_OPERATION(Equal, ==);

#undef HEDDLE_OPERATION

struct Identity {
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION const T& operator()(const T& value) const {
    return value;
  }
};

}  // namespace heddle::algorithms
