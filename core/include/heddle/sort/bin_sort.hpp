// Sorting into bins, as particle codes do into cells. Within a bin, entries keep their order, so it is reproducible.
#pragma once
#include <heddle/base/bits.hpp>
#include <heddle/parallel/reduce.hpp>
#include <heddle/parallel/scan.hpp>
#include <heddle/sort/bin_ops.hpp>
#include <heddle/sort/stable_sort.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Orders the rows of a view by the bins that their keys fall in, as particle codes order particles by cell.
///
/// `create_permute_vector` finds the order, and moves nothing. Then `sort` applies it to any view, or a kernel reads
/// the rows of each bin through the three accessors. Rows in one bin keep their order unless `sort_within_bins` is set,
/// so the result is reproducible.
///
/// ```cpp
/// using Points = heddle::View<double* [3]>;
/// const int cells[] = {8, 8, 8};
/// const double low[] = {0, 0, 0}, high[] = {1, 1, 1};
/// heddle::BinSort<Points, heddle::BinOp3D<Points>> sorter(points, {cells, low, high});
/// sorter.create_permute_vector();
///
/// const auto order = sorter.get_permute_vector();
/// const auto offsets = sorter.get_bin_offsets();
/// const auto counts = sorter.get_bin_count();
/// heddle::parallel_for(counts.extent(0), HEDDLE_LAMBDA(int bin) {
///   for (int k = 0; k < counts(bin); ++k) cell_mass(bin) += mass(order(offsets(bin) + k));
/// });
///
/// sorter.sort(mass);  // From here on, a bin's masses are mass(offsets(bin) + k).
/// ```
///
/// A graph cannot record `create_permute_vector` or `sort`.
///
/// @tparam Keys The type of the view of keys.
/// @tparam Op `BinOp1D`, `BinOp3D` or your own type. It has `max_bins()`, and `bin(keys, i)`, which a kernel calls for
///   the bin of row `i`, in [0, max_bins()). To sort within bins it also needs `operator()(keys, i, j)`, which says
///   whether row `i` goes before row `j`.
/// @tparam Space Where the order, the offsets and the counts are kept.
/// @tparam Size The integer type of the order and the offsets.
template <class Keys, class Op, class Space = typename Keys::device_type,
          class Size = typename Keys::memory_space::size_type>
class BinSort {
 public:
  /// The execution space of the calls that are given no queue.
  using exec_space = typename Space::execution_space;
  /// The integer type of the order and the offsets.
  ///@{
  using size_type = Size;
  using value_type = Size;
  ///@}
  /// The view that `get_permute_vector` and `get_bin_offsets` return.
  using offset_type = View<Size*, Space>;
  /// The view that `get_bin_count` returns.
  using bin_count_type = View<const int*, Space>;
  /// The type that puts a key in a bin.
  using bin_op_type = Op;
  /// A view of the keys that can only be read.
  ///@{
  using const_key_view_type = typename Keys::const_type;
  using const_rnd_key_view_type = const_key_view_type;
  ///@}
  /// The type of an element of the keys, with or without const.
  ///@{
  using const_key_scalar = typename Keys::const_value_type;
  using non_const_key_scalar = typename Keys::non_const_value_type;
  ///@}
  /// A view of counts with atomic elements. Only code written for Kokkos needs it.
  using bin_count_atomic_type = View<int*, Space, MemoryTraits<Atomic>>;

