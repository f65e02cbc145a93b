#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/scatter_view.hpp>

namespace heddle::Experimental {

using heddle::contribute, heddle::create_scatter_view, heddle::is_scatter_view, heddle::is_scatter_view_v,
    heddle::ScatterAccess, heddle::ScatterAtomic, heddle::ScatterDuplicated, heddle::ScatterMax, heddle::ScatterMin,
    heddle::ScatterNonAtomic, heddle::ScatterNonDuplicated, heddle::ScatterProd, heddle::ScatterSum,
    heddle::ScatterView;

}  // namespace heddle::Experimental

namespace heddle::Impl::Experimental {

template <class Space>
struct DefaultDuplication : std::type_identity<heddle::detail::default_duplication<Space>> {};
template <class Space, class Duplication>
struct DefaultContribution : std::type_identity<heddle::detail::default_contribution<Duplication>> {};

}  // namespace heddle::Impl::Experimental
