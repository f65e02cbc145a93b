/* The C interface of Kokkos's tools. Libraries are compiled against it, so the layouts are fixed. */
#ifndef KOKKOS_PROFILING_C_INTERFACE_HPP /* Kokkos's own guard, as tools carry copies of its header. */
#define KOKKOS_PROFILING_C_INTERFACE_HPP
/* NOLINTBEGIN(modernize-*) */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KOKKOSP_INTERFACE_VERSION 20211015

struct Kokkos_Profiling_KokkosPDeviceInfo {
  size_t deviceID;
};

struct Kokkos_Profiling_SpaceHandle {
  char name[64];
};

struct Kokkos_Tools_ToolSettings {
  bool requires_global_fencing;
  bool padding[255];
};

struct Kokkos_Tools_ToolProgrammingInterface {
  void (*fence)(uint32_t device);
  void (*padding[31])(void);
};

/* Tuning. A tool may declare these, and as in a Kokkos that is built without tuning, it is never asked. */
struct Kokkos_Tools_VariableInfo;
struct Kokkos_Tools_VariableValue {
  size_t type_id;
  union Kokkos_Tools_VariableValue_ValueUnion {
    int64_t int_value;
    double double_value;
    char string_value[64];
  } value;
  struct Kokkos_Tools_VariableInfo* metadata;
};
struct Kokkos_Tools_VariableInfo {
  int type, category, valueQuantity;
  int64_t candidates[25]; /* A set or a range. */
  void* toolProvidedInfo;
};
struct Kokkos_Tools_OptimzationGoal {
  size_t type_id;
  int goal;
};

/* A `begin` may leave a ticket, which its `end` is given. */
struct Kokkos_Profiling_EventSet {
  void (*init)(int order, uint64_t version, uint32_t device_count, struct Kokkos_Profiling_KokkosPDeviceInfo* devices);
  void (*finalize)(void);
  void (*parse_args)(int argc, char** argv);
  void (*print_help)(char* program);
  void (*begin_parallel_for)(const char* label, uint32_t device, uint64_t* ticket);
  void (*end_parallel_for)(uint64_t ticket);
  void (*begin_parallel_reduce)(const char* label, uint32_t device, uint64_t* ticket);
  void (*end_parallel_reduce)(uint64_t ticket);
  void (*begin_parallel_scan)(const char* label, uint32_t device, uint64_t* ticket);
  void (*end_parallel_scan)(uint64_t ticket);
  void (*push_region)(const char* name);
  void (*pop_region)(void);
  void (*allocate_data)(struct Kokkos_Profiling_SpaceHandle, const char* label, const void* data, uint64_t bytes);
  void (*deallocate_data)(struct Kokkos_Profiling_SpaceHandle, const char* label, const void* data, uint64_t bytes);
  void (*create_profile_section)(const char* name, uint32_t* section);
  void (*start_profile_section)(uint32_t section);
  void (*stop_profile_section)(uint32_t section);
  void (*destroy_profile_section)(uint32_t section);
  void (*profile_event)(const char* name);
  void (*begin_deep_copy)(struct Kokkos_Profiling_SpaceHandle, const char* to_label, const void* to,
                          struct Kokkos_Profiling_SpaceHandle, const char* from_label, const void* from,
                          uint64_t bytes);
  void (*end_deep_copy)(void);
  void (*begin_fence)(const char* label, uint32_t device, uint64_t* ticket);
  void (*end_fence)(uint64_t ticket);
  void (*sync_dual_view)(const char* label, const void* data, bool to_device);
  void (*modify_dual_view)(const char* label, const void* data, bool on_device);
  void (*declare_metadata)(const char* key, const char* value);
  void (*provide_tool_programming_interface)(uint32_t count, struct Kokkos_Tools_ToolProgrammingInterface actions);
  void (*request_tool_settings)(uint32_t count, struct Kokkos_Tools_ToolSettings* settings);
  void (*profiling_padding[9])(void);
  void (*declare_output_type)(const char* name, size_t id, struct Kokkos_Tools_VariableInfo* info);
  void (*declare_input_type)(const char* name, size_t id, struct Kokkos_Tools_VariableInfo* info);
  void (*request_output_values)(size_t context, size_t input_count, const struct Kokkos_Tools_VariableValue* inputs,
                                size_t output_count, struct Kokkos_Tools_VariableValue* outputs);
  void (*begin_tuning_context)(size_t context);
  void (*end_tuning_context)(size_t context, struct Kokkos_Tools_VariableValue value);
  void (*declare_optimization_goal)(size_t context, struct Kokkos_Tools_OptimzationGoal goal);
  void (*padding[232])(void);
};

/* NOLINTEND(modernize-*) */
#endif
