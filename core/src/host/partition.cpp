#include <heddle/host/partition.hpp>

namespace heddle::host {

void PartitionPlan::make_dynamic(int workers, Index chunk) {
  // Few enough that taking them costs a cheap body little, and enough to even out a costly one.
  const Index block = detail::ceil_div(partition_.count, workers);
  const Index chunks = heddle::clamp<Index>(block / 16, 64, 256);
  partition_.chunk = chunk != 0 ? heddle::min(chunk, block) : detail::ceil_div(block, chunks);
  partition_.blocks = workers;
  partition_.cursors = new Cursor[workers];
  for (int k = 0; k < workers; ++k) partition_.cursors[k].next = detail::share_of(partition_.count, k, workers).begin;
}

detail::Interval ChunkIterator::take_chunk() {
  for (; emptied_ < partition_.blocks; ++emptied_) {
    const int block = (worker_.rank + emptied_) % partition_.blocks;
    Index* const next = &partition_.cursors[block].next;
    const Index end = detail::share_of(partition_.count, block, partition_.blocks).end;
    // A look leaves the cache line shared, where taking from an empty block would claim it.
    if (emptied_ != 0 && atomic_load(next) >= end) continue;
    if (const Index begin = atomic_fetch_add(next, partition_.chunk); begin < end)
      return {begin, begin + heddle::min(partition_.chunk, end - begin)};
  }
  return {0, 0};
}

}  // namespace heddle::host
