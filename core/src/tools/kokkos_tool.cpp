// Loads a library that was written against the C interface of Kokkos's tools.
#include <heddle/base/runtime.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "tool.hpp"

namespace heddle::tools {
namespace {

constexpr std::uint64_t interface_version = 20211015;

/// In the order of the interface's device types.
constexpr std::array<std::string_view, 4> known_backends = {"Serial", "OpenMP", "Cuda", "HIP"};

std::uint32_t device_number(std::string_view backend) {
  const auto* const found = std::ranges::find(known_backends, backend);
  return found == known_backends.end() ? 0 : static_cast<std::uint32_t>(found - known_backends.begin()) << 24;
}

struct SpaceHandle {
  char name[64] = "Host";

  /// Tools abort on a space that Kokkos does not have, and every such space of Heddle's is in the host's memory.
  explicit SpaceHandle(const char* space) {
    const std::string_view given = space == nullptr ? "" : space;
    if (std::ranges::any_of(known_backends, [&](std::string_view known) { return given.starts_with(known); }))
      name[given.copy(name, sizeof(name) - 1)] = '\0';
  }
};

struct Settings {
  bool requires_global_fencing = true;
  bool reserved[255] = {};
};

struct Actions {
  void (*fence)(std::uint32_t device);
  void (*reserved[31])() = {};
};

class KokkosTool final : public Tool {
 public:
  explicit KokkosTool(const std::string& path) : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
    if (library_ == nullptr) detail::fail("KOKKOS_TOOLS_LIBS names a library that cannot be loaded: %s", dlerror());
    call("kokkosp_init_library", 0, interface_version, std::uint32_t{0}, static_cast<void*>(nullptr));
    // The interface passes this by value, and tools that declare a pointer find it through the same register.
    Actions actions{[](std::uint32_t /*device*/) { fence(); }};
    call("kokkosp_provide_tool_programming_interface", std::uint32_t{1}, &actions, actions);
    call("kokkosp_request_tool_settings", std::uint32_t{1}, &settings_);
  }

  Ticket begin(const Work& work) override {
    Ticket ticket;
    if (const detail::Transfer* const copy = work.transfer)
      call("kokkosp_begin_deep_copy", SpaceHandle(copy->to.space), copy->to.label, copy->to.data,
           SpaceHandle(copy->from.space), copy->from.label, copy->from.data, std::uint64_t{copy->bytes});
    else
      call("kokkosp_begin_" + pattern_of(work), work.label.c_str(), device_number(work.backend), &ticket.number);
    return ticket;
  }
  void end(const Work& work, const Ticket& ticket) override {
    if (work.transfer != nullptr)
      call("kokkosp_end_deep_copy");
    else
      call("kokkosp_end_" + pattern_of(work), ticket.number);
  }

  void push_region(const std::string& name) override { call("kokkosp_push_profile_region", name.c_str()); }
  void pop_region(const std::string& /*name*/) override { call("kokkosp_pop_profile_region"); }
  void allocated(const Block& block) override { tell_of("kokkosp_allocate_data", block); }
  void freed(const Block& block) override { tell_of("kokkosp_deallocate_data", block); }

  bool needs_fences() const override { return settings_.requires_global_fencing; }
  bool ends_with_runtime() const override { return true; }
  void finish() override { call("kokkosp_finalize_library"); }

 private:
  static std::string pattern_of(const Work& work) {
    return work.activity == detail::Activity::reduction ? "parallel_reduce"
           : work.activity == detail::Activity::scan    ? "parallel_scan"
                                                        : "parallel_for";
  }

  /// A tool defines only the functions that it wants.
  template <class... Arguments>
  void call(const std::string& function, Arguments... arguments) const {
    if (void* const found = dlsym(library_, function.c_str()))
      reinterpret_cast<void (*)(Arguments...)>(found)(arguments...);
  }
  void tell_of(const char* function, const Block& block) const {
    call(function, SpaceHandle(block.space), block.label, block.data, std::uint64_t{block.bytes});
  }

  void* library_;  // Never closed, as the tool may have left handlers behind.
  Settings settings_;
};

}  // namespace

// The first library is the tool. One that filters or samples loads the next from the same variable.
std::unique_ptr<Tool> load_kokkos_tool(const std::string& libraries) {
  return std::make_unique<KokkosTool>(libraries.substr(0, libraries.find(';')));
}

}  // namespace heddle::tools
