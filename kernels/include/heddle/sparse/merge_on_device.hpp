// Merges the runs of each row on a GPU, where a team takes a row. Its columns are found in a hash table, and rows that
// overflow one are tried again with a larger. Their sums are then made a run at a time, in order.
#pragma once
#include <heddle/sparse/merge_on_host.hpp>

namespace heddle::sparse::detail {

inline int power_of_two_above(double number, int least, int most) {
  while (least < most && least < number) least *= 2;
  return least;
}

/// Some of the rows, or with a null `listed` all of them.
struct RowList {
  const Index* listed;
  Index count;

  HEDDLE_FUNCTION Index operator[](Index n) const { return listed == nullptr ? n : listed[n]; }
};

/// Where a kernel lists the rows that it leaves to the next. The first element counts them.
struct RowsLeft {
  Index* list;

  HEDDLE_FUNCTION void add(Index row) const { list[1 + heddle::atomic_fetch_inc(list)] = row; }
};

/// Counts the columns of each row that has at most 2^(bits - 1), or else lists them in order.
template <class Source, class Offset, class Column>
struct FindColumns {
  using Key = column_key<Column>;

  Source source;
  RowList rows;
  int bits;
  int lanes;        // That share a run.
  Key* far_tables;  // Null if they fit in scratch.
  Offset* offsets;
  Column* indices;  // Null to count.
  RowsLeft overflowed;

  HEDDLE_FUNCTION Index capacity() const { return Index{1} << (bits - 1); }
  /// The slots, the columns as they are found, and their number.
  HEDDLE_FUNCTION Index table_size() const { return 3 * capacity() + 1; }

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    Key* const slots = far_tables != nullptr
                           ? far_tables + team.league_rank() * table_size()
                           : static_cast<Key*>(team.team_scratch(0).get_shmem(table_size() * sizeof(Key)));
    Key *const found = slots + 2 * capacity(), *const count = found + capacity();
    for (Index n = team.league_rank(); n < rows.count; n += team.league_size()) {
      const Index row = rows[n];
      if (indices != nullptr && static_cast<Index>(offsets[row + 1] - offsets[row]) > capacity()) continue;
      for (Index slot = team.team_rank(); slot < 2 * capacity(); slot += team.team_size()) slots[slot] = -1;
      if (team.team_rank() == 0) *count = 0;
      team.team_barrier();
      insert_share(row, team.team_rank(), team.team_size(), slots, found, count);
      team.team_barrier();
      if (indices != nullptr)
        write_sorted(team, found, *count, indices + offsets[row]);
      else if (team.team_rank() == 0)
        *count > capacity() ? overflowed.add(row) : void(offsets[row] = static_cast<Offset>(*count));
      team.team_barrier();
    }
  }

  /// A thread stops at its first column too many, so the table never fills.
  HEDDLE_FORCEINLINE_FUNCTION void insert_share(Index row, int thread, int threads, Key* slots, Key* found,
                                                Key* count) const {
    const Interval runs = source.runs(row);
    for (Index k = runs.begin + thread / lanes; k < runs.end; k += threads / lanes) {
      const auto run = source.run(row, k);
      for (Index e = thread % lanes; e < run.length; e += lanes) {
        const auto column = static_cast<Key>(run.column(e));
        auto slot = static_cast<std::make_unsigned_t<Key>>(detail::first_slot_of(column, bits));
        Key held = 0;
        while ((held = heddle::atomic_compare_exchange(slots + slot, Key{-1}, column)) != -1 && held != column)
          slot = (slot + 1) & (2 * capacity() - 1);
        if (held == column) continue;
        const Key place = heddle::atomic_fetch_inc(count);
        if (place >= capacity()) return;
        found[place] = column;
      }
    }
  }

  template <class Team>
  HEDDLE_FORCEINLINE_FUNCTION static void write_sorted(const Team& team, Key* found, Key count, Column* to) {
    const bool is_long = count > 2048;
    if (is_long) heddle::sort_team(team, View<Key*, typename Team::execution_space, MemoryUnmanaged>(found, count));
    for (Key n = team.team_rank(); n < count; n += team.team_size()) {
      const Key column = found[n];
      Key rank = is_long ? n : 0;
      for (Key other = 0; other < (is_long ? 0 : count); ++other) rank += found[other] < column ? 1 : 0;
      to[rank] = static_cast<Column>(column);
    }
  }
};

/// No run may have a column twice, as the team's threads add its terms side by side.
template <class Source, class R>
struct SumColumns {
  using T = typename R::value_type;
  using Column = typename R::column_type;

