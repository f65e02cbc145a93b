// Kokkos's interface to tools: the callbacks that a program may set, and the events that it may announce.
#pragma once
#include <heddle/base/kokkos_tool.h>

#include <heddle/base/operation.hpp>
#include <heddle/base/regions.hpp>

// Applies the macro to the name in each set_<name>_callback, and to its member of an EventSet.
#define HEDDLE_FOR_EACH_KOKKOS_CALLBACK(MACRO)                                  \
  MACRO(init, init)                                                             \
  MACRO(finalize, finalize)                                                     \
  MACRO(parse_args, parse_args)                                                 \
  MACRO(print_help, print_help)                                                 \
  MACRO(begin_parallel_for, begin_parallel_for)                                 \
  MACRO(end_parallel_for, end_parallel_for)                                     \
  MACRO(begin_parallel_reduce, begin_parallel_reduce)                           \
  MACRO(end_parallel_reduce, end_parallel_reduce)                               \
  MACRO(begin_parallel_scan, begin_parallel_scan)                               \
  MACRO(end_parallel_scan, end_parallel_scan)                                   \
  MACRO(push_region, push_region)                                               \
  MACRO(pop_region, pop_region)                                                 \
  MACRO(allocate_data, allocate_data)                                           \
  MACRO(deallocate_data, deallocate_data)                                       \
  MACRO(create_profile_section, create_profile_section)                         \
  MACRO(start_profile_section, start_profile_section)                           \
  MACRO(stop_profile_section, stop_profile_section)                             \
  MACRO(destroy_profile_section, destroy_profile_section)                       \
  MACRO(profile_event, profile_event)                                           \
  MACRO(begin_deep_copy, begin_deep_copy)                                       \
  MACRO(end_deep_copy, end_deep_copy)                                           \
  MACRO(begin_fence, begin_fence)                                               \
  MACRO(end_fence, end_fence)                                                   \
  MACRO(dual_view_sync, sync_dual_view)                                         \
  MACRO(dual_view_modify, modify_dual_view)                                     \
  MACRO(declare_metadata, declare_metadata)                                     \
  MACRO(provide_tool_programming_interface, provide_tool_programming_interface) \
  MACRO(request_tool_settings, request_tool_settings)                           \
  MACRO(declare_output_type, declare_output_type)                               \
  MACRO(declare_input_type, declare_input_type)                                 \
  MACRO(request_output_values, request_output_values)                           \
  MACRO(begin_context, begin_tuning_context)                                    \
  MACRO(end_context, end_tuning_context)                                        \
  MACRO(declare_optimization_goal, declare_optimization_goal)

namespace heddle::Tools {

namespace Experimental {

using EventSet = Kokkos_Profiling_EventSet;
using ToolSettings = Kokkos_Tools_ToolSettings;
using ToolProgrammingInterface = Kokkos_Tools_ToolProgrammingInterface;
using VariableInfo = Kokkos_Tools_VariableInfo;
using VariableValue = Kokkos_Tools_VariableValue;
using OptimizationGoal = Kokkos_Tools_OptimzationGoal;
using toolInvokedFenceFunction = decltype(ToolProgrammingInterface::fence);
using provideToolProgrammingInterfaceFunction = decltype(EventSet::provide_tool_programming_interface);
using requestToolSettingsFunction = decltype(EventSet::request_tool_settings);

/// Callbacks last until `finalize`, and null removes one. Change them only while no other thread uses the library.
EventSet get_callbacks();
void set_callbacks(EventSet callbacks);
#define HEDDLE_DECLARE_SETTER(name, member) void set_##name##_callback(decltype(EventSet::member) callback);
HEDDLE_FOR_EACH_KOKKOS_CALLBACK(HEDDLE_DECLARE_SETTER)
#undef HEDDLE_DECLARE_SETTER

/// Sets all callbacks aside, and brings back those that were last set aside.
void pause_tools();
void resume_tools();

enum class DeviceType { Serial, OpenMP, Cuda, HIP, OpenMPTarget, HPX, Threads, SYCL, OpenACC, Unknown };

struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id;
  std::uint32_t instance_id;
};

/// The number by which callbacks know a queue, its parts, and the number that stands for all of a back end's queues.
template <class Space>
std::uint32_t device_id(const Space& queue) {
  return detail::QueueTag::of(queue).number();
}
ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t number);
template <class Space>
constexpr std::uint32_t device_id_root() {
  return detail::QueueTag{.backend = Space::name(), .instance = 0}.number();
}

template <class Space>
struct DeviceTypeTraits {
  static constexpr auto id = static_cast<DeviceType>(Experimental::device_id_root<Space>() >> 24);
  static int device_id(const Space& queue) { return detail::QueueTag::of(queue).device; }
};

}  // namespace Experimental

