// Stable sorts of views of rank 1. Numbers in rising order go to the back end's radix sort, and all else is merged.
#pragma once
#include <heddle/launch/radix_sort.hpp>
#include <heddle/sort/ascending.hpp>
#include <heddle/sort/merge_sort.hpp>
#include <heddle/view/deep_copy.hpp>
#include <heddle/view/subview.hpp>

namespace heddle {
namespace detail {

/// Refuses two views of rank 1 that share an element. Columns of one matrix do not.
void require_disjoint_for_sort(const Strided& keys, const char* keys_label, const Strided& values,
                               const char* values_label);

template <class Queue, class Key, class Less>
concept SortsByRadix = RadixKey<Key> && std::is_base_of_v<AscendingKeys, Less> &&
                       requires(const Queue& queue, RadixSort job) { queue.radix_sort(job); };

template <class Queue, class V>
View<typename V::value_type*, Queue> spare_for(const Queue& queue, const V& view) {
  using T = typename V::value_type;
  static_assert(V::rank == 1, "sort takes views of rank 1.");
  static_assert(reaches<Queue, typename V::memory_space>, "sort's queue must be able to reach its views.");
  if constexpr (std::is_trivially_copyable_v<T>)
    return View<T*, Queue>(heddle::view_alloc(queue, view.label(), WithoutInitializing), view.extent(0));
  else
    return View<T*, Queue>(heddle::view_alloc(queue, view.label()), view.extent(0));
}

/// Calls `work(pointer)` on the view's elements, or on a packed copy of them.
template <class Queue, class V, class Work>
void with_packed(const Queue& queue, const V& view, const Work& work) {
  if constexpr (StridedMapping<typename V::mapping_type>)
    if (view.stride(0) == 1) return work(view.data());
  const auto packed = detail::spare_for(queue, view);
  heddle::deep_copy(queue, packed, view);
  work(packed.data());
  heddle::deep_copy(queue, view, packed);
}

template <class Key, class Value>
struct Keyed {
  Key key;
  Value value;
};

template <class Less>
struct ByKey {
  Less less;
  HEDDLE_CALLS_USER_CODE
  template <class Item>
  HEDDLE_FUNCTION bool operator()(const Item& a, const Item& b) const {
    return less(a.key, b.key);
  }
};

template <class Keys, class Values, class Item>
struct Zipper {
  Keys keys;
  Values values;
  Item* items;

  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i) const { items[i] = {keys(i), values(i)}; }
  HEDDLE_CALLS_USER_CODE
  HEDDLE_FUNCTION void operator()(Index i, const Item& item) const {
    keys(i) = item.key;
    values(i) = item.value;
  }
};

}  // namespace detail

/// Sorts a view of rank 1 in rising order, or in the order of `less(a, b)`. It runs on `queue`, and may return before
/// it has finished.
///
/// The sort is stable, so the result is the same on every back end. In rising order a NaN goes last, or first if its
/// sign bit is set. It needs temporary memory for a second copy of the data.
///
/// ```cpp
/// heddle::sort(queue, x);
/// heddle::sort(queue, x, HEDDLE_LAMBDA(double a, double b) { return a > b; });
/// ```
///
/// It keeps every element whatever `less` does, even if it throws. If `less` is not a consistent order, the elements
/// may be left in any order. On a GPU, a rising sort of 65,536 or more numbers of 8 bytes waits for `queue`, except in
/// a graph.
template <ExecutionSpace Queue, AnyView V, class Less = detail::AscendingKeys>
void sort(const Queue& queue, const V& view, const Less& less = {}) {
  using T = typename V::value_type;
  detail::require_on_device(queue, view);
  const auto count = static_cast<Index>(view.extent(0));
  if (count < 2) return;
  HEDDLE_RECORDABLE(queue, heddle::sort(queue, view, less));
  const detail::Operation operation(detail::Activity::loop, "heddle::sort", queue);
  detail::with_packed(queue, view, [&](T* items) {
    if constexpr (detail::SortsByRadix<Queue, T, Less>) {
      queue.radix_sort(RadixSort::of(items, nullptr, 0, count));
    } else {
      const auto spare = detail::spare_for(queue, view);
      detail::merge_sort(queue, items, spare.data(), count, less, detail::StoreAt<T>{items});
    }
  });
}

