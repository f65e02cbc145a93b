// Kokkos's names for the runtime and the machine.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// As in a Kokkos that was built without hwloc.
namespace hwloc {

inline bool available() { return false; }
inline unsigned get_available_numa_count() { return 1; }
inline unsigned get_available_cores_per_numa() { return 1; }
inline unsigned get_available_threads_per_core() { return 1; }

}  // namespace hwloc

}  // namespace heddle
