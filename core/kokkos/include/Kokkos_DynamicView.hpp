#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/containers/dynamic_view.hpp>

namespace heddle::Experimental {

using heddle::DynamicView;

}  // namespace heddle::Experimental
