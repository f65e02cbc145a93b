// Kokkos's names for what can be asked of views.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

inline constexpr int ARRAY_LAYOUT_MAX_RANK = max_rank;

template <class T>
inline constexpr bool is_array_layout_v = LayoutKind<std::remove_cv_t<T>>;
template <class T>
struct is_array_layout : std::bool_constant<is_array_layout_v<T>> {};
template <class T>
inline constexpr bool is_memory_traits_v =
    requires { requires std::is_same_v<typename T::memory_traits, std::remove_cv_t<T>>; };
template <class T>
struct is_memory_traits : std::bool_constant<is_memory_traits_v<T>> {};

template <class... Properties>
HEDDLE_FUNCTION constexpr unsigned rank(const View<Properties...>& /*view*/) {
  return View<Properties...>::extents_type::rank;
}

/// A view's constructor takes the pointer as it is.
template <class T>
HEDDLE_FUNCTION T* view_wrap(T* data) {
  return data;
}

/// Whether `From` converts to `To` whatever its extents.
template <class To, class From, class T = std::remove_cvref_t<To>, class F = std::remove_cvref_t<From>>
inline constexpr bool is_always_assignable_v = detail::ViewConverts<T, F> && T::rank_dynamic() >= F::rank_dynamic();
template <class To, class From>
struct is_always_assignable : std::bool_constant<is_always_assignable_v<To, From>> {};

/// Whether `from` converts to the type of `to`, given its extents.
template <class... To, class... From>
constexpr bool is_assignable(const View<To...>& to, const View<From...>& from) {
  for (int r = View<To...>::extents_type::rank_dynamic; r < View<To...>::extents_type::rank; ++r)
    if (to.extent(r) != from.extent(r)) return false;
  return detail::ViewConverts<View<To...>, View<From...>>;
}

/// The type of element that suits all of `Views`. A view_alloc accepts it, and learns nothing from it.
template <class... Views>
struct DeducedCommonPropsType {
  using allocation_hint = DeducedCommonPropsType;
  using value_type = std::common_type_t<typename Views::value_type...>;
  using data_type = value_type;
  using scalar_array_type = value_type;
};
template <class... Views>
HEDDLE_FUNCTION DeducedCommonPropsType<Views...> common_view_alloc_prop(const Views&... /*views*/) {
  return {};
}

namespace Experimental {

using heddle::local_deep_copy;

template <class... Arguments>
HEDDLE_FUNCTION void local_deep_copy_contiguous(const Arguments&... arguments) {
  heddle::local_deep_copy(arguments...);
}

}  // namespace Experimental
}  // namespace heddle
