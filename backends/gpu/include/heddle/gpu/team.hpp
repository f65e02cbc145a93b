// A team's handle on a GPU, and the kernel that runs a league.
#pragma once
#include <heddle/gpu/launch.hpp>
#include <heddle/gpu/team_plan.hpp>
#include <heddle/gpu/wave.hpp>
#include <heddle/launch/team_member.hpp>

namespace heddle::gpu {

template <class Space>
class TeamMember : public TeamMemberBase<TeamMember<Space>, Space> {
 public:
  /// Neighbouring threads take neighbouring indices of a nested loop, so that their accesses coalesce.
  static constexpr bool interleaves = true;

  HEDDLE_FORCEINLINE_FUNCTION TeamMember(const TeamPlan& plan, Index league_rank, int team_in_block, int thread)
      : TeamMemberBase<TeamMember, Space>(league_rank, plan.league_size), plan_(plan), thread_(thread) {
    const std::size_t team_in_grid =
        static_cast<std::size_t>(vendor::block_index()) * plan.teams_per_block + team_in_block;
    char* const near = vendor::shared_memory() + plan.exchange_bytes + team_in_block * plan.scratch_bytes[0];
    char* const far = plan.far_scratch + team_in_grid * plan.scratch_bytes[1];
    this->assign_scratch(0, plan.scratch[0], near, rank<Across::threads>());
    this->assign_scratch(1, plan.scratch[1], far, rank<Across::threads>());
    HEDDLE_OBSERVE(team_begins(plan, league_rank, thread, near, far));
  }

  HEDDLE_FUNCTION int team_rank() const {
    HEDDLE_OBSERVE(asks_for_rank());
    return rank<Across::threads>();
  }
  HEDDLE_FUNCTION int team_size() const {
    HEDDLE_OBSERVE(asks_for_team_size());
    return size<Across::threads>();
  }

  HEDDLE_FUNCTION void team_barrier([[maybe_unused]] const char* file = __builtin_FILE(),
                                    [[maybe_unused]] int line = __builtin_LINE()) const {
    HEDDLE_OBSERVE(team_barrier_at(file, line));
    if (spans_waves<Across::team>())
      vendor::sync_block();
    else
      group<Across::team>().sync();
  }
  HEDDLE_FUNCTION void sync_lanes() const {
    if (plan_.vector_shift != 0) group<Across::lanes>().sync();
  }

  template <Across across>
  HEDDLE_FUNCTION int rank() const {
    return across == Across::team      ? thread_
           : across == Across::threads ? thread_ >> plan_.vector_shift
                                       : thread_ & (vector_length() - 1);
  }
  template <Across across>
  HEDDLE_FUNCTION int size() const {
    return across == Across::team ? plan_.team_threads : across == Across::threads ? plan_.team_size : vector_length();
  }
  /// `count / size<across>()`, with no division where the size is a power of two.
  template <Across across, class Unsigned>
  HEDDLE_FUNCTION Unsigned divided_by_size(Unsigned count) const {
    return across == Across::lanes ? count >> plan_.vector_shift : count / static_cast<Unsigned>(size<across>());
  }

  template <Across across, class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void reduce(T& value, const R& reducer) const {
    if constexpr (across == Across::lanes) {
      const WaveGroup lanes = group<across>();
      lanes.sync();
      lanes.reduce_for_all(value, reducer);
    } else {
      reduce_threads<across>(value, reducer);
    }
  }

  template <Across across, class T, class R>
  HEDDLE_FUNCTION void scan(T& value, const R& reducer, T& total) const {
    if (is_one_wave<across>()) {
      const WaveGroup wave = WaveGroup::whole_wave();
      wave.sync();
      total = wave.scan(value, reducer);
      return;
    }
    const WaveGroup mine = group<across>();
    mine.sync();
    total = mine.scan(value, reducer);
    if (!spans_waves<across>()) return;
    T earlier_waves = total;
    gather_waves(earlier_waves);
    if (thread_ < wave_count()) total = WaveGroup(0, wave_count()).scan(earlier_waves, reducer);
    exchange(earlier_waves, thread_ < wave_count() ? thread_ : nobody, wave_index());
    exchange(total, thread_ == 0 ? 0 : nobody, 0);
    reducer.join(earlier_waves, value);
    value = earlier_waves;
  }

