#pragma once
#include <Kokkos_Core.hpp>
#include <Kokkos_NestedSort.hpp>
#include <heddle/sort.hpp>
#include <std_algorithms/Kokkos_BeginEnd.hpp>

namespace heddle::Experimental {

using heddle::sort_by_key;

}  // namespace heddle::Experimental
