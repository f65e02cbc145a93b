// The radix sort on CPU threads: a byte a pass, each thread counting and then moving its own block.
#include <heddle/host/backend.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace heddle::host {
namespace {

constexpr int digit_bits = 8;
using Counts = std::array<Index, 1 << digit_bits>;

/// An unsigned number in the key's order. As on a GPU, the two zeros are equal and a NaN sorts by its sign.
template <class Key>
auto rank_of(Key key) {
  using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  const auto bits = std::bit_cast<Bits>(key);
  if constexpr (std::is_floating_point_v<Key>)
    return bits > sign ? ~bits : bits | sign;
  else
    return std::is_signed_v<Key> ? bits ^ sign : bits;
}

struct EachBlock {
  int blocks;

  template <class Work>
  void run(const Work& work, Worker worker) const {
    for (int block = worker.rank; block < blocks; block += worker.count) work(block);
  }
};

template <class Key, class Value>
class Sorter {
  static constexpr bool has_values = !std::is_null_pointer_v<Value>;
  using Stored = std::conditional_t<has_values, std::remove_pointer_t<Value>, char>;

 public:
  Sorter(Index count, int blocks, Fork fork) : count_(count), blocks_(blocks), fork_(fork), counts_(blocks) {}

  void sort(Key* const keys, [[maybe_unused]] Value values) {
    const Values<Key> spare_keys(count_);
    const Values<Stored> spare_values(has_values ? count_ : 0);
    Buffers from{keys, nullptr};
    if constexpr (has_values) from.values = values;
    Buffers to{spare_keys.data(), spare_values.data()};
    for (int shift = 0; shift < 8 * int{sizeof(Key)}; shift += digit_bits) {
      if (!count_digits(from.keys, shift)) continue;
      scatter(from, to, shift);
      std::swap(from, to);
    }
    if (from.keys == keys) return;
    for_each_block([&](int block) {
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      std::memcpy(to.keys + begin, from.keys + begin, (end - begin) * sizeof(Key));
      if constexpr (has_values) std::memcpy(to.values + begin, from.values + begin, (end - begin) * sizeof(Stored));
    });
  }

 private:
  struct Buffers {
    Key* keys;
    Stored* values;
  };

  static std::size_t digit_of(Key key, int shift) { return rank_of(key) >> shift & ((1U << digit_bits) - 1); }

  template <class Work>
  void for_each_block(const Work& work) const {
    fork_(blocks_, Task::of(EachBlock{blocks_}, work));
  }

  /// Leaves where each block's keys with each digit go. Returns false if they all have the same digit.
  bool count_digits(const Key* keys, int shift) {
    for_each_block([&](int block) {
      Counts mine{};
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      for (Index i = begin; i < end; ++i) ++mine[digit_of(keys[i], shift)];
      counts_[block] = mine;
    });
    Index next = 0;
    for (std::size_t digit = 0; digit < Counts().size(); ++digit) {
      const Index first = next;
      for (Counts& counts : counts_) next += std::exchange(counts[digit], next);
      if (next - first == count_) return false;
    }
    return true;
  }

  void scatter(Buffers from, Buffers to, int shift) const {
    for_each_block([=, this](int block) {
      Counts next = counts_[block];
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      for (Index i = begin; i < end; ++i) {
        const Index place = next[digit_of(from.keys[i], shift)]++;
        // The bytes may be of another type than they are moved as.
        std::memcpy(to.keys + place, from.keys + i, sizeof(Key));
        if constexpr (has_values) std::memcpy(to.values + place, from.values + i, sizeof(Stored));
      }
    });
  }

  Index count_;
  int blocks_;
  Fork fork_;
  std::vector<Counts> counts_;
};

}  // namespace

void radix_sort(const RadixSort& job, int threads, Fork fork) {
  constexpr Index worth_a_thread = 8192;
  const auto blocks = static_cast<int>(heddle::clamp<Index>(job.count / worth_a_thread, 1, threads));
  job.visit([&]<class Key, class Value>(Key* keys, Value values) {
    Sorter<Key, Value>(job.count, blocks, fork).sort(keys, values);
  });
}

}  // namespace heddle::host