  /// Makes a placeholder to assign to.
  BinSort() = default;
  /// Prepares to order the rows [begin, end) of `keys`. It allocates on the device of `queue`, and does not yet read
  /// the keys.
  ///
  /// It keeps a handle to `keys` and a copy of `op`. With `sort_within_bins`, the rows of each bin are also put in the
  /// order of `op(keys, i, j)`, and ties keep their order.
  ///
  /// Throws `Error` if the rows are outside `keys`, if `end` does not fit both `int` and `Size`, or if
  /// `sort_within_bins` is set and `op` cannot compare rows.
  template <ExecutionSpace Queue>
  BinSort(const Queue& queue, const const_key_view_type& keys, Index begin, Index end, Op op,
          bool sort_within_bins = false)
      : keys_(keys), op_(op), begin_(begin), sorts_within_bins_(sort_within_bins) {
    detail::require_on_device(queue, keys);
    if (begin < 0 || end < begin || end > static_cast<Index>(keys.extent(0)))
      detail::fail_slice(keys.allocation().label(), 0, begin, end, static_cast<Index>(keys.extent(0)));
    if (!std::in_range<int>(end) || !std::in_range<Size>(end))
      detail::fail("BinSort cannot count to row %ld of view \"%s\". Use sort_by_key.", static_cast<long>(end),
                   keys.allocation().label());
    if constexpr (std::is_same_v<Op, BinOp3D<Keys>>)
      if (keys.extent(1) < 3)
        detail::fail("BinOp3D needs 3 coordinates, and view \"%s\" has %zu.", keys.allocation().label(),
                     keys.extent(1));
    constexpr bool compares = requires(int i) { op_(keys_, i, i); };
    if (sort_within_bins && !compares)
      detail::fail("to sort within bins, BinSort's op needs operator()(keys, i, j) const.");
    counts_ = View<int*, Space>(heddle::view_alloc(queue, "BinSort counts", WithoutInitializing), op.max_bins());
    offsets_ = offset_type(heddle::view_alloc(queue, "BinSort offsets", WithoutInitializing), op.max_bins());
    order_ = offset_type(heddle::view_alloc(queue, "BinSort order", WithoutInitializing), end - begin);
  }
  /// Prepares to order all the rows of `keys` by `op`, and allocates on the device of `queue`.
  template <ExecutionSpace Queue>
  BinSort(const Queue& queue, const const_key_view_type& keys, Op op, bool sort_within_bins = false)
      : BinSort(queue, keys, 0, static_cast<Index>(keys.extent(0)), op, sort_within_bins) {}
  /// Prepares to order the rows [begin, end) of `keys` by `op`, and allocates on the device of `keys`.
  BinSort(const const_key_view_type& keys, Index begin, Index end, Op op, bool sort_within_bins = false)
      : BinSort(detail::queue_at<exec_space>(keys.data()), keys, begin, end, op, sort_within_bins) {}
  /// Prepares to order all the rows of `keys` by `op`, and allocates on the device of `keys`.
  BinSort(const const_key_view_type& keys, Op op, bool sort_within_bins = false)
      : BinSort(detail::queue_at<exec_space>(keys.data()), keys, op, sort_within_bins) {}

  /// Reads the keys, and computes the order and each bin's offset and count, on `queue`. It moves no key. Call it again
  /// when the keys have changed.
  ///
  /// It waits for `queue` to learn that every key is in a bin, and throws `Error` if one is NaN or outside them.
  /// Sorting within bins may still be running when it returns.
  template <ExecutionSpace Queue>
  void create_permute_vector(const Queue& queue) {
    static_assert(detail::reaches<Queue, typename Space::memory_space>,
                  "BinSort's queue must be able to reach its views.");
    detail::refuse_recording("BinSort");
    detail::require_on_device(queue, keys_, order_);
    has_order_() = 0;
    const Bins bins(heddle::view_alloc(queue, "BinSort bins", WithoutInitializing), order_.extent(0));
    heddle::deep_copy(queue, counts_, 0);
    const RangePolicy all_keys(queue, 0, order_.extent(0));
    const auto outside = static_cast<unsigned>(counts_.extent(0));
    heddle::parallel_for("heddle::BinSort", all_keys,
                         FindBins{keys_, op_, static_cast<int>(begin_), outside, bins, order_});
    heddle::sort_by_key(queue, bins, order_, detail::AscendingBits{{}, heddle::bit_width(outside | 1U)});
    heddle::parallel_for("heddle::BinSort", all_keys, CountRuns{bins, counts_});
    Size binned = 0;
    heddle::parallel_scan("heddle::BinSort", all_bins(queue), FindOffsets{counts_, offsets_}, binned);
    if (std::cmp_not_equal(binned, order_.extent(0))) fail_outside(static_cast<Index>(binned));
    if constexpr (requires(int i) { op_(keys_, i, i); })
      if (sorts_within_bins_) sort_each_bin(queue, bins);
    has_order_() = 1;
  }
  /// Reads the keys, and computes the order and each bin's offset and count. It waits for all earlier work, and has
  /// finished when it returns. Throws `Error` if a key is in no bin.
  void create_permute_vector() {
    heddle::fence();
    create_permute_vector(own_queue());
    own_queue().fence();
  }

