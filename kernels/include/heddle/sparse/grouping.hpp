// Groups items by a key, and keeps their order within each group. A CPU counts, and a GPU sorts.
#pragma once
#include <heddle/sort.hpp>
#include <heddle/sparse/rows.hpp>

#include <vector>

namespace heddle::sparse::lowered {

/// A chunk of the items, which has a slot of its own for each key from its least to its greatest. Neighbouring items
/// mostly have near keys, so that all the chunks together need few more slots than there are keys.
struct Chunk {
  Interval items;
  Interval keys;
  Index first_slot = 0;

  bool has(Index key) const { return keys.begin <= key && key < keys.end; }
  Index slot(Index key) const { return first_slot + key - keys.begin; }
};

/// Joins neighbours until they need at most `most_slots` or are one, numbers their slots, and returns how many.
Index fit_chunks(std::vector<Chunk>& chunks, Index most_slots);

/// For a CPU: `parts` equal chunks, with their keys.
template <class Queue, class KeyOf>
std::vector<Chunk> chunks_of(std::string_view label, const Queue& queue, Index count, Index parts,
                             const KeyOf& key_of) {
  std::vector<Chunk> chunks(parts);
  heddle::parallel_for(label, lowered::range_for(queue, parts, count), [&](Index part) {
    const Interval items = heddle::detail::share_of(count, part, parts);
    if (items.begin == items.end) return void(chunks[part] = {items, {0, 0}});
    auto least = key_of(items.begin), greatest = least;
    for (Index k = items.begin; k < items.end; ++k) {
      const auto key = key_of(k);
      least = key < least ? key : least;
      greatest = key > greatest ? key : greatest;
    }
    chunks[part] = {items, {static_cast<Index>(least), static_cast<Index>(greatest) + 1}};
  });
  return chunks;
}

template <class Key>
struct KeyAt {
  const Key* keys;

  HEDDLE_FORCEINLINE_FUNCTION Key operator()(Index k) const { return keys[k]; }
};

template <class Queue, class KeyOf, class Offset, class Place>
void group_by_counting(std::string_view label, const Queue& queue, Index count, Index keys, const KeyOf& key_of,
                       Offset* starts, const Place& place) {
  std::vector<Chunk> chunks = lowered::chunks_of(label, queue, count, queue.limits().concurrency, key_of);
  const Workspace<Queue, Offset> storage(queue, lowered::fit_chunks(chunks, count / 2 + keys));
  Offset* const slots = storage.data();
  const auto each_chunk = lowered::range_for(queue, std::ssize(chunks), count);
  heddle::parallel_for(label, each_chunk, [&](Index part) {
    const Chunk own = chunks[part];
    for (Index key = own.keys.begin; key < own.keys.end; ++key) slots[own.slot(key)] = 0;
    for (Index k = own.items.begin; k < own.items.end; ++k) ++slots[own.slot(static_cast<Index>(key_of(k)))];
  });
  // Each count becomes the number of items of that key in earlier chunks.
  heddle::parallel_for(label, lowered::range_for(queue, keys), [&](Index key) {
    Offset total = 0;
    for (const Chunk& chunk : chunks)
      if (chunk.has(key)) total += std::exchange(slots[chunk.slot(key)], total);
    starts[key] = total;
  });
  lowered::lengths_to_offsets(queue, starts, keys);
  heddle::parallel_for(label, each_chunk, [&](Index part) {
    const Chunk own = chunks[part];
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
  /// A GPU's thread has no earlier entry to go by, so it is given the row of every so many entries.
  static constexpr Index landmark_spacing = 32;
  const typename R::column_type* landmarks = nullptr;
  Index row = 0;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index entry, Index position) {
    if (landmarks == nullptr) {
      row = a.row_of(entry, row);
    } else {
      const auto* const near = landmarks + entry / landmark_spacing;
      row = heddle::detail::bisect(near[0], near[1], [&](Index r) { return a.end(r) <= entry; });
    }
    indices[position] = static_cast<typename R::column_type>(row);
    if (values != nullptr) values[position] = a.values[entry];
    if (origins != nullptr) origins[position] = static_cast<typename R::offset_type>(entry);
  }
};

template <class R>
struct FindLandmarks {
  R a;
  typename R::column_type* landmarks;

  HEDDLE_FUNCTION void operator()(Index k) const {
    const Index entry = heddle::min(k * PlaceTransposed<R>::landmark_spacing, a.entries - 1);
    landmarks[k] = static_cast<typename R::column_type>(a.row_of(entry, 0));
  }
};

/// Writes the transpose's offsets, and calls `place` for each entry.
template <class Queue, class R>
void place_transposed(std::string_view label, const Queue& queue, typename R::offset_type* offsets,
                      PlaceTransposed<R> place) {
  const R& a = place.a;
  const Index count =
      runs_on_host<Queue> || a.entries == 0 ? 0 : operands::ceil_div(a.entries, place.landmark_spacing) + 1;
  const Workspace<Queue, typename R::column_type> landmarks(queue, count);
  if constexpr (!runs_on_host<Queue>)
    heddle::parallel_for(label, RangePolicy<Queue>(queue, 0, count), FindLandmarks<R>{a, landmarks.data()});
  place.landmarks = landmarks.data();
  lowered::group_by_key(label, queue, a.entries, a.columns, KeyAt<typename R::column_type>{a.indices}, offsets, place);
}

/// The transpose, with any duplicates side by side in its sorted rows.
template <class Queue, class T, class Offset, class Column>
CsrMatrix<T, Queue, Offset, Column> group_by_column(const Queue& queue, const Rows<T, Offset, Column>& a) {
  Builder<T, Queue, Offset, Column> turned(queue, a.columns, a.count);
  turned.allocate(queue, a.entries);
  lowered::place_transposed("heddle::sparse::transpose", queue, turned.offsets.data(),
                            PlaceTransposed<Rows<T, Offset, Column>>{a, turned.indices.data(), turned.values.data()});
  return turned.matrix();
}

}  // namespace heddle::sparse::lowered
