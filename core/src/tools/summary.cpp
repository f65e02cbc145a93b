#include "summary.hpp"

#include <heddle/base/runtime.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace heddle::tools {
namespace {

/// Adds a row: the numbers, and then a name that keeps to its line and cannot command the terminal.
template <class... Numbers>
void add_row(std::string& text, std::string name, const char* format, Numbers... numbers) {
  char columns[128];
  std::snprintf(columns, sizeof(columns), format, numbers...);
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  text += columns + ("  " + (name.empty() ? "(unnamed)" : name)) + '\n';
}

template <class Value, class Key>
auto largest_first(const std::map<std::string, Value>& named, Key Value::* key) {
  std::vector<std::pair<std::string, Value>> rows(named.begin(), named.end());
  std::ranges::sort(rows, [&](const auto& a, const auto& b) {
    return std::tie(b.second.*key, a.first) < std::tie(a.second.*key, b.first);
  });
  return rows;
}

}  // namespace

void Summary::add(const Timing& timing) {
  Time& time = timing.is_copy() ? copies_[timing.name + " (" + timing.route + ')'] : kernels_[timing.name];
  ++time.calls;
  time.bytes += static_cast<double>(timing.bytes);
  time.seconds += timing.period.seconds;
}

void Summary::allocated(const Block& block) {
  Space& space = spaces_[block.space];
  for (Memory* memory : {&space.all, &space.by_label[block.label]}) {
    ++memory->allocations;
    memory->held += block.bytes;
    memory->peak = std::max(memory->peak, memory->held);
  }
}

void Summary::freed(const Block& block) {
  Space& space = spaces_[block.space];
  space.all.held -= block.bytes;
  space.by_label[block.label].held -= block.bytes;
}

void Summary::enter_child() {
  kernels_.clear();
  copies_.clear();
  is_in_child_ = true;
}

std::string Summary::text() const {
  if (is_in_child_ && kernels_.empty() && copies_.empty()) return "";
  double total = 0;
  for (const auto* table : {&kernels_, &copies_})
    for (const auto& [name, time] : *table) total += time.seconds;
  const auto share = [&](const Time& time) { return total > 0 ? 100 * time.seconds / total : 0; };

  const int rank = detail::rank_in_job();
  std::string text = "\nheddle profile" + (rank == 0 ? "" : " of rank " + std::to_string(rank)) +
                     (is_in_child_ ? " of process " + std::to_string(getpid()) : "") + ": ";
  add_row(text, "in kernels and copies", "%.3f ms", 1e3 * total);
  text += "\n     calls    time (ms)   share    mean (us)  kernel\n";
  for (const auto& [name, time] : largest_first(kernels_, &Time::seconds))
    add_row(text, name, "%10zu %12.3f %6.1f%% %12.1f", time.calls, 1e3 * time.seconds, share(time),
            1e6 * time.seconds / time.calls);

  if (!copies_.empty()) text += "\n     calls    time (ms)   share           MB     GB/s  copy\n";
  for (const auto& [name, time] : largest_first(copies_, &Time::seconds))
    add_row(text, name, "%10zu %12.3f %6.1f%% %12.3f %8.1f", time.calls, 1e3 * time.seconds, share(time),
            1e-6 * time.bytes, time.seconds > 0 ? 1e-9 * time.bytes / time.seconds : 0);

  text += "\n     views    peak (MB)  memory\n";
  const auto add_memory = [&](const std::string& name, const Memory& memory) {
    add_row(text, name, "%10zu %12.3f", memory.allocations, 1e-6 * memory.peak);
  };
  for (const auto& [name, space] : spaces_) {
    add_memory(name, space.all);
    for (const auto& [label, memory] : largest_first(space.by_label, &Memory::peak))
      add_memory("  " + (label.empty() ? "(unnamed)" : label), memory);
  }
  return text;
}

}  // namespace heddle::tools
