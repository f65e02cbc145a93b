// One tile of a scan, written once for every back end so that all give the same bits.
//
// A back end supplies the workers and carries the prefix from tile to tile. The workers are a ThreadGroup, with
// `sync()`, `for_each(count, fn)` and `generate(out, count, fn)`, which may call `fn` more than once for an item.
#pragma once
#include <heddle/launch/box.hpp>
#include <heddle/launch/reduction_tree.hpp>

namespace heddle {

/// The order in which a scan combines its terms, which a back end's own `scan` must follow.
///
/// It depends on the count and the value's size alone. A tile is 256 chunks of `depth` consecutive indices. Terms fold
/// left within a chunk, chunks fold left within a group of 16, groups fold left within the tile, and tiles fold left
/// across the range.
struct ScanTree {
  static constexpr int group_size = 16;                   ///< The chunks in a group, and the groups in a tile.
  static constexpr int chunks = group_size * group_size;  ///< The chunks in a tile.

  Index count;                ///< The number of terms.
  detail::FastDivisor depth;  ///< `depth.divisor()` is the number of terms in a chunk.
  Index tiles;                ///< The number of tiles.

  /// The tree for `indices` terms of `value_bytes` each. `indices` must be positive.
  ScanTree(Index indices, std::size_t value_bytes);

  /// The terms in a full tile.
  HEDDLE_FUNCTION int tile_size() const { return chunks * static_cast<int>(depth.divisor()); }
  /// How many values of working memory a tile needs.
  HEDDLE_FUNCTION int storage() const { return tile_size() + chunks + group_size + 1; }
};

/// In place of a Destination, for a scan whose total nobody wants.
struct NoTotal {};

namespace detail {

template <class Range, class Body, class R, class ThreadGroup>
class ScanTile {
 public:
  using T = typename R::value_type;

  HEDDLE_FUNCTION ScanTile(const ScanTree& tree, const Range& range, const Body& body, const R& reducer,
                           const ThreadGroup& thread_group, Index tile, T* storage)
      : tree_(tree),
        body_(body),
        reducer_(reducer),
        thread_group_(thread_group),
        first_(static_cast<Counter>(range.begin[0] + tile * tree.tile_size())),
        count_(static_cast<int>(heddle::min<Index>(tree.tile_size(), tree.count - tile * tree.tile_size()))),
        is_last_(tile + 1 == tree.tiles),
        chunks_(storage),
        groups_(chunks_ + ScanTree::chunks),
        total_(groups_ + ScanTree::group_size),
        terms_(total_ + 1) {}

  /// Asks the body for each term and scans the terms within the tile. Returns the tile's total.
  HEDDLE_FUNCTION const T& gather() const {
    thread_group_.generate(terms_, count_, [&](int k) {
      T term = detail::identity(reducer_);
      detail::call(body_, static_cast<Counter>(first_ + k), term, false);
      return term;
    });
    thread_group_.sync();
    thread_group_.for_each(ScanTree::chunks, [&](int chunk) {
      const auto depth = static_cast<int>(tree_.depth.divisor());
      chunks_[chunk] = scan_run(terms_ + chunk * depth, heddle::min(depth, count_ - chunk * depth));
    });
    constexpr int radix = ScanTree::group_size;
    thread_group_.sync();
    thread_group_.for_each(radix, [&](int group) { groups_[group] = scan_run(chunks_ + group * radix, radix); });
    thread_group_.sync();
    thread_group_.for_each(1, [&](int /*only*/) { *total_ = scan_run(groups_, radix); });
    thread_group_.sync();
    return *total_;
  }

  /// Makes the final calls, given the join of all earlier tiles. `total` is a T* or a NoTotal.
  template <class Total>
  HEDDLE_FUNCTION void deliver(const T& prefix, [[maybe_unused]] Total total) const {
    thread_group_.for_each(ScanTree::chunks, [&](int chunk) {
      T before = prefix;
      reducer_.join(before, groups_[chunk / ScanTree::group_size]);
      reducer_.join(before, chunks_[chunk]);
      chunks_[chunk] = before;
    });
    thread_group_.sync();
    thread_group_.for_each(count_, [&, total](int k) {
      T running = chunks_[tree_.depth.quotient(k)];
      reducer_.join(running, terms_[k]);
      detail::call(body_, static_cast<Counter>(first_ + k), running, true);
      if (is_last_ && k + 1 == count_) store(total, running);
    });
  }

 private:
  using Counter = typename Range::counter_type;

  /// Replaces the values by their exclusive scan, and returns their join.
  HEDDLE_FORCEINLINE_FUNCTION T scan_run(T* values, int count) const {
    T running = detail::identity(reducer_);
    for (int k = 0; k < count; ++k) {
      const T term = values[k];
      values[k] = running;
      reducer_.join(running, term);
    }
    return running;
  }

  HEDDLE_FUNCTION static void store(T* total, const T& value) { *total = value; }
  HEDDLE_FUNCTION static void store(NoTotal /*unused*/, const T& /*unused*/) {}

  const ScanTree& tree_;
  const Body& body_;
  const R& reducer_;
  const ThreadGroup& thread_group_;
  Counter first_;
  int count_;
  bool is_last_;
  T* chunks_;
  T* groups_;
  T* total_;
  T* terms_;
};

}  // namespace detail
}  // namespace heddle
