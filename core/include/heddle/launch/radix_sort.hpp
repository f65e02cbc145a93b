// A stable sort of numbers with their types erased, which a back end may offer as `radix_sort(job)`.
#pragma once
#include <heddle/base/macros.hpp>

#include <type_traits>

namespace heddle {

/// A key that a RadixSort can take: a number of 4 or 8 bytes.
template <class T>
concept RadixKey = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);
/// A value that a RadixSort can move with its key: trivially copyable, of 4 or 8 bytes, and aligned to its size.
template <class T>
concept RadixValue = std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && alignof(T) == sizeof(T);

namespace detail {

/// An unsigned number in the key's order. The two zeros are equal, and a NaN sorts by its sign.
template <RadixKey Key>
HEDDLE_FUNCTION auto radix_rank(Key key) {
  using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
  Bits bits = 0;
  __builtin_memcpy(&bits, &key, sizeof(Key));
  if constexpr (std::is_floating_point_v<Key>)
    return bits > sign ? ~bits : bits | sign;
  else
    return std::is_signed_v<Key> ? bits ^ sign : bits;
}

}  // namespace detail

/// The argument of a back end's optional `radix_sort(job)`: a stable, ascending sort in place, with its types erased.
struct RadixSort {
  /// How a key's bits are read.
  enum class Kind { unsigned_integer, signed_integer, floating };

  void* keys;                    ///< The keys, in the queue's memory.
  void* values;                  ///< What moves with the keys, or null.
  Index count;                   ///< The number of keys.
  Kind kind;                     ///< The kind of number that a key is.
  int key_bytes;                 ///< The size of a key: 4 or 8.
  int value_bytes;               ///< The size of a value, if there are any: 4 or 8.
  int key_bits = 8 * key_bytes;  ///< The low bits that matter. Unsigned keys may need fewer than all.

  /// The job that sorts `count` keys, and `values` of `value_bytes` each with them. `values` may be null.
  template <RadixKey Key>
  static RadixSort of(Key* keys, void* values, int value_bytes, Index count) {
    const Kind kind = std::is_floating_point_v<Key> ? Kind::floating
                      : std::is_signed_v<Key>       ? Kind::signed_integer
                                                    : Kind::unsigned_integer;
    return {keys, values, count, kind, sizeof(Key), value_bytes};
  }

  /// Calls `sort(keys, values)` with typed pointers, or with nullptr for no values.
  template <class Sort>
  void visit(const Sort& sort) const {
    if (kind == Kind::floating)
      visit_width<float, double>(sort);
    else if (kind == Kind::signed_integer)
      visit_width<std::int32_t, std::int64_t>(sort);
    else
      visit_width<std::uint32_t, std::uint64_t>(sort);
  }

 private:
  template <class Narrow, class Wide, class Sort>
  void visit_width(const Sort& sort) const {
    if (key_bytes == sizeof(Narrow))
      visit_values(static_cast<Narrow*>(keys), sort);
    else
      visit_values(static_cast<Wide*>(keys), sort);
  }

  template <class Key, class Sort>
  void visit_values(Key* typed_keys, const Sort& sort) const {
    if (values == nullptr)
      sort(typed_keys, nullptr);
    else if (value_bytes == 4)
      sort(typed_keys, static_cast<std::uint32_t*>(values));
    else
      sort(typed_keys, static_cast<std::uint64_t*>(values));
  }
};

}  // namespace heddle
