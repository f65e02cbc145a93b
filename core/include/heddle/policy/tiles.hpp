// A league over a box, with a team for each tile. The tile's shape is fixed at compile time, so that the loops over it
// unroll and its scratch is indexed with constants, as in a hand-written kernel.
#pragma once
#include <heddle/policy/team.hpp>
#include <heddle/policy/view_points.hpp>

#include <limits>

namespace heddle {

/// The extents of a TilePolicy's tiles, in the order of the indices.
template <int... Sizes>
struct Tile {
  static_assert(sizeof...(Sizes) > 0 && ((Sizes > 0) && ...), "A Tile takes a positive extent for each dimension.");
  static constexpr int rank = sizeof...(Sizes);  ///< The number of dimensions.

  /// The extent of dimension `r`.
  HEDDLE_FUNCTION static constexpr int extent(int r) {
    return static_cast<int>(Extents<0, Sizes...>::static_extent(r));
  }
  /// The number of points in a tile with `Halo` more on every side.
  template <int Halo>
  static constexpr int points = ((Sizes + 2 * Halo) * ...);
};

/// The `member_type` of a TilePolicy: a team's handle that also knows its tile. It has all the members of an ordinary
/// team's handle.
template <class Member, class Shape, Iterate Order, class I, int Threads>
class TileMember : public Member {
 public:
  using tile_shape = Shape;                ///< The Tile.
  using index_type = I;                    ///< The type of the box's indices.
  static constexpr Iterate order = Order;  ///< Which index is fastest.
  static constexpr int threads = Threads;  ///< The team's size.

  /// @cond
  HEDDLE_FUNCTION TileMember(const Member& member, const Array<I, Shape::rank>& first,
                             const Array<int, Shape::rank>& sizes)
      : Member(member), first_(first), sizes_(sizes) {}
  /// @endcond

  /// The tile's first index in dimension `r` of the box.
  HEDDLE_FUNCTION I begin(int r) const { return first_[r]; }
  /// One past the tile's last index in dimension `r` of the box.
  HEDDLE_FUNCTION I end(int r) const { return first_[r] + sizes_[r]; }
  /// The tile's extent in dimension `r`. A tile at the box's far edge is cut short.
  HEDDLE_FUNCTION int extent(int r) const { return sizes_[r]; }

 private:
  Array<I, Shape::rank> first_;
  Array<int, Shape::rank> sizes_;
};

namespace detail {

/// Level-0 scratch for a tile and `Halo` points around it, indexed as the box is.
template <class T, int Halo, class Shape, Iterate Order, class I>
class TileScratch {
  static_assert(Halo >= 0, "A halo cannot be negative.");
  static constexpr int rank = Shape::rank;

  /// The fastest extent is made odd, so that a column spans all the banks of a GPU's shared memory.
  HEDDLE_FUNCTION static constexpr int stride_at_speed(int d) {
    int stride = 1;
    for (int faster = 0; faster < d; ++faster)
      stride *= (Shape::extent(detail::nth_fastest_index<Order, rank>(faster)) + 2 * Halo) | (faster == 0 ? 1 : 0);
    return stride;
  }

 public:
  HEDDLE_FUNCTION static constexpr std::size_t shmem_size() { return align_up(stride_at_speed(rank) * sizeof(T), 8); }

  template <class Team>
  HEDDLE_FUNCTION explicit TileScratch(const Team& team)
      : data_(static_cast<T*>(team.team_scratch(0).get_shmem_aligned(shmem_size(), alignof(T)))) {
    for (int r = 0; r < rank; ++r) first_[r] = team.begin(r);
  }

  template <std::integral... Indices>
  HEDDLE_FORCEINLINE_FUNCTION T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == rank, "A tile's scratch takes one index for each of the tile's dimensions.");
    return data_[offset(std::index_sequence_for<Indices...>(), indices...)];
  }

 private:
  template <std::size_t... R, class... Indices>
  HEDDLE_FORCEINLINE_FUNCTION int offset(std::index_sequence<R...> /*ranks*/, Indices... indices) const {
    return (0 + ... + offset_along<R>(static_cast<I>(indices)));
  }

  template <int R>
  HEDDLE_FORCEINLINE_FUNCTION int offset_along(I index) const {
    constexpr int stride = stride_at_speed(detail::nth_fastest_index<Order, rank>(R));
    const I within = index - first_[R] + Halo;
    if constexpr (checks_bounds)
      HEDDLE_EXPECT(
          0 <= within && within < Shape::extent(R) + 2 * Halo, "an index is outside a tile's scratch.",
          fail("index %ld is outside dimension %d of a tile's scratch, which starts at %ld with a halo of %d.",
               static_cast<long>(index), R, static_cast<long>(first_[R] - Halo), Halo));
    return static_cast<int>(within) * stride;
  }

  T* data_;
  Array<I, rank> first_;
};

template <unsigned Threads, unsigned MinBlocks>
struct ExactTeams : LaunchBounds<Threads, MinBlocks> {
  static constexpr bool is_team_size = true;
};

/// Enough points a thread to keep its loads in flight together.
constexpr int threads_for_tile(int points) {
  int threads = 64;
  while (threads < 256 && 16 * threads <= points) threads *= 2;
  return threads;
}

/// Refuses reversed bounds and bounds beyond `highest`, and returns the number of tiles that cover them.
Index checked_tile_count(Index begin, Index end, int tile, Index highest);

}  // namespace detail

