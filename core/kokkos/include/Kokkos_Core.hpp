// Kokkos's core names. Those that it keeps in namespace Kokkos itself are Heddle's own already.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/heddle.hpp>

// Programs count on Kokkos to have included these.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <typeinfo>

namespace heddle::Experimental {

using heddle::partition_space;

}  // namespace heddle::Experimental
