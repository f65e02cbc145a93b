// The order in which a reduction combines its terms. Changing a constant here changes users' results.
#pragma once
#include <heddle/base/utility.hpp>

#include <new>

namespace heddle {

/// The order in which a reduction combines its terms, which a back end's own `reduce` must follow.
///
/// It depends on the count and the value's size alone, so every back end and thread count gives the same bits.
/// - A tile is 8 strips, and a strip is `32 * depth` consecutive indices.
/// - Index `i` of a strip goes to the strip's lane `i % 32`, so a tile has 256 lanes. Each starts from the identity and
///   takes its indices in rising order.
/// - The lanes are joined by halving: lane `l` takes `l + 128`, then `l + 64`, and so on.
/// - If there are several tiles, the result of tile `t` goes to lane `t % 256` of a fresh set, which is halved too.
///
/// On a GPU a lane is a thread and a strip's loads coalesce. On a CPU a strip's lanes are vector registers.
struct ReductionTree {
  static constexpr int strip_lanes = 32;  ///< The lanes in a strip.
  static constexpr int lanes = 256;       ///< The lanes in a tile.

  Index count;  ///< The number of terms.
  Index depth;  ///< The terms that each lane of a full tile takes.
  Index tiles;  ///< The number of tiles.

  /// The tree for `indices` terms of `value_bytes` each. An empty range has one tile, which yields the identity.
  ReductionTree(Index indices, std::size_t value_bytes);

  /// The terms in a full tile.
  HEDDLE_FUNCTION Index tile_size() const { return lanes * depth; }
  /// The terms in a full strip.
  HEDDLE_FUNCTION Index strip_size() const { return strip_lanes * depth; }

  /// The first index that `lane` of `tile` takes. Its others follow at steps of `strip_lanes`.
  HEDDLE_FUNCTION Index first_index(Index tile, int lane) const {
    return tile * tile_size() + lane / strip_lanes * strip_size() + lane % strip_lanes;
  }
  /// How many indices the lane that starts at `first` takes.
  HEDDLE_FUNCTION Index lane_length(Index first) const {
    return first < count ? heddle::min(depth, detail::ceil_div(count - first, strip_lanes)) : 0;
  }
};

/// Where a reduction or a scan leaves its result. A result on the host has arrived when the call returns; one in the
/// queue's own memory arrives in queue order.
template <class T>
struct Destination {
  T* data;       ///< The result's address.
  bool on_host;  ///< Whether that is in host memory, rather than the queue's own.
};

namespace detail {

/// All that the algorithms ask of a reducer. It may also have `final(value)`, applied once to the result, and
/// `any_order`, a promise that regrouping the terms cannot change the result, and `takes_terms`, which says that
/// the body only returns terms and never sees the value.
template <class R>
concept Combiner = requires(const R& reducer, typename R::value_type& value) {
  reducer.init(value);
  reducer.join(value, value);
};

template <class R>
concept AnyOrder = R::any_order;

/// A GPU thread has registers for one such value at most.
template <class T>
concept LargeValue = sizeof(T) > 128;

/// Large values that need no tree are joined one at a time, as holding several would take a GPU thread's registers.
template <class R>
concept JoinsSerially = AnyOrder<R> && sizeof(typename R::value_type) > 32;

HEDDLE_CALLS_USER_CODE
template <class R>
HEDDLE_FORCEINLINE_FUNCTION typename R::value_type identity(const R& reducer) {
  typename R::value_type value{};
  reducer.init(value);
  return value;
}

HEDDLE_CALLS_USER_CODE
template <class R>
HEDDLE_FORCEINLINE_FUNCTION void finish(const R& reducer, typename R::value_type& value) {
  if constexpr (requires { reducer.final(value); }) reducer.final(value);
}

/// Joins 2 * Half lanes that one thread holds into the first.
HEDDLE_CALLS_USER_CODE
template <int Half, class R, class T>
HEDDLE_FORCEINLINE_FUNCTION void halve(const R& reducer, T* lanes) {
  for (int lane = 0; lane < Half; ++lane) reducer.join(lanes[lane], lanes[lane + Half]);
  if constexpr (Half > 1) detail::halve<Half / 2>(reducer, lanes);
}

/// The first steps of a tile's halving, which join the same lane of every strip. `lane` points to that of the first.
HEDDLE_CALLS_USER_CODE
template <int Distance = ReductionTree::strip_lanes, class R, class Pointer, class T = typename R::value_type>
HEDDLE_FORCEINLINE_FUNCTION T join_strips(const R& reducer, Pointer lane) {
  if constexpr (Distance == ReductionTree::lanes) {
    return *lane;
  } else {
    T value = detail::join_strips<2 * Distance>(reducer, lane);
    reducer.join(value, detail::join_strips<2 * Distance>(reducer, lane + Distance));
    return value;
  }
}

/// One lane's indices of one tile, taken into `value`. `step` is the box's `offset_of(strip_lanes)`.
template <class Box, class Body, class T>
HEDDLE_FORCEINLINE_FUNCTION void accumulate_lane(const ReductionTree& tree, const Box& box,
                                                 const typename Box::Point& step, const Body& body, Index tile,
                                                 int lane, T& value) {
  const Index first = tree.first_index(tile, lane);
  const int length = static_cast<int>(tree.lane_length(first));
  auto point = box.point_at(first);
  for (int k = 0; k < length; ++k) {
    Box::call(body, point, value);
    if constexpr (Box::rank == 1)
      point[0] += ReductionTree::strip_lanes;
    else
      box.advance(point, step);
  }
}

/// One lane's share of the tiles' results, taken into `value`.
HEDDLE_CALLS_USER_CODE
template <class R, class T>
HEDDLE_FORCEINLINE_FUNCTION void accumulate_tiles(const R& reducer, const T* results, Index tiles, int lane, T& value) {
  [[maybe_unused]] constexpr int at_once = JoinsSerially<R> || LargeValue<T> ? 1 : 8;
  HEDDLE_UNROLL(at_once)
  for (int tile = lane; tile < tiles; tile += ReductionTree::lanes) reducer.join(value, results[tile]);
}

}  // namespace detail
}  // namespace heddle
