#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/scatter_view.hpp>

namespace heddle::Experimental {

using heddle::contribute, heddle::create_scatter_view, heddle::ScatterAtomic, heddle::ScatterDuplicated,
    heddle::ScatterMax, heddle::ScatterMin, heddle::ScatterNonAtomic, heddle::ScatterNonDuplicated, heddle::ScatterProd,
    heddle::ScatterSum, heddle::ScatterView;

}  // namespace heddle::Experimental
