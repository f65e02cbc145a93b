// Scans on CPU threads, in one pass over memory: workers take tiles in order and hand a running total along, so a
// tile's final calls find their data still in cache.
#pragma once
#include <heddle/host/for_each.hpp>
#include <heddle/launch/scan_tile.hpp>

namespace heddle::host {

/// Gives out tiles in rising order and lets their workers through one at a time, in that order.
class TileSequencer {
 public:
  /// Releases those who wait if its worker leaves by an exception.
  class Participant {
   public:
    explicit Participant(TileSequencer& sequencer, bool takes_part = true)
        : sequencer_(sequencer), finished_(!takes_part) {}
    Participant(const Participant&) = delete;
    Participant& operator=(const Participant&) = delete;
    ~Participant();

    /// Returns false when no tile is left.
    bool take(Index& tile);
    /// Returns false if another worker has failed.
    bool await_turn(Index tile) const;
    void pass_turn(Index tile) const;

   private:
    TileSequencer& sequencer_;
    bool finished_;
  };

  explicit TileSequencer(Index tiles) : tiles_(tiles) {}

 private:
  Index tiles_;
  Index next_ = 0;
  Index turn_ = 0;
  bool failed_ = false;
};

struct SingleThreadGroup {
  template <class Work>
  HEDDLE_FUNCTION static void for_each(int count, const Work& work) {
    for (int k = 0; k < count; ++k) work(k);
  }
  template <class T, class Make>
  HEDDLE_FUNCTION static void generate(T* out, int count, const Make& make) {
    for_each(count, [&](int k) { out[k] = make(k); });
  }
  HEDDLE_FUNCTION static void sync() {}
};

template <class Range, class R, class Total, class T = typename R::value_type>
struct ScanInTiles {
  ScanTree tree;
  Range range;
  const R& reducer;
  Total total;
  TileSequencer& sequencer;
  T& carry;
  Index batch;  // The tiles that a worker takes in one turn. A turn costs far more than a short tile does.

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, Worker /*worker*/) const {
    TileSequencer::Participant participant(sequencer);
    const Values<T> storage(batch * (tree.storage() + 1));
    T* const prefixes = storage.data() + batch * tree.storage();
    const SingleThreadGroup thread_group;
    for (Index turn = 0; participant.take(turn);) {
      const Index first = turn * batch, count = heddle::min(batch, tree.tiles - first);
      const auto tile = [&](Index k) {
        return detail::ScanTile(tree, range, body, reducer, thread_group, first + k,
                                storage.data() + k * tree.storage());
      };
      for (Index k = 0; k < count; ++k) prefixes[k] = tile(k).gather();
      if (!participant.await_turn(turn)) return;
      for (Index k = 0; k < count; ++k) {
        const T tile_total = prefixes[k];
        prefixes[k] = carry;
        reducer.join(carry, tile_total);
      }
      participant.pass_turn(turn);
      for (Index k = 0; k < count; ++k) tile(k).deliver(prefixes[k], total);
    }
  }
};

/// Where grouping cannot matter, a block is two plain loops, and a lone worker needs only the second.
template <class Range, class R, class Total, class T = typename R::value_type>
struct ScanInBlocks {
  enum class Pass { trial, final, both };

  Index blocks;
  Range range;
  const R& reducer;
  Total total;
  Pass pass;
  TileSequencer& sequencer;  // Used only by both passes at once, as is `carries[0]` alone.
  T* carries;                // The trial pass leaves each block's total here, and the final one finds its prefix.

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, Worker worker) const {
    constexpr bool trial = false;
    constexpr bool final = true;
    const bool is_sequenced = pass == Pass::both;
    TileSequencer::Participant participant(sequencer, is_sequenced);
    for (Index block = worker.rank; is_sequenced ? participant.take(block) : block < blocks; block += worker.count) {
      const detail::Interval points = detail::share_of(range.size(), block, blocks);
      const bool is_last = block + 1 == blocks;
      T block_total = detail::identity(reducer);
      if (pass != Pass::final && !is_last) host::walk(range, points, body, block_total, trial);
      if (pass == Pass::trial) {
        carries[block] = block_total;
        continue;
      }
      if (is_sequenced && !participant.await_turn(block)) return;
      T running = carries[is_sequenced ? 0 : block];
      if (is_sequenced) {
        reducer.join(carries[0], block_total);
        participant.pass_turn(block);
      }
      host::walk(range, points, body, running, final);
      if constexpr (std::is_pointer_v<Total>)
        if (is_last) *total = running;
    }
  }
};

/// Blocks that the workers' caches hold take a fork for each pass, so that each stays with its usual worker.
template <class Queue, class Range, class Body, class R, class Total, class T = typename R::value_type>
void scan_in_any_order(const Queue& queue, const Range& range, const Body& body, const R& reducer, Total total) {
  using Job = ScanInBlocks<Range, R, Total>;
  constexpr Index cached_block = 1 << 15;
  const int workers = host::workers_for(queue, range.size(), range.size(), range.grain);
  const Index blocks = workers == 1 ? 1 : heddle::max<Index>(workers, range.size() / cached_block);
  TileSequencer sequencer(blocks);
  T carry = detail::identity(reducer);
  const auto fork = [&](typename Job::Pass pass, T* carries) {
    queue.fork(workers, Task::of(Job{blocks, range, reducer, total, pass, sequencer, carries}, body));
  };
  if (blocks != workers || workers <= 2) return fork(Job::Pass::both, &carry);
  const Values<T> carries(blocks);
  fork(Job::Pass::trial, carries.data());
  for (Index block = 0; block < blocks; ++block) {
    const T block_total = carries.data()[block];
    carries.data()[block] = carry;
    reducer.join(carry, block_total);
  }
  fork(Job::Pass::final, carries.data());
}

template <class Queue, class Range, class Body, class R, class Total>
void scan(const Queue& queue, const Range& range, const Body& body, const R& reducer, Total total) {
  if constexpr (detail::AnyOrder<R>) {
    host::scan_in_any_order(queue, range, body, reducer, total);
  } else {
    auto carry = detail::identity(reducer);
    const ScanTree tree(range.size(), sizeof(carry));
    constexpr Index cached_bytes = 120 << 10;
    const Index batch = heddle::clamp<Index>(cached_bytes / (tree.storage() * sizeof(carry)), 1,
                                             detail::ceil_div(tree.tiles, queue.thread_count()));
    const Index turns = detail::ceil_div(tree.tiles, batch);
    TileSequencer sequencer(turns);
    queue.fork(host::workers_for(queue, turns),
               Task::of(ScanInTiles<Range, R, Total>{tree, range, reducer, total, sequencer, carry, batch}, body));
  }
}

}  // namespace heddle::host
