// Kokkos's names for policies.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

namespace Experimental {

/// Hints about how to launch a kernel, which Heddle decides for itself.
struct WorkItemProperty {
  struct None_t {};
  using HintLightWeight_t = None_t;
  using HintHeavyWeight_t = None_t;
  static constexpr None_t None{}, HintLightWeight{}, HintHeavyWeight{}, HintRegular{}, HintIrregular{};
};
template <class Policy>
Policy require(const Policy& policy, WorkItemProperty::None_t /*hint*/) {
  return policy;
}

}  // namespace Experimental

}  // namespace heddle
