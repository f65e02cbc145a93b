#include <heddle/blas/detail/row_sums.hpp>
#include <heddle/operands/tuning.hpp>

#include <algorithm>
#include <bit>

namespace heddle::blas::detail {
namespace {

/// `wanted` slabs, as far as that leaves each between `narrowest` and `widest` columns.
Index slab_count(Index columns, Index wanted, Index narrowest, Index widest) {
  return std::max({Index{1}, std::min(wanted, columns / narrowest), ceil_div(columns, widest)});
}

}  // namespace

RowSumPlan plan_row_sums_on_cpu(const TableShape& table, Index most_block_rows) {
  constexpr Index wanted_tasks = 64;
  const auto [rows, columns, runs_down, is_contiguous] = table;
  if (is_contiguous && runs_down && rows >= 8) {
    const Index blocks = ceil_div(rows, most_block_rows);
    // An even number of tasks where there are few, as the threads are likely to be.
    const Index slabs = slab_count(columns, wanted_tasks / blocks, 64, 2048);
    return {SumBy::block, blocks, slabs + (slabs > 1 ? slabs % 2 : 0)};
  }
  const Index groups = ceil_div(rows, group_rows);
  if (is_contiguous && !runs_down && columns >= 32)
    return {SumBy::group, groups, slab_count(columns, wanted_tasks / groups, 2048, 8192)};
  return {SumBy::thread, rows, slab_count(columns, wanted_tasks / rows, 512, 1024)};
}

RowSumPlan plan_banded_row_sums(const TableShape& table, Index width, bool on_cpu, Index most_block_rows) {
  if (!table.is_contiguous || width < (on_cpu ? 32 : 8)) return {SumBy::thread, table.rows, 1};
  if (on_cpu && table.runs_down) return {SumBy::block, ceil_div(table.rows, std::min<Index>(most_block_rows, 256)), 1};
  if (on_cpu) return {SumBy::group, ceil_div(table.rows, group_rows), 1};
  if (table.runs_down && table.rows >= gpu_tuning.row_sums.filling_threads / 8) return {SumBy::thread, table.rows, 1};
  const auto threads = std::bit_floor(static_cast<unsigned>(std::clamp<Index>(width / 4, 2, 32)));
  return {SumBy::team, table.rows, 1, static_cast<int>(threads)};
}

RowSumPlan plan_row_sums_on_gpu(const TableShape& table) {
  const auto [rows, columns, runs_down, is_contiguous] = table;
  constexpr GpuTuning::RowSums tuned = gpu_tuning.row_sums;
  // A table that fits in cache is better read the wrong way than in two launches.
  const bool is_small = rows * columns <= tuned.cached_terms && columns <= tuned.cached_columns;
  if (runs_down ? columns <= tuned.short_strided_row || !is_small : columns <= tuned.short_contiguous_row)
    return {SumBy::thread, rows,
            slab_count(columns, tuned.filling_threads / rows, tuned.thread_slab[0], tuned.thread_slab[1])};
  const Index slabs =
      is_small ? 1 : slab_count(columns, tuned.filling_teams / rows, tuned.team_slab[0], tuned.team_slab[1]);
  const Index terms_each = is_small ? tuned.cached_terms_each : tuned.terms_each;
  const auto threads = std::bit_floor(static_cast<unsigned>(std::clamp<Index>(columns / slabs / terms_each, 4, 256)));
  return {SumBy::team, rows, slabs, static_cast<int>(threads)};
}

}  // namespace heddle::blas::detail
