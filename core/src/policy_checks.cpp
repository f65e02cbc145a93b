#include <heddle/parallel/body.hpp>
#include <heddle/policy/tiles.hpp>

#include <bit>
#include <cinttypes>

namespace heddle::detail {

void check_box(int rank, Iterate order, const Index* begin, const Index* end, const Index* tile,
               const IndexLimits* limits) {
  bool is_empty = false;
  bool overflows = false;
  Index count = 1;
  for (int d = 0; d < rank; ++d) {
    if (end[d] < begin[d]) fail("the range [%" PRId64 ", %" PRId64 ") ends before it begins.", begin[d], end[d]);
    if (tile[d] < 0) fail("a tile or a chunk cannot have the negative size %" PRId64 ".", tile[d]);
    Index extent = 0;
    if (__builtin_sub_overflow(end[d], begin[d], &extent))
      fail("the range [%" PRId64 ", %" PRId64 ") is longer than 64 bits can count.", begin[d], end[d]);
    overflows |= __builtin_mul_overflow(count, extent, &count);
    is_empty |= extent == 0;
  }
  if (is_empty) return;
  if (overflows) fail("the policy has more points than 64 bits can count.");
  for (int d = 0; d < rank; ++d) {
    const int parameter = order == Iterate::Left ? d : rank - 1 - d;
    if (begin[d] < limits[parameter].lowest_begin || end[d] > limits[parameter].highest_end)
      fail("the range [%" PRId64 ", %" PRId64
           ") does not fit the type of the body's index %d. Take that index as std::int64_t.",
           begin[d], end[d], parameter);
  }
}

Index checked_tile_count(Index begin, Index end, int tile, Index highest) {
  if (end < begin) fail("the range [%" PRId64 ", %" PRId64 ") ends before it begins.", begin, end);
  // Halos and the tiles' offsets need room too.
  if (begin < -(highest / 4) || end > highest / 2)
    fail("the range [%" PRId64 ", %" PRId64
         ") is too long for a tile's index. Give the TilePolicy IndexType<std::int64_t>.",
         begin, end);
  return ceil_div(end - begin, tile);
}

void check_league(Index size, bool has_wide_rank) {
  if (size < 0) fail("the league has the negative size %" PRId64 ".", size);
  if (size > std::numeric_limits<int>::max() && !has_wide_rank)
    fail("a league of %" PRId64
         " does not fit the int of league_rank(). Give the TeamPolicy IndexType<std::int64_t>, and "
         "take that policy's member_type in the body.",
         size);
}

void fail_nested_range(Index begin, Index end) {
  fail("the nested range [%" PRId64 ", %" PRId64
       ") does not fit the type of the body's index. Take that index as std::int64_t.",
       begin, end);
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
