// The vendor's radix sort, compiled once for each kind of key and width of value. It takes a pass for each byte, so
// many long keys are sorted only by the leading bits in which they differ, and the few ties are then put in order.
#include <heddle/gpu/device_guard.hpp>
#include <heddle/gpu/reduce.hpp>
#include <heddle/gpu/tuning.hpp>
#include <heddle/launch/box.hpp>

#include <bit>

#include HEDDLE_VENDOR_SORT

namespace heddle::gpu {
namespace {

using detail::radix_rank;

template <class T>
struct JoinBits {
  using value_type = T;

  HEDDLE_FUNCTION void init(T& bits) const { bits = 0; }
  HEDDLE_FUNCTION void join(T& into, const T& other) const { into |= other; }
};

template <class Key>
struct FindVaryingBits {
  const Key* keys;

  HEDDLE_FUNCTION void operator()(Index i, std::uint64_t& varying) const {
    varying |= radix_rank(keys[i]) ^ radix_rank(keys[0]);
  }
};

/// Moves each key to its place among those that differ from it only in their low bits. A long run of ties stays as it
/// is.
template <class Key, class Value>
struct OrderTies {
  static constexpr Index longest_run = 16;

  const Key* keys;
  const Value* values;
  Key* ordered_keys;
  Value* ordered_values;
  Index count;
  int low_bits;

  HEDDLE_FUNCTION void operator()(Index i, int& is_unsorted) const {
    const std::uint64_t own = radix_rank(keys[i]);
    const auto ties = [&](Index j) { return 0 <= j && j < count && (radix_rank(keys[j]) ^ own) >> low_bits == 0; };
    Index first = i, last = i, place = i;
    while (last - first < longest_run && ties(first - 1)) place -= radix_rank(keys[--first]) > own ? 1 : 0;
    while (last - first < longest_run && ties(last + 1)) place += radix_rank(keys[++last]) < own ? 1 : 0;
    if (last - first == longest_run) {
      place = i;
      if (first < i && radix_rank(keys[i - 1]) > own) is_unsorted = 1;
    }
    ordered_keys[place] = keys[i];
    if (values != nullptr) ordered_values[place] = values[i];
  }
};

/// `Value` is `char` where there are no values.
template <class Key, class Value>
class Sorter {
  static constexpr bool has_values = !std::is_same_v<Value, char>;

 public:
  Sorter(const Queue& queue, Key* keys, Value* values, Index count)
      : queue_(queue),
        count_(count),
        spare_keys_(queue, count),
        spare_values_(queue, has_values ? count : 0),
        keys_(keys, spare_keys_.data()),
        values_(values, spare_values_.data()) {}

  void sort(int key_bits) {
    Key* const keys = vendor::current(keys_);
    Value* const values = vendor::current(values_);
    if constexpr (sizeof(Key) == 8) {
      if (count_ >= tuning.long_sort && !runtime::is_capturing(queue_.stream()))
        sort_by_leading_bits();
      else
        sort_by_bits(0, key_bits);
    } else {
      sort_by_bits(0, key_bits);
    }
    if (vendor::current(keys_) != keys) queue_.copy(keys, spare_keys_.data(), count_ * sizeof(Key));
    if (has_values && vendor::current(values_) != values)
      queue_.copy(values, spare_values_.data(), count_ * sizeof(Value));
  }

 private:
  template <class T, class Body>
  T bits_of_all(const Body& body) const {
    T bits = 0;
    gpu::reduce(queue_, range_of(count_), body, JoinBits<T>(), Destination<T>{&bits, true});
    return bits;
  }

  void sort_by_leading_bits() {
    const auto varying = bits_of_all<std::uint64_t>(FindVaryingBits<Key>{vendor::current(keys_)});
    if (varying == 0) return;
    const int low = std::countr_zero(varying), end = static_cast<int>(std::bit_width(varying));
    // The margin is for a real number's sign and exponent, of which most keys share a few values.
    const auto telling = static_cast<int>(detail::align_up(std::bit_width(static_cast<std::uint64_t>(count_)) + 10, 8));
    if (end - low <= telling + 8) return sort_by_bits(low, end);
    sort_by_bits(end - telling, end);
    const OrderTies<Key, Value> order{
        vendor::current(keys_), vendor::current(values_), vendor::spare(keys_), vendor::spare(values_), count_,
        end - telling};
    keys_ = {order.ordered_keys, vendor::current(keys_)};
    values_ = {order.ordered_values, vendor::current(values_)};
    if (bits_of_all<int>(order) != 0) sort_by_bits(low, end);
  }

  void sort_by_bits(int low, int end) {
    std::size_t bytes = 0;
    const auto run = [&](void* storage) {
      const char* problem = nullptr;
      if constexpr (has_values)
        problem = vendor::sort_pairs(storage, bytes, keys_, values_, count_, low, end, queue_.stream());
      else
        problem = vendor::sort_keys(storage, bytes, keys_, count_, low, end, queue_.stream());
      if (problem != nullptr) detail::fail("the GPU reported \"%s\" while sorting.", problem);
    };
    run(nullptr);
    const Workspace<Queue, char> storage(queue_, static_cast<Index>(bytes) + 1);
    run(storage.data());
  }

  const Queue& queue_;
  Index count_;
  Workspace<Queue, Key> spare_keys_;
  Workspace<Queue, Value> spare_values_;
  vendor::DoubleBuffer<Key> keys_;
  vendor::DoubleBuffer<Value> values_;
};

}  // namespace

void radix_sort(const Queue& queue, const RadixSort& job) {
  const DeviceGuard guard(queue);
  job.visit([&]<class Key, class Values>(Key* keys, Values values) {
    using Value = std::conditional_t<std::is_null_pointer_v<Values>, char, std::remove_pointer_t<Values>>;
    Sorter<Key, Value>(queue, keys, values, job.count).sort(job.key_bits);
  });
}

}  // namespace heddle::gpu