/// A policy that gives each team one tile of a box, as CUDA's 2-D and 3-D blocks do.
///
/// `Shape` is a Tile, and `Properties` are those of an MDRangePolicy. The indices are `int` unless an IndexType says
/// otherwise. LaunchBounds set the team's size on a GPU. On a CPU a team is one thread.
///
/// ```cpp
/// using Tiles = heddle::TilePolicy<heddle::Tile<32, 32>>;
/// using Square = Tiles::Scratch<double>;
/// heddle::parallel_for("transpose", Tiles(in).with_scratch<Square>(), HEDDLE_LAMBDA(const Tiles::member_type& team) {
///   const Square square(team);
///   heddle::parallel_for(heddle::TileRange(team), [&](int i, int j) { square(i, j) = in(i, j); });
///   team.team_barrier();
///   heddle::parallel_for(heddle::TransposedTileRange(team), [&](int i, int j) { out(j, i) = square(i, j); });
/// });
/// ```
template <class Shape, class... Properties>
class TilePolicy : public detail::PolicyBase<int, Properties...> {
  using Base = detail::PolicyBase<int, Properties...>;
  using Narrow = typename Base::execution_space::team_member;
  static constexpr int rank = Shape::rank;
  static constexpr int requested_threads = Base::launch_bounds::max_threads;
  static constexpr int threads = !Narrow::interleaves     ? 1
                                 : requested_threads != 0 ? requested_threads
                                                          : detail::threads_for_tile(Shape::template points<0>);
  static_assert(threads <= max_team_size, "A team has at most 1024 threads.");

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  static_assert(std::is_signed_v<index_type>, "A TilePolicy's IndexType is signed, as halos lie before index 0.");
  /// The policy itself.
  using execution_policy = TilePolicy;
  /// LaunchBounds whose `max_threads` is the team's size.
  using launch_bounds = detail::ExactTeams<threads, Base::launch_bounds::min_blocks>;
  /// Which index is fastest. It suits the space's default layout unless a Rank says otherwise.
  static constexpr Iterate order =
      detail::order_in<detail::find_first<detail::IsRank, Rank<rank>, Properties...>, execution_space>;
  /// The handle that the body takes.
  using member_type = TileMember<Narrow, Shape, order, index_type, threads>;
  /// An array of `T` in level-0 scratch, for a tile and `Halo` more points on every side. The body constructs it from
  /// the team's handle, and indexes it with the box's indices. Its elements start uninitialised. Make room for it with
  /// `with_scratch`.
  template <class T, int Halo = 0>
  using Scratch = detail::TileScratch<T, Halo, Shape, order, index_type>;

  /// @cond
  /// Finds each team's tile.
  struct Handles {
    Array<index_type, rank> begin;
    Array<index_type, rank> end;
    Array<unsigned, rank> tiles;

    HEDDLE_FORCEINLINE_FUNCTION member_type of(const Narrow& team) const {
      auto rest = static_cast<unsigned>(team.league_rank());
      Array<index_type, rank> first;
      Array<int, rank> sizes;
      HEDDLE_UNROLL(rank)
      for (int d = 0; d < rank; ++d) {
        const int r = detail::nth_fastest_index<order, rank>(d);
        const unsigned slower = d + 1 < rank ? rest / tiles[r] : 0;
        first[r] = begin[r] + static_cast<index_type>(rest - slower * tiles[r]) * Shape::extent(r);
        sizes[r] = static_cast<int>(heddle::min<index_type>(Shape::extent(r), end[r] - first[r]));
        rest = slower;
      }
      return {team, first, sizes};
    }
  };
  /// @endcond

  /// Covers the box of an MDRangePolicy or a RangePolicy, on its queue. Throws Error if the bounds are reversed or too
  /// large for the index type, or if there are 2^31 tiles or more.
  template <detail::BoxPolicy Box>
  explicit TilePolicy(const Box& box) : Base(box.space()) {
    static_assert(Box::rank == rank, "The Tile takes one extent for each dimension of the box.");
    double count = 1;
    for (int r = 0; r < rank; ++r) {
      const int d = detail::nth_fastest_index<Box::order, rank>(r);
      const Index begin = box.box().begin[d], end = box.box().end[d];
      const Index tiles =
          detail::checked_tile_count(begin, end, Shape::extent(r), std::numeric_limits<index_type>::max());
      handles_.begin[r] = static_cast<index_type>(begin);
      handles_.end[r] = static_cast<index_type>(end);
      handles_.tiles[r] = static_cast<unsigned>(tiles);
      count *= static_cast<double>(tiles);
    }
    if (count > INT32_MAX)
      detail::fail("a box of %.0f tiles has too many: the limit is 2^31 - 1. Use larger tiles.", count);
    shape_ = TeamShape::of_league(static_cast<Index>(count));
    shape_.team_size = threads;
    shape_.dynamic = Base::is_dynamic;
  }
  /// Covers a view's indices, on the default queue of the view's device.
  template <AnyView V>
  explicit TilePolicy(const V& view)
      : TilePolicy(detail::points_of(detail::queue_at<execution_space>(view.data()), view)) {}

  /// Returns a copy of the policy with room for one more of each of these `Scratch` types. List a type once for each
  /// array of it that the body constructs.
  template <class... Arrays>
  [[nodiscard]] TilePolicy with_scratch() const {
    TilePolicy roomier = *this;
    roomier.shape_.scratch[0].per_team += (Arrays::shmem_size() + ...);
    return roomier;
  }

  /// @cond
  const TeamShape& shape() const { return shape_; }
  const Handles& handles() const { return handles_; }
  /// @endcond

 private:
  TeamShape shape_;
  Handles handles_{};
};

}  // namespace heddle
