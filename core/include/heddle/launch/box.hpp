// The index space that back ends loop over. A range is a box of rank 1.
#pragma once
#include <heddle/base/array.hpp>
#include <heddle/base/utility.hpp>

namespace heddle {

/// Which of a body's indices varies fastest in a loop of several dimensions.
enum class Iterate {
  Default,  ///< The one that is fastest in the execution space's default layout.
  Left,     ///< The first.
  Right     ///< The last.
};

namespace detail {

/// Which index is the d-th fastest.
template <Iterate Order, int Rank>
HEDDLE_FUNCTION constexpr int nth_fastest_index(int d) {
  return Order == Iterate::Left ? d : Rank - 1 - d;
}

}  // namespace detail

/// The points of a loop, as a back end gets them. A range is a box of rank 1.
///
/// Dimensions are stored fastest first, and `Order` says which end of the body's arguments that is. `Counter` and
/// `Outer` are the types in which the body takes its fastest index and its others. Compilers see through a body's index
/// arithmetic, to vectorise it or to share addresses, only if the loop counts in those types.
template <int Rank, class Counter = Index, Iterate Order = Iterate::Left, class Outer = Index>
struct IndexBox {
  /// An index for each dimension, fastest first.
  using Point = Array<Index, Rank>;
  using counter_type = Counter;      ///< The type of the body's fastest index.
  using outer_type = Outer;          ///< The type of its other indices.
  static constexpr int rank = Rank;  ///< The number of dimensions.
  /// Whether the body's first argument is its fastest index.
  static constexpr bool first_is_fastest = Order == Iterate::Left;

  Point begin{};         ///< The first index of each dimension.
  Point end{};           ///< One past the last index of each dimension.
  Point tile{};          ///< A tile's extents. All zero leaves the choice to the back end.
  bool dynamic = false;  ///< Whether a dynamic schedule was asked for.
  Index grain = 1;  ///< The fewest points that are worth waking a CPU's thread for, where the body's cost is known.

  /// The number of indices along dimension `d`.
  HEDDLE_FUNCTION Index extent(int d) const { return end[d] - begin[d]; }

  /// The number of points.
  HEDDLE_FUNCTION Index size() const {
    Index count = 1;
    for (int d = 0; d < Rank; ++d)
      if (extent(d) == 0) return 0;
    for (int d = 0; d < Rank; ++d) count *= extent(d);
    return count;
  }

  /// How far the point that is `flat` steps from the first lies along each dimension.
  HEDDLE_FUNCTION Point offset_of(Index flat) const {
    Point offset;
    for (int d = 0; d + 1 < Rank; ++d) {
      const Index length = heddle::max<Index>(extent(d), 1);
      offset[d] = flat % length;
      flat /= length;
    }
    offset[Rank - 1] = flat;
    return offset;
  }

  /// The point that is `flat` steps from the first.
  HEDDLE_FUNCTION Point point_at(Index flat) const {
    Point point = offset_of(flat);
    for (int d = 0; d < Rank; ++d) point[d] += begin[d];
    return point;
  }

  /// Moves `point` on by an `offset` from `offset_of`, with no division and no branch.
  HEDDLE_FUNCTION void advance(Point& point, const Point& offset) const {
    bool carry = false;
    for (int d = 0; d < Rank; ++d) {
      point[d] += offset[d] + (carry ? 1 : 0);
      carry = d + 1 < Rank && point[d] >= end[d];
      point[d] -= carry ? extent(d) : 0;
    }
  }

  /// Calls the body at `point`, except that its fastest index is `fastest`.
  template <class Body, class Coordinates, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION static void call_in_row(const Body& body, const Coordinates& point, Counter fastest,
                                                      Extra&&... extra) {
    spread(std::make_index_sequence<Rank - 1>(), body, point, fastest, extra...);
  }

  /// Calls `body(indices..., extra...)` at `point`, with the indices in the order and types that the body takes.
  template <class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION static void call(const Body& body, const Point& point, Extra&&... extra) {
    call_in_row(body, point, static_cast<Counter>(point[0]), extra...);
  }

 private:
  HEDDLE_CALLS_USER_CODE
  template <std::size_t... D, class Body, class Coordinates, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION static void spread(std::index_sequence<D...> /*slower*/, const Body& body,
                                                 [[maybe_unused]] const Coordinates& point, Counter fastest,
                                                 Extra&... extra) {
    if constexpr (first_is_fastest)
      body(fastest, static_cast<Outer>(point[D + 1])..., extra...);
    else
      body(static_cast<Outer>(point[Rank - 1 - D])..., fastest, extra...);
  }
};

/// The box of the indices [0, `count`). `grain` is the fewest that are worth waking a CPU's thread for.
inline IndexBox<1> range_of(Index count, Index grain = 1) { return {.end = {count}, .grain = grain}; }

/// The `grain` of an IndexBox whose body only moves or adds a value of this size.
constexpr Index grain_of_bytes(std::size_t bytes) { return (Index{32} << 10) / static_cast<Index>(bytes) + 1; }

}  // namespace heddle
