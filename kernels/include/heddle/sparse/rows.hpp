// The plain form of a sparse matrix that kernels take, and the loops over it.
#pragma once
#include <heddle/sparse/csr_matrix.hpp>

/// What the solvers are built on. Nothing here checks its operands.
namespace heddle::sparse::lowered {

using heddle::detail::Interval, operands::ceil_div, operands::runs_on_host;

template <class T, class Offset, class Column>
struct Rows {
  using value_type = T;
  using offset_type = Offset;
  using column_type = Column;

  const Offset* offsets;
  const Column* indices;
  const T* values;
  Index count;
  Index columns;
  Index entries;

  HEDDLE_FORCEINLINE_FUNCTION Index begin(Index row) const { return static_cast<Index>(offsets[row]); }
  HEDDLE_FORCEINLINE_FUNCTION Index end(Index row) const { return static_cast<Index>(offsets[row + 1]); }
  HEDDLE_FORCEINLINE_FUNCTION Index column(Index entry) const { return static_cast<Index>(indices[entry]); }
  double mean_length() const {
    return static_cast<double>(entries) / static_cast<double>(heddle::max<Index>(count, 1));
  }

  /// The row's first entry that is not left of this column, or its end. The row's columns must rise.
  HEDDLE_FORCEINLINE_FUNCTION Index lower_bound(Index row, Index wanted) const {
    return heddle::detail::bisect(begin(row), end(row), [&](Index k) { return column(k) < wanted; });
  }
  /// The entry in this place, or -1.
  HEDDLE_FORCEINLINE_FUNCTION Index find(Index row, Index wanted) const {
    const Index entry = lower_bound(row, wanted);
    return entry < end(row) && column(entry) == wanted ? entry : -1;
  }

  /// The row of an entry. It is found at once if that is `near` or the next.
  HEDDLE_FORCEINLINE_FUNCTION Index row_of(Index entry, Index near) const {
    if (begin(near) <= entry && entry < end(near)) return near;
    if (end(near) <= entry && entry < end(near + 1)) return near + 1;
    return heddle::detail::bisect(0, count, [&](Index row) { return end(row) <= entry; });
  }
};

template <AnyCsrMatrix M>
using element_of = std::remove_const_t<typename M::value_type>;
template <AnyCsrMatrix M>
using rows_type_of = Rows<element_of<M>, typename M::offset_type, typename M::column_type>;
/// The type of a new matrix that is made from an M.
template <class Queue, AnyCsrMatrix M>
using result_of = CsrMatrix<element_of<M>, Queue, typename M::offset_type, typename M::column_type>;

template <AnyCsrMatrix M>
HEDDLE_FUNCTION rows_type_of<M> rows_of(const M& a) {
  return {a.offsets().data(), a.indices().data(), a.values().data(), a.rows(), a.columns(), a.entries()};
}

/// The address may be past the array's end, where a pointer could not go.
inline void prefetch_ahead(const void* address) {
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(address) + 4096;
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
}

template <class T, class Queue>
View<T*, Queue> uninitialised(const Queue& queue, const char* label, Index length) {
  return View<T*, Queue>(heddle::view_alloc(queue, WithoutInitializing, label), length);
}

/// The indices up to `end`, which a CPU shares out only if they stand for a `load` of enough elements.
template <class Queue>
auto range_for(const Queue& queue, Index end, Index load) {
  using Lowered = std::remove_cvref_t<decltype(operands::lower(queue))>;
  return RangePolicy<Lowered>(operands::sized_for<Lowered>(operands::lower(queue), load), 0, end);
}
template <class Queue>
auto range_for(const Queue& queue, Index count) {
  return lowered::range_for(queue, count, count);
}
template <class Queue, class R>
auto range_of_rows(const Queue& queue, const R& a) {
  return lowered::range_for(queue, a.count, a.count + a.entries);
}

/// The entries in a piece of `first_failing_entry`.
template <class Queue>
inline constexpr Index entries_at_once = runs_on_host<Queue> ? 4096 : 4;

template <class R, class Test, Index Length>
struct TestEntries {
  R a;
  Test test;

  HEDDLE_FUNCTION void operator()(Index piece, Index& first) const {
    for (Index entry = piece * Length, row = 0; entry < heddle::min(piece * Length + Length, a.entries); ++entry) {
      row = a.row_of(entry, row);
      if (!test(row, entry)) first = heddle::min(first, entry);
    }
  }
};

/// Calls `test(row, entry)` for every entry, evenly however long the rows are. Returns the first entry that fails, or
/// the number of entries.
template <class Queue, class R, class Test>
Index first_failing_entry(std::string_view label, const Queue& queue, const R& a, const Test& test) {
  constexpr Index length = entries_at_once<Queue>;
  Index first = 0;
  heddle::parallel_reduce(label, lowered::range_for(queue, heddle::detail::ceil_div(a.entries, length), a.entries),
                          TestEntries<R, Test, length>{a, test}, Min<Index>(first));
  return heddle::min(first, a.entries);
}

/// Counts the places where the columns fail to rise, less those at which a row begins. So no entry looks for its row.
template <class R>
struct CountFalls {
  R a;

