#include <heddle/base/regions.hpp>

#include "tool_hooks.hpp"

namespace heddle {
namespace {

// A list behind a plain pointer, so that it can still be read while globals are being destroyed.
struct Region {
  std::string name;
  Region* outer;
};
thread_local constinit Region* innermost = nullptr;

}  // namespace

void push_region(std::string_view name) {
  std::string text(name);
  tools::push_region(text);
  innermost = new Region{std::move(text), innermost};
}

void pop_region() {
  if (const Region* const closed = innermost) {
    innermost = closed->outer;
    tools::pop_region(closed->name);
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
