// Sorting into bins, as particle codes do into cells. Within a bin, entries keep their order, so it is reproducible.
#pragma once
#include <heddle/algorithms/sort.hpp>
#include <heddle/parallel/scan.hpp>
#include <heddle/view/mirror.hpp>

namespace heddle {

/// Equal bins over [low, high], and one more that `high` itself falls in.
template <class Keys>
struct BinOp1D {
  int bins = 0;
  double scale = 0;
  double low = 0;

  BinOp1D() = default;
  BinOp1D(int count, typename Keys::const_value_type least, typename Keys::const_value_type greatest)
      : bins(count + 1),
        scale(least < greatest ? count / (static_cast<double>(greatest) - static_cast<double>(least)) : 0),
        low(static_cast<double>(least)) {}

  template <class V>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    return static_cast<int>(scale * (static_cast<double>(keys(i)) - low));
  }
  HEDDLE_FUNCTION int max_bins() const { return bins; }
  template <class V>
  HEDDLE_FUNCTION bool operator()(const V& keys, Index a, Index b) const {
    return keys(a) < keys(b);
  }
};

/// A grid of equal cells over a box, for keys(i, 0..2). The last coordinate is fastest.
template <class Keys>
struct BinOp3D {
  int bins[3] = {};
  double scale[3] = {};
  double low[3] = {};

  BinOp3D() = default;
  BinOp3D(const int counts[], typename Keys::const_value_type least[], typename Keys::const_value_type greatest[]) {
    for (int d = 0; d < 3; ++d) {
      bins[d] = counts[d];
      low[d] = static_cast<double>(least[d]);
      scale[d] = counts[d] / (static_cast<double>(greatest[d]) - low[d]);
    }
  }

  template <class V>
  HEDDLE_FUNCTION int bin(const V& keys, Index i) const {
    int cell = 0;
    for (int d = 0; d < 3; ++d)
      cell = cell * bins[d] + static_cast<int>(scale[d] * (static_cast<double>(keys(i, d)) - low[d]));
    return cell;
  }
  HEDDLE_FUNCTION int max_bins() const { return bins[0] * bins[1] * bins[2]; }
  /// Falling, as in Kokkos.
  template <class V>
  HEDDLE_FUNCTION bool operator()(const V& keys, Index a, Index b) const {
    for (int d = 0; d < 2; ++d)
      if (keys(a, d) != keys(b, d)) return keys(a, d) > keys(b, d);
    return keys(a, 2) > keys(b, 2);
  }
};

/// `Op` has `bin(keys, i)`, `max_bins()`, and for sorting within bins `operator()(keys, i, j)`.
template <class Keys, class Op, class Space = typename Keys::device_type,
          class Size = typename Keys::memory_space::size_type>
class BinSort {
 public:
  using exec_space = typename Space::execution_space;
  using size_type = Size;
  using value_type = Size;
  using offset_type = View<Size*, Space>;
  using bin_count_type = View<const int*, Space>;
  using const_key_view_type = typename Keys::const_type;

  BinSort() = default;
  BinSort(const exec_space& queue, const const_key_view_type& keys, Index begin, Index end, Op op,
          bool sort_within_bins = false)
      : keys_(keys), op_(op), begin_(begin), sorts_within_bins_(sort_within_bins) {
    if (begin < 0 || end < begin || end > static_cast<Index>(keys.extent(0)))
      detail::fail_slice(keys.allocation().label(), 0, begin, end, static_cast<Index>(keys.extent(0)));
    counts_ = View<int*, Space>(view_alloc(queue, "BinSort counts"), op.max_bins());
    offsets_ = offset_type(view_alloc(queue, "BinSort offsets"), op.max_bins());
    order_ = offset_type(view_alloc(queue, "BinSort order"), end - begin);
  }
  BinSort(const exec_space& queue, const const_key_view_type& keys, Op op, bool sort_within_bins = false)
      : BinSort(queue, keys, 0, static_cast<Index>(keys.extent(0)), op, sort_within_bins) {}
  BinSort(const const_key_view_type& keys, Index begin, Index end, Op op, bool sort_within_bins = false)
      : BinSort(exec_space(), keys, begin, end, op, sort_within_bins) {}
  BinSort(const const_key_view_type& keys, Op op, bool sort_within_bins = false)
      : BinSort(exec_space(), keys, op, sort_within_bins) {}

