#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/dyn_rank_view.hpp>

namespace heddle {

template <class... Properties, class... Slices>
HEDDLE_FUNCTION auto subdynrankview(const DynRankView<Properties...>& parent, Slices... slices) {
  return heddle::subview(parent, slices...);
}

namespace Impl {

template <unsigned Rank, class... Properties>
HEDDLE_FUNCTION auto as_view_of_rank_n(const DynRankView<Properties...>& view) {
  return view.template as_view<Rank>();
}

}  // namespace Impl
}  // namespace heddle
