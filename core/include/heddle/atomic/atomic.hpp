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

template <class T>
HEDDLE_FUNCTION Word<T> bits_of(const T& value) {
  return atomics::from_bits<Word<T>>(value);
}

template <class T>
HEDDLE_FORCEINLINE_FUNCTION Word<T>* word_at(volatile T* target) {
  return reinterpret_cast<Word<T>*>(const_cast<T*>(target));
}

/// Replaces the object by `change(object)` and returns what it was.
HEDDLE_CALLS_USER_CODE
template <class T, class Change>
HEDDLE_FUNCTION T update(T* target, const Change& change) {
  if constexpr (FitsWord<T>) {
    Word<T>* const word = atomics::word_at(target);
    Word<T> seen = native::load(word);
    while (true) {
      const Word<T> expected = seen;
      const auto desired = atomics::from_bits<Word<T>>(change(atomics::from_bits<T>(expected)));
      // Bits are compared, not values, so that a NaN cannot loop for ever.
      if (desired != expected) seen = native::compare_exchange(word, expected, desired);
      if (seen == expected) return atomics::from_bits<T>(expected);
      HEDDLE_ON_DEVICE(return native::update_contended(target, change);)
    }
  } else {
    HEDDLE_ON_HOST(return native::update_locked(target, change);)
    HEDDLE_ON_DEVICE(return native::update_contended(target, change);)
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

/// The same, where nobody asks what the object was.
template <class Operation, class T>
HEDDLE_FORCEINLINE_FUNCTION void apply(T* target, const T& value) {
#if HEDDLE_DEVICE_PASS
  if constexpr (requires { native::apply(Operation(), target, value); })
    native::apply(Operation(), target, value);
  else
#endif
    atomics::fetch<Operation>(target, value);
}

/// The value of an object that may be volatile. As a parameter it is not deduced, so an argument converts to it.
template <class T>
using Value = std::remove_volatile_t<T>;

template <class T>
HEDDLE_FORCEINLINE_FUNCTION T* plain(volatile T* target) {
  return const_cast<T*>(target);
}

}  // namespace atomics

/// @defgroup atomic_operations Atomic operations
/// Atomic updates of an object of any type, on the host and in kernels.
///
/// Each operation has three forms. `atomic_add` returns nothing, `atomic_fetch_add` returns the old value, and
/// `atomic_add_fetch` returns the new one.
///
/// | operation | stores in `*target` |
/// |---|---|
/// | `add`, `sub`, `mul`, `div`, `mod` | `*target + value`, and likewise with `-`, `*`, `/` and `%` |
/// | `and`, `or`, `xor` | the bitwise and, or, or exclusive or of `*target` and `value` |
/// | `nand` | `~(*target & value)` |
/// | `lshift`, `rshift` | `*target << value`, `*target >> value` |
/// | `min`, `max` | the lesser or the greater of `*target` and `value` |
/// | `inc`, `dec` | `*target + 1`, `*target - 1` |
///
/// All are relaxed, so order other accesses with `memory_fence`. The order of concurrent updates is not fixed, so the
/// last bits of a floating-point sum may differ from run to run.
///
/// An object of 1, 2, 4 or 8 bytes that is aligned to its size needs no lock. Other objects take one, except that
/// NVIDIA's GPUs from architecture 90 swap 16 aligned bytes at once. An object may be `volatile`. A class of your own
/// needs only one spelling of an operation: either `+` or `+=`, and either `<` or `>`.
/// ```cpp
/// heddle::parallel_for(n, HEDDLE_LAMBDA(int i) { heddle::atomic_add(&count(bin(i)), 1); });
/// ```

#define HEDDLE_ATOMIC_FUNCTIONS(name, Operation)                                                                \
  /** Atomically combines `value` into `*target`, and returns the old value. @ingroup atomic_operations */      \
  template <class T>                                                                                            \
  HEDDLE_FUNCTION atomics::Value<T> atomic_fetch_##name(T* target, atomics::Value<T> value) {                   \
    return atomics::fetch<atomics::Operation>(atomics::plain(target), value);                                   \
  }                                                                                                             \
  /** Atomically combines `value` into `*target`, and returns the new value. @ingroup atomic_operations */      \
  template <class T>                                                                                            \
  HEDDLE_FUNCTION atomics::Value<T> atomic_##name##_fetch(T* target, atomics::Value<T> value) {                 \
    return atomics::Operation::apply(atomics::fetch<atomics::Operation>(atomics::plain(target), value), value); \
  }                                                                                                             \
  /** Atomically combines `value` into `*target`. @ingroup atomic_operations */                                 \
  template <class T>                                                                                            \
  HEDDLE_FUNCTION void atomic_##name(T* target, atomics::Value<T> value) {                                      \
    atomics::apply<atomics::Operation>(atomics::plain(target), value);                                          \
  }

