// Named regions of a host thread's work. Errors name the regions that they happen in, and tools show them.
#pragma once
#include <string>
#include <string_view>

namespace heddle {

/// Opens a named region of the calling host thread's work, which lasts until `pop_region`.
///
/// Regions nest. An Error's message names the open regions, and the profiler and Kokkos tools show them.
void push_region(std::string_view name);
/// Closes the calling thread's innermost region. It does nothing if no region is open.
void pop_region();

/// Names a scope's work on the calling host thread, for error messages, the profiler and Kokkos tools.
/// ```cpp
/// const heddle::ScopedRegion region("assembly");
/// ```
class ScopedRegion {
 public:
  /// Opens the region, as `push_region` does.
  explicit ScopedRegion(std::string_view name) { push_region(name); }
  /// @cond
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
  /// @endcond
  /// Closes the region, as `pop_region` does.
  ~ScopedRegion() { pop_region(); }
};

namespace detail {

/// The open regions, outermost first, between slashes.
std::string region_path();

}  // namespace detail
}  // namespace heddle
