// Runs a grid: block after block, each of its threads a fibre.
#pragma once
#include <heddle/check/vendor.hpp>
#include <heddle/gpu/runtime.hpp>

#include "thread.hpp"

namespace heddle::check {

void run_grid(const vendor::EntryPoint& entry, const gpu::Grid& grid, const void* algorithm, const void* body);

}  // namespace heddle::check
