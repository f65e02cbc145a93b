// Atomic operations on objects of any type. They are relaxed: order other accesses with `memory_fence`.
#pragma once
#include <heddle/atomic/host.hpp>
#include <heddle/atomic/operations.hpp>

#ifdef HEDDLE_DEVICE_ATOMICS
#include HEDDLE_DEVICE_ATOMICS
#endif

namespace heddle {
namespace atomics {

#if HEDDLE_DEVICE_PASS
namespace native = device;
#else
namespace native = host;
#endif

template <class To, class From>
HEDDLE_FUNCTION To from_bits(const From& from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

/// Replaces the object by `change(object)` and returns what it was.
HEDDLE_CALLS_USER_CODE
template <class T, class Change>
HEDDLE_FUNCTION T update(T* target, const Change& change) {
  if constexpr (FitsWord<T>) {
    auto* const word = reinterpret_cast<Word<T>*>(target);
    Word<T> seen = native::load(word);
    while (true) {
      const Word<T> expected = seen;
      const auto desired = atomics::from_bits<Word<T>>(change(atomics::from_bits<T>(expected)));
      // Bits are compared, not values, so that a NaN cannot loop for ever.
      if (desired != expected) seen = native::compare_exchange(word, expected, desired);
      if (seen == expected) return atomics::from_bits<T>(expected);
    }
  } else {
    return native::update_locked(target, change);
  }
}

HEDDLE_CALLS_USER_CODE
template <class Operation, class T>
HEDDLE_FORCEINLINE_FUNCTION T fetch(T* target, const T& value) {
  if constexpr (std::is_same_v<Operation, Add>) HEDDLE_OBSERVE(atomic_addend(target, value));
  if constexpr (requires { native::fetch(Operation(), target, value); })
    return native::fetch(Operation(), target, value);
  else
    return atomics::update(target, [&](const T& before) { return Operation::apply(before, value); });
}

}  // namespace atomics

// For each operation: atomic_add, atomic_fetch_add (the value before) and atomic_add_fetch (the value after).
#define HEDDLE_ATOMIC_FUNCTIONS(name, Operation)                                                \
  template <class T>                                                                            \
  HEDDLE_FUNCTION T atomic_fetch_##name(T* target, std::type_identity_t<T> value) {             \
    return atomics::fetch<atomics::Operation>(target, value);                                   \
  }                                                                                             \
  template <class T>                                                                            \
  HEDDLE_FUNCTION T atomic_##name##_fetch(T* target, std::type_identity_t<T> value) {           \
    return atomics::Operation::apply(atomics::fetch<atomics::Operation>(target, value), value); \
  }                                                                                             \
  template <class T>                                                                            \
  HEDDLE_FUNCTION void atomic_##name(T* target, std::type_identity_t<T> value) {                \
    atomics::fetch<atomics::Operation>(target, value);                                          \
  }

HEDDLE_ATOMIC_FUNCTIONS(add, Add)
HEDDLE_ATOMIC_FUNCTIONS(sub, Sub)
HEDDLE_ATOMIC_FUNCTIONS(mul, Mul)
HEDDLE_ATOMIC_FUNCTIONS(div, Div)
HEDDLE_ATOMIC_FUNCTIONS(mod, Mod)
HEDDLE_ATOMIC_FUNCTIONS(and, And)
HEDDLE_ATOMIC_FUNCTIONS(or, Or)
HEDDLE_ATOMIC_FUNCTIONS(xor, Xor)
HEDDLE_ATOMIC_FUNCTIONS(min, Min)
HEDDLE_ATOMIC_FUNCTIONS(max, Max)

#undef HEDDLE_ATOMIC_FUNCTIONS

#define HEDDLE_ATOMIC_STEPS(name, by)                  \
  template <class T>                                   \
  HEDDLE_FUNCTION T atomic_fetch_##name(T* target) {   \
    return heddle::atomic_fetch_##by(target, T(1));    \
  }                                                    \
  template <class T>                                   \
  HEDDLE_FUNCTION T atomic_##name##_fetch(T* target) { \
    return heddle::atomic_##by##_fetch(target, T(1));  \
  }                                                    \
  template <class T>                                   \
  HEDDLE_FUNCTION void atomic_##name(T* target) {      \
    heddle::atomic_##by(target, T(1));                 \
  }

HEDDLE_ATOMIC_STEPS(inc, add)
HEDDLE_ATOMIC_STEPS(dec, sub)

#undef HEDDLE_ATOMIC_STEPS

template <class T>
HEDDLE_FUNCTION T atomic_exchange(T* target, std::type_identity_t<T> value) {
  return atomics::fetch<atomics::Exchange>(target, value);
}

/// Stores `desired` if the object equals `expected`. Returns what it held either way.
template <class T>
HEDDLE_FUNCTION T atomic_compare_exchange(T* target, std::type_identity_t<T> expected,
                                          std::type_identity_t<T> desired) {
  if constexpr (atomics::FitsWord<T> && std::is_scalar_v<T>) {
    using Word = atomics::Word<T>;
    return atomics::from_bits<T>(atomics::native::compare_exchange(
        reinterpret_cast<Word*>(target), atomics::from_bits<Word>(expected), atomics::from_bits<Word>(desired)));
  } else {
    return atomics::update(target, [&](const T& held) { return held == expected ? desired : held; });
  }
}

template <class T>
HEDDLE_FUNCTION T atomic_load(const T* source) {
  if constexpr (atomics::FitsWord<T>)
    return atomics::from_bits<T>(atomics::native::load(reinterpret_cast<const atomics::Word<T>*>(source)));
  else
    return atomics::update(const_cast<T*>(source), [](const T& held) { return held; });
}

template <class T>
HEDDLE_FUNCTION void atomic_store(T* target, std::type_identity_t<T> value) {
  HEDDLE_OBSERVE(will_overwrite(target, sizeof(T)));
  heddle::atomic_exchange(target, value);
}

/// Other threads see this thread's earlier accesses before its later ones.
HEDDLE_INLINE_FUNCTION void memory_fence() { atomics::native::fence(); }

}  // namespace heddle
