// Runs a grid: block after block, each of its threads a fibre.
#pragma once
#include <heddle/check/vendor.hpp>
#include <heddle/gpu/runtime.hpp>

#include "thread.hpp"

namespace heddle::check {

inline constexpr std::size_t shared_bytes_per_block = std::size_t{227} << 10;

void run_grid(const vendor::EntryPoint& entry, const gpu::Grid& grid, const void* algorithm, const void* body);
char* shared_memory_block();

}  // namespace heddle::check
