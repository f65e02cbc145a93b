// Sums each row of a table of terms, which is what gemv, the multi-vector reductions and the end of a split gemm do.
// The table is read once, along whichever way is contiguous. It is cut into slabs of columns, for parallelism and to
// keep each chain of additions short, and the slabs' sums are a smaller table. The cuts depend on the shape alone.
//
// A Term has `at<unit>(row, column)`, `has(unit)` and `runs_down()`, as a Matrix has.
#pragma once
#include <heddle/blas/detail/problems.hpp>
#include <heddle/parallel/for.hpp>
#include <heddle/parallel/nested.hpp>

namespace heddle::blas::detail {

template <class T>
struct Elements {
  Matrix<const T> table;

  bool has(Unit unit) const { return table.has(unit); }
  bool runs_down() const { return table.runs_down(); }
  template <Unit unit>
  HEDDLE_FORCEINLINE_FUNCTION T at(Index row, Index column) const {
    return table.template read<unit>(row, column);
  }
};

/// y = alpha * sums + beta * y, with the sums dealt to y column by column.
template <class Y, class T = widened<Y>>
struct SumsInto {
  Matrix<Y> y;
  T alpha = T(1);
  T beta = T();

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FORCEINLINE_FUNCTION void store(Index index, const T& sum) const {
    Y& target = y.columns == 1 ? y(index) : y(index % y.rows, index / y.rows);
    if (alpha == T(1) && beta == T())
      target = sum;
    else
      detail::update(target, alpha, sum, beta);
  }
};

/// A term that is seldom summed gets only the general loops, which saves compiling the others.
template <class Term>
concept Rare = Term::is_rare;

inline constexpr int group_rows = 4;

template <class Term, class Y>
struct Slabs {
  Term term;
  Index rows;
  Index columns;
  Band band;
  Index count = 1;
  Index width = 0;
  SumsInto<Y> sums;  // Slab after slab.

  /// A CPU takes a triangle's tasks from each end in turn, so that its threads have equal shares.
  HEDDLE_FUNCTION Index task_at(Index index, Index tasks) const {
    return (band.lowest == -Band::far) == (band.highest == Band::far) ? index
           : index % 2 == 0                                           ? index / 2
                                                                      : tasks - 1 - index / 2;
  }

  /// The columns of a slab that the rows [top, bottom] have any part in.
  HEDDLE_FUNCTION heddle::detail::Interval columns_of(Index slab, Index top, Index bottom) const {
    return {heddle::max(slab * width, top + band.lowest),
            heddle::min(heddle::min(slab * width + width, columns), bottom + band.highest + 1)};
  }
};

/// For a GPU where rows are contiguous.
template <class Term, class Y>
struct TeamPerRow {
  Slabs<Term, Y> slabs;

  HEDDLE_CALLS_USER_CODE
  template <class Team>
  HEDDLE_FUNCTION void operator()(const Team& team) const {
    const Index slab = slabs.count == 1 ? 0 : team.league_rank() / slabs.rows;
    const Index row = team.league_rank() - slab * slabs.rows;
    const heddle::detail::Interval columns = slabs.columns_of(slab, row, row);
    widened<Y> sum{};
    heddle::parallel_reduce(
        heddle::TeamThreadRange(team, static_cast<int>(heddle::max<Index>(columns.end - columns.begin, 0))),
        [&](int k, widened<Y>& partial) { partial += slabs.term.template at<Unit::none>(row, columns.begin + k); },
        sum);
    heddle::single(heddle::PerTeam(team), [&] { slabs.sums.store(team.league_rank(), sum); });
  }
};

/// For a CPU where rows are contiguous. A thread reads a few at once, as one stream alone leaves memory idle.
template <class Term, class Y, class T = widened<Y>>
struct ThreadPerGroup {
  static constexpr int lanes = sizeof(T) == 4 ? 16 : sizeof(T) == 8 ? 8 : 4;

