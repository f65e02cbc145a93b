// Teams on CPU threads. A team never leaves its thread, and its vector lanes are the compiler's business.
#pragma once
#include <heddle/host/fibres.hpp>
#include <heddle/host/partition.hpp>
#include <heddle/launch/team_member.hpp>

namespace heddle::host {

/// One member's place in a run of consecutive teams.
struct MemberContext {
  detail::Interval league_ranks;
  Index league_size;
  int team_rank;
  int team_size;
  Fibres* fibres;  // Null in a team of one.
  ScratchLayout scratch_layout[scratch_levels];
  char* scratch[scratch_levels];
  const void* results;  // Where a reduction's teams leave theirs.
};

template <class Space>
class TeamMember : public TeamMemberBase<TeamMember<Space>, Space> {
 public:
  /// Each thread takes a contiguous block of a nested loop.
  static constexpr bool interleaves = false;

  TeamMember(const MemberContext& context, Index league_rank)
      : TeamMemberBase<TeamMember, Space>(league_rank, context.league_size),
        rank_(context.team_rank),
        size_(context.team_size),
        fibres_(context.fibres) {
    for (int level = 0; level < scratch_levels; ++level)
      this->assign_scratch(level, context.scratch_layout[level], context.scratch[level], rank_);
  }

  HEDDLE_FUNCTION int team_rank() const { return rank_; }
  HEDDLE_FUNCTION int team_size() const { return size_; }
  HEDDLE_FUNCTION void team_barrier() const { HEDDLE_ON_HOST(if (size_ > 1) fibres_->barrier();) }
  HEDDLE_FUNCTION void sync_lanes() const {}

  template <Across across>
  HEDDLE_FUNCTION int rank() const {
    return across == Across::lanes ? 0 : rank_;
  }
  template <Across across>
  HEDDLE_FUNCTION int size() const {
    return across == Across::lanes ? 1 : size_;
  }

  template <Across across, class T, class R>
  HEDDLE_FUNCTION void reduce([[maybe_unused]] T& value, [[maybe_unused]] const R& reducer) const {
    HEDDLE_ON_HOST(if (size<across>() > 1) value = reduce_team(value, reducer);)
  }
  template <Across across, class T, class R>
  HEDDLE_FUNCTION void scan(T& value, const R& reducer, T& total) const {
    Scanned<T> scanned{detail::identity(reducer), value};
    HEDDLE_ON_HOST(if (size<across>() > 1) scanned = scan_team(value, reducer);)
    value = scanned.before;
    total = scanned.total;
  }
  template <Across across, class T>
  HEDDLE_FUNCTION void broadcast([[maybe_unused]] T& value, [[maybe_unused]] int root) const {
    HEDDLE_ON_HOST(if (size<across>() > 1) value = broadcast_team(value, root);)
  }

 private:
  template <class T>
  struct Scanned {
    T before, total;
  };

  /// Rank 0 runs `work(value_of)` on every member's copy of `mine`, while the others wait.
  template <class T, class Work>
  T collective(T mine, const Work& work) const {
    if (void* const* offered = fibres_->meet(&mine))
      work([offered](int rank) -> T& { return *static_cast<T*>(offered[rank]); });
    return mine;
  }

  template <class T, class R>
  T reduce_team(const T& value, const R& reducer) const {
    return collective(value, [&reducer, members = size_](const auto& value_of) {
      for (int distance = 1; distance < members; distance *= 2)
        for (int rank = 0; rank + distance < members; rank += 2 * distance)
          reducer.join(value_of(rank), value_of(rank + distance));
      for (int rank = 1; rank < members; ++rank) value_of(rank) = value_of(0);
    });
  }

  template <class T, class R>
  Scanned<T> scan_team(const T& value, const R& reducer) const {
    return collective(Scanned<T>{value, value}, [&reducer, members = size_](const auto& value_of) {
      T running = detail::identity(reducer);
      for (int rank = 0; rank < members; ++rank) {
        value_of(rank).before = running;
        reducer.join(running, value_of(rank).total);
      }
      for (int rank = 0; rank < members; ++rank) value_of(rank).total = running;
    });
  }

  template <class T>
  T broadcast_team(const T& value, int root) const {
    return collective(value, [root, members = size_](const auto& value_of) {
      for (int rank = 0; rank < members; ++rank) value_of(rank) = value_of(root);
    });
  }

  int rank_;
  int size_;
  Fibres* fibres_;
};

/// Runs a member's part of some teams. It alone knows the body's type.
using MemberLoop = void (*)(const void* body, const MemberContext& context);

/// Runs teams on the calling thread, in scratch that it keeps from one to the next.
class TeamRunner {
 public:
  TeamRunner(const TeamShape& shape, MemberLoop loop);

  void run(const void* body, detail::Interval teams, const void* results = nullptr);

 private:
  struct Scratch {
    char* data = nullptr;
    std::size_t bytes = 0;

    Scratch() = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();
  };

  MemberLoop loop_;
  MemberContext context_{};
  Scratch scratch_[scratch_levels];
};

/// The job of a team launch.
struct League {
  static constexpr bool erases_body = true;

  const TeamShape& shape;
  MemberLoop loop;
  Partition ranks;

  void run(const void* body, Worker worker) const;
};

template <class Space, class Body>
void member_loop(const void* __restrict body, const MemberContext& __restrict context) {
  const Held<Body> held = *static_cast<const Body*>(body);
  for (Index rank = context.league_ranks.begin; rank < context.league_ranks.end; ++rank) {
    const TeamMember<Space> member(context, rank);
    held(member);
  }
}

/// Runs the teams of `Space` on `queue`'s threads. AUTO means one thread, so results never depend on their number.
template <class Space, class Queue, class Body>
void launch_teams(const Queue& queue, const TeamShape& shape, const Body& body) {
  const Index teams = shape.last - shape.first;
  const int workers = host::workers_for(queue, teams);
  const PartitionPlan plan(teams, workers, shape.dynamic);
  queue.fork(workers, Task::of(League{shape, &member_loop<Space, Body>, plan.partition()}, body));
}

}  // namespace heddle::host
