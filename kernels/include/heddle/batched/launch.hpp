// Runs a routine on every problem of a batch: by a thread each on a CPU, and on a GPU by a small team, in scratch.
#pragma once
#include <heddle/batched/group.hpp>
#include <heddle/operands/tuning.hpp>

namespace heddle::batched::detail {

using operands::ceil_div, operands::runs_on_host;

/// One problem's operand, with as much of a view's interface as the routines use.
template <class T, class Stride = Index>
struct Small {
  using non_const_value_type = std::remove_const_t<T>;
  static constexpr int rank = 2;

  T* data;
  int rows;
  int columns;
  Stride row_stride;
  Stride column_stride;

  HEDDLE_FORCEINLINE_FUNCTION T& operator()(int row, int column = 0) const {
    return data[row * row_stride + column * column_stride];
  }
  HEDDLE_FORCEINLINE_FUNCTION int extent_int(int r) const { return r == 0 ? rows : columns; }
};

/// An operand of every problem.
template <class T>
struct Batch {
  Small<T> first;
  Index stride;

  HEDDLE_FORCEINLINE_FUNCTION Small<T> operator[](Index problem) const {
    return {first.data + problem * stride, first.rows, first.columns, first.row_stride, first.column_stride};
  }
  Batch transposed() const {
    return {{first.data, first.columns, first.rows, first.column_stride, first.row_stride}, stride};
  }
  /// Whether an element is nearer to that of the next problem than to its own neighbours.
  bool is_interleaved() const { return stride < first.row_stride; }

  /// In scratch a column's length is odd, which spreads a row over the banks.
  HEDDLE_FUNCTION int pitch() const { return first.rows | 1; }
  HEDDLE_FUNCTION std::size_t scratch_bytes() const {
    return heddle::detail::align_up(sizeof(T) * pitch() * first.columns, 16);
  }
};

/// An operand of one problem, copied to scratch.
template <class T>
class Staged {
 public:
  using Copy = Small<std::remove_const_t<T>, int>;

  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION Staged(const Team& team, const Batch<T>& batch)
      : home_(batch[team.league_rank()]),
        copy_{static_cast<std::remove_const_t<T>*>(team.team_scratch(0).get_shmem_aligned(batch.scratch_bytes(), 16)),
              home_.rows, home_.columns, 1, batch.pitch()} {
    for_each(team, [](auto& there, auto& here) { here = there; });
  }

  HEDDLE_FORCEINLINE_FUNCTION const Copy& copy() const { return copy_; }

  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION void write_back([[maybe_unused]] const Team& team) const {
    if constexpr (!std::is_const_v<T>) for_each(team, [](auto& there, auto& here) { there = here; });
  }

 private:
  /// Neighbouring threads take neighbouring elements of the original.
  template <class Team, class Move>
  HEDDLE_FORCEINLINE_FUNCTION void for_each(const Team& team, const Move& move) const {
    const bool down = home_.columns == 1 || home_.row_stride <= home_.column_stride;
    const int lines = down ? home_.columns : home_.rows;
    const Index far_there = down ? home_.column_stride : home_.row_stride;
    const int far_here = down ? copy_.column_stride : 1;
    detail::share(team, 0, down ? home_.rows : home_.columns, [&](int place) {
      T* const there = down ? &home_(place, 0) : &home_(0, place);
      auto* const here = down ? &copy_(place, 0) : &copy_(0, place);
      HEDDLE_UNROLL(8)
      for (int line = 0; line < lines; ++line) move(there[line * far_there], here[line * far_here]);
    });
  }

  Small<T> home_;
  Copy copy_;
};

/// `Routine` is called with a group and the operands, and returns a Status.
template <class Routine, class... T>
struct EachProblem {
  Routine routine;
  heddle::detail::Tuple<Batch<T>...> operands;
  Batch<Status> statuses;  // Null if the routine cannot fail.

  HEDDLE_CALLS_USER_CODE
  template <class ThreadGroup, std::size_t... P>
  HEDDLE_FORCEINLINE_FUNCTION void in_place(const ThreadGroup& thread_group, Index problem,
                                            std::index_sequence<P...> /*each*/) const {
    keep(thread_group, problem, routine(thread_group, heddle::detail::item_at<P>(operands)[problem]...));
  }

  template <class Team, std::size_t... P>
  HEDDLE_FORCEINLINE_FUNCTION void in_scratch(const Team& team, std::index_sequence<P...> /*each*/) const {
    const heddle::detail::Tuple<Staged<T>...> staged{{Staged<T>(team, heddle::detail::item_at<P>(operands))}...};
    team.team_barrier();
    keep(team, team.league_rank(), routine(team, heddle::detail::item_at<P>(staged).copy()...));
    team.team_barrier();
    (heddle::detail::item_at<P>(staged).write_back(team), ...);
  }

  template <class ThreadGroup>
  HEDDLE_FORCEINLINE_FUNCTION void keep(const ThreadGroup& thread_group, Index problem, Status status) const {
    if (statuses.first.data != nullptr)
      detail::share(thread_group, 0, 1, [&](int /*only*/) { statuses[problem](0) = status; });
  }
};

template <class Each, std::size_t Count>
struct ByThreads {
  Each each;

  HEDDLE_FUNCTION void operator()(Index problem) const {
    each.in_place(Thread(), problem, std::make_index_sequence<Count>());
  }
};

template <class Each, std::size_t Count, bool UsesScratch>
struct ByTeams {
  Each each;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    if constexpr (UsesScratch)
      each.in_scratch(team, std::make_index_sequence<Count>());
    else
      each.in_place(team, team.league_rank(), std::make_index_sequence<Count>());
  }
};

/// `IsSerial` is for a routine that a team could not share.
template <bool IsSerial = false, class Queue, class Routine, class First, class... T>
void for_each_problem(std::string_view label, const Queue& queue, Index count, const Routine& routine,
                      const Batch<Status>& statuses, const Batch<First>& first, const Batch<T>&... others) {
  using Each = EachProblem<Routine, First, T...>;
  constexpr std::size_t operand_count = 1 + sizeof...(T);
  const Each each{routine, {{first}, {others}...}, statuses};
  if constexpr (runs_on_host<Queue> || IsSerial) {
    heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, count), ByThreads<Each, operand_count>{each});
  } else {
    constexpr int rows_per_thread = operands::gpu_tuning.batched.rows_per_thread;
    int team_size = 2;
    while (rows_per_thread * team_size < heddle::min(first.first.rows, 256)) team_size *= 2;
    TeamPolicy<Queue, IndexType<Index>> teams(queue, count, team_size);
    const std::size_t bytes = (first.scratch_bytes() + ... + others.scratch_bytes());
    constexpr std::size_t fits_any_gpu = 40 << 10;
    if (bytes > fits_any_gpu) return heddle::parallel_for(label, teams, ByTeams<Each, operand_count, false>{each});
    heddle::parallel_for(label, teams.set_scratch_size(0, PerTeam(bytes)), ByTeams<Each, operand_count, true>{each});
  }
}

}  // namespace heddle::batched::detail
