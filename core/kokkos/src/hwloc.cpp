// Answers Kokkos's questions for hwloc from sysfs.
#include <heddle_kokkos/runtime.hpp>

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <vector>

namespace heddle::hwloc {
namespace {

/// A core's hardware threads, and a node's cores.
using Core = cpu_set_t;
using Node = std::vector<Core>;

struct Machine {
  cpu_set_t allowed{};
  std::vector<Node> nodes;
};

int node_of(const std::filesystem::path& cpu_folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(cpu_folder, ignored))
    if (const std::string name = entry.path().filename(); name.starts_with("node")) return std::atoi(name.c_str() + 4);
  return 0;
}

Machine read_machine() {
  Machine machine;
  sched_getaffinity(0, sizeof(machine.allowed), &machine.allowed);
  std::map<int, std::map<int, Core>> cores_by_node;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &machine.allowed)) continue;
    const std::filesystem::path folder = "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
    int first_sibling = cpu;  // A file that is missing leaves this as it is.
    std::ifstream(folder / "topology/thread_siblings_list") >> first_sibling;
    Core& core = cores_by_node[node_of(folder)][first_sibling];
    CPU_SET(cpu, &core);
  }
  for (const auto& [number, cores] : cores_by_node) {
    Node& node = machine.nodes.emplace_back();
    for (const auto& [first_thread, core] : cores) node.push_back(core);
  }
  return machine;
}

const Machine& machine() {
  static const auto* const never_destroyed = new Machine(read_machine());
  return *never_destroyed;
}

bool bind_to(const cpu_set_t& cpus) { return sched_setaffinity(0, sizeof(cpus), &cpus) == 0; }

}  // namespace

bool available() { return !machine().nodes.empty(); }
bool can_bind_threads() { return available(); }

unsigned get_available_numa_count() { return available() ? machine().nodes.size() : 1; }

unsigned get_available_cores_per_numa() {
  return available() ? std::ranges::min_element(machine().nodes, {}, &Node::size)->size() : 1;
}

unsigned get_available_threads_per_core() {
  int least = available() ? CPU_SETSIZE : 1;
  for (const Node& node : machine().nodes)
    for (const Core& core : node) least = std::min(least, CPU_COUNT(&core));
  return least;
}

Coordinate get_this_thread_coordinate() {
  const std::vector<Node>& nodes = machine().nodes;
  const int cpu = sched_getcpu();
  for (unsigned node = 0; node < nodes.size(); ++node)
    for (unsigned core = 0; core < nodes[node].size(); ++core)
      if (CPU_ISSET(cpu, &nodes[node][core])) return {node, core};
  return {};
}

bool bind_this_thread(Coordinate core) {
  const std::vector<Node>& nodes = machine().nodes;
  return core.first < nodes.size() && core.second < nodes[core.first].size() && bind_to(nodes[core.first][core.second]);
}

unsigned bind_this_thread(unsigned count, Coordinate* cores) {
  constexpr Coordinate taken(~0U, ~0U);
  for (unsigned k = 0; k < count; ++k) {
    if (!bind_this_thread(cores[k])) continue;
    cores[k] = taken;
    return k;
  }
  return ~0U;
}

bool unbind_this_thread() { return bind_to(machine().allowed); }

unsigned thread_mapping(const char* label, bool /*allow_async*/, unsigned& threads, unsigned& nodes,
                        unsigned& cores_per_node, Coordinate* cores) {
  if (nodes == 0) nodes = get_available_numa_count();
  if (cores_per_node == 0) cores_per_node = get_available_cores_per_numa();
  if (threads == 0) threads = nodes * cores_per_node * get_available_threads_per_core();
  if (nodes > get_available_numa_count() || cores_per_node > get_available_cores_per_numa())
    detail::fail("%s asks for %u NUMA nodes of %u cores, and there are %u of %u.", label, nodes, cores_per_node,
                 get_available_numa_count(), get_available_cores_per_numa());
  for (unsigned thread = 0; thread < threads; ++thread) {
    const auto core = static_cast<unsigned>(std::uint64_t{thread} * nodes * cores_per_node / threads);
    cores[thread] = {core / cores_per_node, core % cores_per_node};
  }
  return 1;
}

}  // namespace heddle::hwloc