  Slabs<Term, Y> slabs;
  Index groups;  // In a slab.

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index turn) const {
    const Index index = slabs.task_at(turn, slabs.count * groups);
    const Index slab = slabs.count == 1 ? 0 : index / groups;
    const Index top = (index - slab * groups) * group_rows;
    // A group that is short repeats its last row.
    Index rows[group_rows];
    for (int r = 0; r < group_rows; ++r) rows[r] = heddle::min(top + r, slabs.rows - 1);

    const heddle::detail::Interval common = slabs.columns_of(slab, rows[group_rows - 1], top);
    T sums[group_rows][lanes] = {};
    Index stop = common.begin;
    for (; stop + lanes <= common.end; stop += lanes)
      add_step(std::make_index_sequence<group_rows>(), rows, stop, sums);

    for (auto& row_sums : sums) heddle::detail::halve<lanes / 2>(heddle::detail::Plus<T>(), row_sums);
    const T totals[group_rows] = {sums[0][0], sums[1][0], sums[2][0], sums[3][0]};
    for (int r = 0; r < group_rows && top + r < slabs.rows; ++r) {
      const heddle::detail::Interval own = slabs.columns_of(slab, top + r, top + r);
      slabs.sums.store(
          slab * slabs.rows + top + r,
          totals[r] + add(top + r, own.begin, heddle::min(common.begin, own.end)) + add(top + r, stop, own.end));
    }
  }

  HEDDLE_CALLS_USER_CODE
  template <std::size_t... R>
  HEDDLE_FORCEINLINE_FUNCTION void add_step(std::index_sequence<R...> /*each*/, const Index* rows, Index column,
                                            T (*sums)[lanes]) const {
    for (int lane = 0; lane < lanes; ++lane)
      ((sums[R][lane] += slabs.term.template at<Unit::along>(rows[R], column + lane)), ...);
  }

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION T add(Index row, Index column, Index stop) const {
    T sum{};
    for (; column < stop; ++column) sum += slabs.term.template at<Unit::none>(row, column);
    return sum;
  }
};

/// For a GPU where columns are contiguous, and for short rows. Here a slab is every so-manyth column, so that even a
/// few rows make a long contiguous read.
template <class Term, class Y, bool Interleaves>
struct ThreadPerRow {
  Slabs<Term, Y> slabs;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index index) const {
    constexpr int chains = Interleaves ? 8 : 4;
    const Index slab = slabs.count == 1 ? 0 : index / slabs.rows;
    const Index row = index - slab * slabs.rows;
    const Index step = Interleaves ? slabs.count : 1;
    const heddle::detail::Interval columns = slabs.columns_of(Interleaves ? 0 : slab, row, row);
    Index column = columns.begin + (Interleaves ? slab : 0);
    widened<Y> sums[chains] = {};
    for (; column + (chains - 1) * step < columns.end; column += chains * step)
      for (int k = 0; k < chains; ++k) sums[k] += slabs.term.template at<Unit::none>(row, column + k * step);
    for (; column < columns.end; column += step) sums[0] += slabs.term.template at<Unit::none>(row, column);
    for (int k = 1; k < chains; ++k) sums[0] += sums[k];
    slabs.sums.store(index, sums[0]);
  }
};

/// For a CPU where columns are contiguous: a thread keeps the sums of many rows, and adds several columns at a time.
template <class Term, class Y, class T = widened<Y>>
struct ThreadPerBlock {
  static constexpr Index most_rows = heddle::max<Index>(16384 / sizeof(T), 1);

  Slabs<Term, Y> slabs;
  Index blocks;  // In a slab.

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index turn) const {
    constexpr int together = 8;
    const Index index = slabs.task_at(turn, slabs.count * blocks);
    const Index slab = index / blocks;
    const auto [top, bottom] = heddle::detail::share_of(slabs.rows, index % blocks, blocks);
    T sums[most_rows];
    for (Index row = top; row < bottom; ++row) sums[row - top] = T();
    const heddle::detail::Interval columns = slabs.columns_of(slab, top, bottom - 1);
    for (Index column = columns.begin; column < columns.end; column += together) {
      const Index count = heddle::min<Index>(together, columns.end - column);
      // The rows that have all these columns, and then for each column those above and below.
      const Index first = heddle::clamp(column + together - 1 - slabs.band.highest, top, bottom);
      const Index stop = count < together ? first : heddle::clamp(column + 1 - slabs.band.lowest, first, bottom);
      add<together>(first, stop, column, sums + (first - top));
      if (first == top && stop == bottom) continue;
      for (Index one = column; one < column + count; ++one) {
        const Index highest = heddle::clamp(one - slabs.band.highest, top, bottom);
        const Index lowest = heddle::clamp(one + 1 - slabs.band.lowest, top, bottom);
        add<1>(highest, heddle::min(first, lowest), one, sums + (highest - top));
        add<1>(heddle::max(stop, highest), lowest, one, sums + (heddle::max(stop, highest) - top));
      }
    }
    for (Index row = top; row < bottom; ++row) slabs.sums.store(slab * slabs.rows + row, sums[row - top]);
  }

  HEDDLE_CALLS_USER_CODE
  template <int Count>
  HEDDLE_FUNCTION void add(Index first, Index stop, Index column, T* __restrict sums) const {
    for (Index row = first; row < stop; ++row) {
      T sum = slabs.term.template at<Unit::down>(row, column);
      for (int k = 1; k < Count; ++k) sum += slabs.term.template at<Unit::down>(row, column + k);
      sums[row - first] += sum;
    }
  }
};

