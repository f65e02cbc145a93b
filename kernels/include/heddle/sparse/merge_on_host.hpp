// Merges the runs of each row on a CPU, by Gustavson's method, in a table for each thread. That has a slot for each
// column if the work is worth so many, and is otherwise a hash table that grows to fit the longest row.
#pragma once
#include <heddle/sparse/rows.hpp>

#include <algorithm>
#include <vector>

namespace heddle::sparse::detail {

using namespace lowered;

/// Holds any column, and -1.
template <class Column>
using column_key = std::conditional_t<std::in_range<int>(std::numeric_limits<Column>::max()), int, Index>;

/// Fibonacci hashing, which keeps near columns apart. The table has 2^bits slots.
HEDDLE_FORCEINLINE_FUNCTION Index first_slot_of(Index column, int bits) {
  return static_cast<Index>(static_cast<std::uint64_t>(column) * 0x9E3779B97F4A7C15 >> (64 - bits));
}

/// Adding to -0 changes no number, where adding to 0 would change -0.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION T empty_sum() {
  return static_cast<T>(-T());
}

template <class Key, class T, bool Sums>
class RowTable {
 public:
  /// With no `columns` it hashes.
  explicit RowTable(Index columns) : is_direct_(columns != 0) { resize(is_direct_ ? columns : 2048); }

  /// Takes in one row in place of the last, and returns how many columns it has.
  template <class Source>
  Index gather(const Source& source, Index row) {
    while (!(is_direct_ ? try_to_gather<true>(source, row) : try_to_gather<false>(source, row)))
      is_direct_ ? lengthen_lists(4 * std::ssize(taken_)) : resize(4 * std::ssize(keys_));
    return count_;
  }

  /// For a table that does nothing else. Stamping each column with the row needs no list, and nothing cleared.
  template <class Source>
  Index count_columns(const Source& source, Index row) {
    if (!is_direct_ || !std::in_range<Key>(source.rows())) return gather(source, row);
    Key* __restrict const stamps = keys_.data();
    const auto stamp = static_cast<Key>(row);
    Index count = 0;
    for (auto [k, stop] = source.runs(row); k < stop; ++k) {
      const auto run = source.run(row, k);
      for (Index e = 0; e < run.length; ++e) count += std::exchange(stamps[run.column(e)], stamp) != stamp ? 1 : 0;
    }
    return count;
  }

  template <class Column>
  void write_sorted(Column* to) {
    Key* const columns = sorted_.data();
    for (Index n = 0; n < count_; ++n) columns[n] = keys_[taken_[n]];
    if (count_ > most_ranked) {
      std::sort(columns, columns + count_);
      return void(std::copy_n(columns, count_, to));
    }
    // Counting the lesser columns vectorises, and has no branch to mispredict.
    constexpr int width = sizeof(Keys) / sizeof(Key);
    Key ranks[most_ranked];
    for (Index first = 0; first < count_; first += 4 * width) {
      Keys own[4], lesser[4] = {};
      __builtin_memcpy(own, columns + first, sizeof own);
      for (Index other = 0; other < count_; ++other)
        for (int k = 0; k < 4; ++k) lesser[k] -= columns[other] < own[k];
      __builtin_memcpy(ranks + first, lesser, sizeof lesser);
    }
    for (Index n = 0; n < count_; ++n) to[ranks[n]] = static_cast<Column>(columns[n]);
  }

  /// Moves out the sums of these columns, and returns whether that is all of them.
  template <class Column>
  bool take_sums(const Column* columns, Index length, T* to) {
    Index found = 0;
    for (Index n = 0; n < length; ++n) {
      const auto column = static_cast<Key>(columns[n]);
      const Index slot = is_direct_ ? column : slot_of(keys_.data(), bits_, column);
      found += keys_[slot] == empty ? 0 : 1;
      to[n] = std::exchange(sums_[slot].value, detail::empty_sum<T>());
    }
    return found == count_;
  }

 private:
#ifdef __AVX2__
  static constexpr int vector_bytes = 32;
#else
  static constexpr int vector_bytes = 16;
#endif
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias.
  typedef Key Keys __attribute__((vector_size(vector_bytes)));
  static constexpr Key empty = -1;
  static constexpr int most_ranked = 256;
  struct Sum {
    T value = detail::empty_sum<T>();
  };

  void resize(Index slots) {
    bits_ = heddle::bit_width(static_cast<std::size_t>(slots - 1));
    count_ = 0;
    keys_.assign(slots, empty);
    sums_.assign(Sums ? slots : 0, Sum());
    lengthen_lists(is_direct_ ? 1024 : slots / 2);
  }
  void lengthen_lists(Index length) {
    for (Index n = 0; Sums && n < count_; ++n) sums_[taken_[n]] = Sum();
    taken_.resize(length + 1);
    sorted_.resize(length + 1);
  }

