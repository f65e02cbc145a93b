#include "arena.hpp"

#include <heddle/base/utility.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "report.hpp"

namespace heddle::check {
namespace {

constexpr std::size_t arena_bytes = std::size_t{1} << 42;
constexpr std::size_t page_bytes = std::size_t{64} << 10;  // A multiple of any machine's.
constexpr std::uint32_t poison_word = 0x7FF7DEAD;

char poison_at(const char* address) {
  return static_cast<char>(poison_word >> (8 * (reinterpret_cast<std::uintptr_t>(address) % 4)));
}

void* map_closed(void* address, std::size_t bytes, int flags) {
  return mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

struct sigaction previous_handler;

/// Catches code that was not instrumented, such as memcpy or MPI, at a closed page.
void on_fault(int signal, siginfo_t* info, void* context) {
  if (!Arena::holds(info->si_addr)) {
    if ((previous_handler.sa_flags & SA_SIGINFO) != 0) return previous_handler.sa_sigaction(signal, info, context);
    sigaction(SIGSEGV, &previous_handler, nullptr);
    return;
  }
  const DeviceTurn turn;
  Block* const block = Arena::get().find(info->si_addr);
  const Access access{static_cast<const char*>(info->si_addr), 1, Access::touch};
  if (block == nullptr) report_stray(access, nullptr);
  if (host_thread.running == nullptr && !host_thread.is_dry_run) report_host_on_device(access, *block);
  Arena::get().open(*block);
}

}  // namespace

void poison(char* data, std::size_t bytes) {
  std::fill_n(reinterpret_cast<std::uint32_t*>(data), bytes / sizeof(poison_word), poison_word);
}

bool is_poisoned(const char* data, std::size_t bytes) {
  return std::all_of(data, data + bytes, [](const char& byte) { return byte == poison_at(&byte); });
}

bool is_switched_off(const char* variable) {
  const char* const given = std::getenv(variable);
  return given != nullptr && std::string_view(given) == "0";
}

// Not inline, or the loader would have two plug-ins, each with an arena of its own, share them.
constinit std::uintptr_t Arena::first_address = 0;
constinit std::uintptr_t Arena::address_count = 0;

Arena::Arena() : first_(static_cast<char*>(map_closed(nullptr, arena_bytes, 0))), next_(first_) {
  if (first_ == MAP_FAILED) detail::fail("the check back end cannot reserve its address range. Raise `ulimit -v`.");
  first_address = reinterpret_cast<std::uintptr_t>(first_);
  address_count = arena_bytes;
  struct sigaction handler{};
  handler.sa_sigaction = &on_fault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &previous_handler);
}

Arena& Arena::get() {
  static auto* const arena = new Arena;
  return *arena;
}

std::size_t Arena::capacity() {
  static const auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return bytes;
}

/// Moves on through the arena, so that freed addresses stay invalid for as long as possible, and leaves a closed page
/// on each side of a block.
char* Arena::find_room(std::size_t bytes) {
  while (true) {
    if (next_ + bytes + 2 * page_bytes > first_ + arena_bytes) next_ = first_;
    const auto later = blocks_.lower_bound(next_);
    if (later == blocks_.end() || later->first >= next_ + bytes + 2 * page_bytes) break;
    next_ = later->second.data + later->second.mapped_bytes;
  }
  next_ += page_bytes + bytes;
  return next_ - bytes;
}

void* Arena::allocate(gpu::Memory kind, int device, std::size_t bytes) {
  if (bytes > capacity() - used_) return nullptr;
  const std::size_t mapped_bytes = detail::align_up(bytes, page_bytes);
  char* const data = find_room(mapped_bytes);
  if (mprotect(data, mapped_bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
  poison(data, bytes);
  const bool stays_open = kind != gpu::Memory::device;
  if (!stays_open) mprotect(data, mapped_bytes, PROT_NONE);
  blocks_.emplace(data, Block{data, bytes, mapped_bytes, kind, device, "", false, is_switched_off("HEDDLE_CHECK_RACES"),
                              stays_open, Shadow(bytes)});
  used_ += mapped_bytes;
  return data;
}

Block& Arena::shared_memory() {
  if (shared_memory_ == nullptr) shared_memory_ = find(allocate(gpu::Memory::shared, 0, shared_bytes_per_block));
  return *shared_memory_;
}

void Arena::free(void* data) {
  Block* const block = find(data);
  std::erase(open_, block);
  std::ranges::replace(recent_, block, nullptr);
  used_ -= block->mapped_bytes;
  map_closed(data, block->mapped_bytes, MAP_FIXED);
  blocks_.erase(static_cast<const char*>(data));
}

Block* Arena::find(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  const auto holds_byte = [byte](const Block& block) {
    return block.data <= byte && byte < block.data + block.mapped_bytes;
  };
  // Arrays of one size lie a regular stride apart, so the page number is mixed before it picks a slot.
  Block*& recent = recent_[reinterpret_cast<std::uintptr_t>(byte) / page_bytes * 0x9E3779B97F4A7C15 >> 58];
  if (recent != nullptr && holds_byte(*recent)) return recent;
  const auto later = blocks_.upper_bound(byte);
  if (later == blocks_.begin() || !holds_byte(std::prev(later)->second)) return nullptr;
  return recent = &std::prev(later)->second;
}

void Arena::open(Block& block) {
  if (block.is_open) return;
  mprotect(block.data, block.mapped_bytes, PROT_READ | PROT_WRITE);
  block.is_open = true;
  open_.push_back(&block);
}

void Arena::close_all() {
  for (Block* block : open_) {
    mprotect(block->data, block->mapped_bytes, PROT_NONE);
    block->is_open = false;
  }
  open_.clear();
}

}  // namespace heddle::check
