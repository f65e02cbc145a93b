// A GPU's sum of two matrices. Each entry finds its own place, so no thread waits for another.
#pragma once
#include <heddle/sparse/rows.hpp>

namespace heddle::sparse::detail {

/// An entry of B keeps its place, moved on by the number of earlier entries that A alone has. Returns false, with
/// nothing done, if a row is not sorted. That is found out along with the sum's size, which spares two waits.
template <class Queue, class Terms, class T, class Offset, class Column>
bool sum_on_device(std::string_view label, const Queue& queue, const Terms& terms,
                   lowered::Builder<T, Queue, Offset, Column>& sum) {
  const auto a = terms.a;
  const auto b = terms.b;
  const int lane_bits = terms.mean_length() < 6 ? 1 : terms.mean_length() < 24 ? 3 : 4;
  const Index lanes = Index{1} << lane_bits;
  const RangePolicy<Queue> rows_in_lanes(queue, 0, (a.count + 1) * lanes);

  const Workspace<Queue, Index> fall_storage(queue, 1);
  const Index* const falls = fall_storage.data();
  const lowered::CountFalls<decltype(terms.a)> falls_of_a{a};
  const lowered::CountFalls<decltype(terms.b)> falls_of_b{b};
  heddle::parallel_reduce(
      label, RangePolicy<Queue>(queue, 0, heddle::max({a.entries, b.entries, a.count})),
      HEDDLE_LAMBDA(Index i, Index & count) { falls_of_a(i, count), falls_of_b(i, count); },
      View<Index, Queue>(fall_storage.data()));

  using EntryCount = typename decltype(a)::offset_type;
  const Workspace<Queue, EntryCount> storage(queue, a.entries + 1);
  auto* const earlier = storage.data();
  heddle::parallel_for(
      label, rows_in_lanes, HEDDLE_LAMBDA(Index i) {
        const Index row = i >> lane_bits;
        if (row == a.count) return;
        for (Index k = a.begin(row) + (i & (lanes - 1)); k < a.end(row); k += lanes)
          earlier[k] = b.find(row, a.column(k)) < 0 ? 1 : 0;
      });
  const lowered::AddUpLengths<EntryCount> add_up{earlier, a.entries};
  Index only_in_a = 0;
  heddle::parallel_scan(
      label, RangePolicy<Queue>(queue, 0, a.entries + 1),
      HEDDLE_LAMBDA(Index k, Index & total, bool is_final) {
        add_up(k, total, is_final);
        if (k == a.entries && *falls != 0) total += a.entries + 1;
      },
      only_in_a);
  if (only_in_a > a.entries) return false;
  sum.allocate(queue, b.entries + only_in_a);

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
  return true;
}

}  // namespace heddle::sparse::detail
