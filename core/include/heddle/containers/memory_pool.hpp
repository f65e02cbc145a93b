// An allocator for kernels. Its memory is cut into superblocks, each of which holds blocks of one size at a time.
// A thread first reserves a block by counting it in a superblock's state, and then finds a clear bit there.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/base/bits.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// A `MemoryPool`'s sizes and how much of it is in use, from `MemoryPool::get_usage_statistics`.
struct MemoryPoolUsage {
  std::size_t capacity_bytes,        ///< The size of the pool.
      superblock_bytes,              ///< The size of a superblock.
      max_block_bytes,               ///< The size of the largest block.
      min_block_bytes,               ///< The size of the smallest block.
      capacity_superblocks;          ///< The number of superblocks.
  std::size_t consumed_superblocks,  ///< The number of superblocks that have a block in use.
      consumed_blocks,               ///< The number of blocks in use.
      consumed_bytes;                ///< The total size of the blocks in use.
  std::size_t reserved_blocks,       ///< The number of free blocks in the superblocks that have a block in use.
      reserved_bytes;                ///< The total size of the free blocks in the superblocks that have a block in use.
};

namespace detail {

/// Sizes are powers of two, and these are their exponents.
struct PoolShape {
  int min_block_bits = 0;
  int max_block_bits = 0;
  int superblock_bits = 0;
  int superblocks = 0;
  Index words_per_superblock = 0;

  /// A size of zero takes its default.
  static PoolShape plan(std::size_t capacity, std::size_t min_block, std::size_t max_block, std::size_t superblock);

  // A superblock's state is the exponent of its blocks' size, above the number that are reserved. A thread that counts
  // one too many takes it back, so the count has room to spare.
  static constexpr int count_bits = 56;
  HEDDLE_FUNCTION static int block_bits(std::uint64_t state) { return static_cast<int>(state >> count_bits); }
  HEDDLE_FUNCTION static Index count(std::uint64_t state) { return static_cast<Index>(state << 8 >> 8); }
  HEDDLE_FUNCTION Index blocks(int bits) const { return Index{1} << (superblock_bits - bits); }

  MemoryPoolUsage usage(const std::uint64_t* states) const;
  std::string describe(const std::uint64_t* states) const;
};

}  // namespace detail