HEDDLE_ATOMIC_FUNCTIONS(add, Add)
HEDDLE_ATOMIC_FUNCTIONS(sub, Sub)
HEDDLE_ATOMIC_FUNCTIONS(mul, Mul)
HEDDLE_ATOMIC_FUNCTIONS(div, Div)
HEDDLE_ATOMIC_FUNCTIONS(mod, Mod)
HEDDLE_ATOMIC_FUNCTIONS(and, And)
HEDDLE_ATOMIC_FUNCTIONS(or, Or)
HEDDLE_ATOMIC_FUNCTIONS(xor, Xor)
HEDDLE_ATOMIC_FUNCTIONS(nand, Nand)
HEDDLE_ATOMIC_FUNCTIONS(lshift, LeftShift)
HEDDLE_ATOMIC_FUNCTIONS(rshift, RightShift)
HEDDLE_ATOMIC_FUNCTIONS(min, Min)
HEDDLE_ATOMIC_FUNCTIONS(max, Max)

#undef HEDDLE_ATOMIC_FUNCTIONS

#define HEDDLE_ATOMIC_STEPS(name, by)                                                                         \
  /** Atomically increments or decrements `*target`, and returns the old value. @ingroup atomic_operations */ \
  template <class T>                                                                                          \
  HEDDLE_FUNCTION atomics::Value<T> atomic_fetch_##name(T* target) {                                          \
    return heddle::atomic_fetch_##by(target, atomics::Value<T>(1));                                           \
  }                                                                                                           \
  /** Atomically increments or decrements `*target`, and returns the new value. @ingroup atomic_operations */ \
  template <class T>                                                                                          \
  HEDDLE_FUNCTION atomics::Value<T> atomic_##name##_fetch(T* target) {                                        \
    return heddle::atomic_##by##_fetch(target, atomics::Value<T>(1));                                         \
  }                                                                                                           \
  /** Atomically increments or decrements `*target`. @ingroup atomic_operations */                            \
  template <class T>                                                                                          \
  HEDDLE_FUNCTION void atomic_##name(T* target) {                                                             \
    heddle::atomic_##by(target, atomics::Value<T>(1));                                                        \
  }

HEDDLE_ATOMIC_STEPS(inc, add)
HEDDLE_ATOMIC_STEPS(dec, sub)

#undef HEDDLE_ATOMIC_STEPS

/// @addtogroup atomic_operations
/// @{

/// Atomically stores `value` in `*target`, and returns the old value.
template <class T>
HEDDLE_FUNCTION atomics::Value<T> atomic_exchange(T* target, atomics::Value<T> value) {
  if constexpr (atomics::FitsWord<T>)
    return atomics::from_bits<atomics::Value<T>>(
        atomics::fetch<atomics::Exchange>(atomics::word_at(target), atomics::bits_of(value)));
  else
    return atomics::fetch<atomics::Exchange>(atomics::plain(target), value);
}

/// Atomically stores `desired` in `*target` if that equals `expected`, and returns the old value either way.
///
/// A scalar of up to 8 bytes is compared by its bits, so -0.0 differs from 0.0, and a NaN can match. A class is
/// compared with its `==`. One that has no `==` is compared by its bits, and must be of a size that needs no lock.
template <class T>
HEDDLE_FUNCTION atomics::Value<T> atomic_compare_exchange(T* target, atomics::Value<T> expected,
                                                          atomics::Value<T> desired) {
  using Value = atomics::Value<T>;
  if constexpr (atomics::FitsWord<T> && (std::is_scalar_v<T> || !requires { expected == desired; }))
    return atomics::from_bits<Value>(atomics::native::compare_exchange(
        atomics::word_at(target), atomics::bits_of(expected), atomics::bits_of(desired)));
  else
    return atomics::update(atomics::plain(target),
                           [&](const Value& held) { return held == expected ? desired : held; });
}

/// Atomically reads `*source`.
template <class T>
HEDDLE_FUNCTION atomics::Value<T> atomic_load(const T* source) {
  using Value = atomics::Value<T>;
  auto* const object = const_cast<Value*>(source);
  if constexpr (atomics::FitsWord<T>)
    return atomics::from_bits<Value>(atomics::native::load(atomics::word_at(object)));
  else
    return atomics::update(object, [](const Value& held) { return held; });
}

/// Atomically stores `value` in `*target`.
template <class T>
HEDDLE_FUNCTION void atomic_store(T* target, atomics::Value<T> value) {
  HEDDLE_OBSERVE(will_overwrite(atomics::plain(target), sizeof(T)));
  if constexpr (atomics::FitsWord<T>)
    atomics::native::store(atomics::word_at(target), atomics::bits_of(value));
  else
    heddle::atomic_exchange(target, value);
}

/// Makes other threads see this thread's earlier memory accesses before its later ones. It waits for no kernel.
HEDDLE_INLINE_FUNCTION void memory_fence() { atomics::native::fence(); }

/// @}

}  // namespace heddle
