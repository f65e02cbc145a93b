// Comparisons as function objects that any device can call.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/containers/pod_hash.hpp>

namespace heddle {

template <class T>
struct pod_not_equal_to {
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const { return !pod_equal_to<T>()(a, b); }
};

#define HEDDLE_COMPARISON(name, relation)                                                            \
  template <class T>                                                                                 \
  struct name {                                                                                      \
    HEDDLE_FUNCTION constexpr bool operator()(const T& a, const T& b) const { return a relation b; } \
  };
HEDDLE_COMPARISON(equal_to, ==)
HEDDLE_COMPARISON(not_equal_to, !=)
HEDDLE_COMPARISON(less, <)
HEDDLE_COMPARISON(less_equal, <=)
HEDDLE_COMPARISON(greater, >)
HEDDLE_COMPARISON(greater_equal, >=)
#undef HEDDLE_COMPARISON

}  // namespace heddle
