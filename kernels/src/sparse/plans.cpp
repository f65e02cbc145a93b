// The parts of the sparse routines that do not depend on a matrix's types.
#include <heddle/sparse.hpp>

#include <numeric>

namespace heddle::sparse {

Index lowered::fit_chunks(std::vector<Chunk>& chunks, Index most_slots) {
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.items.begin == chunk.items.end; });
  for (;;) {
    Index slots = 0;
    for (Chunk& chunk : chunks) chunk.first_slot = std::exchange(slots, slots + chunk.keys.end - chunk.keys.begin);
    if (slots <= most_slots || chunks.size() == 1) return slots;
    for (std::size_t k = 0; k < chunks.size(); k += 2) {
      const Chunk first = chunks[k], second = chunks[std::min(k + 1, chunks.size() - 1)];
      chunks[k / 2] = {{first.items.begin, second.items.end},
                       {std::min(first.keys.begin, second.keys.begin), std::max(first.keys.end, second.keys.end)}};
    }
    chunks.resize((chunks.size() + 1) / 2);
  }
}

lowered::LevelPlan::LevelPlan(const std::vector<Index>& levels)
    : rows(levels.size()), starts(levels.empty() ? 1 : std::ranges::max(levels) + 2) {
  for (const Index level : levels) ++starts[level];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (Index row = std::ssize(levels) - 1; row >= 0; --row) rows[--starts[levels[row]]] = row;
}

lowered::CacheHandle lowered::make_transposition_cache() {
  return {"transposition", new detail::TranspositionCache, 0,
          [](void* cache, std::size_t /*bytes*/) { delete static_cast<detail::TranspositionCache*>(cache); }};
}

}  // namespace heddle::sparse
