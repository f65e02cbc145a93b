// Sorts a policy's template arguments, which may come in any order.
#pragma once
#include <heddle/launch/box.hpp>
#include <heddle/space/memory_space.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle {

/// The default kind of Schedule: each CPU thread runs a fixed share of a loop.
struct Static {};
/// A kind of Schedule: a CPU thread that has finished its own share of a loop takes chunks from the others' shares.
struct Dynamic {};

/// A policy's property that says how CPU threads share a loop. `Kind` is Static or Dynamic. It never changes the bits
/// of a reduction or a scan.
template <class Kind>
struct Schedule {
  using schedule_type = Schedule;  ///< Marks the class as a schedule.
  using type = Kind;               ///< Static or Dynamic.
};

/// A policy's property that sets its `index_type`. A plain integer type among the properties does the same.
template <std::integral T>
struct IndexType {
  using index_type = T;  ///< The type of an index.
};

/// A policy's property that limits a GPU kernel's registers. The compiler uses few enough to fit `MinBlocks` blocks of
/// `MaxThreads` threads on a multiprocessor. AUTO teams then stay within `MaxThreads`.
template <unsigned MaxThreads = 0, unsigned MinBlocks = 0>
struct LaunchBounds {
  using launch_bounds = LaunchBounds;             ///< Marks the class as launch bounds.
  static constexpr int max_threads = MaxThreads;  ///< The most threads in a block, or 0 for no bound.
  static constexpr int min_blocks = MinBlocks;    ///< The fewest blocks on a multiprocessor, or 0 for no bound.
};

/// A policy's property that gives the number of dimensions, from 1 to 8, and the order of iteration. In
/// `Rank<N, Iterate::Left>` the first index is fastest, and in `Rank<N, Iterate::Right>` the last. The default suits
/// the execution space's default layout. If both `Outer` and `Inner` are given, `Inner` decides.
template <unsigned N, Iterate Outer = Iterate::Default, Iterate Inner = Iterate::Default>
struct Rank {
  static_assert(1 <= N && N <= max_rank, "An MDRangePolicy has 1 to 8 dimensions.");
  /// Marks the class as a rank.
  using iteration_pattern = Rank;
  /// The number of dimensions.
  static constexpr int rank = N;
  ///@{

  /// The template argument, as it was given.
  static constexpr Iterate outer_direction = Outer;
  static constexpr Iterate inner_direction = Inner;
  ///@}
  /// Which index is fastest: `Inner`, or `Outer` if that is `Iterate::Default`.
  static constexpr Iterate order = Inner == Iterate::Default ? Outer : Inner;
};

namespace detail {

template <class T>
using IsSchedule = std::bool_constant<requires { typename T::schedule_type; }>;
template <class T>
using IsLaunchBounds = std::bool_constant<requires { typename T::launch_bounds; }>;
template <class T>
using IsRank = std::bool_constant<requires { typename T::iteration_pattern; }>;
template <class T>
using IsIndexType = std::bool_constant<std::is_integral_v<T> || requires { typename T::index_type; }>;
/// Advice on how to launch, which back ends are free to ignore.
template <class T>
concept LaunchHint = requires { typename T::launch_hint; };
template <class T>
using IsWorkTag =
    std::bool_constant<!(std::is_void_v<T> || ExecutionSpace<T> || LaunchHint<T> || IsSchedule<T>::value ||
                         IsRank<T>::value || IsIndexType<T>::value || IsLaunchBounds<T>::value)>;

template <class T>
struct IndexOf : std::type_identity<typename T::index_type> {};
template <std::integral T>
struct IndexOf<T> : std::type_identity<T> {};

template <class DefaultIndex, class... Properties>
class PolicyBase {
  static_assert((0 + ... + int{IsWorkTag<Properties>::value}) <= 1, "A policy takes at most one work tag.");
  static_assert(!(MemorySpace<Properties> || ...), "A policy takes an execution space, not a memory space.");

 public:
  using execution_space = find_first<is_execution_space, DefaultExecutionSpace, Properties...>;
  using work_tag = find_first<IsWorkTag, void, Properties...>;
  using launch_bounds = find_first<IsLaunchBounds, LaunchBounds<>, Properties...>;
  using schedule_type = find_first<IsSchedule, Schedule<Static>, Properties...>;
  using iteration_pattern = find_first<IsRank, void, Properties...>;
  using index_type = typename IndexOf<find_first<IsIndexType, DefaultIndex, Properties...>>::type;

  using traits = PolicyBase;

  PolicyBase() = default;
  explicit PolicyBase(const execution_space& space) : space_(space) {}

  HEDDLE_FUNCTION const execution_space& space() const { return space_; }
  void set_space(const execution_space& space) { space_ = space; }

 protected:
  static constexpr bool is_dynamic = std::is_same_v<typename schedule_type::type, Dynamic>;

 private:
  execution_space space_;
};

/// By default the fastest index is the one that is contiguous in the space's default layout.
template <class Pattern, class Space>
inline constexpr Iterate order_in = Pattern::order != Iterate::Default                         ? Pattern::order
                                    : std::is_same_v<typename Space::array_layout, LayoutLeft> ? Iterate::Left
                                                                                               : Iterate::Right;

template <class T>
concept OtherSpace = ExecutionSpace<T> && !std::is_same_v<T, DefaultExecutionSpace>;

/// A count or a bound: an integer, or whatever converts to one.
template <class T>
concept Number = std::is_convertible_v<T, Index>;

}  // namespace detail
}  // namespace heddle
