// Policies over an interval and over a box. Their bounds are checked at launch, when the kernel has a name.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/policy/traits.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle {

/// How many iterations a dynamic schedule hands out at a time.
struct ChunkSize {
  Index value;  ///< The number of iterations. Zero leaves it to the back end.
  /// Asks for chunks of `iterations`.
  explicit ChunkSize(Index iterations) : value(iterations) {}
};

/// A policy over an interval of indices. The body takes one index.
///
/// `Properties`, in any order, are an execution space, a Schedule, an IndexType, LaunchBounds, and a work tag. A work
/// tag is any other class, and an object of it is passed to the body first. Every policy has these as the types
/// `execution_space`, `schedule_type`, `index_type`, `launch_bounds` and `work_tag`. Its `space()` returns its queue,
/// and `set_space(queue)` changes it.
///
/// The bounds are checked at launch, which throws Error if they are reversed.
///
/// ```cpp
/// heddle::parallel_for("tail", heddle::RangePolicy<>(1, n), HEDDLE_LAMBDA(int i) { y(i) = x(i - 1); });
/// ```
template <class... Properties>
class RangePolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  /// The policy itself.
  using execution_policy = RangePolicy;
  /// The type of an index.
  using member_type = index_type;
  /// The number of indices that the body takes.
  static constexpr int rank = 1;
  /// @cond
  static constexpr Iterate order = Iterate::Left;
  /// @endcond

  /// Makes an empty range.
  RangePolicy() = default;
  /// Covers the indices from `begin` up to `end`, on the queue `space`.
  template <detail::Number Begin, detail::Number End>
  RangePolicy(const execution_space& space, Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : Base(space), range_{{static_cast<Index>(begin)}, {static_cast<Index>(end)}, {chunk.value}, Base::is_dynamic} {}
  /// Covers the indices from `begin` up to `end`, on the default queue.
  template <detail::Number Begin, detail::Number End>
  RangePolicy(Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : RangePolicy(execution_space(), begin, end, chunk) {}

  /// Copies the queue, the bounds and the chunk size of a policy with other properties.
  template <class... Other>
    requires std::is_same_v<typename RangePolicy<Other...>::execution_space, execution_space>
  RangePolicy(const RangePolicy<Other...>& other)
      : RangePolicy(other.space(), other.begin(), other.end(), ChunkSize(other.chunk_size())) {}

  /// The first index.
  HEDDLE_FUNCTION index_type begin() const { return static_cast<index_type>(range_.begin[0]); }
  /// One past the last index.
  HEDDLE_FUNCTION index_type end() const { return static_cast<index_type>(range_.end[0]); }
  /// How many iterations a dynamic schedule hands out at a time, or 0 if the back end chooses.
  Index chunk_size() const { return range_.tile[0]; }
  /// Sets how many iterations a dynamic schedule hands out at a time.
  RangePolicy& set_chunk_size(Index iterations) {
    range_.tile[0] = iterations;
    return *this;
  }

  /// @cond
  const IndexBox<1>& box() const { return range_; }
  /// @endcond

 private:
  IndexBox<1> range_;
};

/// @cond
template <detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(Begin, End, Chunk...) -> RangePolicy<>;
template <detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(const DefaultExecutionSpace&, Begin, End, Chunk...) -> RangePolicy<>;
template <detail::OtherSpace Space, detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(const Space&, Begin, End, Chunk...) -> RangePolicy<Space>;
/// @endcond

namespace detail {

struct AnyBound {
  Index value = 0;
  AnyBound() = default;
  template <Number T>
  AnyBound(T number) : value(static_cast<Index>(number)) {}
};

/// The length of an array, a std::array or an Array.
template <class Numbers>
inline constexpr int length_of = INT32_MAX;
template <class Numbers>
  requires(!std::is_pointer_v<Numbers> && std::is_trivially_copyable_v<Numbers> && requires(Numbers& all) { all[0]; })
inline constexpr int length_of<Numbers> =
    sizeof(Numbers) / sizeof(std::remove_reference_t<decltype(std::declval<Numbers&>()[0])>);

/// One number for each dimension, from a list of any mix of integer types in single or double braces, or from an
/// array. A tile's list may stop short.
template <int N, bool MayStopShort = false>
struct Corner : Array<Index, N> {
  Corner() : Array<Index, N>{} {}
  template <Number... Numbers>
    requires(sizeof...(Numbers) > 0)
  Corner(Numbers... numbers) : Array<Index, N>{{static_cast<Index>(numbers)...}} {
    static_assert(sizeof...(Numbers) == N || MayStopShort,
                  "An MDRangePolicy takes one bound for each dimension of its Rank.");
  }
  Corner(const AnyBound (&numbers)[N]) : Array<Index, N>{} {
    for (int d = 0; d < N; ++d) (*this)[d] = numbers[d].value;
  }
  template <class Numbers, int Length = length_of<Numbers>>
    requires(Length == N || (MayStopShort && Length < N))
  Corner(const Numbers& numbers) : Array<Index, N>{} {
    for (int d = 0; d < Length; ++d) (*this)[d] = static_cast<Index>(numbers[d]);
  }
};

/// A parameter from which nothing is deduced.
template <std::size_t N, bool MayStopShort = false>
using CornerOf = const Corner<int{N}, MayStopShort>&;

}  // namespace detail

/// A policy over a box of 1 to 8 dimensions. The body takes one index for each.
///
/// `Properties` are a Rank, which is required, and any of those of a RangePolicy. A large `parallel_for` whose policy
/// names no order and no tiles is tiled to suit the views that its body captures. The bounds are checked at launch,
/// which throws Error if they are reversed. `box`, `indices` and `interior` are shorter ways to make one.
///
/// ```cpp
/// const heddle::MDRangePolicy<heddle::Rank<2>> points({0, 0}, {n, m});
/// heddle::parallel_for("fill", points, HEDDLE_LAMBDA(int i, int j) { u(i, j) = i - j; });
/// ```
template <class... Properties>
class MDRangePolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;

 public:
  using typename Base::execution_space;
  /// The policy itself.
  using execution_policy = MDRangePolicy;
  /// The Rank among the properties.
  using iteration_pattern = detail::find_first<detail::IsRank, Rank<1>, Properties...>;
  /// The type of an index.
  using member_type = typename Base::index_type;
  /// The type of a bound and of a tile's extent.
  using array_index_type = Index;
  /// The number of dimensions.
  static constexpr int rank = iteration_pattern::rank;
  ///@{

  /// Which index is fastest: `Iterate::Left` or `Iterate::Right`.
  static constexpr Iterate order = detail::order_in<iteration_pattern, execution_space>;
  static constexpr Iterate inner_direction = order;
  ///@}
  /// The Rank's `Outer`, or `order` if that is `Iterate::Default`.
  static constexpr Iterate outer_direction =
      iteration_pattern::outer_direction == Iterate::Default ? order : iteration_pattern::outer_direction;
  /// A bound for each dimension: an Array that converts from a list of integers in braces, or from an array.
  using point_type = detail::Corner<rank>;
  /// A tile's extents, given as a `point_type` is. The list may stop short, and the rest are then zero.
  using tile_type = detail::Corner<rank, true>;

  // Public, and so named, because programs for Kokkos read them.
  point_type m_lower;  ///< The first index of each dimension.
  point_type m_upper;  ///< One past the last index of each dimension.
  tile_type m_tile;    ///< The tile's extents, as they were given.

  /// Makes an empty box.
  MDRangePolicy() = default;
  /// Covers the indices from `begin` up to `end`, on the queue `space`, in tiles of the extents `tile`. A tile extent
  /// of zero spans the whole dimension. If all are zero, the back end chooses.
  template <std::convertible_to<execution_space> Space>
  MDRangePolicy(const Space& space, const point_type& begin, const point_type& end, const tile_type& tile = {})
      : Base(space), m_lower(begin), m_upper(end), m_tile(tile) {
    static_assert((detail::IsRank<Properties>::value || ...), "An MDRangePolicy needs a Rank<N>.");
  }
  /// Covers the indices from `begin` up to `end`, on the default queue, in tiles of the extents `tile` if it is given.
  MDRangePolicy(const point_type& begin, const point_type& end, const tile_type& tile = {})
      : MDRangePolicy(execution_space(), begin, end, tile) {}

  /// Copies the queue, the bounds and the tile of a policy with other properties.
  template <class... Other>
    requires(std::is_same_v<typename MDRangePolicy<Other...>::execution_space, execution_space> &&
             MDRangePolicy<Other...>::rank == rank)
  MDRangePolicy(const MDRangePolicy<Other...>& other)
      : MDRangePolicy(other.space(), other.m_lower, other.m_upper, other.m_tile) {}

  /// A tile that suits the back end, for a program that must name one. Naming none is at least as fast.
  tile_type tile_size_recommended() const {
    tile_type tile;
    for (int d = 0; d < rank; ++d) {
      const int given = detail::nth_fastest_index<order, rank>(d);
      const Index longest = d > 1 ? 1 : d == 1 ? 4 : max_total_tile_size() / 16;
      tile[given] = heddle::clamp<Index>(m_upper[given] - m_lower[given], 1, longest);
    }
    return tile;
  }
  /// The most points in a tile that run together.
  static constexpr int max_total_tile_size() { return detail::runs_on_host<execution_space> ? INT32_MAX : 1024; }

  /// @cond
  IndexBox<rank> box() const {
    IndexBox<rank> box{.dynamic = Base::is_dynamic};
    const bool has_tiles = !(m_tile == tile_type());
    for (int d = 0; d < rank; ++d) {
      const int given = detail::nth_fastest_index<order, rank>(d);
      box.begin[d] = m_lower[given];
      box.end[d] = m_upper[given];
      box.tile[d] = has_tiles && m_tile[given] == 0 ? whole_dimension : m_tile[given];
    }
    return box;
  }
  /// @endcond

 private:
  static constexpr Index whole_dimension = INT64_MAX;
};

