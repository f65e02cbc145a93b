// Groups items by a key, and keeps their order within each group. A CPU counts, and a GPU sorts.
#pragma once
#include <heddle/sort.hpp>
#include <heddle/sparse/rows.hpp>

#include <vector>

namespace heddle::sparse::lowered {

/// A stretch of the items, which has a slot of its own for each key from its least to its greatest. Neighbouring items
/// mostly have near keys, so that all the stretches together need few more slots than there are keys.
struct Stretch {
  Interval items;
  Interval keys;
  Index first_slot = 0;

  bool has(Index key) const { return keys.begin <= key && key < keys.end; }
  Index slot(Index key) const { return first_slot + key - keys.begin; }
};

/// Joins neighbours until they need at most `most_slots` or are one, numbers their slots, and returns how many.
Index fit_stretches(std::vector<Stretch>& stretches, Index most_slots);

/// For a CPU: `parts` equal stretches, with their keys.
template <class Queue, class KeyOf>
std::vector<Stretch> stretches_of(std::string_view label, const Queue& queue, Index count, Index parts,
                                  const KeyOf& key_of) {
  std::vector<Stretch> stretches(parts);
  heddle::parallel_for(label, lowered::range_for(queue, parts, count), [&](Index part) {
    const Interval items = heddle::detail::share_of(count, part, parts);
    if (items.begin == items.end) return void(stretches[part] = {items, {0, 0}});
    auto least = key_of(items.begin), greatest = least;
    for (Index k = items.begin; k < items.end; ++k) {
      const auto key = key_of(k);
      least = key < least ? key : least;
      greatest = key > greatest ? key : greatest;
    }
    stretches[part] = {items, {static_cast<Index>(least), static_cast<Index>(greatest) + 1}};
  });
  return stretches;
}

template <class Key>
struct KeyAt {
  const Key* keys;

  HEDDLE_FORCEINLINE_FUNCTION Key operator()(Index k) const { return keys[k]; }
};

template <class Queue, class KeyOf, class Offset, class Place>
void group_by_counting(std::string_view label, const Queue& queue, Index count, Index keys, const KeyOf& key_of,
                       Offset* starts, const Place& place) {
  std::vector<Stretch> stretches = lowered::stretches_of(label, queue, count, queue.limits().concurrency, key_of);
  const Workspace<Queue, Offset> storage(queue, lowered::fit_stretches(stretches, count / 2 + keys));
  Offset* const slots = storage.data();
  const auto each_stretch = lowered::range_for(queue, std::ssize(stretches), count);
  heddle::parallel_for(label, each_stretch, [&](Index part) {
    const Stretch own = stretches[part];
    for (Index key = own.keys.begin; key < own.keys.end; ++key) slots[own.slot(key)] = 0;
    for (Index k = own.items.begin; k < own.items.end; ++k) ++slots[own.slot(static_cast<Index>(key_of(k)))];
  });
  // Each count becomes the number of items of that key in earlier stretches.
  heddle::parallel_for(label, lowered::range_for(queue, keys), [&](Index key) {
    Offset total = 0;
    for (const Stretch& stretch : stretches)
      if (stretch.has(key)) total += std::exchange(slots[stretch.slot(key)], total);
    starts[key] = total;
  });
  lowered::lengths_to_offsets(queue, starts, keys);
  heddle::parallel_for(label, each_stretch, [&](Index part) {
    const Stretch own = stretches[part];
    for (Index key = own.keys.begin; key < own.keys.end; ++key) slots[own.slot(key)] += starts[key];
    Place own_place = place;
    for (Index k = own.items.begin; k < own.items.end; ++k)
      own_place(k, static_cast<Index>(slots[own.slot(static_cast<Index>(key_of(k)))]++));
  });
}

template <class Queue, class KeyOf, class Offset, class Place>
void group_by_sorting(std::string_view label, const Queue& queue, Index count, Index keys, const KeyOf& key_of,
                      Offset* starts, const Place& place) {
  using Key = decltype(key_of(0));
  const Workspace<Queue, Key> key_storage(queue, count);
  const Workspace<Queue, Offset> item_storage(queue, count);
  Key* const sorted = key_storage.data();
  Offset* const items = item_storage.data();
  heddle::parallel_for(
      label, RangePolicy<Queue>(queue, 0, count), HEDDLE_LAMBDA(Index k) {
        sorted[k] = key_of(k);
        items[k] = static_cast<Offset>(k);
      });
  heddle::sort_by_key(queue, View<Key*, Queue>(sorted, count), View<Offset*, Queue>(items, count));
  heddle::parallel_for(
      label, RangePolicy<Queue>(queue, 0, heddle::max(count, keys + 1)), HEDDLE_LAMBDA(Index i) {
        if (i <= keys)
          starts[i] = static_cast<Offset>(
              heddle::detail::bisect(0, count, [&](Index k) { return static_cast<Index>(sorted[k]) < i; }));
        if (Place own_place = place; i < count) own_place(static_cast<Index>(items[i]), i);
      });
}

/// Item k belongs to group `key_of(k)`, which is below `keys`. Writes where each group starts, and then `count`, which
/// an Offset must hold. Calls `place(k, position)` on copies of `place`.
template <class Queue, class KeyOf, class Offset, class Place>
void group_by_key(std::string_view label, const Queue& queue, Index count, Index keys, const KeyOf& key_of,
                  Offset* starts, const Place& place) {
  if constexpr (runs_on_host<Queue>)
    lowered::group_by_counting(label, queue, count, keys, key_of, starts, place);
  else
    lowered::group_by_sorting(label, queue, count, keys, key_of, starts, place);
}

/// Places an entry in the transpose: its row, and its value or where that lies. Either of those may be null.
template <class R>
struct PlaceTransposed {
  R a;
  typename R::column_type* indices;
  typename R::value_type* values;
  typename R::offset_type* origins = nullptr;
  Index row = 0;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index entry, Index position) {
    row = a.row_of(entry, row);
    indices[position] = static_cast<typename R::column_type>(row);
    if (values != nullptr) values[position] = a.values[entry];
    if (origins != nullptr) origins[position] = static_cast<typename R::offset_type>(entry);
  }
};

/// The transpose, with any duplicates side by side in its sorted rows.
template <class Queue, class T, class Offset, class Column>
CsrMatrix<T, Queue, Offset, Column> group_by_column(const Queue& queue, const Rows<T, Offset, Column>& a) {
  Builder<T, Queue, Offset, Column> turned(queue, a.columns, a.count);
  turned.allocate(queue, a.entries);
  lowered::group_by_key("heddle::sparse::transpose", queue, a.entries, a.columns, KeyAt<Column>{a.indices},
                        turned.offsets.data(),
                        PlaceTransposed<Rows<T, Offset, Column>>{a, turned.indices.data(), turned.values.data()});
  return turned.matrix();
}

}  // namespace heddle::sparse::lowered
