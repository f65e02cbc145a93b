// The radix sort on CPU threads: a byte a pass, each thread counting and then moving its own block.
// Long keys are sorted by their leading bits alone, and the few that those leave out of order are then inserted.
#include <heddle/host/backend.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <vector>

namespace heddle::host {
namespace {

constexpr int digit_bits = 8;
using Counts = std::array<Index, 1 << digit_bits>;

using detail::radix_rank;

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
    Buffers given{keys, nullptr};
    if constexpr (has_values) given.values = values;
    constexpr Index worth_a_pass = 40;
    if (count_ < worth_a_pass) return void(insert_in_order(given, {0, count_}, count_ * count_));

    const Values<Key> spare_keys(count_);
    const Values<Stored> spare_values(has_values ? count_ : 0);
    const Buffers spare{spare_keys.data(), spare_values.data()};
    const Rank varying = varying_bits(keys);
    // The margin is for a real number's sign and exponent, of which most keys share a few values.
    const int telling = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count_))) + 12;
    const int ignored =
        static_cast<int>(std::bit_width(varying)) - (telling + digit_bits - 1) / digit_bits * digit_bits;
    if (ignored > digit_bits && std::countr_zero(varying) < ignored) {
      sort_by_bits(given, spare, varying >> ignored << ignored);
      if (order_ties(given, ignored)) return;
    }
    sort_by_bits(given, spare, varying);
  }

 private:
  using Rank = decltype(radix_rank(Key()));

  struct Buffers {
    Key* keys;
    Stored* values;

    /// The bytes may be of another type than they are moved as.
    void copy(Index to, const Buffers& source, Index from, Index count = 1) const {
      std::memcpy(keys + to, source.keys + from, count * sizeof(Key));
      if constexpr (has_values) std::memcpy(values + to, source.values + from, count * sizeof(Stored));
    }
  };

  /// Those in which some two keys differ.
  Rank varying_bits(const Key* keys) const {
    std::atomic<Rank> varying = 0;
    for_each_block([&](int block) {
      Rank mine = 0;
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      for (Index i = begin; i < end; ++i) mine |= radix_rank(keys[i]) ^ radix_rank(keys[0]);
      varying |= mine;
    });
    return varying;
  }

  void sort_by_bits(Buffers given, Buffers spare, Rank bits) {
    Buffers from = given, to = spare;
    for (; bits != 0; std::swap(from, to)) {
      const int shift = std::countr_zero(bits);
      bits &= ~(Rank{(1U << digit_bits) - 1} << shift);
      count_digits(from.keys, shift);
      scatter(from, to, shift);
    }
    if (from.keys == given.keys) return;
    for_each_block([&](int block) {
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      given.copy(begin, spare, begin, end - begin);
    });
  }

  /// An insertion sort that gives up, and returns false, after so many moves.
  static bool insert_in_order(Buffers all, detail::Interval part, Index moves) {
    for (Index next = part.begin + 1; next < part.end && moves >= 0; ++next) {
      const Rank rank = radix_rank(all.keys[next]);
      if (radix_rank(all.keys[next - 1]) <= rank) continue;
      Key key;
      Stored value;
      const Buffers lifted{&key, &value};
      lifted.copy(0, all, next);
      Index place = next;
      for (; place > part.begin && rank < radix_rank(all.keys[place - 1]); --place) all.copy(place, all, place - 1);
      all.copy(place, lifted, 0);
      moves -= next - place;
    }
    return moves >= 0;
  }

  /// Orders the keys that differ only in their `low` bits. Returns false if that would cost more than further passes.
  bool order_ties(Buffers all, int low) const {
    const auto leading = [low](Key key) { return radix_rank(key) >> low; };
    std::vector<Index> starts(blocks_ + 1, count_);
    for (int block = 0; block < blocks_; ++block) {
      const Key* const even = all.keys + detail::share_of(count_, block, blocks_).begin;
      starts[block] = std::ranges::lower_bound(all.keys, even, leading(*even), {}, leading) - all.keys;
    }
    std::atomic<bool> is_done = true;
    for_each_block([&](int block) {
      if (!insert_in_order(all, {starts[block], starts[block + 1]}, 4 * count_ / blocks_)) is_done = false;
    });
    return is_done;
  }

  static std::size_t digit_of(Key key, int shift) { return radix_rank(key) >> shift & ((1U << digit_bits) - 1); }

  template <class Work>
  void for_each_block(const Work& work) const {
    fork_(blocks_, Task::of(EachBlock{blocks_}, work));
  }

  /// Leaves where each block's keys with each digit go.
  void count_digits(const Key* keys, int shift) {
    for_each_block([&](int block) {
      Counts mine{};
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      for (Index i = begin; i < end; ++i) ++mine[digit_of(keys[i], shift)];
      counts_[block] = mine;
    });
    Index next = 0;
    for (std::size_t digit = 0; digit < Counts().size(); ++digit)
      for (Counts& counts : counts_) next += std::exchange(counts[digit], next);
  }

  void scatter(Buffers from, Buffers to, int shift) const {
    for_each_block([=, this](int block) {
      Counts next = counts_[block];
      const auto [begin, end] = detail::share_of(count_, block, blocks_);
      for (Index i = begin; i < end; ++i) to.copy(next[digit_of(from.keys[i], shift)]++, from, i);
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
