// Kokkos's names for the runtime and the machine.
#pragma once
#include <heddle/base/runtime.hpp>

namespace heddle {

inline bool show_warnings() noexcept { return !detail::settings().get_disable_warnings(); }
inline bool tune_internals() noexcept { return detail::settings().get_tune_internals(); }

/// As in a Kokkos that was built without hwloc: the machine is one core, to which no thread can be bound.
namespace hwloc {

using Coordinate = std::pair<unsigned, unsigned>;

inline bool available() { return false; }
inline unsigned get_available_numa_count() { return 1; }
inline unsigned get_available_cores_per_numa() { return 1; }
inline unsigned get_available_threads_per_core() { return 1; }
inline Coordinate get_this_thread_coordinate() { return {}; }

inline bool can_bind_threads() { return false; }
inline bool bind_this_thread(Coordinate /*place*/) { return false; }
/// The place that the thread has taken, which is none.
inline unsigned bind_this_thread(unsigned /*count*/, Coordinate* /*places*/) { return ~0U; }
inline bool unbind_this_thread() { return true; }

}  // namespace hwloc

}  // namespace heddle
