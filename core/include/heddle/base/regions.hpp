// Named regions of a host thread's work. Errors name the regions that they happen in, and tools show them.
#pragma once
#include <string>
#include <string_view>

namespace heddle {

void push_region(std::string_view name);
/// Does nothing if no region is open.
void pop_region();

class ScopedRegion {
 public:
  explicit ScopedRegion(std::string_view name) { push_region(name); }
  ScopedRegion(const ScopedRegion&) = delete;
  ScopedRegion& operator=(const ScopedRegion&) = delete;
  ~ScopedRegion() { pop_region(); }
};

namespace detail {

/// The open regions, outermost first, between slashes.
std::string region_path();

}  // namespace detail
}  // namespace heddle
