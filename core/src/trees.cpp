// The shapes of the reduction and scan trees. These constants are frozen: they decide the bits of users' results.
#include <heddle/launch/reduction_tree.hpp>
#include <heddle/launch/scan_tile.hpp>

#include <algorithm>
#include <bit>

namespace heddle {
namespace {

Index power_of_two_below(Index count) {
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(count, 1))));
}

Index reduction_depth(Index count, std::size_t value_bytes) {
  constexpr Index lanes_that_fill_a_gpu = Index{1} << 18;
  const Index streaming_depth = value_bytes <= 4 ? 256 : 128;
  constexpr Index most_tiles = Index{1} << 14;
  // A large value is costly to initialise and join, so its lanes grow sooner.
  const Index for_value = std::min(static_cast<Index>(value_bytes / 16), count / 4096);
  const Index for_count = std::min(count / lanes_that_fill_a_gpu, streaming_depth);
  return std::max(power_of_two_below(std::max(for_value, for_count)),
                  detail::ceil_div(count, most_tiles * ReductionTree::lanes));
}

/// Odd, so that the chunks of neighbouring GPU threads start in different banks of shared memory.
Index scan_depth(Index count, std::size_t value_bytes) {
  constexpr Index chunk_bytes = 128;
  constexpr Index chunks_that_fill_a_gpu = Index{1} << 16;
  const Index longest = chunk_bytes / std::max<Index>(static_cast<Index>(value_bytes), 4);
  return (std::max<Index>(std::min(longest, count / chunks_that_fill_a_gpu), 1) - 1) | 1;
}

}  // namespace

ReductionTree::ReductionTree(Index indices, std::size_t value_bytes)
    : count(indices),
      depth(reduction_depth(indices, value_bytes)),
      tiles(std::max<Index>(detail::ceil_div(indices, tile_size()), 1)) {}

ScanTree::ScanTree(Index indices, std::size_t value_bytes)
    : count(indices), depth(scan_depth(indices, value_bytes)), tiles(detail::ceil_div(indices, tile_size())) {}

}  // namespace heddle
