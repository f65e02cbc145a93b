#include <heddle/blas/detail/row_sums.hpp>

#include <algorithm>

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
  if (is_contiguous && runs_down && rows >= 4) {
    const Index blocks = ceil_div(rows, most_block_rows);
    // An even number of tasks where there are few, as the threads are likely to be.
    const Index slabs = slab_count(columns, wanted_tasks / blocks, 64, 2048);
    return {SumBy::block, blocks, slabs + (slabs > 1 ? slabs % 2 : 0)};
  }
  if (is_contiguous && !runs_down && columns > 16)
    return {SumBy::team, rows, slab_count(columns, wanted_tasks / rows, 2048, 4096)};
  return {SumBy::thread, rows, slab_count(columns, wanted_tasks / rows, 512, 1024)};
}

RowSumPlan plan_row_sums_on_gpu(const TableShape& table) {
  const auto [rows, columns, runs_down, is_contiguous] = table;
  // A table that fits in cache is better read the wrong way than in two launches.
  const bool is_small = rows * columns <= Index{1} << 18 && columns <= 4096;
  if (runs_down ? columns <= 32 || !is_small : columns <= 16)
    return {SumBy::thread, rows,
            columns <= 128 && rows >= 4096 ? 1 : slab_count(columns, (Index{1} << 20) / rows, 32, 1024)};
  return {SumBy::team, rows, is_small ? 1 : slab_count(columns, 32768 / rows, 2048, 8192)};
}

}  // namespace heddle::blas::detail
