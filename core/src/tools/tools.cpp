// Starts the tools that the environment asks for, and passes events on to them.
#include <heddle/base/device_failure.hpp>
#include <heddle/base/runtime.hpp>

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "kokkos_tool.hpp"

#ifdef HEDDLE_VENDOR_TOOL
#include HEDDLE_VENDOR_TOOL
#endif

namespace heddle {

constinit unsigned detail::enabled_topics = topic::kernels | topic::copies | topic::regions | topic::memory;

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

  KokkosTool& kokkos() { return static_cast<KokkosTool&>(*tools_[0]); }

  /// The command line may name a tool after a view has been made.
  void start(const InitializationSettings& settings) {
    const std::scoped_lock lock(mutex_);
    // A tool that loads another looks for it in the environment.
    if (settings.has_tools_libs()) setenv("KOKKOS_TOOLS_LIBS", settings.get_tools_libs().c_str(), 1);
    kokkos().load(variable("KOKKOS_TOOLS_LIBS"));
    kokkos().greet();
    update_topics();
    if (settings.has_tools_args())
      kokkos().parse_arguments(program_invocation_name + (' ' + settings.get_tools_args()));
  }

  /// The Kokkos tool may be given new callbacks afterwards.
  void finish_kokkos_tool() {
    const std::scoped_lock lock(mutex_);
    kokkos().finish();
    update_topics();
  }

  void finish_all() {
    finish_kokkos_tool();
    tell_each([&](Tool& /*tool*/, std::size_t slot) {
      if (slot != 0) std::unique_ptr(std::move(tools_[slot]))->finish();
    });
    update_topics();
  }

  void update_topics() {
    const std::scoped_lock lock(mutex_);
    unsigned topics = 0;
    tell_each([&](Tool& tool, std::size_t /*slot*/) { topics |= tool.topics(); });
    __atomic_store_n(&detail::enabled_topics, topics, __ATOMIC_RELAXED);
    if (kokkos().has_callbacks() && !std::exchange(has_had_callbacks_, true)) finish_at_exit();
  }

 private:
  Toolbox() {
    const bool prints_summary = detail::is_switched_on("HEDDLE_PROFILE");
    const std::string trace = variable("HEDDLE_TRACE");
    tools_[0] = std::make_unique<KokkosTool>();
    kokkos().load(variable("KOKKOS_TOOLS_LIBS"));
#ifdef HEDDLE_VENDOR_TOOL
    tools_[1] = make_vendor_tool();
#endif
    if (prints_summary || !trace.empty()) {
      tools_[2] = make_profiler(prints_summary, trace);
      finish_at_exit();
    }
    update_topics();
    pthread_atfork([] { get().mutex_.lock(); }, [] { get().mutex_.unlock(); }, [] { get().enter_child(); });
  }

  void enter_child() {
    std::construct_at(&mutex_);  // Its owner has another thread id here, and could not unlock it.
    tell_each([](Tool& tool, std::size_t /*slot*/) { tool.enter_child(); });
  }

  std::recursive_mutex mutex_;
  std::array<std::unique_ptr<Tool>, most_tools> tools_;
  bool has_had_callbacks_ = false;
};

template <class... Arguments>
void tell_all(unsigned topic, void (Tool::*event)(const Arguments&...), const Arguments&... arguments) {
  if (detail::is_watched(topic))
    Toolbox::get().tell_each([&](Tool& tool, std::size_t /*slot*/) { (tool.*event)(arguments...); });
}

/// For the events that only a Kokkos tool hears of.
template <class Event, class... Arguments>
void tell_kokkos_tool(Event event, Arguments... arguments) {
  Toolbox::get().tell_each([&](Tool& /*tool*/, std::size_t slot) {
    if (slot == 0) KokkosTool::get().call(event, arguments...);
  });
}

unsigned topic_of(const Work& work) {
  return work.transfer != nullptr ? detail::topic::copies : detail::topic::kernels;
}

}  // namespace