  template <Across across, class T>
  HEDDLE_FUNCTION void broadcast(T& value, int root) const {
    if (spans_waves<across>()) return exchange(value, thread_ == root * stride<across>() ? 0 : nobody, 0);
    const WaveGroup mine = group<across>();
    mine.sync();
    value = mine.read(value, root * stride<across>());
  }

  /// With a constant mask this is one instruction for each word, where `broadcast` is a dozen.
  template <int VectorLength, class T>
  HEDDLE_FORCEINLINE_FUNCTION T read_lane(T value, int lane) const {
    const int first = vendor::thread_index() & (vendor::wave_width() - 1) & -VectorLength;
    Words<T> words(value);
    vendor::Lanes(first, VectorLength).shuffle(words.word, first + lane);
    words.store(value);
    return value;
  }

 private:
  static constexpr int nobody = -1;

  HEDDLE_FUNCTION int vector_length() const { return 1 << plan_.vector_shift; }
  HEDDLE_FUNCTION int wave_index() const { return static_cast<unsigned>(thread_) / vendor::wave_width(); }
  HEDDLE_FUNCTION int wave_count() const {
    return static_cast<unsigned>(plan_.team_threads - 1) / vendor::wave_width() + 1;
  }

  template <Across across>
  HEDDLE_FUNCTION bool spans_waves() const {
    return across != Across::lanes && plan_.exchange_bytes != 0;
  }
  /// The commonest group, whose collectives are spelt in constants so that their shuffles unroll.
  template <Across across>
  HEDDLE_FUNCTION bool is_one_wave() const {
    return size<across>() == vendor::wave_width() && stride<across>() == 1;
  }
  /// Across threads, a thread's first lane speaks for it.
  template <Across across>
  HEDDLE_FUNCTION int stride() const {
    return across == Across::threads ? vector_length() : 1;
  }

  /// Those who take part and are in this wave.
  template <Across across>
  HEDDLE_FORCEINLINE_FUNCTION WaveGroup group() const {
    const int width = vendor::wave_width();
    const int lane = vendor::lane_index();
    if (across == Across::lanes) return {lane & -vector_length(), vector_length()};
    const int position = thread_ & (width - 1);
    return {lane - position, heddle::min(width, plan_.team_threads - (thread_ - position)), stride<across>()};
  }

  template <Across across, class T, class R>
  HEDDLE_FORCEINLINE_FUNCTION void reduce_threads(T& value, const R& reducer) const {
    if (is_one_wave<across>()) {
      const WaveGroup wave = WaveGroup::whole_wave();
      wave.sync();
      wave.reduce(value, reducer);
      value = wave.read(value, 0);
      return;
    }
    const WaveGroup mine = group<across>();
    mine.sync();
    mine.reduce(value, reducer);
    if (!spans_waves<across>()) {
      value = mine.read(value, 0);
      return;
    }
    gather_waves(value);
    if (thread_ < wave_count()) WaveGroup(0, wave_count()).reduce(value, reducer);
    exchange(value, thread_ == 0 ? 0 : nobody, 0);
  }

  /// Gives thread w the value of wave w's first lane. The first wave is whole, and has a lane for every wave.
  template <class T>
  HEDDLE_FUNCTION void gather_waves(T& value) const {
    const bool leads_wave = (thread_ & (vendor::wave_width() - 1)) == 0;
    exchange(value, leads_wave ? wave_index() : nobody, thread_ < wave_count() ? thread_ : nobody);
  }

  /// The whole team moves values through shared memory, a slot's worth at a time. The leading barrier makes
  /// collectives safe back to back.
  template <class T>
  HEDDLE_FUNCTION static void exchange(T& value, int write_slot, int read_slot) {
    constexpr int slot = TeamPlan::slot_words;
    auto* const slots = reinterpret_cast<unsigned*>(vendor::shared_memory());
    Words<T> words(value);
    for (int first = 0; first < Words<T>::count; first += slot) {
      const int count = heddle::min(int{slot}, Words<T>::count - first);
      vendor::sync_block();
      if (write_slot != nobody)
        for (int w = 0; w < count; ++w) slots[write_slot * slot + w] = words.word[first + w];
      vendor::sync_block();
      if (read_slot != nobody)
        for (int w = 0; w < count; ++w) words.word[first + w] = slots[read_slot * slot + w];
    }
    words.store(value);
  }

