// Policies over an interval and over a box. Their bounds are checked at launch, when the kernel has a name.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/policy/traits.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle {

/// How many iterations a dynamic schedule hands out at a time.
struct ChunkSize {
  Index value;
  explicit ChunkSize(Index iterations) : value(iterations) {}
};

template <class... Properties>
class RangePolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using execution_policy = RangePolicy;
  using member_type = index_type;
  static constexpr int rank = 1;
  static constexpr Iterate order = Iterate::Left;

  RangePolicy() = default;
  template <detail::Number Begin, detail::Number End>
  RangePolicy(const execution_space& space, Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : Base(space), range_{{static_cast<Index>(begin)}, {static_cast<Index>(end)}, {chunk.value}, Base::is_dynamic} {}
  template <detail::Number Begin, detail::Number End>
  RangePolicy(Begin begin, End end, ChunkSize chunk = ChunkSize(0))
      : RangePolicy(execution_space(), begin, end, chunk) {}

  template <class... Other>
    requires std::is_same_v<typename RangePolicy<Other...>::execution_space, execution_space>
  RangePolicy(const RangePolicy<Other...>& other)
      : RangePolicy(other.space(), other.begin(), other.end(), ChunkSize(other.chunk_size())) {}

  HEDDLE_FUNCTION index_type begin() const { return static_cast<index_type>(range_.begin[0]); }
  HEDDLE_FUNCTION index_type end() const { return static_cast<index_type>(range_.end[0]); }
  Index chunk_size() const { return range_.tile[0]; }
  RangePolicy& set_chunk_size(Index iterations) {
    range_.tile[0] = iterations;
    return *this;
  }

  const IndexBox<1>& box() const { return range_; }

 private:
  IndexBox<1> range_;
};

template <detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(Begin, End, Chunk...) -> RangePolicy<>;
template <detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(const DefaultExecutionSpace&, Begin, End, Chunk...) -> RangePolicy<>;
template <detail::OtherSpace Space, detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(const Space&, Begin, End, Chunk...) -> RangePolicy<Space>;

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

template <class... Properties>
class MDRangePolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;

 public:
  using typename Base::execution_space;
  using execution_policy = MDRangePolicy;
  using iteration_pattern = detail::find_first<detail::IsRank, Rank<1>, Properties...>;
  using member_type = typename Base::index_type;
  using array_index_type = Index;
  static constexpr int rank = iteration_pattern::rank;
  static constexpr Iterate order = detail::order_in<iteration_pattern, execution_space>;
  static constexpr Iterate inner_direction = order;
  static constexpr Iterate outer_direction =
      iteration_pattern::outer_direction == Iterate::Default ? order : iteration_pattern::outer_direction;
  using point_type = detail::Corner<rank>;
  using tile_type = detail::Corner<rank, true>;

  // Public, and so named, because programs for Kokkos read them.
  point_type m_lower;
  point_type m_upper;
  tile_type m_tile;

  MDRangePolicy() = default;
  /// A tile extent of zero spans the whole dimension, unless all are zero.
  template <std::convertible_to<execution_space> Space>
  MDRangePolicy(const Space& space, const point_type& begin, const point_type& end, const tile_type& tile = {})
      : Base(space), m_lower(begin), m_upper(end), m_tile(tile) {
    static_assert((detail::IsRank<Properties>::value || ...), "An MDRangePolicy needs a Rank<N>.");
  }
  MDRangePolicy(const point_type& begin, const point_type& end, const tile_type& tile = {})
      : MDRangePolicy(execution_space(), begin, end, tile) {}

  template <class... Other>
    requires(std::is_same_v<typename MDRangePolicy<Other...>::execution_space, execution_space> &&
             MDRangePolicy<Other...>::rank == rank)
  MDRangePolicy(const MDRangePolicy<Other...>& other)
      : MDRangePolicy(other.space(), other.m_lower, other.m_upper, other.m_tile) {}

  /// A tile that suits the back end, for a program that must name one. Naming none is at least as fast.
  tile_type tile_size_recommended() const {
    tile_type tile;
    for (int d = 0; d < rank; ++d) {
      const int given = detail::index_at_speed<order, rank>(d);
      const Index longest = d > 1 ? 1 : d == 1 ? 4 : max_total_tile_size() / 16;
      tile[given] = heddle::clamp<Index>(m_upper[given] - m_lower[given], 1, longest);
    }
    return tile;
  }
  /// The most points in a tile that run together.
  static constexpr int max_total_tile_size() { return detail::runs_on_host<execution_space> ? INT32_MAX : 1024; }

  IndexBox<rank> box() const {
    IndexBox<rank> box{.dynamic = Base::is_dynamic};
    const bool has_tiles = !(m_tile == tile_type());
    for (int d = 0; d < rank; ++d) {
      const int given = detail::index_at_speed<order, rank>(d);
      box.begin[d] = m_lower[given];
      box.end[d] = m_upper[given];
      box.tile[d] = has_tiles && m_tile[given] == 0 ? whole_dimension : m_tile[given];
    }
    return box;
  }

 private:
  static constexpr Index whole_dimension = INT64_MAX;
};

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

namespace detail {

template <class P>
concept BoxPolicy = requires(const P& policy) { policy.box().size(); };

template <class P>
concept LeavesOrderOpen = (P::rank > 1) && P::iteration_pattern::order == Iterate::Default;

}  // namespace detail
}  // namespace heddle
