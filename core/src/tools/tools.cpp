// Starts the tools that the environment asks for, and passes events on to them.
#include <heddle/base/device_failure.hpp>
#include <heddle/base/runtime.hpp>

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "tool.hpp"

#ifdef HEDDLE_VENDOR_TOOL
#include HEDDLE_VENDOR_TOOL
#endif

namespace heddle {

constinit bool detail::may_have_tools = true;

namespace tools {
namespace {

constexpr std::size_t most_tools = 3;

std::string variable(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? "" : text;
}

class Toolbox {
 public:
  static Toolbox& get() {
    static auto* const never_destroyed = new Toolbox;
    return *never_destroyed;
  }

  /// Calls `tell(tool, slot)` for each, first to last or the reverse, so that their intervals nest.
  template <class Tell>
  void tell_each(const Tell& tell, bool in_reverse = false) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t k = 0; k < most_tools; ++k)
      if (const std::size_t slot = in_reverse ? most_tools - 1 - k : k; tools_[slot]) tell(*tools_[slot], slot);
  }

  void fence_if_needed() {
    bool is_needed = false;
    tell_each([&](Tool& tool, std::size_t /*slot*/) { is_needed = is_needed || tool.needs_fences(); });
    if (is_needed && detail::recording == nullptr) fence();
  }

  /// The command line may name a tool after a view has been made.
  void start() {
    if (load_kokkos_tool_once() && update_flag()) finish_at_exit();
  }

  void finish(bool is_exiting) {
    tell_each([&](Tool& tool, std::size_t slot) {
      if (!is_exiting && !tool.ends_with_runtime()) return;
      const std::unique_ptr<Tool> last_use = std::move(tools_[slot]);
      last_use->finish();
    });
    update_flag();
  }

 private:
  Toolbox() {
    const bool prints_summary = detail::is_switched_on("HEDDLE_PROFILE");
    const std::string trace = variable("HEDDLE_TRACE");
    load_kokkos_tool_once();
#ifdef HEDDLE_VENDOR_TOOL
    tools_[1] = make_vendor_tool();
#endif
    if (prints_summary || !trace.empty()) tools_[2] = make_profiler(prints_summary, trace);
    if (update_flag()) finish_at_exit();
    pthread_atfork([] { get().mutex_.lock(); }, [] { get().mutex_.unlock(); }, [] { get().enter_child(); });
  }

  void enter_child() {
    std::construct_at(&mutex_);  // Its owner has another thread id here, and could not unlock it.
    tell_each([](Tool& tool, std::size_t /*slot*/) { tool.enter_child(); });
  }

  bool load_kokkos_tool_once() {
    const std::scoped_lock lock(mutex_);
    const std::string libraries = variable("KOKKOS_TOOLS_LIBS");
    if (libraries.empty() || has_loaded_kokkos_tool_) return false;
    tools_[0] = load_kokkos_tool(libraries);
    return has_loaded_kokkos_tool_ = true;
  }

  bool update_flag() {
    const std::scoped_lock lock(mutex_);
    const bool has_any = std::ranges::any_of(tools_, [](const auto& tool) { return tool != nullptr; });
    __atomic_store_n(&detail::may_have_tools, has_any, __ATOMIC_RELAXED);
    return has_any;
  }

  std::recursive_mutex mutex_;
  std::array<std::unique_ptr<Tool>, most_tools> tools_;
  bool has_loaded_kokkos_tool_ = false;
};

template <class... Arguments>
void tell_all(void (Tool::*event)(const Arguments&...), const Arguments&... arguments) {
  if (detail::is_watched())
    Toolbox::get().tell_each([&](Tool& tool, std::size_t /*slot*/) { (tool.*event)(arguments...); });
}

}  // namespace

std::string Work::name() const {
  const auto shown = [](const std::string& text) { return text.empty() ? "(unnamed)" : text; };
  if (transfer == nullptr) return shown(label);
  if (transfer->from.space == nullptr) return "fill " + shown(transfer->to.label);
  return shown(transfer->from.label) + " -> " + shown(transfer->to.label);
}

void start() { Toolbox::get().start(); }

void push_region(const std::string& name) {
  if (detail::is_watched() && detail::current_kernel.data() == nullptr) Toolbox::get().fence_if_needed();
  tell_all(&Tool::push_region, name);
}

void pop_region(const std::string& name) {
  if (detail::is_watched() && detail::current_kernel.data() == nullptr)
    detail::postponing_errors(detail::Callback([] { Toolbox::get().fence_if_needed(); }));
  tell_all(&Tool::pop_region, name);
}

void allocated(const Block& block) { tell_all(&Tool::allocated, block); }
void freed(const Block& block) noexcept { tell_all(&Tool::freed, block); }

void runtime_ends() {
  if (detail::is_watched()) Toolbox::get().finish(false);
}

void finish_at_exit() {
  std::atexit([] {
    try {
      Toolbox::get().finish(true);
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  });
}

}  // namespace tools

struct detail::Operation::Watched {
  tools::Work work;
  std::array<tools::Tool::Ticket, tools::most_tools> tickets{};
};

detail::Operation::Watched* detail::Operation::begin(Activity activity, const char* backend, Stopwatch stopwatch,
                                                     const Transfer* transfer) {
  tools::Toolbox& toolbox = tools::Toolbox::get();
  std::unique_ptr<Watched> watched(new Watched{{activity, std::string(current_kernel), backend, stopwatch, transfer}});
  toolbox.fence_if_needed();
  toolbox.tell_each([&](tools::Tool& tool, std::size_t slot) { watched->tickets[slot] = tool.begin(watched->work); });
  return watched.release();
}

void detail::Operation::end(Watched* watched) noexcept {
  const std::unique_ptr<Watched> owned(watched);
  postponing_errors(Callback([&] {
    tools::Toolbox& toolbox = tools::Toolbox::get();
    toolbox.fence_if_needed();
    toolbox.tell_each([&](tools::Tool& tool, std::size_t slot) { tool.end(owned->work, owned->tickets[slot]); }, true);
  }));
}

}  // namespace heddle
