// What the runtime tells the tools, beside operations. Each call first starts those that the environment asks for.
#pragma once
#include <heddle/base/runtime.hpp>

namespace heddle::tools {

struct Block {
  const char* space;
  const char* label;
  const void* data;
  std::size_t bytes;
};

/// Also acts on the settings that concern a Kokkos tool.
void start(const InitializationSettings& settings);
void push_region(const std::string& name);
void pop_region(const std::string& name);
void allocated(const Block& block);
void freed(const Block& block) noexcept;
void runtime_ends();

/// The global fence, of which tools are not told.
void fence_quietly();

}  // namespace heddle::tools