  HEDDLE_FORCEINLINE_FUNCTION Index falls_at(Index entry) const { return a.indices[entry - 1] >= a.indices[entry]; }
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, Index& falls) const {
    if (0 < i && i < a.entries) falls += falls_at(i);
    if (i < a.count && 0 < a.begin(i) && a.begin(i) < a.end(i)) falls -= falls_at(a.begin(i));
  }
};

/// Whether each row's columns rise, so that none is there twice.
template <class Queue, class R>
bool is_sorted(const Queue& queue, const R& a) {
  Index falls = 0;
  heddle::parallel_reduce("heddle::sparse::is_sorted", lowered::range_for(queue, heddle::max(a.entries, a.count)),
                          CountFalls<R>{a}, falls);
  return falls == 0;
}

/// Here and below, a routine's name includes its namespace.
void require_square(const char* routine, Index rows, Index columns);
[[noreturn]] void fail_missing_diagonal(const char* routine, Index row);
[[noreturn]] void fail_diagonal(const char* routine, Index row);
[[noreturn]] void fail_too_many(Index entries, Index columns);

template <class Offset>
struct AddUpLengths {
  Offset* lengths;
  Index rows;

  HEDDLE_FUNCTION void operator()(Index row, Index& total, bool is_final) const {
    const Index length = row < rows ? static_cast<Index>(lengths[row]) : 0;
    if (is_final) lengths[row] = static_cast<Offset>(total);
    total += length;
  }
};

/// Turns the lengths of the rows into their offsets, of which there is one more. Returns the total.
template <class Queue, class Offset>
Index lengths_to_offsets(const Queue& queue, Offset* lengths, Index rows) {
  Index total = 0;
  heddle::parallel_scan("heddle::sparse::offsets", lowered::range_for(queue, rows + 1),
                        AddUpLengths<Offset>{lengths, rows}, total);
  return total;
}

/// A new matrix, in two steps: the lengths of its rows are written, and then its entries.
template <class T, class Queue, class Offset, class Column>
struct Builder {
  using Matrix = CsrMatrix<T, Queue, Offset, Column>;

  Index rows;
  Index columns;
  View<Offset*, Queue> offsets;
  View<Column*, Queue> indices;
  View<T*, Queue> values;

  Builder(const Queue& queue, Index row_count, Index column_count) : rows(row_count), columns(column_count) {
    if (rows < 0 || columns < 0)
      heddle::detail::fail("sparse: a matrix cannot be %lld x %lld.", static_cast<long long>(rows),
                           static_cast<long long>(columns));
    if (!std::in_range<Column>(heddle::max<Index>(columns - 1, 0))) lowered::fail_too_many(0, columns);
    offsets = lowered::uninitialised<Offset>(queue, "sparse offsets", rows + 1);
  }

  void allocate(const Queue& queue, Index entries) {
    if (!std::in_range<Offset>(entries)) lowered::fail_too_many(entries, columns);
    indices = lowered::uninitialised<Column>(queue, "sparse indices", entries);
    values = lowered::uninitialised<T>(queue, "sparse values", entries);
  }
  /// For when `offsets` holds the lengths.
  void allocate(const Queue& queue) { allocate(queue, lowered::lengths_to_offsets(queue, offsets.data(), rows)); }

  Matrix matrix() const { return {unchecked, rows, columns, offsets, indices, values}; }
};

template <class R, class Keep>
struct Select {
  R a;
  Keep keep;
  typename R::offset_type* offsets;
  typename R::column_type* indices = nullptr;  // Null to count.
  typename R::value_type* values = nullptr;

  HEDDLE_FUNCTION void operator()(Index row) const {
    // As one loop that counts or copies, this hangs nvcc 12.6.
    if (indices == nullptr) {
      typename R::offset_type count = 0;
      for (Index entry = a.begin(row); entry < a.end(row); ++entry)
        if (keep(row, a.column(entry), a.values[entry])) ++count;
      offsets[row] = count;
      return;
    }
    auto place = offsets[row];
    for (Index entry = a.begin(row); entry < a.end(row); ++entry) {
      if (!keep(row, a.column(entry), a.values[entry])) continue;
      indices[place] = a.indices[entry], values[place] = a.values[entry];
      ++place;
    }
  }
};

/// The entries for which `keep(row, column, value)`, in their order.
template <class Queue, class T, class Offset, class Column, class Keep>
CsrMatrix<T, Queue, Offset, Column> select(const Queue& queue, const Rows<T, Offset, Column>& a, const Keep& keep) {
  using Step = Select<Rows<T, Offset, Column>, Keep>;
  constexpr std::string_view label = "heddle::sparse::select";
  Builder<T, Queue, Offset, Column> kept(queue, a.count, a.columns);
  heddle::parallel_for(label, lowered::range_of_rows(queue, a), Step{a, keep, kept.offsets.data()});
  kept.allocate(queue);
  if (kept.values.size() != 0)
    heddle::parallel_for(label, lowered::range_of_rows(queue, a),
                         Step{a, keep, kept.offsets.data(), kept.indices.data(), kept.values.data()});
  return kept.matrix();
}

}  // namespace heddle::sparse::lowered