  /// Puts the rows [begin, end) of `values` in the order that `create_permute_vector` found. It runs on `queue`, and
  /// may return before it has finished.
  ///
  /// `values` has any rank, and may be the keys. Its row `begin` belongs to the first key that was ordered. The call
  /// makes a temporary copy of the whole view. A view with no rows is left alone.
  ///
  /// Throws `Error` if there is no order yet, if the rows are outside `values`, or if `end - begin` is not the number
  /// of keys that were ordered.
  template <ExecutionSpace Queue, AnyView V>
  void sort(const Queue& queue, const V& values, Index begin, Index end) const {
    if (values.extent(0) == 0) return;
    if (begin < 0 || end - begin != static_cast<Index>(order_.extent(0)) || end > static_cast<Index>(values.extent(0)))
      detail::fail("BinSort has ordered %zu keys, and cannot apply that to the rows [%ld, %ld) of view \"%s\".",
                   order_.extent(0), static_cast<long>(begin), static_cast<long>(end), values.allocation().label());
    detail::refuse_recording("BinSort");
    if (has_order_() == 0)
      detail::fail("BinSort has no order yet for view \"%s\". Call create_permute_vector first.",
                   values.allocation().label());
    detail::require_on_device(queue, values, order_);
    const auto before =
        heddle::create_mirror(heddle::view_alloc(queue, typename V::memory_space(), WithoutInitializing), values);
    heddle::deep_copy(queue, before, values);
    auto box = detail::box_of(values);
    const int rows = box.first_is_fastest ? 0 : box.rank - 1;
    box.begin[rows] = begin;
    box.end[rows] = end;
    const detail::Operation operation(detail::Activity::loop, "heddle::BinSort", queue);
    dispatch::for_each(queue, box,
                       Permute<V, std::remove_const_t<decltype(before)>>{values, before, order_, begin, begin_});
  }
  /// Puts the first n rows of `values` in the order that `create_permute_vector` found for n keys, on `queue`. It
  /// starts at row 0 even if the constructor was given another `begin`.
  template <ExecutionSpace Queue, AnyView V>
  void sort(const Queue& queue, const V& values) const {
    sort(queue, values, 0, static_cast<Index>(order_.extent(0)));
  }
  /// Puts the rows of `values` in the order that `create_permute_vector` found. It waits for all earlier work, and has
  /// finished when it returns. `bounds` is `begin, end`, or nothing for as many rows from 0 as there are ordered keys.
  template <AnyView V, class... Bounds>
  void sort(const V& values, Bounds... bounds) const {
    heddle::fence();
    sort(own_queue(), values, bounds...);
    own_queue().fence();
  }

  /// The order: element k is the row of the keys that comes kth. So `sort` does `sorted(k) = unsorted(order(k))`.
  ///
  /// It has an element for each key that was ordered. The rows are indices into the whole view of keys as it was before
  /// any `sort`, so they lie in the constructor's [begin, end).
  ///
  /// The view is in `Space`, and is not a copy. It is uninitialised until `create_permute_vector` has run, and each
  /// such call overwrites it.
  HEDDLE_FUNCTION offset_type get_permute_vector() const { return order_; }
  /// Where each bin starts in the order: bin b has the places [offsets(b), offsets(b) + counts(b)).
  ///
  /// It has `op.max_bins()` elements, with no last one for the total. The first is 0, whatever the constructor's
  /// `begin`.
  ///
  /// The view is in `Space`, and is not a copy. It is uninitialised until `create_permute_vector` has run, and each
  /// such call overwrites it.
  HEDDLE_FUNCTION offset_type get_bin_offsets() const { return offsets_; }
  /// How many keys each bin holds. It has `op.max_bins()` elements, of type `const int`.
  ///
  /// The view is in `Space`, and is not a copy. It is uninitialised until `create_permute_vector` has run, and each
  /// such call overwrites it.
  HEDDLE_FUNCTION bin_count_type get_bin_count() const { return counts_; }

  /// @cond
  struct FindBins {
    const_key_view_type keys;
    Op op;
    int begin;
    unsigned outside;  // Stands for every bin that does not exist.
    View<unsigned*, Space> bins;
    offset_type order;

    HEDDLE_FUNCTION void operator()(int i) const {
      bins(i) = heddle::min(static_cast<unsigned>(op.bin(keys, begin + i)), outside);
      order(i) = begin + i;
    }
  };

  /// Only the ends of a run of sorted bins touch its count, so threads hardly contend.
  struct CountRuns {
    View<const unsigned*, Space> bins;
    View<int*, Space> counts;

    HEDDLE_FUNCTION void operator()(int i) const {
      const unsigned bin = bins(i);
      if (bin >= counts.extent(0)) return;
      const bool is_first = i == 0 || bins(i - 1) != bin, is_last = i + 1 == bins.extent_int(0) || bins(i + 1) != bin;
      if (is_first || is_last) heddle::atomic_add(&counts(bin), (is_last ? i + 1 : 0) - (is_first ? i : 0));
    }
  };

