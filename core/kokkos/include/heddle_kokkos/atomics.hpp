// Kokkos's names for atomics and fences.
#pragma once
#include <Kokkos_Macros.hpp>
#include <heddle/core.hpp>

namespace heddle {

template <class T>
HEDDLE_FUNCTION void atomic_increment(T* target) {
  heddle::atomic_inc(target);
}
template <class T>
HEDDLE_FUNCTION void atomic_decrement(T* target) {
  heddle::atomic_dec(target);
}
template <class T>
HEDDLE_FUNCTION void atomic_assign(T* target, atomics::Value<T> value) {
  heddle::atomic_store(target, value);
}
template <class T>
HEDDLE_FUNCTION bool atomic_compare_exchange_strong(T* target, atomics::Value<T> expected, atomics::Value<T> desired) {
  const atomics::Value<T> held = heddle::atomic_compare_exchange(target, expected, desired);
  // A scalar is compared by its bits, which tells -0 from 0 and finds a NaN.
  if constexpr (atomics::FitsWord<T> && std::is_scalar_v<T>)
    return atomics::bits_of(held) == atomics::bits_of(expected);
  else
    return held == expected;
}

namespace detail {

/// The widest word that a T can be moved in.
template <class T>
using WordOfAlignment = atomics::Word<char[alignof(T) < 8 ? alignof(T) : 8]>;

}  // namespace detail

// These go to memory a word at a time, whatever a cache or a register holds.
template <class T>
HEDDLE_FUNCTION T volatile_load(const volatile T* source) {
  using Word = detail::WordOfAlignment<T>;
  Array<Word, sizeof(T) / sizeof(Word)> words;
  for (std::size_t k = 0; k < words.size(); ++k)
    words[k] = heddle::atomic_load(reinterpret_cast<const volatile Word*>(source) + k);
  return atomics::from_bits<T>(words);
}
template <class T>
HEDDLE_FUNCTION void volatile_store(volatile T* target, const std::type_identity_t<T>& value) {
  using Word = detail::WordOfAlignment<T>;
  const auto words = atomics::from_bits<Array<Word, sizeof(T) / sizeof(Word)>>(value);
  for (std::size_t k = 0; k < words.size(); ++k)
    heddle::atomic_store(reinterpret_cast<volatile Word*>(target) + k, words[k]);
}
template <class T>
HEDDLE_FUNCTION void volatile_store(volatile T* target, const volatile T* source) {
  heddle::volatile_store(target, heddle::volatile_load(source));
}
template <class T>
HEDDLE_FUNCTION T safe_load(const T* source) {
  return *source;
}

HEDDLE_INLINE_FUNCTION void load_fence() { memory_fence(); }
HEDDLE_INLINE_FUNCTION void store_fence() { memory_fence(); }

}  // namespace heddle
