#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/sort/nested_sort.hpp>

namespace heddle::Experimental {

using heddle::sort_by_key_team, heddle::sort_by_key_thread, heddle::sort_team, heddle::sort_thread;

}  // namespace heddle::Experimental
