// A league of teams of threads, each thread with vector lanes.
#pragma once
#include <heddle/launch/team_member.hpp>
#include <heddle/policy/traits.hpp>

namespace heddle {

/// The type of AUTO.
struct AUTO_t {
  /// Lets `AUTO()` mean the same as `AUTO`.
  HEDDLE_FUNCTION constexpr AUTO_t operator()() const { return {}; }
};
/// Leaves a team size or a vector length to the back end.
inline constexpr AUTO_t AUTO{};

/// Asks a TeamPolicy's `team_size_recommended` or `team_size_max` about a `parallel_for`.
struct ParallelForTag {};
/// Asks a TeamPolicy's `team_size_recommended` or `team_size_max` about a `parallel_reduce`.
struct ParallelReduceTag {};
/// Accepted by a TeamPolicy's `team_size_recommended` and `team_size_max`, which answer as for a reduction.
struct ParallelScanTag {};

namespace detail {

struct TeamBytes {
  std::size_t bytes;
};
struct ThreadBytes {
  std::size_t bytes;
};

template <class T>
concept NumberOrAuto = Number<T> || std::is_same_v<T, AUTO_t>;

/// Each of these returns its argument if it is in range.
int checked_team_size(Index threads);
int checked_vector_length(Index lanes);
int checked_scratch_level(int level);
std::size_t checked_scratch_size(std::size_t bytes);

template <class Policy, class Body, class Pattern>
TeamSizes team_sizes(const Policy& policy, const Body& body, Pattern pattern);

}  // namespace detail

/// An amount of scratch that a team shares, for TeamPolicy::set_scratch_size.
template <detail::Number Bytes>
HEDDLE_FUNCTION detail::TeamBytes PerTeam(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}
/// An amount of scratch for each thread of a team, for TeamPolicy::set_scratch_size.
template <detail::Number Bytes>
HEDDLE_FUNCTION detail::ThreadBytes PerThread(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}

/// A policy over a league of teams, whose threads share scratch memory and can wait for each other.
///
/// Every thread of every team calls the body, with a handle of type `member_type`. `Properties` are those of a
/// RangePolicy. The handle's `league_rank()` is an `int` unless the policy has a wider IndexType, which a league of
/// 2^31 teams or more needs.
///
/// ```cpp
/// using Teams = heddle::TeamPolicy<>;
/// heddle::parallel_for("rows", Teams(n, heddle::AUTO), HEDDLE_LAMBDA(const Teams::member_type& team) {
///   const int i = team.league_rank();
///   const double sum = heddle::parallel_sum(heddle::TeamThreadRange(team, m), [&](int j) { return a(i, j); });
///   heddle::single(heddle::PerTeam(team), [&] { row_sums(i) = sum; });
/// });
/// ```
template <class... Properties>
class TeamPolicy : public detail::PolicyBase<int, Properties...> {
  using Base = detail::PolicyBase<int, Properties...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  /// The policy itself.
  using execution_policy = TeamPolicy;
  /// The handle that the body takes. TeamMemberBase has its collectives.
  using member_type =
      std::conditional_t<(sizeof(index_type) > sizeof(int)), WideTeamMember<typename execution_space::team_member>,
                         typename execution_space::team_member>;

  /// Makes a league of no teams.
  TeamPolicy() = default;
  /// Makes a league of teams on the queue `space`. Throws Error if the team size or the vector length is out of range.
  ///
  /// @param space The queue.
  /// @param league_size The number of teams.
  /// @param team_size The threads in a team, from 1 to `max_team_size`, or AUTO.
  /// @param vector_length The lanes of a thread, at least 1, or AUTO. It is a hint: it is rounded down to a power of
  ///   two, and a back end may use fewer lanes.
  template <detail::Number League, detail::NumberOrAuto Threads, detail::NumberOrAuto Lanes = AUTO_t>
  TeamPolicy(const execution_space& space, League league_size, [[maybe_unused]] Threads team_size,
             [[maybe_unused]] Lanes vector_length = {})
      : Base(space), shape_(TeamShape::of_league(static_cast<Index>(league_size))) {
    if constexpr (detail::Number<Threads>) shape_.team_size = detail::checked_team_size(static_cast<Index>(team_size));
    if constexpr (detail::Number<Lanes>)
      shape_.vector_length = detail::checked_vector_length(static_cast<Index>(vector_length));
    shape_.dynamic = Base::is_dynamic;
  }
  /// Makes a league of `league_size` teams of `team_size` threads, or AUTO, on the default queue.
  template <detail::Number League, detail::NumberOrAuto Threads, detail::NumberOrAuto Lanes = AUTO_t>
  TeamPolicy(League league_size, Threads team_size, Lanes vector_length = {})
      : TeamPolicy(execution_space(), league_size, team_size, vector_length) {}

  /// Copies the queue, the sizes and the scratch of a policy with other properties.
  template <class... Other>
    requires std::is_same_v<typename TeamPolicy<Other...>::execution_space, execution_space>
  TeamPolicy(const TeamPolicy<Other...>& other)
      : Base(other.space()), shape_(other.shape()), chunk_size_(other.chunk_size()) {
    shape_.dynamic = Base::is_dynamic;
  }