/// An allocator of fixed capacity for use inside kernels.
///
/// It is a handle, as a view is. Any thread that reaches its memory may allocate and free, and none ever waits for
/// another. A block's size is a power of two. The memory is cut into superblocks, each of which holds blocks of one
/// size until it is empty again. So a pool needs a superblock for each size in use.
///
/// ```cpp
/// using Space = heddle::DefaultExecutionSpace;
/// const heddle::MemoryPool<Space> pool(Space::memory_space(), 1 << 24);
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) {
///   void* const block = pool.allocate(256);
///   if (block == nullptr) return;  // The pool is full.
///   // ...
///   pool.deallocate(block);
/// });
/// ```
template <class Space>
class MemoryPool {
 public:
  /// Where the blocks are.
  using memory_space = typename Space::memory_space;
  /// What `get_usage_statistics` fills in.
  using usage_statistics = MemoryPoolUsage;

  /// Makes a pool with no memory.
  MemoryPool() = default;
  /// Allocates a pool of at least `capacity` bytes.
  ///
  /// The other sizes are in bytes too. Each is rounded up to a power of two, and zero takes its default. By default
  /// blocks have from 64 to 4096 bytes. Throws `Error` unless `min_block <= max_block <= superblock <= 2^31` after
  /// rounding.
  MemoryPool(const memory_space& /*space*/, std::size_t capacity, std::size_t min_block = 0, std::size_t max_block = 0,
             std::size_t superblock = 0)
      : shape_(Shape::plan(capacity, min_block, max_block, superblock)),
        memory_(heddle::view_alloc("MemoryPool", WithoutInitializing), this->capacity()),
        states_("MemoryPool states", shape_.superblocks),
        taken_("MemoryPool blocks", shape_.superblocks * shape_.words_per_superblock),
        hints_("MemoryPool hints", shape_.max_block_bits + 1) {}

  /// Gives an uninitialised block of at least `bytes`, aligned to its size up to 64 bytes.
  ///
  /// It returns null if `bytes` is zero, or if `attempts` searches find no room. A request above `max_block_size()` is
  /// an error: the host throws `Error`, and a GPU stops the kernel.
  HEDDLE_FUNCTION void* allocate(std::size_t bytes, int attempts = 1) const {
    if (bytes == 0) return nullptr;
    HEDDLE_REQUIRE(
        bytes <= max_block_size(), "a MemoryPool was asked for more than its largest block.",
        detail::fail("a MemoryPool was asked for %zu bytes, and its largest block has %zu.", bytes, max_block_size()));
    const int bits = bits_for(bytes);
    for (; attempts > 0; --attempts)
      for (int search = same_size; search <= larger_size; ++search)
        if (void* const block = search_for(bits, search)) return block;
    return nullptr;
  }

  /// Frees a block that `allocate` gave. It does nothing with null, and ignores the size. Freeing a block that is not
  /// in use is an error: the host throws `Error`, and a GPU stops the kernel.
  HEDDLE_FUNCTION void deallocate(void* block, std::size_t /*bytes*/ = 0) const {
    if (block == nullptr) return;
    const auto offset = reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(memory_.data());
    HEDDLE_REQUIRE(offset < capacity() && release(offset), "a MemoryPool was given a block that is not in use.",
                   detail::fail("a MemoryPool was given %p, which is not one of its blocks in use.", block));
  }

  /// The size of the pool in bytes, which is a whole number of superblocks.
  HEDDLE_FUNCTION std::size_t capacity() const { return std::size_t(shape_.superblocks) << shape_.superblock_bits; }
  /// The size of the smallest block, in bytes.
  HEDDLE_FUNCTION std::size_t min_block_size() const { return std::size_t{1} << shape_.min_block_bits; }
  /// The size of the largest block, in bytes.
  HEDDLE_FUNCTION std::size_t max_block_size() const { return std::size_t{1} << shape_.max_block_bits; }
  /// What a request for `bytes` is rounded up to, or zero if it is too large.
  HEDDLE_FUNCTION std::size_t allocate_block_size(std::size_t bytes) const {
    return bytes <= max_block_size() ? std::size_t{1} << bits_for(bytes) : 0;
  }
  /// How many superblocks the memory is cut into.
  HEDDLE_FUNCTION int number_of_superblocks() const { return shape_.superblocks; }
  /// Gives the size of a superblock's blocks in bytes, their number, and how many are in use. All are zero if it is
  /// empty. The caller must be able to reach the pool's memory.
  HEDDLE_FUNCTION void superblock_state(int superblock, int& block_size, int& blocks, int& used) const {
    const std::uint64_t state = heddle::atomic_load(&states_(superblock));
    used = static_cast<int>(Shape::count(state));
    block_size = used == 0 ? 0 : static_cast<int>(1U << Shape::block_bits(state));
    blocks = used == 0 ? 0 : static_cast<int>(shape_.blocks(Shape::block_bits(state)));
  }
  /// Whether the two are handles to the same pool.
  HEDDLE_FUNCTION bool operator==(const MemoryPool& other) const { return memory_.data() == other.memory_.data(); }

  /// Fills in `usage`. Call it on the host. It waits for all earlier work.
  void get_usage_statistics(usage_statistics& usage) const { usage = shape_.usage(states_on_host().data()); }
  /// Writes a description of the superblocks to `stream`. Call it on the host. It waits for all earlier work.
  template <class Stream>
  void print_state(Stream& stream) const {
    stream << shape_.describe(states_on_host().data());
  }

 private:
  using Shape = detail::PoolShape;
  using Word = std::uint32_t;
  template <class T>
  using Vector = View<T*, typename Space::device_type>;

  // Which superblocks will do, in the order in which they are tried.
  static constexpr int same_size = 0, or_empty = 1, larger_size = 2;
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  auto states_on_host() const { return heddle::create_mirror_view_and_copy(HostSpace(), states_); }

  HEDDLE_FUNCTION int bits_for(std::size_t bytes) const {
    return heddle::bit_width(heddle::max(bytes, min_block_size()) - 1);
  }

  /// Goes once round the superblocks, from the last one that served this size. A search for an empty one starts at the
  /// first, so that threads which all need one agree on it.
  HEDDLE_FUNCTION void* search_for(int bits, int search) const {
    const int hint = shape_.superblocks == 0 ? 0 : heddle::atomic_load(&hints_(bits));
    int superblock = search == same_size ? hint : 0;
    for (int left = shape_.superblocks; left > 0;
         --left, superblock = superblock + 1 < shape_.superblocks ? superblock + 1 : 0) {
      const std::uint64_t state = reserve(&states_(superblock), bits, search);
      if (state == none) continue;
      if (superblock != hint) heddle::atomic_store(&hints_(bits), superblock);
      return take(superblock, state);
    }
    return nullptr;
  }

  /// The state before this thread's block was counted, or `none`.
  HEDDLE_FUNCTION std::uint64_t reserve(std::uint64_t* address, int bits, int search) const {
    std::uint64_t state = heddle::atomic_load(address);
    // One step gives an empty superblock its size and its first block, so that no other size can take it in between.
    const std::uint64_t claimed = static_cast<std::uint64_t>(bits) << Shape::count_bits;
    while (search != same_size && Shape::count(state) == 0) {
      const std::uint64_t seen = heddle::atomic_compare_exchange(address, state, claimed + 1);
      if (seen == state) return claimed;
      state = seen;
    }
    if (!has_room(state, bits, search)) return none;
    state = heddle::atomic_fetch_inc(address);
    if (has_room(state, bits, search)) return state;
    heddle::atomic_dec(address);
    return none;
  }

  HEDDLE_FUNCTION bool has_room(std::uint64_t state, int bits, int search) const {
    const int held = Shape::block_bits(state);
    return (held == bits || (held > bits && search == larger_size)) && Shape::count(state) < shape_.blocks(held);
  }

  /// A block is reserved, so a bit is clear. While a superblock only fills, the count says which.
  HEDDLE_FUNCTION void* take(Index superblock, std::uint64_t state) const {
    const int bits = Shape::block_bits(state);
    const Index blocks = shape_.blocks(bits);
    Word* const words = &taken_(superblock * shape_.words_per_superblock);
    for (Index block = Shape::count(state);;) {
      const Word bit = Word{1} << block % 32;
      const Word taken = heddle::atomic_fetch_or(&words[block / 32], bit);
      if ((taken & bit) == 0) {
        atomics::native::acquire_release_fence();
        return memory_.data() + (superblock << shape_.superblock_bits) + (block << bits);
      }
      // The next clear bit of this word, or else the next word.
      const Word clear_after = ~taken & ~(bit - 1);
      block = (block / 32 * 32 + heddle::countr_zero(clear_after));
      if (block >= blocks) block = 0;
    }
  }

  HEDDLE_FUNCTION bool release(std::size_t offset) const {
    const auto superblock = static_cast<Index>(offset >> shape_.superblock_bits);
    const std::uint64_t state = heddle::atomic_load(&states_(superblock));
    const int bits = Shape::block_bits(state);
    if (Shape::count(state) == 0 || offset >> bits << bits != offset) return false;
    const auto block = static_cast<Index>(offset >> bits) & (shape_.blocks(bits) - 1);
    const Word bit = Word{1} << block % 32;
    atomics::native::acquire_release_fence();
    if ((heddle::atomic_fetch_and(&taken_(superblock * shape_.words_per_superblock + block / 32), ~bit) & bit) == 0)
      return false;
    atomics::native::acquire_release_fence();
    heddle::atomic_dec(&states_(superblock));
    return true;
  }

  Shape shape_;
  Vector<char> memory_;
  Vector<std::uint64_t> states_;
  Vector<Word> taken_;  // A bit for each block.
  Vector<int> hints_;
};

}  // namespace heddle