  struct FindFullest {
    bin_count_type counts;

    HEDDLE_FUNCTION void operator()(int bin, int& most) const { most = heddle::max(most, counts(bin)); }
  };

  struct FindOffsets {
    bin_count_type counts;
    offset_type offsets;

    HEDDLE_FUNCTION void operator()(int bin, Size& running, bool final) const {
      if (final) offsets(bin) = running;
      running += counts(bin);
    }
  };

  struct ByKey {
    const_key_view_type keys;
    Op op;

    HEDDLE_FUNCTION bool operator()(int a, int b) const { return op(keys, a, b); }
  };

  struct SortBin {
    ByKey by_key;
    bin_count_type counts;
    offset_type offsets;
    offset_type order;

    HEDDLE_FUNCTION void operator()(int bin) const {
      detail::insertion_sort(order.data() + offsets(bin), counts(bin), by_key);
    }
  };

  struct alignas(8) Entry {
    unsigned bin;
    int key;
  };

  struct ByBinThenKey {
    ByKey by_key;

    HEDDLE_FUNCTION bool operator()(Entry a, Entry b) const {
      return a.bin != b.bin ? a.bin < b.bin : by_key(a.key, b.key);
    }
  };

  struct PackOrUnpack {
    View<unsigned*, Space> bins;
    offset_type order;
    View<Entry*, Space> entries;
    bool packs;

    HEDDLE_FUNCTION void operator()(int i) const {
      if (packs)
        entries(i) = {bins(i), static_cast<int>(order(i))};
      else
        order(i) = entries(i).key;
    }
  };

  template <class To, class From>
  struct Permute {
    To to;
    From from;
    offset_type order;
    Index first_row;
    Index first_key;

    template <class... Rest>
    HEDDLE_FUNCTION void operator()(Index row, Rest... rest) const {
      to(row, rest...) = from(static_cast<Index>(order(row - first_row)) - first_key + first_row, rest...);
    }
  };
  /// @endcond

 private:
  using Bins = View<unsigned*, Space>;

  exec_space own_queue() const { return detail::queue_for(order_); }
  template <class Queue>
  RangePolicy<Queue> all_bins(const Queue& queue) const {
    return {queue, 0, counts_.extent(0)};
  }

  template <class Queue>
  void sort_each_bin(const Queue& queue, const Bins& bins) const {
    // Beyond this, a bin's insertion sort is slower than merging all the keys.
    constexpr int most_for_insertion = 128;
    int fullest = 0;
    heddle::parallel_reduce("heddle::BinSort", all_bins(queue), FindFullest{counts_}, Max<int>(fullest));
    if (fullest <= most_for_insertion)
      return heddle::parallel_for("heddle::BinSort", all_bins(queue), SortBin{{keys_, op_}, counts_, offsets_, order_});
    // They are in the order of their bins already, and stay so whatever the op says of two keys.
    const View<Entry*, Space> entries(heddle::view_alloc(queue, "BinSort entries", WithoutInitializing),
                                      bins.extent(0));
    const RangePolicy all_keys(queue, 0, bins.extent(0));
    heddle::parallel_for("heddle::BinSort", all_keys, PackOrUnpack{bins, order_, entries, true});
    heddle::sort(queue, entries, ByBinThenKey{{keys_, op_}});
    heddle::parallel_for("heddle::BinSort", all_keys, PackOrUnpack{bins, order_, entries, false});
  }

  /// The keys that are in no bin come last in the order.
  [[noreturn]] void fail_outside(Index binned) const {
    const auto order = heddle::create_mirror_view_and_copy(HostSpace(), order_);
    Size first = order(binned);
    for (Index k = binned; k < order.extent_int(0); ++k) first = heddle::min(first, order(k));
    detail::fail("BinSort: key %ld of view \"%s\" is NaN, or falls outside the %zu bins. Widen their bounds.",
                 static_cast<long>(first), keys_.allocation().label(), counts_.extent(0));
  }

  const_key_view_type keys_;
  Op op_;
  Index begin_ = 0;
  bool sorts_within_bins_ = false;
  View<int*, Space> counts_;
  offset_type offsets_;
  offset_type order_;
  View<int, HostSpace> has_order_{""};  // nvcc may spell bool by a deprecated alias of std::vector<bool>'s.
};

}  // namespace heddle
