// The part of a team's handle that every back end shares.
#pragma once
#include <heddle/atomic/atomic.hpp>
#include <heddle/launch/reduction_tree.hpp>
#include <heddle/space/backend.hpp>

namespace heddle {

/// Who shares a nested loop or a collective: the team's threads, one thread's vector lanes, or every lane of the team.
enum class Across { threads, lanes, team };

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

/// `Self` supplies team_rank, team_size, team_barrier, `sync_lanes`, the constant `interleaves`, and for each Across:
/// `rank`, `size`, `reduce(value, reducer)`, the exclusive `scan(value, reducer, total)` and `broadcast(value, root)`.
/// One that interleaves also has `divided_by_size(count)`.
template <class Self, class Space>
class TeamMemberBase {
 public:
  using execution_space = Space;
  using scratch_memory_space = ScratchMemorySpace<Space>;

  HEDDLE_FUNCTION int league_rank() const { return static_cast<int>(league_rank_); }
  HEDDLE_FUNCTION int league_size() const { return static_cast<int>(league_size_); }
  HEDDLE_FUNCTION Index wide_league_rank() const { return league_rank_; }
  HEDDLE_FUNCTION Index wide_league_size() const { return league_size_; }

  HEDDLE_FUNCTION const scratch_memory_space& team_scratch(int level) const { return scratch_.of_team(level); }
  HEDDLE_FUNCTION const scratch_memory_space& thread_scratch(int level) const { return scratch_.of_thread(level); }
  HEDDLE_FUNCTION const scratch_memory_space& team_shmem() const { return scratch_.of_team(0); }

  /// Joins the threads' values; every thread gets the result.
  template <class R>
  HEDDLE_FUNCTION void team_reduce(const R& reducer, typename R::value_type& value) const {
    self().template reduce<Across::threads>(value, reducer);
  }
  template <class R>
  HEDDLE_FUNCTION void team_reduce(const R& reducer) const {
    team_reduce(reducer, reducer.reference());
  }

  /// The sum over lower ranks. With `league_total`, the team's sum is added there atomically, and what it held
  /// before is added to every result.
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

  template <class T>
  HEDDLE_FUNCTION void team_broadcast(T& value, int root) const {
    HEDDLE_REQUIRE(0 <= root && root < self().template size<Across::threads>(),
                   "team_broadcast's root is outside the team.",
                   detail::fail("team_broadcast's root %d is outside a team of %d.", root, self().team_size()));
    self().template broadcast<Across::threads>(value, root);
  }
  template <class Update, class T>
  HEDDLE_FUNCTION void team_broadcast(const Update& update, T& value, int root) const {
    detail::call(update, value);
    team_broadcast(value, root);
  }

 protected:
  HEDDLE_FUNCTION TeamMemberBase(Index league_rank, Index league_size)
      : league_rank_(league_rank), league_size_(league_size) {}

  HEDDLE_FUNCTION void assign_scratch(int level, const ScratchLayout& layout, char* memory, int team_rank) {
    scratch_.assign(level, layout, memory, team_rank, self().template size<Across::threads>());
  }

 private:
  HEDDLE_FUNCTION const Self& self() const { return static_cast<const Self&>(*this); }

  Index league_rank_;
  Index league_size_;
  detail::TeamScratch<Space> scratch_;
};

/// The handle of a TeamPolicy with a 64-bit IndexType, whose league may outgrow an int.
template <class Member>
class WideTeamMember : public Member {
 public:
  HEDDLE_FUNCTION explicit WideTeamMember(const Member& member) : Member(member) {}
  HEDDLE_FUNCTION Index league_rank() const { return this->wide_league_rank(); }
  HEDDLE_FUNCTION Index league_size() const { return this->wide_league_size(); }
};

}  // namespace heddle
