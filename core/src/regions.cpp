#include <heddle/base/regions.hpp>

namespace heddle {
namespace {

// A list behind a plain pointer, so that it can still be read while globals are being destroyed.
struct Region {
  std::string name;
  Region* outer;
};
thread_local constinit Region* innermost = nullptr;

}  // namespace

void push_region(std::string_view name) { innermost = new Region{std::string(name), innermost}; }

void pop_region() {
  if (const Region* const closed = innermost) {
    innermost = closed->outer;
    delete closed;
  }
}

std::string detail::region_path() {
  std::string path;
  for (const Region* region = innermost; region != nullptr; region = region->outer)
    path.insert(0, region->name + (path.empty() ? "" : "/"));
  return path;
}

}  // namespace heddle
