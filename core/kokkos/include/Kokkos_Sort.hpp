#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/sort.hpp>

namespace heddle::Experimental {

using heddle::sort_by_key;

}  // namespace heddle::Experimental
