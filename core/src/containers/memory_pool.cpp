#include <heddle/containers/memory_pool.hpp>

#include <algorithm>
#include <bit>

namespace heddle::detail {

PoolShape PoolShape::plan(std::size_t capacity, std::size_t min_block, std::size_t max_block, std::size_t superblock) {
  constexpr std::size_t usual_min_block = 64, usual_max_block = 4096, usual_superblock = 1 << 20;
  constexpr std::size_t largest_superblock = std::size_t{1} << 31, most_bytes = std::size_t{1} << 60;
  if (capacity > most_bytes || std::max({min_block, max_block, superblock}) > largest_superblock)
    fail("a MemoryPool of %zu bytes cannot have blocks of %zu to %zu in superblocks of %zu. These have at most 2^31.",
         capacity, min_block, max_block, superblock);
  const std::size_t whole = std::bit_ceil(capacity);
  if (max_block == 0) max_block = std::max(min_block, std::min(usual_max_block, superblock != 0 ? superblock : whole));
  if (min_block == 0) min_block = std::min(usual_min_block, max_block);
  // Enough of them for blocks of several sizes to be in use at once.
  if (superblock == 0) superblock = std::max(max_block, std::min(usual_superblock, whole / 16));

  const auto bits_for = [](std::size_t bytes) { return std::countr_zero(std::bit_ceil(bytes)); };
  PoolShape shape{bits_for(min_block), bits_for(max_block), bits_for(superblock)};
  if (shape.min_block_bits > shape.max_block_bits || shape.max_block_bits > shape.superblock_bits)
    fail("a MemoryPool's smallest block, largest block and superblock must be in rising order, not %zu, %zu and %zu.",
         min_block, max_block, superblock);
  const Index superblocks = ceil_div(static_cast<Index>(capacity), Index{1} << shape.superblock_bits);
  if (superblocks > INT32_MAX)
    fail("a MemoryPool of %zu bytes needs larger superblocks than %zu.", capacity, superblock);
  shape.superblocks = static_cast<int>(superblocks);
  shape.words_per_superblock = ceil_div(shape.blocks(shape.min_block_bits), 32);
  return shape;
}

MemoryPoolUsage PoolShape::usage(const std::uint64_t* states) const {
  MemoryPoolUsage total{};
  total.superblock_bytes = std::size_t{1} << superblock_bits;
  total.max_block_bytes = std::size_t{1} << max_block_bits;
  total.min_block_bytes = std::size_t{1} << min_block_bits;
  total.capacity_superblocks = superblocks;
  total.capacity_bytes = superblocks * total.superblock_bytes;
  for (int k = 0; k < superblocks; ++k) {
    const Index used = count(states[k]);
    if (used == 0) continue;
    const int bits = block_bits(states[k]);
    ++total.consumed_superblocks;
    total.consumed_blocks += used;
    total.consumed_bytes += used << bits;
    total.reserved_blocks += blocks(bits) - used;
    total.reserved_bytes += (blocks(bits) - used) << bits;
  }
  return total;
}

std::string PoolShape::describe(const std::uint64_t* states) const {
  std::string text = "MemoryPool: " + std::to_string(superblocks) + " superblocks of " +
                     std::to_string(Index{1} << superblock_bits) + " bytes\n";
  for (int k = 0; k < superblocks; ++k) {
    const int bits = block_bits(states[k]);
    if (count(states[k]) != 0)
      text += "  " + std::to_string(k) + ": " + std::to_string(count(states[k])) + " of " +
              std::to_string(blocks(bits)) + " blocks of " + std::to_string(Index{1} << bits) + " bytes\n";
  }
  return text;
}

}  // namespace heddle::detail
