// The simulated device's memory: one range of addresses, so that a comparison tells it from the host's.
#pragma once
#include <heddle/gpu/runtime.hpp>

#include <map>
#include <string>
#include <vector>

#include "shadow.hpp"

namespace heddle::check {

inline constexpr std::size_t shared_bytes_per_block = std::size_t{227} << 10;

struct Block {
  char* data;
  std::size_t bytes;
  std::size_t mapped_bytes;
  gpu::Memory kind;
  int device;
  std::string label;
  bool is_view = false;
  bool allows_races = false;
  bool is_open = false;  // Device pages are closed except to the launch that is using them.
  Shadow shadow;
  bool is_reused = false;
};

/// Fills memory with a pattern that reads as NaN in floats and doubles.
void poison(char* data, std::size_t bytes);
bool is_poisoned(const char* data, std::size_t bytes);

/// Whether the environment sets the variable to 0.
bool is_switched_off(const char* variable);

class Arena {
 public:
  static Arena& get();
  static bool holds(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - first_address < address_count;
  }

  /// Returns null when memory runs out.
  void* allocate(gpu::Memory kind, int device, std::size_t bytes);
  void free(void* data);
  /// The block whose pages hold the address.
  Block* find(const void* address);

  void open(Block& block);
  void close_all();

  static std::size_t capacity();
  std::size_t used() const { return used_; }
  /// The block that stands for every launch's shared memory.
  Block& shared_memory();

 private:
  Arena();
  char* find_room(std::size_t bytes);

  // Zero until the arena exists, and plain globals because every instrumented access reads them.
  static std::uintptr_t first_address;
  static std::uintptr_t address_count;

  char* first_;
  char* next_;
  std::size_t used_ = 0;
  std::map<const char*, Block> blocks_;
  Block* shared_memory_ = nullptr;
  Block* recent_[64] = {};
  std::vector<Block*> open_;
};

}  // namespace heddle::check
