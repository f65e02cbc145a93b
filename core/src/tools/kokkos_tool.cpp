#include "kokkos_tool.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <sstream>
#include <utility>
#include <vector>

namespace heddle::tools {
namespace {

/// Tools abort on a space that Kokkos does not have, and every such space of Heddle's is in the host's memory.
Kokkos_Profiling_SpaceHandle handle_of(const char* space) {
  constexpr std::array<std::string_view, 2> known_spaces = {"Cuda", "HIP"};
  Kokkos_Profiling_SpaceHandle handle{"Host"};
  const std::string_view given = space == nullptr ? "" : space;
  if (std::ranges::any_of(known_spaces, [&](std::string_view known) { return given.starts_with(known); }))
    handle.name[given.copy(handle.name, sizeof(handle.name) - 1)] = '\0';
  return handle;
}

/// Tools tell the library's own kernels from the program's by Kokkos's prefix.
std::string in_kokkos_terms(const std::string& label) {
  constexpr std::string_view own = "heddle::";
  return label.starts_with(own) ? "Kokkos::" + label.substr(own.size()) : label;
}

unsigned topics_of(const KokkosTool::Callbacks& of) {
  const auto if_any = [](unsigned topic, auto... callbacks) { return ((callbacks != nullptr) || ...) ? topic : 0; };
  return if_any(detail::topic::kernels, of.begin_parallel_for, of.end_parallel_for, of.begin_parallel_reduce,
                of.end_parallel_reduce, of.begin_parallel_scan, of.end_parallel_scan) |
         if_any(detail::topic::copies, of.begin_deep_copy, of.end_deep_copy) |
         if_any(detail::topic::regions, of.push_region, of.pop_region) |
         if_any(detail::topic::memory, of.allocate_data, of.deallocate_data) |
         if_any(detail::topic::fences, of.begin_fence, of.end_fence) |
         if_any(detail::topic::sections, of.start_profile_section, of.stop_profile_section) |
         if_any(detail::topic::dual_views, of.sync_dual_view, of.modify_dual_view);
}

void find_callbacks(void* library, KokkosTool::Callbacks& found) {
  const auto find = [&]<class Function>(Function*& callback, const std::string& name) {
    if (void* const symbol = dlsym(library, ("kokkosp_" + name).c_str()))
      callback = reinterpret_cast<Function*>(symbol);
  };
  find(found.init, "init_library");
  find(found.finalize, "finalize_library");
  find(found.parse_args, "parse_args");
  find(found.print_help, "print_help");
  find(found.begin_parallel_for, "begin_parallel_for");
  find(found.end_parallel_for, "end_parallel_for");
  find(found.begin_parallel_reduce, "begin_parallel_reduce");
  find(found.end_parallel_reduce, "end_parallel_reduce");
  find(found.begin_parallel_scan, "begin_parallel_scan");
  find(found.end_parallel_scan, "end_parallel_scan");
  find(found.push_region, "push_profile_region");
  find(found.pop_region, "pop_profile_region");
  find(found.allocate_data, "allocate_data");
  find(found.deallocate_data, "deallocate_data");
  find(found.create_profile_section, "create_profile_section");
  find(found.start_profile_section, "start_profile_section");
  find(found.stop_profile_section, "stop_profile_section");
  find(found.destroy_profile_section, "destroy_profile_section");
  find(found.profile_event, "profile_event");
  find(found.begin_deep_copy, "begin_deep_copy");
  find(found.end_deep_copy, "end_deep_copy");
  find(found.begin_fence, "begin_fence");
  find(found.end_fence, "end_fence");
  find(found.sync_dual_view, "dual_view_sync");
  find(found.modify_dual_view, "dual_view_modify");
  find(found.declare_metadata, "declare_metadata");
  find(found.provide_tool_programming_interface, "provide_tool_programming_interface");
  find(found.request_tool_settings, "request_tool_settings");
}

}  // namespace

void KokkosTool::set_callbacks(const Callbacks& callbacks) {
  callbacks_ = callbacks;
  topics_ = topics_of(callbacks);
}

bool KokkosTool::has_callbacks() const {
  constexpr Callbacks none{};
  return std::memcmp(&callbacks_, &none, sizeof(none)) != 0;
}

// A tool that filters or samples loads the next library by itself. None is closed, as it may have left handlers behind.
void KokkosTool::load(const std::string& libraries) {
  if (libraries.empty() || has_loaded_) return;
  void* const library = dlopen(libraries.substr(0, libraries.find(';')).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) detail::fail("KOKKOS_TOOLS_LIBS names a library that cannot be loaded: %s", dlerror());
  Callbacks found = callbacks_;
  find_callbacks(library, found);
  set_callbacks(found);
  has_loaded_ = true;
  has_greeted_ = false;
  greet();
}

void KokkosTool::greet() {
  if (!has_callbacks() || std::exchange(has_greeted_, true)) return;
  call(&Callbacks::init, 0, KOKKOSP_INTERFACE_VERSION, 0U, nullptr);
  if (auto* const provide = callbacks_.provide_tool_programming_interface) {
    // The interface passes this by value, and tools that declare a pointer find it through the same register.
    using Actions = Kokkos_Tools_ToolProgrammingInterface;
    const Actions actions{.fence = [](std::uint32_t /*device*/) { fence_quietly(); }, .padding = {}};
    reinterpret_cast<void (*)(std::uint32_t, const Actions*, Actions)>(reinterpret_cast<void (*)()>(provide))(
        1, &actions, actions);
  }
  call(&Callbacks::request_tool_settings, 1U, &settings_);
  call(&Callbacks::declare_metadata, "Default Device", HEDDLE_DEFAULT_BACKEND);
}

bool KokkosTool::print_help(std::string program) const {
  call(&Callbacks::print_help, program.data());
  return callbacks_.print_help != nullptr;
}

void KokkosTool::parse_arguments(const std::string& line) const {
  std::istringstream text(line);
  std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  call(&Callbacks::parse_args, static_cast<int>(words.size()), argv.data());
}

Tool::Ticket KokkosTool::begin(const Work& work) {
  Ticket ticket;
  if (const detail::Transfer* const copy = work.transfer)
    call(&Callbacks::begin_deep_copy, handle_of(copy->to.space), copy->to.label, copy->to.data,
         handle_of(copy->from.space), copy->from.label, copy->from.data, copy->bytes);
  else
    call(work.activity == detail::Activity::reduction ? &Callbacks::begin_parallel_reduce
         : work.activity == detail::Activity::scan    ? &Callbacks::begin_parallel_scan
                                                      : &Callbacks::begin_parallel_for,
         in_kokkos_terms(work.label).c_str(), work.queue.number(), &ticket.number);
  return ticket;
}

void KokkosTool::end(const Work& work, const Ticket& ticket) {
  if (work.transfer != nullptr)
    call(&Callbacks::end_deep_copy);
  else
    call(work.activity == detail::Activity::reduction ? &Callbacks::end_parallel_reduce
         : work.activity == detail::Activity::scan    ? &Callbacks::end_parallel_scan
                                                      : &Callbacks::end_parallel_for,
         ticket.number);
}

void KokkosTool::allocated(const Block& block) {
  call(&Callbacks::allocate_data, handle_of(block.space), block.label, block.data, block.bytes);
}

void KokkosTool::freed(const Block& block) {
  call(&Callbacks::deallocate_data, handle_of(block.space), block.label, block.data, block.bytes);
}

void KokkosTool::finish() {
  const auto last_call = callbacks_.finalize;
  set_callbacks({});
  has_greeted_ = false;
  if (last_call != nullptr) last_call();
}

}  // namespace heddle::tools
