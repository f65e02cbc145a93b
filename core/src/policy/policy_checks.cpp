#include <heddle/policy/team.hpp>
#include <heddle/policy/tiles.hpp>

#include <bit>
#include <cinttypes>

namespace heddle::detail {

Index checked_tile_count(Index begin, Index end, int tile, Index highest) {
  if (end < begin) fail("the range [%" PRId64 ", %" PRId64 ") ends before it begins.", begin, end);
  // Halos and the tiles' offsets need room too.
  if (begin < -(highest / 4) || end > highest / 2)
    fail("the range [%" PRId64 ", %" PRId64
         ") is too long for a tile's index. Give the TilePolicy IndexType<std::int64_t>.",
         begin, end);
  return ceil_div(end - begin, tile);
}

int checked_team_size(Index threads) {
  if (threads < 1 || threads > max_team_size)
    fail("a team has 1 to %d threads, not %" PRId64 ". AUTO chooses for you.", max_team_size, threads);
  return static_cast<int>(threads);
}

int checked_vector_length(Index lanes) {
  if (lanes < 1) fail("a vector length is at least 1, not %" PRId64 ".", lanes);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(heddle::min<Index>(lanes, max_team_size))));
}

int checked_scratch_level(int level) {
  if (level < 0 || level >= scratch_levels) fail("the scratch level is 0 or 1, not %d.", level);
  return level;
}

std::size_t checked_scratch_size(std::size_t bytes) {
  constexpr std::size_t beyond_any_machine = std::size_t{1} << 44;
  if (bytes > beyond_any_machine) fail("%" PRId64 " bytes is not a possible scratch size.", static_cast<Index>(bytes));
  return bytes;
}

}  // namespace heddle::detail
