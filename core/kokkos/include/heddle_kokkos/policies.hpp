// Kokkos's names for policies.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

template <class T>
inline constexpr bool is_execution_policy_v = requires { requires std::is_base_of_v<typename T::execution_policy, T>; };
template <class T>
struct is_execution_policy : std::bool_constant<is_execution_policy_v<T>> {};
template <class T>
inline constexpr bool is_team_handle_v = std::is_class_v<T> && detail::TeamHandle<T>;
template <class T>
struct is_team_handle : std::bool_constant<is_team_handle_v<T>> {};

template <class Space>
struct default_inner_direction {
  using type = Iterate;
  static constexpr Iterate value = detail::order_in<Rank<1>, Space>;
};
template <class Space>
struct default_outer_direction : default_inner_direction<Space> {};

inline void team_policy_check_valid_storage_level_argument(int level) { detail::checked_scratch_level(level); }

// Hints about how to launch a kernel, which Heddle decides for itself.
namespace Experimental {

template <unsigned long Bits>
struct WorkItemHint {
  using launch_hint = WorkItemHint;
  using work_item_property = WorkItemHint;
  static constexpr unsigned long value = Bits;

  template <unsigned long Other>
  constexpr WorkItemHint<Bits | Other> operator|(WorkItemHint<Other> /*other*/) const {
    return {};
  }
};

struct WorkItemProperty {
  using None_t = WorkItemHint<0>;
  using HintLightWeight_t = WorkItemHint<1>;
  using HintHeavyWeight_t = WorkItemHint<2>;
  using HintRegular_t = WorkItemHint<4>;
  using HintIrregular_t = WorkItemHint<8>;
  static constexpr None_t None{};
  static constexpr HintLightWeight_t HintLightWeight{};
  static constexpr HintHeavyWeight_t HintHeavyWeight{};
  static constexpr HintRegular_t HintRegular{};
  static constexpr HintIrregular_t HintIrregular{};
};

template <class T>
inline constexpr bool is_work_item_property_v =
    requires { requires std::is_same_v<typename T::work_item_property, std::remove_cv_t<T>>; };
template <class T>
struct is_work_item_property : std::bool_constant<is_work_item_property_v<T>> {};

struct MaximizeOccupancy {
  using launch_hint = MaximizeOccupancy;
};

class DesiredOccupancy {
 public:
  using launch_hint = DesiredOccupancy;

  DesiredOccupancy() = default;
  constexpr explicit DesiredOccupancy(int percent) : percent_(percent) {}
  constexpr explicit DesiredOccupancy(AUTO_t /*any*/) {}
  constexpr int value() const { return percent_; }
  constexpr explicit operator int() const { return percent_; }

 private:
  int percent_ = 100;
};

template <unsigned Size = 1>
struct StaticBatchSize {
  using launch_hint = StaticBatchSize;
  static constexpr unsigned batch_size = Size;
};

template <class Policy, unsigned long Bits>
Policy require(const Policy& policy, WorkItemHint<Bits> /*hint*/) {
  return policy;
}
template <class Policy, detail::LaunchHint Hint>
Policy prefer(const Policy& policy, Hint /*hint*/) {
  return policy;
}

}  // namespace Experimental
}  // namespace heddle