using SpaceHandle = Kokkos_Profiling_SpaceHandle;
using KokkosPDeviceInfo = Kokkos_Profiling_KokkosPDeviceInfo;
using initFunction = decltype(Experimental::EventSet::init);
using finalizeFunction = decltype(Experimental::EventSet::finalize);
using parseArgsFunction = decltype(Experimental::EventSet::parse_args);
using printHelpFunction = decltype(Experimental::EventSet::print_help);
using beginFunction = decltype(Experimental::EventSet::begin_parallel_for);
using endFunction = decltype(Experimental::EventSet::end_parallel_for);
using pushFunction = decltype(Experimental::EventSet::push_region);
using popFunction = decltype(Experimental::EventSet::pop_region);
using allocateDataFunction = decltype(Experimental::EventSet::allocate_data);
using deallocateDataFunction = decltype(Experimental::EventSet::deallocate_data);
using createProfileSectionFunction = decltype(Experimental::EventSet::create_profile_section);
using startProfileSectionFunction = decltype(Experimental::EventSet::start_profile_section);
using stopProfileSectionFunction = decltype(Experimental::EventSet::stop_profile_section);
using destroyProfileSectionFunction = decltype(Experimental::EventSet::destroy_profile_section);
using profileEventFunction = decltype(Experimental::EventSet::profile_event);
using beginDeepCopyFunction = decltype(Experimental::EventSet::begin_deep_copy);
using endDeepCopyFunction = decltype(Experimental::EventSet::end_deep_copy);
using beginFenceFunction = decltype(Experimental::EventSet::begin_fence);
using endFenceFunction = decltype(Experimental::EventSet::end_fence);
using dualViewSyncFunction = decltype(Experimental::EventSet::sync_dual_view);
using dualViewModifyFunction = decltype(Experimental::EventSet::modify_dual_view);
using declareMetadataFunction = decltype(Experimental::EventSet::declare_metadata);

struct InitArguments {
  enum PossiblyUnsetOption { unset, off, on };
  static constexpr const char* unset_string_option = "";

  PossiblyUnsetOption help = unset;
  std::string lib;
  std::string args;
};

/// These start and end a tool alone, for a program that does not call Kokkos::initialize.
void initialize(const std::string& library = {});
void initialize(const InitArguments& arguments);
void initialize(int argc, char** argv);
void finalize();
/// Whether any callback is set.
bool profileLibraryLoaded();
/// Each takes a command line, whose first word is the program. This one returns whether the tool has any help.
bool printHelp(const std::string& line);
void parseArgs(const std::string& line);

/// A region goes to all tools, and into error messages.
void pushRegion(std::string_view name);
void popRegion();

/// Each of these makes one callback, if it is set.
void beginParallelFor(const std::string& label, std::uint32_t device, std::uint64_t* ticket);
void endParallelFor(std::uint64_t ticket);
void beginParallelReduce(const std::string& label, std::uint32_t device, std::uint64_t* ticket);
void endParallelReduce(std::uint64_t ticket);
void beginParallelScan(const std::string& label, std::uint32_t device, std::uint64_t* ticket);
void endParallelScan(std::uint64_t ticket);
void beginFence(const std::string& label, std::uint32_t device, std::uint64_t* ticket);
void endFence(std::uint64_t ticket);
void beginDeepCopy(SpaceHandle to_space, const std::string& to_label, const void* to, SpaceHandle from_space,
                   const std::string& from_label, const void* from, std::uint64_t bytes);
void endDeepCopy();
void allocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes);
void deallocateData(SpaceHandle space, const std::string& label, const void* data, std::uint64_t bytes);
void createProfileSection(const std::string& name, std::uint32_t* section);
void startSection(std::uint32_t section);
void stopSection(std::uint32_t section);
void destroyProfileSection(std::uint32_t section);
void syncDualView(const std::string& label, const void* data, bool to_device);
void modifyDualView(const std::string& label, const void* data, bool on_device);
void markEvent(const std::string& name);
void declareMetadata(const std::string& key, const std::string& value);

SpaceHandle make_space_handle(const char* name);

}  // namespace heddle::Tools

/// The older name of Tools.
namespace heddle::Profiling {

using namespace Tools;
using heddle::ScopedRegion;
namespace Experimental = Tools::Experimental;

class ProfilingSection {
 public:
  explicit ProfilingSection(const std::string& name) { createProfileSection(name, &id_); }
  ProfilingSection(const ProfilingSection&) = delete;
  ProfilingSection& operator=(const ProfilingSection&) = delete;
  ~ProfilingSection() { destroyProfileSection(id_); }

  void start() const { startSection(id_); }
  void stop() const { stopSection(id_); }

 private:
  std::uint32_t id_ = 0;
};

}  // namespace heddle::Profiling
