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
  using index_type = typename Member::index_type;

  const Member& team;

  template <class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void run(const Body& body, Extra&... extra) const {
    if constexpr (Member::interleaves) {
      // A whole tile needs no test between its loads, which are then all in flight at once. Its rows keep their own
      // length, most often a power of two, and the halo at their ends is shared apart.
      if (is_whole(Ranks())) {
        share<Columns::inner>(body, extra...);
        if constexpr (Halo != 0) share<Columns::halo>(body, extra...);
      } else {
        share<Columns::cut_short>(body, extra...);
      }
    } else {
      Array<I, rank> point{};
      sweep<rank - 1>(point, body, extra...);
    }
  }

 private:
  using Shape = typename Member::tile_shape;
  using I = index_type;
  using Ranks = std::make_index_sequence<rank>;
  static constexpr int width = Shape::extent(detail::nth_fastest_index<Order, rank>(0));

  enum class Columns { inner, halo, cut_short };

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

  /// Neighbouring threads take neighbouring points. Where they fill whole rows, a thread takes consecutive rows,
  /// between which the compiler can keep a stencil's loads.
  template <Columns Part, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void share(const Body& body, Extra&... extra) const {
    constexpr unsigned threads = Member::threads;
    constexpr unsigned columns = (Part == Columns::halo ? 0 : width) + (Part == Columns::inner ? 0 : 2 * Halo);
    constexpr unsigned points = Shape::template points<Halo> / (width + 2 * Halo) * columns;
    constexpr unsigned rounds = (points - 1) / threads + 1;
    [[maybe_unused]] constexpr int unrolled = Part == Columns::cut_short ? 1 : rounds <= 20 ? rounds : 8;
    // The remainder changes nothing, but tells the compiler that the rounds differ by constants.
    const unsigned thread = static_cast<unsigned>(team.template rank<Across::threads>()) % threads;
    HEDDLE_UNROLL(unrolled)
    for (unsigned round = 0; round < rounds; ++round) {
      const unsigned flat = thread + round * threads;
      const bool has_whole_rows = threads % columns == 0;
      const unsigned row = has_whole_rows ? thread / columns * rounds + round : flat / columns;
      if (points % threads != 0 && row >= points / columns) continue;
      const auto column = static_cast<int>((has_whole_rows ? thread : flat) % columns);
      const int from_halo = Part == Columns::inner                    ? column + Halo
                            : Part == Columns::halo && column >= Halo ? column + width
                                                                      : column;
      visit<Part == Columns::cut_short>(from_halo, row, body, extra...);
    }
  }

  template <bool IsCut, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void visit(int column, unsigned row, const Body& body, Extra&... extra) const {
    Array<I, rank> point;
    HEDDLE_UNROLL(rank)
    for (int d = 0; d < rank; ++d) {
      const int r = detail::nth_fastest_index<Order, rank>(d);
      const unsigned length = Shape::extent(r) + 2 * Halo;
      const int offset = d == 0 ? column : static_cast<int>(d + 1 < rank ? row % length : row);
      if (IsCut && offset >= team.extent(r) + 2 * Halo) return;
      point[r] = team.begin(r) - Halo + offset;
      if (d != 0) row /= length;
    }
    call_at(Ranks(), point, body, extra...);
  }

  template <int D, class Body, class... Extra>
  HEDDLE_FORCEINLINE_FUNCTION void sweep(Array<I, rank>& point, const Body& body, Extra&... extra) const {
    constexpr int r = detail::nth_fastest_index<Order, rank>(D);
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

/// The points of a TilePolicy team's tile, and `Halo` more on every side, for a loop or a reduction in that team. The
/// body takes the indices of the whole box, not offsets within the tile. The halo is not clipped at the box's edges.
template <int Halo = 0, class Member>
HEDDLE_FUNCTION detail::TilePoints<Member, Halo, Member::order> TileRange(const Member& team) {
  return {team};
}

/// The points of a TileRange, visited with the opposite index fastest. Use it for the side of a transpose that runs
/// across the tile's rows.
template <int Halo = 0, class Member>
HEDDLE_FUNCTION detail::TilePoints<Member, Halo, Member::order == Iterate::Left ? Iterate::Right : Iterate::Left>
TransposedTileRange(const Member& team) {
  return {team};
}

}  // namespace heddle
