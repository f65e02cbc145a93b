// A transposed sparse matrix times dense vectors. Adding into the output atomically would give other bits in each run.
#pragma once
#include <heddle/sparse/grouping.hpp>
#include <heddle/sparse/tiles.hpp>

#include <memory>
#include <mutex>

namespace heddle::sparse::detail {

using namespace lowered;

inline constexpr std::string_view transposed_label = "heddle::sparse::spmv (transposed)";

/// On a CPU, stretches of the entries each add into sums of their own, which are then added in order. The stretches
/// depend on the pattern alone. `p` has the matrix as it is stored, and one vector.
template <class Queue, class P>
void multiply_by_stretches(const Queue& queue, const P& p) {
  using T = typename P::T;
  const Index columns = p.y.rows,
              parts = heddle::bit_floor(static_cast<std::size_t>(heddle::clamp<Index>(p.entries / 16384, 1, 64)));
  std::vector<Stretch> stretches =
      lowered::stretches_of(transposed_label, queue, p.entries, parts, [&](Index k) { return p.indices[k]; });
  const Workspace<Queue, T> storage(queue, lowered::fit_stretches(stretches, p.entries / 4 + 2 * columns));
  heddle::parallel_for(transposed_label, lowered::range_for(queue, std::ssize(stretches), p.entries), [&](Index part) {
    const P own = p;
    const auto [items, keys, first_slot] = stretches[part];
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
        for (const Stretch stretch : stretches)
          for (Index j = heddle::max(left, stretch.keys.begin); j < heddle::min(right, stretch.keys.end); ++j)
            sums[j - left] += storage.data()[stretch.slot(j)];
        for (Index j = left; j < right; ++j) operands::update(p.y(j), p.alpha, sums[j - left], p.beta);
      });
}

/// The pattern of a transpose, and where each of its entries lies in the matrix.
template <class Queue, class Offset, class Column>
struct Transposition {
  View<Offset*, Queue> offsets;
  View<Column*, Queue> indices;
  View<Offset*, Queue> origins;
};

/// Threads may share a matrix.
struct TranspositionCache {
  std::mutex mutex;
  std::uint64_t fingerprint = 0;
  std::shared_ptr<const void> transposition;
};

template <class R>
struct Fingerprint {
  R a;

  HEDDLE_FUNCTION void operator()(Index k, std::uint64_t& sum) const {
    // The shares of four entries are in flight together.
    const Index share = heddle::detail::ceil_div(a.entries, 4);
    const auto add = [&](Index place, Index number) {
      sum += heddle::detail::mix64(place * 0x9E3779B97F4A7C15 + number);
    };
    if (k <= a.count) add(~k, a.begin(k));
    HEDDLE_UNROLL(4)
    for (int part = 0; part < 4; ++part)
      if (const Index entry = k + part * share; k < share && entry < a.entries) add(entry, a.column(entry));
  }
};

/// For a GPU. The matrix keeps this between calls. Its pattern may be changed in place, so a hash of that tells whether
/// what it has kept still holds.
template <class Queue, class M, class Kept = Transposition<Queue, typename M::offset_type, typename M::column_type>>
std::shared_ptr<const Kept> transposition_of(const Queue& queue, const M& matrix) {
  using R = rows_type_of<M>;
  const R a = lowered::rows_of(matrix);
  std::uint64_t fingerprint = 0;
  heddle::parallel_reduce(
      transposed_label, RangePolicy<Queue>(queue, 0, heddle::max(a.count + 1, heddle::detail::ceil_div(a.entries, 4))),
      Fingerprint<R>{a}, fingerprint);
  fingerprint += a.columns;
  TranspositionCache unshared;
  auto& cache = matrix.impl_cache() ? *static_cast<TranspositionCache*>(matrix.impl_cache().data()) : unshared;
  const std::scoped_lock lock(cache.mutex);
  auto known = std::static_pointer_cast<const Kept>(cache.transposition);
  if (known != nullptr && cache.fingerprint == fingerprint &&
      !heddle::detail::is_on_other_device(queue, known->offsets.data()))
    return known;
  if (!std::in_range<typename M::column_type>(a.count - 1)) lowered::fail_too_many(a.entries, a.count);
  const Kept made{lowered::uninitialised<typename M::offset_type>(queue, "offsets of a transpose", a.columns + 1),
                  lowered::uninitialised<typename M::column_type>(queue, "indices of a transpose", a.entries),
                  lowered::uninitialised<typename M::offset_type>(queue, "origins of a transpose", a.entries)};
  lowered::group_by_key(transposed_label, queue, a.entries, a.columns, KeyAt<typename M::column_type>{a.indices},
                        made.offsets.data(), PlaceTransposed<R>{a, made.indices.data(), nullptr, made.origins.data()});
  queue.fence();
  cache.transposition = known = std::make_shared<const Kept>(made);
  cache.fingerprint = fingerprint;
  return known;
}

}  // namespace heddle::sparse::detail
