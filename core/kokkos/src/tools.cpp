#include <heddle/base/runtime.hpp>
#include <heddle_kokkos/tools.hpp>

#include <algorithm>
#include <vector>

#include "../../src/tools/kokkos_tool.hpp"

namespace heddle::Tools {
namespace {

using Experimental::EventSet;
using tools::KokkosTool;

constinit EventSet paused_callbacks{};

template <class Event, class... Arguments>
void announce(Event event, Arguments... arguments) {
  KokkosTool::get().call(event, arguments...);
}

/// For the ends of what a tool may time.
template <class Event, class... Arguments>
void fence_and_announce(unsigned topic, Event event, Arguments... arguments) {
  tools::fence_for(topic);
  announce(event, arguments...);
}

}  // namespace

namespace Experimental {

EventSet get_callbacks() { return KokkosTool::get().callbacks(); }

void set_callbacks(EventSet callbacks) {
  KokkosTool::get().set_callbacks(callbacks);
  tools::update_topics();
}

#define HEDDLE_DEFINE_SETTER(name, member)                          \
  void set_##name##_callback(decltype(EventSet::member) callback) { \
    EventSet callbacks = get_callbacks();                           \
    callbacks.member = callback;                                    \
    set_callbacks(callbacks);                                       \
  }
HEDDLE_FOR_EACH_KOKKOS_CALLBACK(HEDDLE_DEFINE_SETTER)
#undef HEDDLE_DEFINE_SETTER

void pause_tools() {
  paused_callbacks = get_callbacks();
  set_callbacks({});
}

void resume_tools() { set_callbacks(paused_callbacks); }

ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t number) {
  const auto type = static_cast<DeviceType>(std::min(number >> 24, static_cast<std::uint32_t>(DeviceType::Unknown)));
  return {type, number >> 17 & 0x7f, number & 0x1ffff};
}

}  // namespace Experimental

void initialize(const std::string& library) { initialize(InitArguments{.lib = library, .args = {}}); }

void initialize(const InitArguments& arguments) {
  InitializationSettings settings = detail::settings();
  if (!arguments.lib.empty()) settings.set_tools_libs(arguments.lib);
  if (!arguments.args.empty()) settings.set_tools_args(arguments.args);
  tools::start(settings.set_tools_help(arguments.help == InitArguments::on));
}

void initialize(int argc, char** argv) {
  std::vector<char*> words(argv, argv + argc);
  tools::start(detail::take_flags(argc, words.data()));
}

void finalize() { tools::runtime_ends(); }
bool profileLibraryLoaded() { return KokkosTool::get().has_callbacks(); }
bool printHelp(const std::string& line) { return KokkosTool::get().print_help(line.substr(0, line.find(' '))); }
void parseArgs(const std::string& line) { KokkosTool::get().parse_arguments(line); }

void pushRegion(std::string_view name) { push_region(name); }
void popRegion() { pop_region(); }

void beginParallelFor(const std::string& label, std::uint32_t device, std::uint64_t* ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::begin_parallel_for, label.c_str(), device, ticket);
}
void endParallelFor(std::uint64_t ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::end_parallel_for, ticket);
}

void beginParallelReduce(const std::string& label, std::uint32_t device, std::uint64_t* ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::begin_parallel_reduce, label.c_str(), device, ticket);
}
void endParallelReduce(std::uint64_t ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::end_parallel_reduce, ticket);
}

void beginParallelScan(const std::string& label, std::uint32_t device, std::uint64_t* ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::begin_parallel_scan, label.c_str(), device, ticket);
}
void endParallelScan(std::uint64_t ticket) {
  fence_and_announce(detail::topic::kernels, &EventSet::end_parallel_scan, ticket);
}

void beginFence(const std::string& label, std::uint32_t device, std::uint64_t* ticket) {
  announce(&EventSet::begin_fence, label.c_str(), device, ticket);
}
void endFence(std::uint64_t ticket) { announce(&EventSet::end_fence, ticket); }

void beginDeepCopy(SpaceHandle to_space, const std::string& to_label, const void* to, SpaceHandle from_space,
                   const std::string& from_label, const void* from, std::uint64_t bytes) {
  fence_and_announce(detail::topic::copies, &EventSet::begin_deep_copy, to_space, to_label.c_str(), to, from_space,
                     from_label.c_str(), from, bytes);
}
void endDeepCopy() { fence_and_announce(detail::topic::copies, &EventSet::end_deep_copy); }

void allocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes) {
  announce(&EventSet::allocate_data, space, label.c_str(), data, bytes);
}
void deallocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes) {
  announce(&EventSet::deallocate_data, space, label.c_str(), data, bytes);
}

void createProfileSection(const std::string& name, std::uint32_t* section) {
  announce(&EventSet::create_profile_section, name.c_str(), section);
}
void startSection(std::uint32_t section) {
  fence_and_announce(detail::topic::sections, &EventSet::start_profile_section, section);
}
void stopSection(std::uint32_t section) {
  fence_and_announce(detail::topic::sections, &EventSet::stop_profile_section, section);
}
void destroyProfileSection(std::uint32_t section) { announce(&EventSet::destroy_profile_section, section); }

void syncDualView(const std::string& label, const void* data, bool to_device) {
  detail::notify_sync(label.c_str(), data, to_device);
}
void modifyDualView(const std::string& label, const void* data, bool on_device) {
  detail::notify_modify(label.c_str(), data, on_device);
}

void markEvent(const std::string& name) { announce(&EventSet::profile_event, name.c_str()); }
void declareMetadata(const std::string& key, const std::string& value) {
  announce(&EventSet::declare_metadata, key.c_str(), value.c_str());
}

SpaceHandle make_space_handle(const char* name) {
  SpaceHandle handle{};
  std::string_view(name).copy(handle.name, sizeof(handle.name) - 1);
  return handle;
}

}  // namespace heddle::Tools
