// A team's loops and reductions over its tile.
#pragma once
#include <heddle/parallel/nested_box.hpp>
#include <heddle/policy/tiles.hpp>

namespace heddle {
namespace detail {

template <class Member, int Halo, Iterate Order>
struct TilePoints {
  static_assert(Halo >= 0, "A halo cannot be negative.");
  static constexpr Across shared_across = Across::threads;
  static constexpr int rank = Member::tile_shape::rank;

  const Member& team;

  template <class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void run(const Body& body, Extra&... extra) const {
    if constexpr (Member::interleaves) {
      // With no test between them, a whole tile's loads are all in flight at once.
      if (is_whole(Ranks())) {
        HEDDLE_UNROLL(unrolled_rounds)
        for (unsigned round = 0; round < rounds; ++round) visit<false>(round, body, extra...);
      } else {
        HEDDLE_UNROLL(1)
        for (unsigned round = 0; round < rounds; ++round) visit<true>(round, body, extra...);
      }
    } else {
      Array<I, rank> point{};
      sweep<rank - 1>(point, body, extra...);
    }
  }

 private:
  using Shape = typename Member::tile_shape;
  using I = typename Member::index_type;
  using Ranks = std::make_index_sequence<rank>;
  static constexpr unsigned points = Shape::template points<Halo>;
  static constexpr unsigned rounds = (points - 1) / Member::threads + 1;
  static constexpr int unrolled_rounds = rounds <= 16 ? rounds : 8;

  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION bool is_whole(std::index_sequence<R...> /*ranks*/) const {
    return ((team.extent(R) == Shape::extent(R)) && ...);
  }

  HEDDLE_CALLS_USER_CODE
  template <std::size_t... R, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION static void call_at(std::index_sequence<R...> /*ranks*/, const Array<I, rank>& point,
                                                  const Body& body, Extra&... extra) {
    body(point[R]..., extra...);
  }

  /// Neighbouring threads take neighbouring points.
  template <bool IsCut, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void visit(unsigned round, const Body& body, Extra&... extra) const {
    // The remainder changes nothing, but tells the compiler that the rounds differ by constants.
    unsigned rest = static_cast<unsigned>(team.team_rank()) % Member::threads + round * Member::threads;
    if (points % Member::threads != 0 && rest >= points) return;
    Array<I, rank> point;
    HEDDLE_UNROLL(rank)
    for (int d = 0; d < rank; ++d) {
      const int r = index_at_speed<Order, rank>(d);
      const unsigned length = Shape::extent(r) + 2 * Halo;
      const auto offset = static_cast<int>(d + 1 < rank ? rest % length : rest);
      if (IsCut && offset >= team.extent(r) + 2 * Halo) return;
      point[r] = team.begin(r) - Halo + offset;
      rest /= length;
    }
    call_at(Ranks(), point, body, extra...);
  }

  template <int D, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void sweep(Array<I, rank>& point, const Body& body, Extra&... extra) const {
    constexpr int r = index_at_speed<Order, rank>(D);
    const I end = team.end(r) + Halo;
    for (I index = team.begin(r) - Halo; index < end; ++index) {
      point[r] = index;
      if constexpr (D == 0)
        call_at(Ranks(), point, body, extra...);
      else
        sweep<D - 1>(point, body, extra...);
    }
  }
};

}  // namespace detail

/// The points of the team's tile, and `Halo` more on every side. The body takes the box's indices.
template <int Halo = 0, class Member>
HEDDLE_FUNCTION detail::TilePoints<Member, Halo, Member::order> TileRange(const Member& team) {
  return {team};
}

/// The same points with the opposite index fastest, as the far side of a transpose needs.
template <int Halo = 0, class Member>
HEDDLE_FUNCTION detail::TilePoints<Member, Halo, Member::order == Iterate::Left ? Iterate::Right : Iterate::Left>
TransposedTileRange(const Member& team) {
  return {team};
}

}  // namespace heddle
