#include <heddle/parallel/body.hpp>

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

}  // namespace heddle::detail
