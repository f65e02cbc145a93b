// A GPU's atomic instructions, which CUDA and HIP spell alike.
#pragma once
#include <heddle/atomic/operations.hpp>
#include <heddle/gpu/combined_update.hpp>
#include <heddle/gpu/device_globals.hpp>

#if HEDDLE_DEVICE_PASS
namespace heddle::atomics::device {

template <class T>
concept NativeInteger = Integer<T> && sizeof(T) >= 4;

template <class W>
HEDDLE_DEVICE W load(const W* word) {
  return *static_cast<const volatile W*>(word);
}

template <class W>
HEDDLE_DEVICE void store(W* word, W value) {
  *static_cast<volatile W*>(word) = value;
}

/// May give what this processor saw earlier, and so costs no trip to memory.
template <class W>
HEDDLE_DEVICE W load_cached(const W* word) {
  return *word;
}

using vendor::load_acquire, vendor::store_release;

/// Returns what the word held. A narrow word is swapped within the four aligned bytes around it.
template <class W>
HEDDLE_DEVICE W compare_exchange(W* word, W expected, W desired) {
  if constexpr (sizeof(W) >= 4) {
    return atomicCAS(word, expected, desired);
  } else {
    const auto offset = reinterpret_cast<std::uintptr_t>(word) % 4;
    auto* const whole = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(word) - offset);
    const auto shift = static_cast<unsigned>(8 * offset);
    for (unsigned seen = load(whole);;) {
      const auto held = static_cast<W>(seen >> shift);
      if (held != expected) return held;
      const unsigned before = seen;
      seen = atomicCAS(whole, before, before ^ (static_cast<unsigned>(held ^ desired) << shift));
      if (seen == before) return held;
    }
  }
}

template <class T>
  requires(std::is_same_v<T, float> || std::is_same_v<T, double>)
HEDDLE_DEVICE T fetch(Add /*unused*/, T* target, T value) {
  return vendor::atomic_add_real(target, value);
}

// These give the same bits for signed and unsigned integers.
#define HEDDLE_NATIVE_ATOMIC(Operation, instruction)                                                     \
  template <NativeInteger T>                                                                             \
  HEDDLE_DEVICE T fetch(Operation, T* target, T value) {                                                 \
    return static_cast<T>(instruction(reinterpret_cast<Word<T>*>(target), static_cast<Word<T>>(value))); \
  }

HEDDLE_NATIVE_ATOMIC(Add, atomicAdd)
HEDDLE_NATIVE_ATOMIC(And, atomicAnd)
HEDDLE_NATIVE_ATOMIC(Or, atomicOr)
HEDDLE_NATIVE_ATOMIC(Xor, atomicXor)
HEDDLE_NATIVE_ATOMIC(Exchange, atomicExch)

#undef HEDDLE_NATIVE_ATOMIC

template <class T>
  requires(NativeInteger<T> || std::is_same_v<T, float> || std::is_same_v<T, double>)
HEDDLE_DEVICE T fetch(Sub /*unused*/, T* target, T value) {
  if constexpr (std::is_integral_v<T>)
    return fetch(Add(), target, static_cast<T>(0 - static_cast<Word<T>>(value)));
  else
    return fetch(Add(), target, -value);
}

/// The type of that width and sign that the instructions take.
template <class T>
using Ordered = std::conditional_t<std::is_unsigned_v<T>, Word<T>, std::make_signed_t<Word<T>>>;

template <class T>
concept NativelyOrdered = NativeInteger<T> && requires(Ordered<T> word) { atomicMax(&word, word); };

template <NativelyOrdered T>
HEDDLE_DEVICE T fetch(Min /*unused*/, T* target, T value) {
  return static_cast<T>(atomicMin(reinterpret_cast<Ordered<T>*>(target), static_cast<Ordered<T>>(value)));
}
template <NativelyOrdered T>
HEDDLE_DEVICE T fetch(Max /*unused*/, T* target, T value) {
  return static_cast<T>(atomicMax(reinterpret_cast<Ordered<T>*>(target), static_cast<Ordered<T>>(value)));
}

/// Positive reals are ordered as their bits are, and negative ones the other way round. Most calls change nothing, and
/// the cache can often tell.
template <class Operation, class T, class Signed = std::make_signed_t<Word<T>>>
  requires(std::is_floating_point_v<T> && NativelyOrdered<Signed> &&
           (std::is_same_v<Operation, Min> || std::is_same_v<Operation, Max>))
