// A GPU's sum of two matrices with sorted rows. Each entry finds its own place, so no thread waits for another.
#pragma once
#include <heddle/sparse/rows.hpp>

namespace heddle::sparse::detail {

/// An entry of B keeps its place, moved on by the number of earlier entries that A alone has.
template <class Queue, class Terms, class T, class Offset, class Column>
void sum_on_device(std::string_view label, const Queue& queue, const Terms& terms,
                   lowered::Builder<T, Queue, Offset, Column>& sum) {
  const auto a = terms.a;
  const auto b = terms.b;
  const int lane_bits = terms.mean_length() < 6 ? 1 : terms.mean_length() < 24 ? 3 : 4;
  const Index lanes = Index{1} << lane_bits;
  const RangePolicy<Queue> rows_in_lanes(queue, 0, (a.count + 1) * lanes);

  const Workspace<Queue, typename decltype(a)::offset_type> storage(queue, a.entries + 1);
  auto* const earlier = storage.data();
  heddle::parallel_for(
      label, rows_in_lanes, HEDDLE_LAMBDA(Index i) {
        const Index row = i >> lane_bits;
        if (row == a.count) return;
        for (Index k = a.begin(row) + (i & (lanes - 1)); k < a.end(row); k += lanes)
          earlier[k] = b.find(row, a.column(k)) < 0 ? 1 : 0;
      });
  sum.allocate(queue, b.entries + lowered::lengths_to_offsets(queue, earlier, a.entries));

  Offset* const offsets = sum.offsets.data();
  Column* const indices = sum.indices.data();
  T* const values = sum.values.data();
  heddle::parallel_for(
      label, rows_in_lanes, HEDDLE_LAMBDA(Index i) {
        const Index row = i >> lane_bits, lane = i & (lanes - 1);
        if (lane == 0) offsets[row] = static_cast<Offset>(row == 0 ? 0 : b.begin(row) + earlier[a.begin(row)]);
        if (row == a.count) return;
        for (Index k = a.begin(row) + lane; k < a.end(row); k += lanes) {
          if (earlier[k + 1] == earlier[k]) continue;
          const Index place = b.lower_bound(row, a.column(k)) + earlier[k];
          indices[place] = a.indices[k];
          values[place] = terms.of_a(k);
        }
        for (Index k = b.begin(row) + lane; k < b.end(row); k += lanes) {
          const Index in_a = a.lower_bound(row, b.column(k)), place = k + earlier[in_a];
          const bool is_in_both = in_a < a.end(row) && a.column(in_a) == b.column(k);
          indices[place] = static_cast<Column>(b.indices[k]);
          values[place] = is_in_both ? static_cast<T>(terms.of_a(in_a) + terms.of_b(k)) : terms.of_b(k);
        }
      });
  queue.fence();
}

}  // namespace heddle::sparse::detail