/// @cond
// The rank is the length of the lower bound, which is a list in braces or an array.
template <class T, std::size_t N>
MDRangePolicy(const T (&)[N], detail::CornerOf<N>, detail::CornerOf<N, true> = {}) -> MDRangePolicy<Rank<N>>;
template <class T, std::size_t N>
MDRangePolicy(const Array<T, N>&, detail::CornerOf<N>, detail::CornerOf<N, true> = {}) -> MDRangePolicy<Rank<N>>;
template <std::convertible_to<DefaultExecutionSpace> Space, class T, std::size_t N>
MDRangePolicy(const Space&, const T (&)[N], detail::CornerOf<N>, detail::CornerOf<N, true> = {})
    -> MDRangePolicy<Rank<N>>;
template <std::convertible_to<DefaultExecutionSpace> Space, class T, std::size_t N>
MDRangePolicy(const Space&, const Array<T, N>&, detail::CornerOf<N>, detail::CornerOf<N, true> = {})
    -> MDRangePolicy<Rank<N>>;
template <detail::OtherSpace Space, class T, std::size_t N>
MDRangePolicy(const Space&, const T (&)[N], detail::CornerOf<N>, detail::CornerOf<N, true> = {})
    -> MDRangePolicy<Space, Rank<N>>;
template <detail::OtherSpace Space, class T, std::size_t N>
MDRangePolicy(const Space&, const Array<T, N>&, detail::CornerOf<N>, detail::CornerOf<N, true> = {})
    -> MDRangePolicy<Space, Rank<N>>;
/// @endcond

namespace detail {

template <class P>
concept BoxPolicy = requires(const P& policy) { policy.box().size(); };

template <class P>
concept LeavesOrderOpen = (P::rank > 1) && P::iteration_pattern::order == Iterate::Default;

}  // namespace detail
}  // namespace heddle
