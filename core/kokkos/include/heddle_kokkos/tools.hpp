// Kokkos's calls to profiling tools.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

namespace Profiling {

using heddle::ScopedRegion;
inline void pushRegion(std::string_view name) { push_region(name); }
inline void popRegion() { pop_region(); }

}  // namespace Profiling

}  // namespace heddle
