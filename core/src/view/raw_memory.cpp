#include <heddle/base/fork_safe_mutex.hpp>
#include <heddle/view/raw_memory.hpp>

#include <unordered_map>

namespace heddle::detail {
namespace {

struct Raw {
  std::size_t bytes;
  Allocation allocation;
};
using Table = std::unordered_map<void*, Raw>;

Table& table() {
  static auto* const never_destroyed = new Table;
  return *never_destroyed;
}

Table::iterator entry_of(void* data) {
  const auto entry = table().find(data);
  if (entry == table().end()) fail("%p was not allocated as raw memory, or has been freed already.", data);
  return entry;
}

}  // namespace

void keep_raw(void* data, std::size_t bytes, const Allocation& allocation) {
  const std::scoped_lock lock(fork_safe_mutex<Raw>());
  table().emplace(data, Raw{bytes, allocation});
}

std::size_t raw_bytes(void* data) {
  const std::scoped_lock lock(fork_safe_mutex<Raw>());
  return entry_of(data)->second.bytes;
}

const char* raw_label(void* data) {
  const std::scoped_lock lock(fork_safe_mutex<Raw>());
  return entry_of(data)->second.allocation.label();
}

void drop_raw(void* data) {
  Table::node_type freed_after_unlocking;
  const std::scoped_lock lock(fork_safe_mutex<Raw>());
  freed_after_unlocking = table().extract(entry_of(data));
}

}  // namespace heddle::detail