enum class SumBy { team, group, thread, block };

struct RowSumPlan {
  SumBy by;
  Index pieces;  // Of a slab.
  Index slabs;
  int team_size = 1;
};

struct TableShape {
  Index rows;
  Index columns;
  bool runs_down;
  bool is_contiguous;  // The way it runs.
};

RowSumPlan plan_row_sums_on_cpu(const TableShape& table, Index most_block_rows);
RowSumPlan plan_row_sums_on_gpu(const TableShape& table);
/// One slab, as each row has only `width` terms.
RowSumPlan plan_banded_row_sums(const TableShape& table, Index width, bool on_cpu, Index most_block_rows);

template <class Queue, class Term, class Y>
void sum_rows(std::string_view label, const Queue& whole_queue, const Term& term, Index rows, Index columns,
              const SumsInto<Y>& sums, Band band = {}) {
  using T = widened<Y>;
  if (rows == 0) return;
  constexpr bool on_cpu = runs_on_host<Queue>;
  const Index width = heddle::min(columns, band.highest - band.lowest + 1);
  const Queue queue = detail::sized_for(whole_queue, rows * width);
  const TableShape table{rows, columns, term.runs_down(),
                         !Rare<Term> && term.has(term.runs_down() ? Unit::down : Unit::along)};
  constexpr Index block_rows = ThreadPerBlock<Term, Y>::most_rows;
  const RowSumPlan plan = band.is_narrow() ? detail::plan_banded_row_sums(table, width, on_cpu, block_rows)
                          : on_cpu         ? detail::plan_row_sums_on_cpu(table, block_rows)
                                           : detail::plan_row_sums_on_gpu(table);

  const Workspace<Queue, T> slab_sums(queue, plan.slabs == 1 ? 0 : plan.slabs * rows);
  const auto run = [&]<class Out>(const SumsInto<Out>& out) {
    Slabs<Term, Out> slabs{term, rows, columns, band, plan.slabs, ceil_div(columns, plan.slabs), out};
    // Without a bound, nvcc saves registers by waiting for each load before it starts the next.
    using Bounds = LaunchBounds<256, 4>;
    const RangePolicy<Queue, Bounds> range(queue, 0, plan.slabs * plan.pieces);
    if (plan.by == SumBy::thread) {
      if (!on_cpu) slabs.width = columns;
      heddle::parallel_for(label, range, ThreadPerRow<Term, Out, !on_cpu>{slabs});
    } else if constexpr (!on_cpu) {
      heddle::parallel_for(label, TeamPolicy<Queue, IndexType<Index>, Bounds>(queue, plan.slabs * rows, plan.team_size),
                           TeamPerRow<Term, Out>{slabs});
    } else if constexpr (!Rare<Term>) {
      if (plan.by == SumBy::group)
        return heddle::parallel_for(label, range, ThreadPerGroup<Term, Out>{slabs, plan.pieces});
      heddle::parallel_for(label, range, ThreadPerBlock<Term, Out>{slabs, plan.pieces});
    }
  };
  if (plan.slabs == 1) return run(sums);
  const auto smaller = Matrix<T>::packed(slab_sums.data(), rows, plan.slabs);
  run(SumsInto<T>{Matrix<T>::packed(smaller.data, smaller.size())});
  detail::sum_rows(label, queue, Elements<T>{smaller.input()}, rows, plan.slabs, sums);
}

}  // namespace heddle::blas::detail
