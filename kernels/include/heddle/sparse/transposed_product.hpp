// A transposed sparse matrix times dense vectors. Adding into the output atomically would give other bits in each run.
#pragma once
#include <heddle/sparse/grouping.hpp>
#include <heddle/sparse/tiles.hpp>

#include <memory>
#include <mutex>

namespace heddle::sparse::detail {

using namespace lowered;

inline constexpr std::string_view transposed_label = "heddle::sparse::spmv (transposed)";

/// On a CPU, chunks of the entries each add into sums of their own, which are then added in order. The chunks
/// depend on the pattern alone. `p` has the matrix as it is stored, and one vector.
template <class Queue, class P>
void multiply_by_chunks(const Queue& queue, const P& p) {
  using T = typename P::T;
  const Index columns = p.y.rows,
              parts = heddle::bit_floor(static_cast<std::size_t>(heddle::clamp<Index>(p.entries / 16384, 1, 64)));
  std::vector<Chunk> chunks =
      lowered::chunks_of(transposed_label, queue, p.entries, parts, [&](Index k) { return p.indices[k]; });
  const Workspace<Queue, T> storage(queue, lowered::fit_chunks(chunks, p.entries / 4 + 2 * columns));
  heddle::parallel_for(transposed_label, lowered::range_for(queue, std::ssize(chunks), p.entries), [&](Index part) {
    const P own = p;
    const auto [items, keys, first_slot] = chunks[part];
    T* __restrict const sums = storage.data() + first_slot;
    std::fill(sums, sums + (keys.end - keys.begin), T());
    Index row = heddle::detail::bisect(0, own.rows, [&](Index r) { return own.start_of(r + 1) <= items.begin; });
    for (Index entry = items.begin; entry < items.end; ++row) {
      const auto factor = own.x.read(row);
      lowered::prefetch_ahead(own.values + entry);
      for (const Index stop = heddle::min(own.start_of(row + 1), items.end); entry < stop; ++entry)
        sums[static_cast<Index>(own.indices[entry]) - keys.begin] +=
            operands::times<T>(operands::conjugate_if(own.is_conjugated, own.values[entry]), factor);
    }
  });
  constexpr Index length = 1024;
  heddle::parallel_for(
      transposed_label, lowered::range_for(queue, ceil_div(columns, length), columns), [&](Index piece) {
        const Index left = piece * length, right = heddle::min(left + length, columns);
        T sums[length];
        std::fill(sums, sums + (right - left), T());
        for (const Chunk chunk : chunks)
          for (Index j = heddle::max(left, chunk.keys.begin); j < heddle::min(right, chunk.keys.end); ++j)
            sums[j - left] += storage.data()[chunk.slot(j)];
        for (Index j = left; j < right; ++j) operands::update(p.y(j), p.alpha, sums[j - left], p.beta);
      });
}

/// Hashes of a matrix.
struct Fingerprints {
  std::uint64_t pattern = 0;
  std::uint64_t values = 0;
};

/// A transpose, and where each of its entries lies in the matrix. Matrices of several types may share a pattern, so the
/// values are only bytes.
template <class Queue, class Offset, class Column>
struct Transposition {
  Fingerprints of_matrix;
  View<Offset*, Queue> offsets;
  View<Column*, Queue> indices;
  View<Offset*, Queue> origins;
  View<char*, Queue> values;
};

/// Threads may share a matrix.
struct TranspositionCache {
  std::mutex mutex;
  std::shared_ptr<const void> transposition;
};

template <class R, class A>
struct TakeFingerprints {
  static constexpr int together = 4, words = (sizeof(A) + 7) / 8;
  R a;
  const A* values;

  HEDDLE_FUNCTION void operator()(Index k, std::uint64_t& of_pattern, std::uint64_t& of_values) const {
    const auto hash = [](Index place, std::uint64_t number) {
      return heddle::detail::mix64(place * 0x9E3779B97F4A7C15 + number);
    };
    if (k <= a.count) of_pattern += hash(~k, a.begin(k));
    // Several entries are in flight together.
    const Index share = heddle::detail::ceil_div(a.entries, together);
    HEDDLE_UNROLL(together)
    for (int part = 0; part < together; ++part) {
      const Index entry = k + part * share;
      if (k >= share || entry >= a.entries) continue;
      const A value = values[entry];
      std::uint64_t bits[words] = {};
      __builtin_memcpy(bits, static_cast<const void*>(&value), sizeof(A));
      of_pattern += hash(entry, a.column(entry));
      for (int w = 0; w < words; ++w) of_values += hash(entry * words + w, bits[w]);
    }
  }
};

template <class Queue, class R, class A>
Fingerprints fingerprints_of(const Queue& queue, const R& a, const A* values) {
  using Take = TakeFingerprints<R, A>;
  Fingerprints sums;
  heddle::parallel_reduce(
      transposed_label,
      RangePolicy<Queue>(queue, 0, heddle::max(a.count + 1, operands::ceil_div(a.entries, Take::together))),
      Take{a, values}, sums.pattern, sums.values);
  return {sums.pattern + a.columns, sums.values + sizeof(A)};
}

template <class A, class Offset>
struct GatherValues {
  const A* from;
  const Offset* origins;
  A* to;

  HEDDLE_FUNCTION void operator()(Index k) const { to[k] = from[origins[k]]; }
};

/// For a GPU. The matrix keeps this between calls. It may be changed in place, so hashes tell how much of what it has
/// kept still holds.
template <class Queue, class M, class A, class Offset = typename M::offset_type, class Column = typename M::column_type>
auto transposition_of(const Queue& queue, const M& matrix, const A* values) {
  using Kept = Transposition<Queue, Offset, Column>;
  const auto a = lowered::rows_of(matrix);
  const Fingerprints now = detail::fingerprints_of(queue, a, values);
  TranspositionCache unshared;
  auto& cache = matrix.impl_cache() ? *static_cast<TranspositionCache*>(matrix.impl_cache().data()) : unshared;
  const std::scoped_lock lock(cache.mutex);
  auto known = std::static_pointer_cast<const Kept>(cache.transposition);
  const bool keeps_pattern = known != nullptr && known->of_matrix.pattern == now.pattern &&
                             !heddle::detail::is_on_other_device(queue, known->offsets.data());
  if (keeps_pattern && known->of_matrix.values == now.values) return known;

  Kept made = keeps_pattern ? *known : Kept();
  if (!keeps_pattern) {
    if (!std::in_range<Column>(a.count - 1)) lowered::fail_too_many(a.entries, a.count);
    made.offsets = lowered::uninitialised<Offset>(queue, "offsets of a transpose", a.columns + 1);
    made.indices = lowered::uninitialised<Column>(queue, "indices of a transpose", a.entries);
    made.origins = lowered::uninitialised<Offset>(queue, "origins of a transpose", a.entries);
    lowered::place_transposed(transposed_label, queue, made.offsets.data(),
                              PlaceTransposed<rows_type_of<M>>{a, made.indices.data(), nullptr, made.origins.data()});
  }
  made.of_matrix = now;
  // Another thread's product may still be reading the old values.
  made.values = lowered::uninitialised<char>(queue, "values of a transpose", a.entries * sizeof(A));
  heddle::parallel_for(transposed_label, RangePolicy<Queue>(queue, 0, a.entries),
                       GatherValues<A, Offset>{values, made.origins.data(), reinterpret_cast<A*>(made.values.data())});
  queue.fence();
  cache.transposition = known = std::make_shared<const Kept>(made);
  return known;
}

}  // namespace heddle::sparse::detail
