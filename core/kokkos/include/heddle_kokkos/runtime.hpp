// Kokkos's names for the runtime and the machine.
#pragma once
#include <heddle/base/runtime.hpp>

namespace heddle {

inline bool show_warnings() noexcept { return !detail::settings().get_disable_warnings(); }
inline bool tune_internals() noexcept { return detail::settings().get_tune_internals(); }

/// The cores that the process could use when it first asked, as Linux describes them.
namespace hwloc {

/// A NUMA node and one of its cores, each counted from 0.
using Coordinate = std::pair<unsigned, unsigned>;

bool available();
unsigned get_available_numa_count();
/// Each is the least of any node or core.
unsigned get_available_cores_per_numa();
unsigned get_available_threads_per_core();
Coordinate get_this_thread_coordinate();

bool can_bind_threads();
/// False if there is no such core.
bool bind_this_thread(Coordinate core);
/// Binds to one of the cores, and marks it as taken. Returns its position, or ~0U if none is left.
unsigned bind_this_thread(unsigned count, Coordinate* cores);
bool unbind_this_thread();

/// Spreads threads evenly over some nodes and their cores. A count of 0 is replaced by all that there are. Returns 1,
/// the number of those threads that exist already: the caller is the first.
unsigned thread_mapping(const char* label, bool allow_async, unsigned& threads, unsigned& nodes,
                        unsigned& cores_per_node, Coordinate* cores);

}  // namespace hwloc

}  // namespace heddle
