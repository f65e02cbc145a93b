// The reduction tree on CPU threads.
#pragma once
#include <heddle/host/for_each.hpp>
#include <heddle/launch/lanes.hpp>
#include <heddle/launch/reduction_tree.hpp>
#include <heddle/space/memory_space.hpp>

namespace heddle::host {

/// A tile's lanes live on a thread's stack.
template <class R>
concept FitsLanes = sizeof(typename R::value_type) <= 256;

/// A struct of more than four members is as likely to be a histogram, and stays whole.
template <class T, int Width>
using LanesOf = detail::Lanes<T, Width, 4>;

/// Halves a tile's lanes. The steps that join strips are taken in one sweep, in registers.
template <class R, class Tile, class T = typename R::value_type>
T join_lanes(const R& reducer, Tile& lanes) {
  constexpr int width = ReductionTree::strip_lanes;
  if constexpr (requires { lanes.values; }) {
    T joined[width];
    for (int lane = 0; lane < width; ++lane) joined[lane] = detail::join_strips(reducer, lanes.values + lane);
    detail::halve<width / 2>(reducer, joined);
    return joined[0];
  } else {
    alignas(memory_alignment) LanesOf<T, width> joined;
    for (int lane = 0; lane < width; ++lane)
      joined.store(lane, detail::join_strips(reducer, detail::LanePointer<Tile>{lanes, lane}));
    detail::halve_lanes<width / 2>(reducer, joined);
    return joined.load(0);
  }
}

template <class R, class T>
T join_tiles(const R& reducer, const T* results, Index tiles) {
  if (tiles == 1) return results[0];
  alignas(memory_alignment) alignas(T) LanesOf<T, ReductionTree::lanes> lanes;
  for (int lane = 0; lane < ReductionTree::lanes; ++lane) lanes.store(lane, detail::identity(reducer));
  for (Index first = 0; first < tiles; first += ReductionTree::lanes) {
    const auto count = static_cast<int>(heddle::min<Index>(ReductionTree::lanes, tiles - first));
    for (int lane = 0; lane < count; ++lane) {
      decltype(auto) value = lanes.load(lane);
      reducer.join(value, results[first + lane]);
      if constexpr (!std::is_reference_v<decltype(value)>) lanes.store(lane, value);
    }
  }
  return host::join_lanes(reducer, lanes);
}

/// Whether a body gets a copy of a struct, which can stay in registers. That of a histogram, or of a body too large to
/// inline, cannot, and copying it just after its members were written would stall. A closure of a few views, as a pair
/// force has, is seldom either.
template <class Body, class T>
concept CopiesStruct =
    std::is_trivially_copyable_v<T> && sizeof(T) <= 96 && sizeof(Body) > 64 && !std::is_reference_v<Held<Body>>;

/// What a body updates: the lane itself, or a copy that must go back.
template <class Body, class Lanes, class Lane = decltype(std::declval<Lanes&>().load(0)),
          class T = std::remove_reference_t<Lane>>
using HeldLane = std::conditional_t<std::is_class_v<T> && CopiesStruct<Body, T>, T, Lane>;

template <class Box, class Body, class Lanes>
[[gnu::always_inline]] inline void call_in_lane(const Body& body, const typename Box::Point& point,
                                                typename Box::counter_type fastest, Lanes& lanes, int lane) {
  HeldLane<Body, Lanes> value = lanes.load(lane);
  Box::call_in_row(body, point, fastest, value);
  if constexpr (!std::is_reference_v<decltype(value)>) lanes.store(lane, value);
}

template <class Box, class R, class T = typename R::value_type>
struct ReduceInLanes {
  using Counter = typename Box::counter_type;
  static constexpr int width = ReductionTree::strip_lanes;
  using Strip = LanesOf<T, width>;
  using Tile = LanesOf<T, ReductionTree::lanes>;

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
    Index left = heddle::min(share.end * unit, tree.count) - share.begin * unit;
    RowWalker<Box> walker(box, share.begin * unit);
    alignas(memory_alignment) alignas(T) Tile lanes;
    for (T* result = results + share.begin; left > 0;) {
      const Index count = heddle::min(left, tree.tile_size());
      if (tree.depth == 1) {
        fill_lanes(body, walker, count, lanes);
      } else {
        for (int strip = 0; strip < ReductionTree::lanes / width; ++strip)
          fill_strip(body, walker, heddle::min(count - strip * tree.strip_size(), tree.strip_size()), lanes,
                     strip * width);
      }
      if (shares_lanes)
        for (int lane = 0; lane < count; ++lane) *result++ = lanes.load(lane);
      else
        *result++ = host::join_lanes(reducer, lanes);
      left -= count;
    }
  }