/// Sorts `keys` stably, as `sort` does, and moves each value with its key. It runs on `queue`, and may return before it
/// has finished.
///
/// Both views have rank 1. Throws `Error` if they differ in length or share an element.
template <ExecutionSpace Queue, AnyView Keys, AnyView Values, class Less = detail::AscendingKeys>
void sort_by_key(const Queue& queue, const Keys& keys, const Values& values, const Less& less = {}) {
  using Key = typename Keys::value_type;
  using Value = typename Values::value_type;
  static_assert(
      detail::reaches<Queue, typename Keys::memory_space> && detail::reaches<Queue, typename Values::memory_space>,
      "sort's queue must be able to reach its views.");
  detail::require_same_shape("sort_by_key", keys, values);
  detail::require_on_device(queue, keys, values);
  const auto count = static_cast<Index>(keys.extent(0));
  if (count < 2) return;
  if constexpr (StridedMapping<typename Keys::mapping_type> && StridedMapping<typename Values::mapping_type>)
    detail::require_disjoint_for_sort(detail::lower(keys), keys.allocation().label(), detail::lower(values),
                                      values.allocation().label());
  HEDDLE_RECORDABLE(queue, heddle::sort_by_key(queue, keys, values, less));
  const detail::Operation operation(detail::Activity::loop, "heddle::sort", queue);
  if constexpr (detail::SortsByRadix<Queue, Key, Less> && RadixValue<Value>) {
    detail::with_packed(queue, keys, [&](Key* packed_keys) {
      detail::with_packed(queue, values, [&](Value* packed_values) {
        RadixSort job = RadixSort::of(packed_keys, packed_values, sizeof(Value), count);
        if constexpr (std::is_same_v<Less, detail::AscendingBits>) job.key_bits = less.bits;
        queue.radix_sort(job);
      });
    });
  } else {
    using Item = detail::Keyed<Key, Value>;
    const View<Item*, Queue> items(heddle::view_alloc(queue, keys.label()), 2 * count);
    const detail::Zipper<Keys, Values, Item> zipper{keys, values, items.data()};
    heddle::parallel_for("heddle::sort", RangePolicy(queue, 0, count), zipper);
    detail::merge_sort(queue, items.data(), items.data() + count, count, detail::ByKey<Less>{less}, zipper);
  }
}

/// Sorts the elements [begin, end) of a view stably in rising order, on `queue`.
template <ExecutionSpace Queue, AnyView V>
void sort(const Queue& queue, const V& view, std::size_t begin, std::size_t end) {
  heddle::sort(queue, heddle::subview(view, pair(begin, end)));
}

/// Sorts a view of rank 1 stably. It waits for all earlier work, and has finished when it returns. `options` is nothing
/// for rising order, or a comparison `less`, or `begin, end` to sort only those elements.
///
/// ```cpp
/// heddle::sort(x);
/// ```
template <AnyView V, class... Options>
void sort(const V& view, const Options&... options) {
  const auto queue = detail::queue_for(view);
  detail::run_fenced(queue, [&] { heddle::sort(queue, view, options...); });
}

/// Sorts `keys` stably, and moves each value with its key. It waits for all earlier work, and has finished when it
/// returns. `others` is the view of values, and then a comparison `less` if the order is not rising.
///
/// ```cpp
/// heddle::sort_by_key(keys, values);
/// ```
template <AnyView Keys, class... Others>
void sort_by_key(const Keys& keys, const Others&... others) {
  const auto queue = detail::queue_for(keys);
  detail::run_fenced(queue, [&] { heddle::sort_by_key(queue, keys, others...); });
}

}  // namespace heddle
