// The part of a team's handle that every back end shares.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/launch/reduction_tree.hpp>
#include <heddle/space/backend.hpp>

namespace heddle {

/// Who shares a nested loop or a collective.
enum class Across {
  threads,  ///< The team's threads.
  lanes,    ///< One thread's vector lanes.
  team      ///< Every lane of the team.
};

namespace detail {

/// The reducer of a result that names none.
template <class T>
struct Plus {
  using value_type = T;
  static constexpr bool any_order = std::is_integral_v<T> || AnyOrder<T>;
  static constexpr bool is_memberwise = true;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void init(T& value) const { value = T(); }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void join(T& into, const T& other) const { into += other; }
};

}  // namespace detail

/// The handle that a team's kernel gets, which is a TeamPolicy's `member_type`. Every back end's derives from this.
///
/// Beside the members here, every handle has:
/// - `team_rank()`, this thread's number in its team, from 0.
/// - `team_size()`, the number of threads in the team.
/// - `team_barrier()`, which waits for all of them.
///
/// Every thread of the team must call a barrier or a collective: `team_reduce`, `team_scan` or `team_broadcast`.
/// Collectives are safe back to back.
///
/// A back end's author passes the derived class as `Self`. It supplies the three calls above, `sync_lanes` and the
/// constant `interleaves`. For each Across it supplies `rank`, `size`, `reduce(value, reducer)`, the exclusive
/// `scan(value, reducer, total)` and `broadcast(value, root)`. One that interleaves also has `divided_by_size(count)`.
template <class Self, class Space>
class TeamMemberBase {
 public:
  using execution_space = Space;                           ///< The back end that runs the team.
  using scratch_memory_space = ScratchMemorySpace<Space>;  ///< The space of views in its scratch.

  /// This team's number in the league, from 0.
  HEDDLE_FUNCTION int league_rank() const { return static_cast<int>(league_rank_); }
  /// The number of teams in the league.
  HEDDLE_FUNCTION int league_size() const { return static_cast<int>(league_size_); }
  /// The team's number and the league's size, for a league that may outgrow an `int`.
  ///@{
  HEDDLE_FUNCTION Index wide_league_rank() const { return league_rank_; }
  HEDDLE_FUNCTION Index wide_league_size() const { return league_size_; }
  ///@}

  /// The scratch that the team shares at `level`, 0 or 1. Call it for each view, as the result refers to the level that
  /// was last asked for.
  HEDDLE_FUNCTION const scratch_memory_space& team_scratch(int level) const { return scratch_.of_team(level); }
  /// This thread's own scratch at `level`, 0 or 1. Call it for each view, as the result refers to the level that was
  /// last asked for.
  HEDDLE_FUNCTION const scratch_memory_space& thread_scratch(int level) const { return scratch_.of_thread(level); }
  /// The same as `team_scratch(0)`.
  HEDDLE_FUNCTION const scratch_memory_space& team_shmem() const { return scratch_.of_team(0); }

  /// Joins every thread's `value` with `reducer`, and leaves the result in each.
  template <class R>
  HEDDLE_FUNCTION void team_reduce(const R& reducer, typename R::value_type& value) const {
    self().template reduce<Across::threads>(value, reducer);
  }
  /// Joins the variables that the threads' reducers refer to, and leaves the result in each.
  template <class R>
  HEDDLE_FUNCTION void team_reduce(const R& reducer) const {
    team_reduce(reducer, reducer.reference());
  }

  /// The sum of `value` over the threads of lower rank. With `league_total`, the team's sum is added there atomically,
  /// and what it held before is added to every result.
  template <class T>
  HEDDLE_FUNCTION T team_scan(const T& value, T* league_total = nullptr) const {
    HEDDLE_OBSERVE(asks_for_rank());
    T before = value;
    T total;
    self().template scan<Across::threads>(before, detail::Plus<T>(), total);
    if (league_total == nullptr) return before;
    if (self().template rank<Across::team>() == 0) total = heddle::atomic_fetch_add(league_total, total);
    team_broadcast(total, 0);
    total += before;
    return total;
  }

  /// Sets every thread's `value` to that of the thread whose rank is `root`. A `root` outside the team is an error.
  template <class T>
  HEDDLE_FUNCTION void team_broadcast(T& value, int root) const {
    HEDDLE_REQUIRE(0 <= root && root < self().template size<Across::threads>(),
                   "team_broadcast's root is outside the team.",
                   detail::fail("team_broadcast's root %d is outside a team of %d.", root, self().team_size()));
    self().template broadcast<Across::threads>(value, root);
  }
  /// Calls `update(value)` on every thread, and then sets each `value` to that of the thread whose rank is `root`.
  template <class Update, class T>
  HEDDLE_FUNCTION void team_broadcast(const Update& update, T& value, int root) const {
    detail::call(update, value);
    team_broadcast(value, root);
  }

  /// @cond
  /// The `value` of one of this thread's vector lanes, in a kernel that knows how many there are. All must ask.
  template <int VectorLength, class T>
  HEDDLE_FUNCTION T read_lane(T value, int lane) const {
    self().template broadcast<Across::lanes>(value, lane);
    return value;
  }
  /// @endcond

 protected:
  /// A handle in team `league_rank` of `league_size`, with no scratch yet.
  HEDDLE_FUNCTION TeamMemberBase(Index league_rank, Index league_size)
      : league_rank_(league_rank), league_size_(league_size) {}

  /// Gives thread `team_rank` its scratch at `level`. `memory` is the whole team's, of `layout.bytes(team_size)` bytes.
  HEDDLE_FUNCTION void assign_scratch(int level, const ScratchLayout& layout, char* memory, int team_rank) {
    scratch_.assign(level, layout, memory, team_rank, self().template size<Across::threads>());
  }

 private:
  HEDDLE_FUNCTION const Self& self() const { return static_cast<const Self&>(*this); }

  Index league_rank_;
  Index league_size_;
  detail::TeamScratch<Space> scratch_;
};

/// The `member_type` of a TeamPolicy with a 64-bit IndexType, whose league may outgrow an `int`. It has all the members
/// of the back end's own handle: see TeamMemberBase.
template <class Member>
class WideTeamMember : public Member {
 public:
  /// @cond
  HEDDLE_FUNCTION explicit WideTeamMember(const Member& member) : Member(member) {}
  /// @endcond
  /// This team's number in the league, from 0.
  HEDDLE_FUNCTION Index league_rank() const { return this->wide_league_rank(); }
  /// The number of teams in the league.
  HEDDLE_FUNCTION Index league_size() const { return this->wide_league_size(); }
};

}  // namespace heddle