 private:
  /// Gives each of the walker's next `count` points a lane of its own.
  template <class Body>
  [[gnu::always_inline]] void fill_lanes(const Body& body, RowWalker<Box>& walker, Index count,
                                         Tile& __restrict lanes) const {
    constexpr bool in_place = std::is_class_v<T> && std::is_reference_v<HeldLane<Body, Strip>>;
    for (int lane = in_place ? 0 : static_cast<int>(count); lane < ReductionTree::lanes; ++lane)
      lanes.store(lane, detail::identity(reducer));
    for (int filled = 0; filled < count;) {
      const auto in_row = static_cast<int>(walker.in_row(count - filled));
      for (int k = 0; k < in_row; ++k) {
        if constexpr (in_place) {
          Box::call_in_row(body, walker.point, static_cast<Counter>(walker.fastest() + k), lanes.load(filled + k));
        } else {
          T value = detail::identity(reducer);
          Box::call_in_row(body, walker.point, static_cast<Counter>(walker.fastest() + k), value);
          lanes.store(filled + k, value);
        }
      }
      walker.skip(in_row);
      filled += in_row;
    }
  }

  /// Deals the walker's next `left` points to a strip's lanes.
  template <class Body>
  [[gnu::always_inline]] void fill_strip(const Body& body, RowWalker<Box>& walker, Index left, Tile& __restrict out,
                                         int first_lane) const {
    alignas(memory_alignment) alignas(T) Strip strip;
    for (int k = 0; k < width; ++k) strip.store(k, detail::identity(reducer));
    for (int lane = 0; left > 0;) {
      Index count = walker.in_row(left);
      const Counter first = walker.fastest();
      if (lane == 0 && count >= width) {
        count -= count % width;
        const auto stop = static_cast<Counter>(walker.point[0] + count);
        for (Counter i = first; i < stop; i += width)
          for (int k = 0; k < width; ++k) host::call_in_lane<Box>(body, walker.point, i + k, strip, k);
      } else {
        const int ragged = static_cast<int>(heddle::min<Index>(count, width - lane));
        for (int k = 0; k < ragged; ++k) host::call_in_lane<Box>(body, walker.point, first + k, strip, lane + k);
        lane = (lane + ragged) % width;
        count = ragged;
      }
      walker.skip(count);
      left -= count;
    }
    for (int k = 0; k < width; ++k) out.store(first_lane + k, strip.load(k));
  }
};

template <class Queue, class Box, class Body, class R, class T = typename R::value_type>
T reduce(const Queue& queue, const Box& box, const Body& body, const R& reducer) {
  if (box.size() == 0) return detail::identity(reducer);
  const ReductionTree tree(box.size(), sizeof(T));
  const int threads = host::workers_for(queue, box.size(), box.size(), box.grain);
  const bool is_uneven =
      detail::ceil_div(tree.tiles, threads) * tree.tile_size() * threads > tree.count + tree.count / 4;
  const bool shares_lanes = threads > 1 && tree.depth == 1 && tree.tiles <= 16 && is_uneven;
  const Values<T> storage(shares_lanes ? tree.count : tree.tiles);
  T* const results = storage.data();
  const ReduceInLanes<Box, R> job{tree, box, reducer, results, shares_lanes};
  queue.fork(shares_lanes ? threads : static_cast<int>(heddle::min<Index>(threads, tree.tiles)), Task::of(job, body));
  if (shares_lanes) {
    LanesOf<T, ReductionTree::lanes> lanes;
    for (Index tile = 0; tile < tree.tiles; ++tile) {
      const Index first = tile * ReductionTree::lanes;
      for (int lane = 0; lane < ReductionTree::lanes; ++lane)
        lanes.store(lane, first + lane < tree.count ? results[first + lane] : detail::identity(reducer));
      results[tile] = host::join_lanes(reducer, lanes);
    }
  }
  return host::join_tiles(reducer, results, tree.tiles);
}

