#include <heddle/host/shares.hpp>

namespace heddle::host {

void SharePlan::make_dynamic(int workers, Index chunk) {
  // Few enough that taking them costs a cheap body little, and enough to even out a costly one.
  const Index block = detail::ceil_div(shares_.count, workers);
  const Index chunks = heddle::clamp<Index>(block / 16, 64, 256);
  shares_.chunk = chunk != 0 ? heddle::min(chunk, block) : detail::ceil_div(block, chunks);
  shares_.blocks = workers;
  shares_.cursors = new Cursor[workers];
  for (int k = 0; k < workers; ++k) shares_.cursors[k].next = detail::share_of(shares_.count, k, workers).begin;
}

detail::Interval ChunkIterator::take_chunk() {
  for (; emptied_ < shares_.blocks; ++emptied_) {
    const int block = (worker_.rank + emptied_) % shares_.blocks;
    Index* const next = &shares_.cursors[block].next;
    const Index end = detail::share_of(shares_.count, block, shares_.blocks).end;
    // A look leaves the cache line shared, where taking from an empty block would claim it.
    if (emptied_ != 0 && atomic_load(next) >= end) continue;
    if (const Index begin = atomic_fetch_add(next, shares_.chunk); begin < end)
      return {begin, begin + heddle::min(shares_.chunk, end - begin)};
  }
  return {0, 0};
}

}  // namespace heddle::host