KokkosTool& KokkosTool::get() { return Toolbox::get().kokkos(); }
void update_topics() { Toolbox::get().update_topics(); }

void fence_for(unsigned topic) {
  if (KokkosTool::get().needs_fences(topic) && detail::recording == nullptr) fence_quietly();
}

std::string Work::name() const {
  const auto shown = [](const std::string& text) { return text.empty() ? "(unnamed)" : text; };
  if (transfer == nullptr) return shown(label);
  if (transfer->from.space == nullptr) return "fill " + shown(transfer->to.label);
  return shown(transfer->from.label) + " -> " + shown(transfer->to.label);
}

void start(const InitializationSettings& settings) {
  Toolbox::get().start(settings);
  if (!settings.get_tools_help()) return;
  if (!KokkosTool::get().print_help(program_invocation_name)) std::puts("No tool that has help is loaded.");
  std::exit(EXIT_SUCCESS);
}

void push_region(const std::string& name) {
  using detail::topic::regions;
  if (detail::is_watched(regions) && detail::current_kernel.data() == nullptr) fence_for(regions);
  tell_all(regions, &Tool::push_region, name);
}

void pop_region(const std::string& name) {
  using detail::topic::regions;
  if (detail::is_watched(regions) && detail::current_kernel.data() == nullptr)
    detail::postponing_errors(detail::Callback([] { fence_for(regions); }));
  tell_all(regions, &Tool::pop_region, name);
}

void allocated(const Block& block) { tell_all(detail::topic::memory, &Tool::allocated, block); }
void freed(const Block& block) noexcept { tell_all(detail::topic::memory, &Tool::freed, block); }
void runtime_ends() { Toolbox::get().finish_kokkos_tool(); }

void finish_at_exit() {
  std::atexit([] {
    try {
      Toolbox::get().finish_all();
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

detail::Operation::Watched* detail::Operation::begin(Activity activity, QueueTag queue, Stopwatch stopwatch,
                                                     const Transfer* transfer) {
  tools::Toolbox& toolbox = tools::Toolbox::get();
  std::unique_ptr<Watched> watched(new Watched{{activity, std::string(current_kernel), queue, stopwatch, transfer}});
  tools::fence_for(tools::topic_of(watched->work));
  toolbox.tell_each([&](tools::Tool& tool, std::size_t slot) { watched->tickets[slot] = tool.begin(watched->work); });
  return watched.release();
}

void detail::Operation::end(Watched* watched) noexcept {
  const std::unique_ptr<Watched> owned(watched);
  postponing_errors(Callback([&] {
    tools::Toolbox& toolbox = tools::Toolbox::get();
    tools::fence_for(tools::topic_of(owned->work));
    toolbox.tell_each([&](tools::Tool& tool, std::size_t slot) { tool.end(owned->work, owned->tickets[slot]); }, true);
  }));
}

void detail::FenceScope::begin(std::string_view label, QueueTag queue) {
  const std::string name(!label.empty()        ? label
                         : queue.instance == 0 ? "heddle::fence: Unnamed Global Fence"
                                               : "heddle::fence: Unnamed Instance Fence");
  tools::tell_kokkos_tool(&Kokkos_Profiling_EventSet::begin_fence, name.c_str(), queue.number(), &ticket_);
}

void detail::FenceScope::end() const { tools::tell_kokkos_tool(&Kokkos_Profiling_EventSet::end_fence, ticket_); }

void detail::notify_modify(const char* label, const void* data, bool is_on_device) {
  tools::tell_kokkos_tool(&Kokkos_Profiling_EventSet::modify_dual_view, label, data, is_on_device);
}

void detail::notify_sync(const char* label, const void* data, bool is_to_device) {
  tools::tell_kokkos_tool(&Kokkos_Profiling_EventSet::sync_dual_view, label, data, is_to_device);
}

}  // namespace heddle
