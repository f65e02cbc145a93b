#include <heddle/gpu/team_plan.hpp>
#include <heddle/gpu/tuning.hpp>

#include <algorithm>
#include <bit>

namespace heddle::gpu {
namespace {

int vector_length_of(const Properties& device, const TeamShape& shape) {
  const int room =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(max_team_size / std::max(shape.team_size, 1))));
  return std::min({shape.vector_length, device.wave_width, room});
}

std::size_t exchange_bytes_for(const Properties& device, int team_threads) {
  const int wave = device.wave_width;
  return team_threads <= wave ? 0 : detail::ceil_div(team_threads, wave) * TeamPlan::slot_words * sizeof(unsigned);
}

std::size_t shared_bytes_for(const Properties& device, const TeamShape& shape, int team_size, int vector_length) {
  return exchange_bytes_for(device, team_size * vector_length) + ScratchLayout(shape.scratch[0], true).bytes(team_size);
}

}  // namespace

std::size_t most_near_scratch(const Properties& device) {
  const ScratchLayout padded({.per_team = device.shared_per_block}, true);
  return 2 * device.shared_per_block - padded.team_bytes - exchange_bytes_for(device, max_team_size);
}

TeamSizes team_sizes(const Properties& device, const TeamShape& shape, const KernelLimits& kernel) {
  const int lanes = vector_length_of(device, shape);
  const auto shared_bytes = [&](int team_size) { return shared_bytes_for(device, shape, team_size, lanes); };
  int largest = std::max(kernel.most_threads / lanes, 1);
  while (largest > 1 && shared_bytes(largest) > device.shared_per_block) largest = (largest + 1) / 2;

  // Start from one wave, whose barriers and collectives are nearly free, and double for as long as that fills more
  // of the device: when the league is small, or when scratch limits how many teams a processor holds.
  const auto busy_threads = [&](int team_size) {
    const Index by_scratch =
        static_cast<Index>(device.shared_per_processor / std::max<std::size_t>(shared_bytes(team_size), 1));
    const Index teams = std::min(shape.league_size, by_scratch * device.processors);
    return std::min(teams * team_size * lanes, Index{kernel.resident_threads} * device.processors);
  };
  const int most_threads = shape.league_size <= device.processors ? max_team_size : block_size;
  int chosen = std::min(device.wave_width / lanes, largest);
  while (2 * chosen <= largest && 2 * chosen * lanes <= most_threads && busy_threads(2 * chosen) > busy_threads(chosen))
    chosen *= 2;
  return {.recommended = chosen, .largest = largest};
}

TeamPlan::TeamPlan(const Properties& device, const TeamShape& shape, const KernelLimits& kernel)
    : first(shape.first),
      last(shape.last),
      league_size(shape.league_size),
      team_size(shape.team_size == TeamShape::automatic ? team_sizes(device, shape, kernel).recommended
                                                        : shape.team_size),
      vector_shift(std::countr_zero(static_cast<unsigned>(vector_length_of(device, shape)))),
      team_threads(team_size << vector_shift),
      team_shift(static_cast<int>(std::bit_width(static_cast<unsigned>(team_threads - 1)))),
      exchange_bytes(static_cast<int>(exchange_bytes_for(device, team_threads))) {
  for (int level = 0; level < scratch_levels; ++level) {
    scratch[level] = ScratchLayout(shape.scratch[level], level == 0);
    scratch_bytes[level] = scratch[level].bytes(team_size);
  }
  if (exchange_bytes + scratch_bytes[0] > device.shared_per_block)
    detail::fail(
        "a team of %d needs %zu bytes of level-0 scratch, with padding, and this GPU has %zu. Use less, or level 1.",
        team_size, scratch_bytes[0], device.shared_per_block - exchange_bytes);

  const Index teams = last - first;
  if (team_threads <= device.wave_width) {
    // Pack teams into blocks, but leave enough blocks for every processor, and room for several on each.
    const auto by_scratch =
        static_cast<Index>(device.shared_per_processor / 4 / std::max<std::size_t>(scratch_bytes[0], 1));
    const Index by_threads = std::min<Index>(tuning.packed_team_threads, kernel.most_threads) >> team_shift;
    teams_per_block =
        static_cast<int>(std::max<Index>(std::min({by_threads, by_scratch, teams / device.processors}), 1));
  }
  grid.threads = ((teams_per_block - 1) << team_shift) + team_threads;
  grid.shared_bytes = exchange_bytes + teams_per_block * scratch_bytes[0];

  // Starting a block takes time, so each runs several teams in turn once there are blocks to spare for balance.
  const Index resident_blocks =
      Index{device.processors} * std::max(kernel.resident_threads / std::max(grid.threads, device.wave_width), 1);
  Index blocks = detail::ceil_div(teams, teams_per_block);
  blocks = detail::ceil_div(blocks, std::clamp<Index>(blocks / (8 * resident_blocks), 1, tuning.team_turns));
  if (scratch_bytes[1] != 0) {
    const auto by_memory = static_cast<Index>(device.memory_bytes / 32 / (teams_per_block * scratch_bytes[1]));
    blocks = std::min({blocks, 2 * resident_blocks, std::max<Index>(by_memory, 1)});
  }
  grid.blocks = static_cast<int>(std::min(blocks, Grid::most_blocks));
  // Blocks that start early go wherever there is room first, which leaves about one round of them unevenly spread.
  grid.may_start_early = blocks <= device.processors || blocks >= 4 * resident_blocks;
}

bool TeamPlan::wants_large_kernel(const Properties& device, const KernelLimits& usual) const {
  const bool spills = usual.most_threads < max_team_size;
  const bool is_all_resident = Index{grid.blocks} * grid.threads <= Index{device.processors} * max_team_size;
  return spills ? grid.threads > usual.most_threads : is_all_resident;
}

}  // namespace heddle::gpu
