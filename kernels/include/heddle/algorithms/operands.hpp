// The checks and the default operations that the algorithms share.
#pragma once
#include <heddle/blas/detail/lowering.hpp>

namespace heddle::algorithms {
namespace detail {

using blas::detail::value_of;

template <class V>
concept Sequence = blas::detail::VectorView<V>;

/// The range of a view's indices. Also checks that the queue can reach every operand.
template <class Queue, class V, class... Others>
RangePolicy<Queue> indices_of(const Queue& queue, const V& view, const Others&... /*others*/) {
  static_assert((heddle::detail::reaches<Queue, typename V::memory_space> && ... &&
                 heddle::detail::reaches<Queue, typename Others::memory_space>),
                "Every view given to an algorithm must be in memory that its queue can reach.");
  return {queue, 0, view.extent(0)};
}

/// For an output with an element for each of the input's, which may be the input itself.
template <class In, class Out>
void require_matching(const char* algorithm, const In& in, const Out& out) {
  const blas::detail::Require require(algorithm, "algorithms");
  require.same_shape({"the input", in}, {"the output", out});
  require.apart_or_same({"sequence", out}, {"the input", in});
}

template <class In, class Out>
void require_apart(const char* algorithm, const In& in, const Out& out) {
  blas::detail::Require(algorithm, "algorithms").apart({"sequence", out}, {"the input", in});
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
