// How a league is laid over a GPU. A team that fits in a wave shares its block with others; a larger one has its own.
#pragma once
#include <heddle/gpu/runtime.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::gpu {

struct TeamPlan {
  /// Each wave has a slot of this many words in shared memory, through which a team's waves exchange values.
  static constexpr int slot_words = 8;

  Index first;
  Index last;
  Index league_size;
  int team_size;
  int vector_shift;  // The vector length's logarithm.
  int team_threads;  // Team size times vector length.
  int team_shift;    // A thread's number in its block, shifted by this, is its team's number there.
  int teams_per_block = 1;
  int exchange_bytes;  // Zero where a team fits in a wave.
  ScratchLayout scratch[scratch_levels];
  std::size_t scratch_bytes[scratch_levels] = {};  // For one team.
  char* far_scratch = nullptr;                     // Level 1: `scratch_bytes[1]` for each team of each block.
  Grid grid{};

  /// Refuses scratch that the device does not have.
  TeamPlan(const Properties& device, const TeamShape& shape, const KernelLimits& kernel);

  std::size_t far_scratch_bytes() const { return scratch_bytes[1] * teams_per_block * grid.blocks; }
  bool wants_large_kernel(const Properties& device, const KernelLimits& usual) const;
};

TeamSizes team_sizes(const Properties& device, const TeamShape& shape, const KernelLimits& kernel);

/// The most level-0 scratch that one team can ask for.
std::size_t most_near_scratch(const Properties& device);

}  // namespace heddle::gpu