  /// Finds the order. A key that falls outside every bin stops the kernel.
  void create_permute_vector(const exec_space& queue) {
    detail::refuse_recording("BinSort");
    const View<unsigned*, Space> bins(view_alloc(queue, "BinSort bins", WithoutInitializing), order_.extent(0));
    deep_copy(queue, counts_, 0);
    parallel_for("heddle::BinSort", RangePolicy(queue, 0, order_.extent(0)), FindBins{*this, bins});
    parallel_scan("heddle::BinSort", RangePolicy(queue, 0, counts_.extent(0)), FindOffsets{counts_, offsets_});
    if constexpr (requires(int i) { op_(keys_, i, i); })
      if (sorts_within_bins_) return heddle::sort(queue, order_, ByBinThenKey{*this, bins});
    sort_by_key(queue, bins, order_);
  }
  void create_permute_vector() {
    fence();
    create_permute_vector(exec_space());
    exec_space().fence();
  }

  /// Puts the rows [begin, end) of a view of any rank in that order.
  template <AnyView V>
  void sort(const exec_space& queue, const V& values, Index begin, Index end) const {
    if (begin < 0 || end - begin != static_cast<Index>(order_.extent(0)) || end > static_cast<Index>(values.extent(0)))
      detail::fail("BinSort has ordered %zu keys, and cannot apply that to the rows [%ld, %ld) of view \"%s\".",
                   order_.extent(0), static_cast<long>(begin), static_cast<long>(end), values.allocation().label());
    detail::refuse_recording("BinSort");
    const auto before = create_mirror(view_alloc(queue, typename V::memory_space(), WithoutInitializing), values);
    deep_copy(queue, before, values);
    auto box = detail::box_of(values);
    const int rows = box.first_is_fastest ? 0 : box.rank - 1;
    box.begin[rows] = begin;
    box.end[rows] = end;
    const detail::Operation operation(detail::Activity::loop, "heddle::BinSort", queue);
    dispatch::for_each(queue, box,
                       Permute<V, std::remove_const_t<decltype(before)>>{values, before, order_, begin, begin_});
  }
  template <AnyView V>
  void sort(const exec_space& queue, const V& values) const {
    sort(queue, values, 0, static_cast<Index>(order_.extent(0)));
  }
  template <AnyView V, class... Bounds>
  void sort(const V& values, Bounds... bounds) const {
    fence();
    sort(exec_space(), values, bounds...);
    exec_space().fence();
  }

  HEDDLE_FUNCTION offset_type get_permute_vector() const { return order_; }
  HEDDLE_FUNCTION offset_type get_bin_offsets() const { return offsets_; }
  HEDDLE_FUNCTION bin_count_type get_bin_count() const { return counts_; }

  struct FindBins;
  struct ByBinThenKey;

  struct FindOffsets {
    bin_count_type counts;
    offset_type offsets;

    HEDDLE_FUNCTION void operator()(int bin, Size& running, bool final) const {
      if (final) offsets(bin) = running;
      running += counts(bin);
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

 private:
  const_key_view_type keys_;
  Op op_;
  Index begin_ = 0;
  bool sorts_within_bins_ = false;
  View<int*, Space> counts_;
  offset_type offsets_;
  offset_type order_;
};

template <class K, class O, class S, class Size>
struct BinSort<K, O, S, Size>::FindBins {
  BinSort sorter;
  View<unsigned*, S> bins;

  HEDDLE_FUNCTION void operator()(int i) const {
    const int key = static_cast<int>(sorter.begin_) + i;
    const int bin = sorter.op_.bin(sorter.keys_, key);
    if (bin < 0 || bin >= sorter.counts_.extent_int(0)) {
      HEDDLE_OBSERVE(end_body());
      HEDDLE_ON_HOST(detail::fail("key %d falls in bin %d, and there are %d.", key, bin, sorter.counts_.extent_int(0));)
      HEDDLE_ON_DEVICE(abort("heddle: a key of a BinSort falls outside its bins.");)
    }
    atomic_inc(&sorter.counts_(bin));
    bins(i) = bin;
    sorter.order_(i) = key;
  }
};

template <class K, class O, class S, class Size>
struct BinSort<K, O, S, Size>::ByBinThenKey {
  BinSort sorter;
  View<unsigned*, S> bins;

  HEDDLE_FUNCTION bool operator()(Size first, Size second) const {
    int a = static_cast<int>(first);
    int b = static_cast<int>(second);
    const unsigned bin_a = bins(a - sorter.begin_);
    const unsigned bin_b = bins(b - sorter.begin_);
    return bin_a != bin_b ? bin_a < bin_b : sorter.op_(sorter.keys_, a, b);
  }
};

}  // namespace heddle