HEDDLE_DEVICE void apply(Operation operation, T* target, T value) {
  constexpr bool is_min = std::is_same_v<Operation, Min>;
  const T seen = device::load_cached(target);
  if (!(is_min ? value < seen : seen < value)) return;
  const auto bits = atomics::from_bits<Signed>(value);
  if (bits >= 0)
    fetch(operation, reinterpret_cast<Signed*>(target), bits);
  else
    fetch(std::conditional_t<is_min, Max, Min>(), reinterpret_cast<Word<T>*>(target), static_cast<Word<T>>(bits));
}

HEDDLE_DEVICE inline void fence() { vendor::fence_device(); }
HEDDLE_DEVICE inline void acquire_release_fence() { fence(); }

/// A thread's own variable has the same address in every lane, and no atomic instruction reaches it.
template <class T, class Change>
HEDDLE_DEVICE T update_private(T* target, const Change& change) {
  const T held = *target;
  *target = change(held);
  return held;
}

struct alignas(16) TwoWords {
  unsigned long long low, high;
};

template <class T>
concept FitsTwoWords = sizeof(T) == sizeof(TwoWords) && alignof(T) == sizeof(T) && sizeof(T) <= vendor::widest_swap;

template <FitsTwoWords T, class Bits = std::conditional_t<FitsTwoWords<T>, TwoWords, void>>
HEDDLE_DEVICE T fetch(Exchange /*unused*/, T* target, const T& value) {
  if (vendor::is_private(target)) return device::update_private(target, [&](const T& /*held*/) { return value; });
  return atomics::from_bits<T>(atomicExch(reinterpret_cast<Bits*>(target), atomics::from_bits<Bits>(value)));
}

/// Replaces an object only if it has not changed since it was read.
template <class T>
struct BySwap {
  using Bits = std::conditional_t<FitsWord<T>, Word<T>, TwoWords>;

  T* target;
  mutable Bits expected{};  // A copy of a T need not keep its padding, which the swap compares too.

  HEDDLE_DEVICE bool try_to_read(T& held) const {
    if constexpr (FitsWord<T>) {
      expected = device::load(reinterpret_cast<Word<T>*>(target));
    } else {
      // If the halves do not belong together, the swap fails.
      const auto* const words = reinterpret_cast<TwoWords*>(target);
      expected = TwoWords{device::load(&words->low), device::load(&words->high)};
    }
    held = atomics::from_bits<T>(expected);
    return true;
  }
  HEDDLE_DEVICE bool try_to_write(const T& /*held*/, const T& changed) const {
    const Bits seen =
        device::compare_exchange(reinterpret_cast<Bits*>(target), expected, atomics::from_bits<Bits>(changed));
    if constexpr (FitsWord<T>)
      return seen == expected;
    else
      return seen.low == expected.low && seen.high == expected.high;
  }
};

/// Holds the object's lock from reading it to replacing it.
template <class T>
struct UnderLock {
  T* target;
  unsigned* lock =
      gpu::device_globals.locks + reinterpret_cast<std::uintptr_t>(target) % gpu::DeviceGlobals::lock_count;

  HEDDLE_DEVICE bool try_to_read(T& held) const {
    if (atomicExch(lock, 1U) != 0) return false;
    fence();
    held = *target;
    return true;
  }
  HEDDLE_DEVICE bool try_to_write(const T& /*held*/, const T& changed) const {
    *target = changed;
    vendor::store_release(lock, 0);
    return true;
  }
};

/// Replaces the object by `change(object)`, and returns what it was. For an object that is wider than a word, or one
/// that other threads are found to be changing.
template <class T, class Change>
HEDDLE_DEVICE T update_contended(T* target, const Change& change) {
  if constexpr (!FitsWord<T>)
    if (vendor::is_private(target)) return device::update_private(target, change);
  if constexpr (FitsTwoWords<T>) {
    // Most updates meet nobody, and a stale guess only fails the swap.
    const TwoWords guess = device::load_cached(reinterpret_cast<TwoWords*>(target));
    const T held = atomics::from_bits<T>(guess);
    if (BySwap<T>{target, guess}.try_to_write(held, change(held))) return held;
  }
  using Access = std::conditional_t<FitsWord<T> || FitsTwoWords<T>, BySwap<T>, UnderLock<T>>;
  return gpu::update_combined(target, Access{target}, change);
}

}  // namespace heddle::atomics::device
#endif
