// A GPU's atomic instructions, which CUDA and HIP spell alike.
#pragma once
#include <heddle/atomic/operations.hpp>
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

template <class T>
concept NativelyOrdered =
    std::is_same_v<T, int> || std::is_same_v<T, unsigned> || std::is_same_v<T, unsigned long long>;

template <NativelyOrdered T>
HEDDLE_DEVICE T fetch(Min /*unused*/, T* target, T value) {
  return atomicMin(target, value);
}
template <NativelyOrdered T>
HEDDLE_DEVICE T fetch(Max /*unused*/, T* target, T value) {
  return atomicMax(target, value);
}

HEDDLE_DEVICE inline void fence() { vendor::fence_device(); }

/// Replaces the object by `change(object)` under its lock, and returns what it was.
template <class T, class Change>
HEDDLE_DEVICE T update_locked(T* target, const Change& change) {
  unsigned* const lock =
      gpu::device_globals.locks + reinterpret_cast<std::uintptr_t>(target) % gpu::DeviceGlobals::lock_count;
  T before{};
  for (bool is_waiting = true; vendor::must_keep_pace(is_waiting);) {
    if (is_waiting && atomicExch(lock, 1U) == 0) {
      fence();
      before = *target;
      *target = change(before);
      fence();
      atomicExch(lock, 0U);
      is_waiting = false;
    }
  }
  return before;
}

}  // namespace heddle::atomics::device
#endif
