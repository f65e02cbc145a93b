// The reduction tree on CPU threads.
#pragma once
#include <heddle/host/for_each.hpp>
#include <heddle/launch/reduction_tree.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle::host {

/// A tile's lanes live on a thread's stack.
template <class R>
concept FitsLanes = sizeof(typename R::value_type) <= 128;

template <class R, class T>
T join_tiles(const R& reducer, const T* results, Index tiles) {
  if (tiles == 1) return results[0];
  T lanes[ReductionTree::lanes];
  for (T& lane : lanes) lane = detail::identity(reducer);
  for (Index first = 0; first < tiles; first += ReductionTree::lanes) {
    const Index count = heddle::min<Index>(ReductionTree::lanes, tiles - first);
    for (Index lane = 0; lane < count; ++lane) reducer.join(lanes[lane], results[first + lane]);
  }
  detail::halve(reducer, lanes);
  return lanes[0];
}

template <class Box, class R, class T = typename R::value_type>
struct ReduceInLanes {
  static constexpr int width = ReductionTree::strip_lanes;

  ReductionTree tree;
  Box box;
  const R& reducer;
  T* results;
  /// With too few tiles to go round, workers share out single indices, and `results` holds every lane.
  bool shares_lanes;

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, Worker worker) const {
    const Index unit = shares_lanes ? 1 : tree.tile_size();
    const auto share = detail::share_of(shares_lanes ? tree.count : tree.tiles, worker.rank, worker.count);
    const Index last = heddle::min(share.end * unit, tree.count);
    RowWalker<Box> walker(box, share.begin * unit);
    for (Index first = share.begin * unit, tile = first / tree.tile_size(); first < last; ++tile) {
      const Index origin = tile * tree.tile_size();
      const Index stop = heddle::min(origin + tree.tile_size(), last);
      alignas(memory_alignment) alignas(T) T lanes[ReductionTree::lanes];
      for (int strip = 0; strip < ReductionTree::lanes / width; ++strip) {
        const Index begin = heddle::max(first, origin + strip * tree.strip_size());
        const Index end = heddle::min(stop, origin + (strip + 1) * tree.strip_size());
        fill_strip(body, walker, static_cast<int>(begin % width), end - begin, lanes + strip * width);
      }
      if (shares_lanes) {
        for (Index i = first; i < stop; ++i) results[i] = lanes[i - origin];
      } else {
        detail::halve(reducer, lanes);
        results[tile] = lanes[0];
      }
      first = stop;
    }
  }

 private:
  /// Takes the walker's next `left` points into a strip's lanes, starting at `lane`.
  template <class Body>
  [[gnu::always_inline]] void fill_strip(const Body& body, RowWalker<Box>& walker, int lane, Index left,
                                         T* __restrict strip) const {
    using Counter = typename Box::counter_type;
    for (int k = 0; k < width; ++k) strip[k] = detail::identity(reducer);
    while (left > 0) {
      Index count = walker.in_row(left);
      const Counter first = walker.fastest();
      if (lane == 0 && count >= width) {
        count -= count % width;
        const auto stop = static_cast<Counter>(walker.point[0] + count);
        for (Counter i = first; i < stop; i += width)
          for (int k = 0; k < width; ++k) Box::call_in_row(body, walker.point, static_cast<Counter>(i + k), strip[k]);
      } else {
        const int ragged = static_cast<int>(heddle::min<Index>(count, width - lane));
        for (int k = 0; k < ragged; ++k)
          Box::call_in_row(body, walker.point, static_cast<Counter>(first + k), strip[lane + k]);
        lane = (lane + ragged) % width;
        count = ragged;
      }
      walker.skip(count);
      left -= count;
    }
  }
};

template <class Queue, class Box, class Body, class R, class T = typename R::value_type>
T reduce(const Queue& queue, const Box& box, const Body& body, const R& reducer) {
  if (box.size() == 0) return detail::identity(reducer);
  const ReductionTree tree(box.size(), sizeof(T));
  const int threads = queue.thread_count();
  const bool shares_lanes = threads > 1 && tree.depth == 1 && tree.tiles <= heddle::min(16, 4 * threads);
  const Values<T> storage(shares_lanes ? tree.tiles * ReductionTree::lanes : tree.tiles);
  T* const results = storage.data();
  const ReduceInLanes<Box, R> job{tree, box, reducer, results, shares_lanes};
  queue.fork(workers_for(queue, shares_lanes ? tree.count : tree.tiles), Task(job, body));
  if (shares_lanes) {
    for (Index i = tree.count; i < tree.tiles * ReductionTree::lanes; ++i) results[i] = detail::identity(reducer);
    for (Index tile = 0; tile < tree.tiles; ++tile) {
      detail::halve(reducer, results + tile * ReductionTree::lanes);
      results[tile] = results[tile * ReductionTree::lanes];
    }
  }
  return join_tiles(reducer, results, tree.tiles);
}

template <class Box, class R, class T = typename R::value_type>
struct ReduceInBlocks {
  Box box;
  const R& reducer;
  T* results;
  Index blocks;

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, Worker worker) const {
    const auto share = detail::share_of(blocks, worker.rank, worker.count);
    for (Index block = share.begin; block < share.end; ++block) {
      T value = detail::identity(reducer);
      walk(box, detail::share_of(box.size(), block, blocks), body, value);
      results[block] = value;
    }
  }
};

/// Where grouping cannot matter, one accumulator beats 32: integer loops vectorise as they are, and a search for the
/// least element mispredicts its branch far less often. The blocks still depend on the count alone.
template <class Queue, class Box, class Body, detail::AnyOrder R, class T = typename R::value_type>
T reduce_in_any_order(const Queue& queue, const Box& box, const Body& body, const R& reducer) {
  const Index count = box.size();
  const Index blocks = heddle::clamp<Index>(count, 1, heddle::clamp<Index>(count / 1024, 64, 2048));
  const Values<T> results(blocks);
  const ReduceInBlocks<Box, R> job{box, reducer, results.data(), blocks};
  queue.fork(workers_for(queue, blocks), Task(job, body));
  T total = results.data()[0];
  for (Index block = 1; block < blocks; ++block) reducer.join(total, results.data()[block]);
  return total;
}

}  // namespace heddle::host