/// Takes points into one value through a reducer's `Lanes`, which keep each member in an array of its own. A search
/// for the least element vectorises only so.
template <class Box, class Body, class R, class T>
[[gnu::always_inline]] inline void walk_in_lanes(const Box& box, detail::Interval points, const Body& body,
                                                 const R& reducer, T& value) {
  constexpr int width = 32;
  typename R::template Lanes<width> lanes;
  const auto used = static_cast<int>(heddle::min<Index>(width, points.end - points.begin));
  for (int k = 0; k < used; ++k) lanes.store(k, value);
  RowWalker<Box> walker(box, points.begin);
  for (Index left = points.end - points.begin; left > 0;) {
    const auto count = static_cast<int>(walker.in_row(heddle::min<Index>(left, width)));
    for (int k = 0; k < count; ++k) host::call_in_lane<Box>(body, walker.point, walker.fastest() + k, lanes, k);
    walker.skip(count);
    left -= count;
  }
  for (int k = 0; k < used; ++k) reducer.join(value, lanes.load(k));
}

/// Gathers the terms that a body returns, for a value that adds many at once faster than one by one.
template <class Box, class Body, class T>
[[gnu::always_inline]] inline void walk_in_batches(const Box& box, detail::Interval points, const Body& body,
                                                   T& value) {
  alignas(memory_alignment) double terms[T::batch];
  RowWalker<Box> walker(box, points.begin);
  for (Index left = points.end - points.begin; left > 0; left -= T::batch) {
    const Index count = heddle::min<Index>(left, T::batch);
    for (Index filled = 0; filled < count;) {
      const auto in_row = static_cast<int>(walker.in_row(count - filled));
      for (int k = 0; k < in_row; ++k) Box::call_in_row(body, walker.point, walker.fastest() + k, terms[filled + k]);
      walker.skip(in_row);
      filled += in_row;
    }
    value.add(terms, static_cast<int>(count));
  }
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
      const detail::Interval points = detail::share_of(box.size(), block, blocks);
      if constexpr (requires { typename R::template Lanes<1>; })
        host::walk_in_lanes(box, points, body, reducer, value);
      else if constexpr (requires { requires R::takes_batches; })
        host::walk_in_batches(box, points, body, value);
      else
        host::walk(box, points, body, value);
      results[block] = value;
    }
  }
};

/// Where grouping cannot matter, long blocks are cheaper than the tree. They still depend on the count alone, as a
/// body that updates the value itself may let grouping matter after all.
template <class Queue, class Box, class Body, detail::AnyOrder R, class T = typename R::value_type>
T reduce_in_any_order(const Queue& queue, const Box& box, const Body& body, const R& reducer) {
  const Index count = box.size();
  Index blocks = heddle::clamp<Index>(count, 1, heddle::clamp<Index>(count / 4096, 64, 2048));
  if constexpr (requires { requires R::takes_terms; }) blocks = host::workers_for(queue, count);
  const Values<T> results(blocks);
  const ReduceInBlocks<Box, R> job{box, reducer, results.data(), blocks};
  queue.fork(host::workers_for(queue, blocks, count, box.grain), Task::of(job, body));
  T total = results.data()[0];
  for (Index block = 1; block < blocks; ++block) reducer.join(total, results.data()[block]);
  return total;
}

}  // namespace heddle::host
