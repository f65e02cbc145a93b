// A map's default hash and equality. Both read a key's canonical bytes, in which equal keys cannot differ.
#pragma once
#include <heddle/base/array.hpp>
#include <heddle/base/nan.hpp>
#include <heddle/base/utility.hpp>

namespace heddle {
namespace detail {

template <class T>
concept PairKey = std::is_same_v<T, pair<typename T::first_type, typename T::second_type>> ||
                  std::is_same_v<T, std::pair<typename T::first_type, typename T::second_type>>;

template <class T>
concept ComplexKey = requires(const T& z) { requires sizeof(T) == sizeof(z.real()) + sizeof(z.imag()); };

/// Array or std::array.
template <class T>
inline constexpr bool is_array_key = false;
template <template <class, std::size_t> class A, class T, std::size_t N>
inline constexpr bool is_array_key<A<T, N>> = std::is_aggregate_v<A<T, N>> && sizeof(A<T, N>) == N * sizeof(T);

template <class T>
concept StructKey =
    std::is_class_v<T> && std::is_aggregate_v<T> && !requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}}; };

/// A key's numbers one after another, with no padding, with -0 as 0, and with all NaNs alike.
template <class Key>
class CanonicalBytes {
 public:
  std::uint64_t words[(sizeof(Key) + 7) / 8] = {};

  HEDDLE_FORCEINLINE_FUNCTION explicit CanonicalBytes(const Key& key) { append(key); }

 private:
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION void append(const T& part) {
    if constexpr (Floating<T>) {
      // x87's long double has padding after its ten bytes.
      constexpr std::size_t bytes = std::numeric_limits<T>::digits == 64 ? 10 : sizeof(T);
      const T canonical = part == 0 ? T(0) : detail::is_nan(part) ? T(__builtin_nanf("")) : part;
      append_bytes(&canonical, bytes);
    } else if constexpr (std::is_array_v<T> || (is_array_key<T> && requires { part.begin(); })) {
      for (const auto& element : part) append(element);
    } else if constexpr (PairKey<T>) {
      append_all(part.first, part.second);
    } else if constexpr (ComplexKey<T>) {
      append_all(part.real(), part.imag());
    } else if constexpr (std::has_unique_object_representations_v<T> && !is_array_key<T>) {
      const T copy = part;  // Loaded as a T, since a GPU would copy straight from memory a byte at a time.
      append_bytes(&copy, sizeof(T));
    } else if constexpr (StructKey<T>) {
      append_members(part);
    } else {
      static_assert(sizeof(T) == 0,
                    "Equal keys of this type may differ in their bytes, and its members are hidden. Give the "
                    "UnorderedMap a hasher and an equality, or make the key a plain struct of up to 8 members.");
    }
  }

  /// A struct has as many members as it takes initialisers.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION void append_members([[maybe_unused]] const T& part) {
#define HEDDLE_APPEND(...)          \
  const auto& [__VA_ARGS__] = part; \
  append_all(__VA_ARGS__)
    if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c, d, e, f, g, h);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c, d, e, f, g);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c, d, e, f);
    } else if constexpr (requires { T{{}, {}, {}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c, d, e);
    } else if constexpr (requires { T{{}, {}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c, d);
    } else if constexpr (requires { T{{}, {}, {}}; }) {
      HEDDLE_APPEND(a, b, c);
    } else if constexpr (requires { T{{}, {}}; }) {
      HEDDLE_APPEND(a, b);
    } else if constexpr (!std::is_empty_v<T>) {
      HEDDLE_APPEND(a);
    }
#undef HEDDLE_APPEND
  }

  template <class... Parts>
  HEDDLE_FORCEINLINE_FUNCTION void append_all(const Parts&... parts) {
    (append(parts), ...);
  }

  HEDDLE_FORCEINLINE_FUNCTION void append_bytes(const void* from, std::size_t bytes) {
    __builtin_memcpy(reinterpret_cast<char*>(words) + length_, from, bytes);
    length_ += bytes;
  }

  std::size_t length_ = 0;
};

}  // namespace detail

/// The default hash of an `UnorderedMap`, which depends on a key's value and not on its padding.
///
/// It takes numbers, and any type whose value fixes all its bytes, such as an enum or a pointer. It also takes pairs,
/// arrays and plain structs of up to 8 members that are made of these. Any other key does not compile. The two zeros
/// hash alike, and so do all NaNs.
template <class T>
struct pod_hash {
  /// The hash of `key`.
  HEDDLE_FUNCTION std::uint32_t operator()(const T& key) const {
    const detail::CanonicalBytes<T> bytes(key);
    std::uint64_t hash = 0;
    for (const std::uint64_t word : bytes.words) hash = detail::mix64(hash ^ word);
    return static_cast<std::uint32_t>(hash >> 32);
  }
};

/// The default equality of an `UnorderedMap`. It takes the keys that `pod_hash` takes, and ignores their padding. The
/// two zeros are equal, and a NaN equals a NaN.
template <class T>
struct pod_equal_to {
  /// Whether `a` and `b` are the same key.
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const {
    const detail::CanonicalBytes<T> first(a), second(b);
    for (std::size_t k = 0; k < std::extent_v<decltype(first.words)>; ++k)
      if (first.words[k] != second.words[k]) return false;
    return true;
  }
};

}  // namespace heddle
