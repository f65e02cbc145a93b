// What the runtime tells the tools, beside operations. Each call first starts those that the environment asks for.
#pragma once
#include <string>

namespace heddle::tools {

struct Block {
  const char* space;
  const char* label;
  const void* data;
  std::size_t bytes;
};

void start();
void push_region(const std::string& name);
void pop_region(const std::string& name);
void allocated(const Block& block);
void freed(const Block& block) noexcept;
void runtime_ends();

}  // namespace heddle::tools