  [[gnu::always_inline]] static Index slot_of(const Key* keys, int bits, Key column) {
    Index slot = detail::first_slot_of(column, bits);
    // One test for both ways out, as a branch on each would be a guess at whether the column is new.
    while (heddle::min<std::make_unsigned_t<Key>>(keys[slot] ^ column, ~keys[slot]) != 0) [[unlikely]]
      slot = (slot + 1) & ((Index{1} << bits) - 1);
    return slot;
  }

  /// Returns false if the lists might overflow, which is when a hash table gets half full.
  template <bool IsDirect, class Source>
  bool try_to_gather(const Source& source, Index row) {
    Key* __restrict const keys = keys_.data();
    Sum* __restrict const sums = sums_.data();
    Index* __restrict const taken = taken_.data();
    const int bits = bits_;
    for (Index n = 0; n < count_; ++n) keys[taken[n]] = empty;
    const Index room = std::ssize(taken_) - 1;
    Index count = 0;
    for (auto [k, stop] = source.runs(row); k < stop; ++k) {
      const auto run = source.run(row, k);
      if (count + heddle::min(run.length, source.columns()) > room) return count_ = count, false;
      for (Index e = 0; e < run.length; ++e) {
        const auto column = static_cast<Key>(run.column(e));
        const Index slot = IsDirect ? column : slot_of(keys, bits, column);
        taken[count] = slot;
        count += keys[slot] == empty ? 1 : 0;
        keys[slot] = column;
        if constexpr (Sums) sums[slot].value += run.term(e);
      }
    }
    count_ = count;
    return true;
  }

  bool is_direct_;
  int bits_ = 0;
  Index count_ = 0;
  std::vector<Key> keys_, sorted_;
  std::vector<Sum> sums_;
  std::vector<Index> taken_;
};

/// Calls `work(table, source, row)` for each row, until it returns false. Returns the first such row, or `rows()`.
template <class Table, class Queue, class Source, class Work>
Index with_row_tables(std::string_view label, const Queue& queue, const Source& source, const Work& work) {
  const Index rows = source.rows();
  const auto terms = static_cast<Index>(static_cast<double>(rows) * (1 + source.mean_runs() * source.mean_length()));
  const Index workers = heddle::clamp<Index>(terms / 16384, 1, queue.limits().concurrency);
  const Index piece = heddle::max<Index>(rows / workers / 32, 1);
  const bool is_direct = workers * source.columns() <= heddle::max<Index>(terms / 8, 4096);
  Index next_row = 0, first_failure = rows;
  heddle::parallel_for(label, lowered::range_for(queue, workers, terms), [&](Index /*worker*/) {
    Table table(is_direct ? source.columns() : 0);
    const Source own = source;
    for (Index first = 0; (first = heddle::atomic_fetch_add(&next_row, piece)) < rows;)
      for (Index row = first; row < heddle::min(first + piece, rows); ++row)
        if (!work(table, own, row)) return heddle::atomic_min(&first_failure, row);
  });
  return first_failure;
}

template <class Queue, class Source, class T, class Offset, class Column>
void merge_on_host(std::string_view label, const Queue& queue, const Source& given,
                   Builder<T, Queue, Offset, Column>& result) {
  using Counter = RowTable<column_key<Column>, T, false>;
  using Table = RowTable<column_key<Column>, T, Source::has_terms>;
  Offset* const offsets = result.offsets.data();
  detail::with_row_tables<Counter>(label, queue, given, [=](Counter& table, const Source& source, Index row) {
    offsets[row] = static_cast<Offset>(table.count_columns(source, row));
    return true;
  });
  result.allocate(queue);
  Column* const indices = result.indices.data();
  T* const values = result.values.data();
  detail::with_row_tables<Table>(label, queue, given, [=](Table& table, const Source& source, Index row) {
    const Index length = table.gather(source, row);
    table.write_sorted(indices + offsets[row]);
    if constexpr (Source::has_terms) table.take_sums(indices + offsets[row], length, values + offsets[row]);
    return true;
  });
}

template <class Queue, class Source, class R>
Index merge_into_on_host(std::string_view label, const Queue& queue, const Source& given, const R& result,
                         typename R::value_type* values) {
  using Table = RowTable<column_key<typename R::column_type>, typename R::value_type, true>;
  return detail::with_row_tables<Table>(label, queue, given, [=](Table& table, const Source& source, Index row) {
    table.gather(source, row);
    return table.take_sums(result.indices + result.begin(row), result.end(row) - result.begin(row),
                           values + result.begin(row));
  });
}

}  // namespace heddle::sparse::detail
