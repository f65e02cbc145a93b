// N-D loops and reductions inside a team. The box is flattened in iteration order and shared like a range.
#pragma once
#include <heddle/parallel/nested.hpp>

namespace heddle {

/// An N-dimensional range that is shared out within a team. It is the base of TeamThreadMDRange, ThreadVectorMDRange
/// and TeamVectorMDRange. `Pattern` is a Rank, which they deduce from the number of extents. It works with
/// parallel_for, and with reductions of one result.
template <Across across, class Pattern, class Member>
struct NestedBox {
  /// @cond
  static constexpr Across shared_across = across;
  /// @endcond
  static constexpr int rank = Pattern::rank;  ///< The number of dimensions.
  /// Which index is fastest.
  static constexpr Iterate order = detail::order_in<Pattern, typename Member::execution_space>;
  using index_type = int;  ///< The type of the indices that the body gets.
  /// @cond
  using Points = IndexBox<Pattern::rank, int, order, int>;

  const Member& team;
  Points box;
  /// @endcond

  /// Covers the indices from zero up to each extent, in the team of the handle `member`. Each extent must fit an `int`.
  template <class... Sizes>
  HEDDLE_FUNCTION NestedBox(const Member& member, Sizes... extents) : team(member) {
    static_assert(sizeof...(Sizes) == Pattern::rank,
                  "A nested N-D range takes one extent for each dimension of its Rank.");
    const Index given[] = {static_cast<Index>(extents)...};
    for (int d = 0; d < Pattern::rank; ++d) {
      box.end[d] = heddle::max<Index>(given[detail::nth_fastest_index<order, rank>(d)], 0);
      HEDDLE_REQUIRE(box.end[d] <= INT32_MAX, "an extent of a nested N-D range does not fit an int.",
                     detail::fail("an extent of a nested N-D range does not fit an int."));
    }
  }

  /// @cond
  template <class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void run(const Body& body, Extra&... extra) const {
    const auto share = detail::begin_share(NestedRange<across, Member, Index>{team, 0, box.size()});
    const auto step = box.offset_of(share.step);
    auto point = box.point_at(share.first);
    for (Index k = 0; k < share.count; ++k, box.advance(point, step)) Points::call(body, point, extra...);
  }
  /// @endcond
};

#define HEDDLE_NESTED_BOX(Name, across)                  \
  template <class Pattern, class Member>                 \
  struct Name : NestedBox<across, Pattern, Member> {     \
    using NestedBox<across, Pattern, Member>::NestedBox; \
  };                                                     \
  /** @cond */                                           \
  template <class Member, class... Sizes>                \
  HEDDLE_DEDUCTION_GUIDE Name(const Member&, Sizes...) -> Name<Rank<sizeof...(Sizes)>, Member> /** @endcond */

/// Shares an N-dimensional range between a team's threads.
///
/// ```cpp
/// heddle::parallel_for(heddle::TeamThreadMDRange(team, n, m), [&](int i, int j) { a(i, j) = 0; });
/// ```
HEDDLE_NESTED_BOX(TeamThreadMDRange, Across::threads);
/// Shares an N-dimensional range between the vector lanes of one thread.
HEDDLE_NESTED_BOX(ThreadVectorMDRange, Across::lanes);
/// Shares an N-dimensional range between all the vector lanes of all a team's threads.
HEDDLE_NESTED_BOX(TeamVectorMDRange, Across::team);

#undef HEDDLE_NESTED_BOX

namespace detail {

/// A NestedBox, or a tile's points.
template <class T>
concept NestedPoints = requires { T::shared_across; };

template <class T, std::size_t... P>
List<repeat<T, P>...> list_of(std::index_sequence<P...>);

}  // namespace detail

/// Calls `body(i, j, ...)` for each point of a NestedBox or a TileRange, inside a kernel. No team barrier follows.
template <detail::NestedPoints Points, class Body>
HEDDLE_FORCEINLINE_FUNCTION void parallel_for(const Points& range, const Body& body) {
  HEDDLE_OBSERVE(nested_loop_begins());
  range.run(body);
  if constexpr (Points::shared_across != Across::threads) range.team.sync_lanes();
}

/// Reduces over a NestedBox or a TileRange, inside a kernel. `body` takes its indices and then the accumulator.
/// `result` is a variable, which gets the sum, or a reducer. Every thread or lane that shares the range must make the
/// call, and each gets the result.
template <detail::NestedPoints Points, class Body, class Result>
HEDDLE_FORCEINLINE_FUNCTION void parallel_reduce(const Points& range, const Body& body, Result&& result) {
  using Indices = decltype(detail::list_of<typename Points::index_type>(std::make_index_sequence<Points::rank>()));
  if constexpr (detail::check_result_is_writable<Result>() &&
                detail::check_nested_body<Body, detail::result_value<Result>>(Indices())) {
    const auto reducer = detail::combiner_for<void, detail::ByReference>(body, result);
    auto value = detail::identity(reducer);
    HEDDLE_OBSERVE(nested_reduction_begins());
    range.run(body, value);
    detail::variable_of(result) = detail::join_across<Points::shared_across>(range.team, value, reducer);
  }
}

}  // namespace heddle
