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
template <ExecutionSpace Space, detail::Number Begin, detail::Number End, class... Chunk>
RangePolicy(const Space&, Begin, End, Chunk...) -> RangePolicy<Space>;

namespace detail {

struct AnyBound {
  Index value = 0;
  AnyBound() = default;
  template <Number T>
  AnyBound(T number) : value(static_cast<Index>(number)) {}
};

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
  template <class Numbers>
    requires(sizeof(Numbers) == N * sizeof(std::declval<Numbers>()[0]) && !std::is_pointer_v<Numbers>)
  Corner(const Numbers& numbers) : Array<Index, N>{} {
    for (int d = 0; d < N; ++d) (*this)[d] = static_cast<Index>(numbers[d]);
  }
};

}  // namespace detail

template <class... Properties>
class MDRangePolicy : public detail::PolicyBase<Index, Properties...> {
  using Base = detail::PolicyBase<Index, Properties...>;
  static_assert((detail::IsRank<Properties>::value || ...), "An MDRangePolicy needs a Rank<N>.");

 public:
  using typename Base::execution_space;
  using execution_policy = MDRangePolicy;
  using iteration_pattern = detail::find_first<detail::IsRank, Rank<1>, Properties...>;
  static constexpr int rank = iteration_pattern::rank;
  static constexpr Iterate order = detail::order_in<iteration_pattern, execution_space>;
  using point_type = detail::Corner<rank>;
  using tile_type = detail::Corner<rank, true>;

  MDRangePolicy() = default;
  /// A tile extent of zero spans the whole dimension, unless all are zero.
  template <std::same_as<execution_space> Space>
  MDRangePolicy(const Space& space, const point_type& begin, const point_type& end, const tile_type& tile = {})
      : Base(space) {
    const bool has_tiles = !(tile == tile_type());
    for (int d = 0; d < rank; ++d) {
      const int given = detail::index_at_speed<order, rank>(d);
      box_.begin[d] = begin[given];
      box_.end[d] = end[given];
      box_.tile[d] = has_tiles && tile[given] == 0 ? whole_dimension : tile[given];
    }
    box_.dynamic = Base::is_dynamic;
  }
  MDRangePolicy(const point_type& begin, const point_type& end, const tile_type& tile = {})
      : MDRangePolicy(execution_space(), begin, end, tile) {}

  const IndexBox<rank>& box() const { return box_; }

 private:
  static constexpr Index whole_dimension = INT64_MAX;
  IndexBox<rank> box_;
};

template <class Begin, class End, std::size_t N>
MDRangePolicy(const Begin (&)[N], const End (&)[N]) -> MDRangePolicy<Rank<N>>;
template <class Begin, class End, class Tile, std::size_t N>
MDRangePolicy(const Begin (&)[N], const End (&)[N], const Tile (&)[N]) -> MDRangePolicy<Rank<N>>;
template <ExecutionSpace Space, class Begin, class End, std::size_t N>
MDRangePolicy(const Space&, const Begin (&)[N], const End (&)[N]) -> MDRangePolicy<Space, Rank<N>>;

namespace detail {

template <class P>
concept BoxPolicy = requires(const P& policy) { policy.box().size(); };

template <class P>
concept LeavesOrderOpen = (P::rank > 1) && P::iteration_pattern::order == Iterate::Default;

}  // namespace detail
}  // namespace heddle
