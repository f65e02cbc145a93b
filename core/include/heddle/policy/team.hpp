// A league of teams of threads, each thread with vector lanes.
#pragma once
#include <heddle/launch/team_member.hpp>
#include <heddle/policy/traits.hpp>

namespace heddle {

struct AUTO_t {
  HEDDLE_FUNCTION constexpr AUTO_t operator()() const { return {}; }
};
/// Leaves a team size or a vector length to the back end.
inline constexpr AUTO_t AUTO{};

struct ParallelForTag {};
struct ParallelReduceTag {};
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

template <detail::Number Bytes>
HEDDLE_FUNCTION detail::TeamBytes PerTeam(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}
template <detail::Number Bytes>
HEDDLE_FUNCTION detail::ThreadBytes PerThread(Bytes bytes) {
  return {static_cast<std::size_t>(bytes)};
}

/// `league_rank()` is an int unless the policy has a wider IndexType, which a league of 2^31 teams or more needs.
template <class... Properties>
class TeamPolicy : public detail::PolicyBase<int, Properties...> {
  using Base = detail::PolicyBase<int, Properties...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using execution_policy = TeamPolicy;
  using member_type =
      std::conditional_t<(sizeof(index_type) > sizeof(int)), WideTeamMember<typename execution_space::team_member>,
                         typename execution_space::team_member>;

  TeamPolicy() = default;
  /// The vector length is a hint: a back end may use fewer lanes.
  template <detail::Number League, detail::NumberOrAuto Threads, detail::NumberOrAuto Lanes = AUTO_t>
  TeamPolicy(const execution_space& space, League league_size, [[maybe_unused]] Threads team_size,
             [[maybe_unused]] Lanes vector_length = {})
      : Base(space), shape_(TeamShape::of_league(static_cast<Index>(league_size))) {
    if constexpr (detail::Number<Threads>) shape_.team_size = detail::checked_team_size(static_cast<Index>(team_size));
    if constexpr (detail::Number<Lanes>)
      shape_.vector_length = detail::checked_vector_length(static_cast<Index>(vector_length));
    shape_.dynamic = Base::is_dynamic;
  }
  template <detail::Number League, detail::NumberOrAuto Threads, detail::NumberOrAuto Lanes = AUTO_t>
  TeamPolicy(League league_size, Threads team_size, Lanes vector_length = {})
      : TeamPolicy(execution_space(), league_size, team_size, vector_length) {}

  template <class... Other>
    requires std::is_same_v<typename TeamPolicy<Other...>::execution_space, execution_space>
  TeamPolicy(const TeamPolicy<Other...>& other)
      : Base(other.space()), shape_(other.shape()), chunk_size_(other.chunk_size()) {
    shape_.dynamic = Base::is_dynamic;
  }

  index_type league_size() const { return static_cast<index_type>(shape_.league_size); }
  /// For AUTO it is 1 on a CPU, and -1 on a GPU, where the launch decides.
  int team_size() const {
    if (shape_.team_size != TeamShape::automatic) return shape_.team_size;
    return detail::runs_on_host<execution_space> ? 1 : -1;
  }
  int vector_length() const { return shape_.vector_length; }
  // Kokkos's names.
  int impl_vector_length() const { return vector_length(); }
  bool impl_auto_team_size() const { return shape_.team_size == TeamShape::automatic; }
  static int vector_length_max() { return execution_space().limits().max_vector_length; }

  /// Takes a PerTeam, a PerThread or both.
  template <class... Amounts>
  TeamPolicy& set_scratch_size(int level, Amounts... amounts) {
    (set(shape_.scratch[detail::checked_scratch_level(level)], amounts), ...);
    return *this;
  }
  std::size_t team_scratch_size(int level) const {
    return shape_.scratch[detail::checked_scratch_level(level)].per_team;
  }
  std::size_t thread_scratch_size(int level) const {
    return shape_.scratch[detail::checked_scratch_level(level)].per_thread;
  }
  /// For teams of `threads`, or by default of the policy's own size.
  std::size_t scratch_size(int level, int threads = -1) const {
    if (threads < 0) threads = heddle::max(shape_.team_size, 1);
    return team_scratch_size(level) + thread_scratch_size(level) * threads;
  }
  static int scratch_size_max(int level) {
    return static_cast<int>(execution_space().limits().max_scratch[detail::checked_scratch_level(level)]);
  }

  /// Accepted as a hint.
  TeamPolicy& set_chunk_size(int teams) {
    chunk_size_ = teams;
    return *this;
  }
  int chunk_size() const { return chunk_size_; }

  /// What AUTO would choose for this body.
  template <class Body, class Pattern>
  int team_size_recommended(const Body& body, Pattern pattern) const {
    return detail::team_sizes(*this, body, pattern).recommended;
  }
  /// The largest team that runs this body at full speed.
  template <class Body, class Pattern>
  int team_size_max(const Body& body, Pattern pattern) const {
    return detail::team_sizes(*this, body, pattern).largest;
  }

  template <class Body, class R>
  int team_size_recommended(const Body& body, const R& /*reducer*/, ParallelReduceTag pattern) const {
    return team_size_recommended(body, pattern);
  }
  template <class Body, class R>
  int team_size_max(const Body& body, const R& /*reducer*/, ParallelReduceTag pattern) const {
    return team_size_max(body, pattern);
  }

  const TeamShape& shape() const { return shape_; }

  /// Turns the back end's handle into the policy's.
  struct Handles {
    HEDDLE_FUNCTION static member_type of(const typename execution_space::team_member& team) {
      return member_type(team);
    }
  };
  static Handles handles() { return {}; }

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

template <detail::Number League, class... Sizes>
TeamPolicy(League, Sizes...) -> TeamPolicy<>;
template <class... Sizes>
TeamPolicy(const DefaultExecutionSpace&, Sizes...) -> TeamPolicy<>;
template <detail::OtherSpace Space, class... Sizes>
TeamPolicy(const Space&, Sizes...) -> TeamPolicy<Space>;

namespace detail {

template <class P>
concept TeamsPolicy = requires(const P& policy) { policy.shape().league_size; };

}  // namespace detail
}  // namespace heddle