  const TeamPlan& plan_;
  int thread_;  // Within the team, counting vector lanes.
};

template <class Space>
struct League {
  /// Counting teams in 32 bits leaves the body more registers.
  static constexpr Index most_teams = Index{1} << 31;

  TeamPlan plan;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    const int team_in_block = vendor::thread_index() >> plan.team_shift;
    const int thread = vendor::thread_index() - (team_in_block << plan.team_shift);
    if (thread >= plan.team_threads) return;
    const auto teams = static_cast<unsigned>(plan.last - plan.first);
    HEDDLE_UNROLL(1)
    for (unsigned team = vendor::block_index() * plan.teams_per_block + team_in_block; team < teams;
         team += vendor::block_count() * plan.teams_per_block) {
      const TeamMember<Space> member(plan, plan.first + team, team_in_block, thread);
      body(member);
      HEDDLE_OBSERVE(end_body());
      // The next team gets the same scratch.
      if ((plan.scratch_bytes[0] | plan.scratch_bytes[1]) != 0) member.team_barrier();
    }
  }
};

/// A block for each team. With no loop around the body, the compiler spends its registers on the body's loads.
template <class Space>
struct BlockTeams {
  TeamPlan plan;

  template <class Body>
  HEDDLE_DEVICE void operator()(const Body& body) const {
    const TeamMember<Space> member(plan, plan.first + vendor::block_index(), 0, vendor::thread_index());
    body(member);
    HEDDLE_OBSERVE(end_body());
  }
};

template <class Space, class Body>
using LeagueKernel = Kernel<BoundsOf<Body>::max_threads == 0 ? vendor::unbounded : BoundsOf<Body>::max_threads,
                            BoundsOf<Body>::min_blocks, League<Space>, Body>;

/// A second build of the kernel is for one block of the largest size on a processor. It serves a body that needs too
/// many registers for its team size, by spilling some, and a league too small to hide latency, by using more.
template <class Space, class Body>
void launch_teams(const Queue& queue, const TeamShape& shape, const Body& body) {
  using Fast = LeagueKernel<Space, Body>;
  using Large = Kernel<max_team_size, 1, League<Space>, Body>;
  if (shape.last - shape.first > League<Space>::most_teams) {
    TeamShape low = shape, high = shape;
    low.last = high.first = shape.first + (shape.last - shape.first) / 2;
    gpu::launch_teams<Space>(queue, low, body);
    return gpu::launch_teams<Space>(queue, high, body);
  }
  const Properties& device = queue.properties();
  const KernelLimits& limits = Fast::limits(queue);
  League<Space> league{TeamPlan(device, shape, limits)};
  const Workspace<Queue, char> far_scratch(queue, static_cast<Index>(league.plan.far_scratch_bytes()));
  league.plan.far_scratch = far_scratch.data();
  if (!league.plan.wants_large_kernel(device, limits)) return Fast::launch(queue, league.plan.grid, league, body);
  Large::limits(queue);
  Large::launch(queue, league.plan.grid, league, body);
}

/// For a policy whose team size is fixed at compile time, and that has no level-1 scratch.
template <class Space, class Body>
  requires BoundsOf<Body>::is_team_size
void launch_teams(const Queue& queue, const TeamShape& shape, const Body& body) {
  using Exact = Kernel<BoundsOf<Body>::max_threads, BoundsOf<Body>::min_blocks, BlockTeams<Space>, Body>;
  for (BlockTeams<Space> teams{TeamPlan(queue.properties(), shape, Exact::limits(queue))};
       teams.plan.first < shape.last; teams.plan.first += Grid::most_blocks) {
    const Index blocks = heddle::min(shape.last - teams.plan.first, Index{Grid::most_blocks});
    Exact::launch(
        queue,
        {static_cast<int>(blocks), teams.plan.team_threads, teams.plan.exchange_bytes + teams.plan.scratch_bytes[0]},
        teams, body);
  }
}

}  // namespace heddle::gpu