  Source source;
  RowList rows;
  R result;
  T* values;
  int capacity;   // Of scratch. A longer row is summed in place.
  Index longest;  // A longer row is left to a larger team.
  RowsLeft too_long;
  Index* first_failure;

  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index row = rows[team.league_rank()], first = result.begin(row), length = result.end(row) - first;
    if (length > longest) return heddle::single(heddle::PerTeam(team), [&] { too_long.add(row); });
    if (length > capacity) return add_runs(team, row, result.indices + first, length, values + first);
    auto* const sums = static_cast<T*>(team.team_scratch(0).get_shmem_aligned(capacity * sizeof(T), alignof(T)));
    auto* const columns = static_cast<Column*>(team.team_scratch(0).get_shmem(capacity * sizeof(Column)));
    const auto each = heddle::TeamThreadRange(team, static_cast<int>(length));
    heddle::parallel_for(each, [&](int slot) { columns[slot] = result.indices[first + slot]; });
    add_runs(team, row, columns, static_cast<int>(length), sums);
    heddle::parallel_for(each, [&](int slot) { values[first + slot] = sums[slot]; });
  }

  template <class Team, class Count>
  HEDDLE_FORCEINLINE_FUNCTION void add_runs(const Team& team, Index row, const Column* columns, Count length,
                                            T* sums) const {
    for (Count n = team.team_rank(); n < length; n += team.team_size()) sums[n] = detail::empty_sum<T>();
    team.team_barrier();
    const Interval runs = source.runs(row);
    for (Index k = runs.begin; k < runs.end; ++k) {
      const auto run = source.run(row, k);
      for (Index e = team.team_rank(); e < run.length; e += team.team_size()) {
        const auto column = static_cast<Column>(run.column(e));
        const T term = run.term(e);
        Count place = 0;
        for (Count rest = length; rest > 1; rest -= rest / 2)
          place += columns[place + rest / 2] <= column ? rest / 2 : 0;
        if (place < length && columns[place] == column)
          sums[place] += term;
        else
          heddle::atomic_min(first_failure, row);
      }
      team.team_barrier();
    }
  }
};

template <class Queue, class Source, class R>
Index merge_into_on_device(std::string_view label, const Queue& queue, const Source& source, const R& result,
                           typename R::value_type* values) {
  using Step = SumColumns<Source, R>;
  constexpr Index longest = 1024;
  if (result.count == 0) return 0;
  const Workspace<Queue, Index> notes(queue, 2 + result.entries / longest);
  Index known[] = {result.count, 0};  // The first row that fails, and how many are too long.
  const View<Index*, HostSpace> on_host(known, 2);
  const View<Index*, Queue> on_device(notes.data(), 2);
  const auto launch = [&](RowList rows, int threads, int capacity, Index limit) {
    TeamPolicy<Queue, IndexType<Index>> teams(queue, rows.count, threads);
    teams.set_scratch_size(0, PerTeam(capacity * (sizeof(*values) + sizeof(*result.indices))));
    heddle::parallel_for(label, teams,
                         Step{source, rows, result, values, capacity, limit, {notes.data() + 1}, notes.data()});
    heddle::deep_copy(queue, on_host, on_device);
    queue.fence();
  };
  heddle::deep_copy(queue, on_device, on_host);
  const int lanes = detail::power_of_two_above(source.mean_length(), 1, 32);
  launch({nullptr, result.count}, lanes, detail::power_of_two_above(1.5 * result.mean_length(), 8, 16 * lanes),
         longest);
  if (known[1] != 0) launch({notes.data() + 2, known[1]}, 256, 0, INT64_MAX);
  return known[0];
}

/// Finds the pattern of the result.
template <class Queue, class Source, class T, class Offset, class Column>
void merge_columns_on_device(std::string_view label, const Queue& queue, const Source& source,
                             Builder<T, Queue, Offset, Column>& result) {
  using Step = FindColumns<Source, Offset, Column>;
  using Key = typename Step::Key;
  const auto launch = [&](Step step) {
    const Index bytes = step.table_size() * sizeof(Key);
    const bool is_far = bytes > 32768;
    const Index league = is_far ? heddle::clamp<Index>((Index{1} << 28) / bytes, 1, step.rows.count) : step.rows.count;
    const auto threads = static_cast<int>(heddle::clamp<Index>(step.capacity() / 8, 4, 512));
    const Workspace<Queue, Key> tables(queue, is_far ? league * step.table_size() : 0);
    step.far_tables = tables.data();
    step.lanes = detail::power_of_two_above(source.mean_length(), 1, threads);
    TeamPolicy<Queue, IndexType<Index>> teams(queue, league, threads);
    heddle::parallel_for(label, teams.set_scratch_size(0, PerTeam(is_far ? 0 : bytes)), step);
  };
  std::vector<Step> tiers;
  std::vector<View<Index*, Queue>> lists;
  const int capacity = detail::power_of_two_above(source.mean_runs() * source.mean_length(), 8, 128);
  int bits = heddle::bit_width(static_cast<unsigned>(capacity));
  for (RowList rows{nullptr, result.rows}; rows.count != 0; bits += 2) {
    const View<Index*, Queue> list =
        lists.emplace_back(lowered::uninitialised<Index>(queue, "rows left", rows.count + 1));
    heddle::deep_copy(queue, heddle::subview(list, 0), 0);
    launch(tiers.emplace_back(Step{source, rows, bits, 0, nullptr, result.offsets.data(), nullptr, {list.data()}}));
    rows = {list.data() + 1, operands::element_at(queue, list, 0)};
  }
  result.allocate(queue);
  for (Step& step : tiers) {
    step.indices = result.indices.data();
    if (step.indices != nullptr) launch(step);
  }
}

}  // namespace heddle::sparse::detail