  /// The number of teams.
  index_type league_size() const { return static_cast<index_type>(shape_.league_size); }
  /// The threads in a team. For AUTO it is 1 on a CPU, and -1 on a GPU, where the launch decides.
  int team_size() const {
    if (shape_.team_size != TeamShape::automatic) return shape_.team_size;
    return detail::runs_on_host<execution_space> ? 1 : -1;
  }
  /// The lanes that were asked for, rounded down to a power of two. For AUTO it is 1.
  int vector_length() const { return shape_.vector_length; }
  // Kokkos's names.
  int impl_vector_length() const { return vector_length(); }
  bool impl_auto_team_size() const { return shape_.team_size == TeamShape::automatic; }
  /// The most lanes that the back end gives a thread.
  static int vector_length_max() { return execution_space().limits().max_vector_length; }

  /// Asks for scratch memory at `level`, as a `PerTeam(bytes)`, a `PerThread(bytes)` or both.
  ///
  /// Level 0 is a GPU's shared memory, and level 1 is large and slower. Any other level throws Error. The body takes
  /// scratch by constructing a view from `team.team_scratch(level)` or `team.thread_scratch(level)`.
  template <class... Amounts>
  TeamPolicy& set_scratch_size(int level, Amounts... amounts) {
    (set(shape_.scratch[detail::checked_scratch_level(level)], amounts), ...);
    return *this;
  }
  /// The bytes that were asked for at `level` with PerTeam.
  std::size_t team_scratch_size(int level) const {
    return shape_.scratch[detail::checked_scratch_level(level)].per_team;
  }
  /// The bytes that were asked for at `level` with PerThread.
  std::size_t thread_scratch_size(int level) const {
    return shape_.scratch[detail::checked_scratch_level(level)].per_thread;
  }
  /// All the bytes that a team asks for at `level`, if it has `threads` threads. The default is the policy's team size,
  /// with AUTO counted as 1.
  std::size_t scratch_size(int level, int threads = -1) const {
    if (threads < 0) threads = heddle::max(shape_.team_size, 1);
    return team_scratch_size(level) + thread_scratch_size(level) * threads;
  }
  /// The most bytes of scratch that a team can have at `level`.
  static int scratch_size_max(int level) {
    return static_cast<int>(execution_space().limits().max_scratch[detail::checked_scratch_level(level)]);
  }

  /// Keeps a chunk size for `chunk_size()` to return. It does not change the launch.
  TeamPolicy& set_chunk_size(int teams) {
    chunk_size_ = teams;
    return *this;
  }
  /// What `set_chunk_size` was given, or else 1.
  int chunk_size() const { return chunk_size_; }

  /// The team size that AUTO would choose for `body`. `pattern` is a ParallelForTag or a ParallelReduceTag.
  template <class Body, class Pattern>
  int team_size_recommended(const Body& body, Pattern pattern) const {
    return detail::team_sizes(*this, body, pattern).recommended;
  }
  /// The largest team that runs `body` at full speed. `pattern` is a ParallelForTag or a ParallelReduceTag.
  template <class Body, class Pattern>
  int team_size_max(const Body& body, Pattern pattern) const {
    return detail::team_sizes(*this, body, pattern).largest;
  }

  /// The recommended team size for a reduction of `body`. It does not depend on the reducer.
  template <class Body, class R>
  int team_size_recommended(const Body& body, const R& /*reducer*/, ParallelReduceTag pattern) const {
    return team_size_recommended(body, pattern);
  }
  /// The largest team that runs a reduction of `body` at full speed. It does not depend on the reducer.
  template <class Body, class R>
  int team_size_max(const Body& body, const R& /*reducer*/, ParallelReduceTag pattern) const {
    return team_size_max(body, pattern);
  }

  /// @cond
  const TeamShape& shape() const { return shape_; }

  /// Turns the back end's handle into the policy's.
  struct Handles {
    HEDDLE_FUNCTION static member_type of(const typename execution_space::team_member& team) {
      return member_type(team);
    }
  };
  static Handles handles() { return {}; }
  /// @endcond

 private:
  static void set(ScratchRequest& request, detail::TeamBytes amount) {
    request.per_team = detail::checked_scratch_size(amount.bytes);
  }
  static void set(ScratchRequest& request, detail::ThreadBytes amount) {
    request.per_thread = detail::checked_scratch_size(amount.bytes);
  }

  TeamShape shape_;
  int chunk_size_ = 1;
};

/// @cond
template <detail::Number League, class... Sizes>
TeamPolicy(League, Sizes...) -> TeamPolicy<>;
template <class... Sizes>
TeamPolicy(const DefaultExecutionSpace&, Sizes...) -> TeamPolicy<>;
template <detail::OtherSpace Space, class... Sizes>
TeamPolicy(const Space&, Sizes...) -> TeamPolicy<Space>;
/// @endcond

namespace detail {

template <class P>
concept TeamsPolicy = requires(const P& policy) { policy.shape().league_size; };

}  // namespace detail
}  // namespace heddle
