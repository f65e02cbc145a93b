// The host's atomic instructions.
#pragma once
#include <heddle/atomic/operations.hpp>

namespace heddle::atomics::host {

template <class W>
W load(const W* word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}

template <class W>
void store(W* word, W value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

template <class W>
W load_cached(const W* word) {
  return host::load(word);
}

inline unsigned load_acquire(const unsigned* word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
inline void store_release(unsigned* word, unsigned value) { __atomic_store_n(word, value, __ATOMIC_RELEASE); }

/// Returns what the word held.
template <class W>
W compare_exchange(W* word, W expected, W desired) {
  __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

/// A sum nearly always changes, so it is not worth asking first, as the general loop does.
template <class T>
  requires std::is_same_v<T, float> || std::is_same_v<T, double>
T fetch(Add /*unused*/, T* target, T value) {
  // As an integer, the expected value stays in the register that the instruction wants it in.
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  Word* const word = reinterpret_cast<Word*>(target);
  for (Word bits = host::load(word);;) {
    const T before = __builtin_bit_cast(T, bits);
    if (__atomic_compare_exchange_n(word, &bits, __builtin_bit_cast(Word, before + value), false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return before;
  }
}

template <Integer T>
T fetch(Add /*unused*/, T* target, T value) {
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}
template <Integer T>
T fetch(Sub /*unused*/, T* target, T value) {
  return __atomic_fetch_sub(target, value, __ATOMIC_RELAXED);
}
template <Integer T>
T fetch(And /*unused*/, T* target, T value) {
  return __atomic_fetch_and(target, value, __ATOMIC_RELAXED);
}
template <Integer T>
T fetch(Or /*unused*/, T* target, T value) {
  return __atomic_fetch_or(target, value, __ATOMIC_RELAXED);
}
template <Integer T>
T fetch(Xor /*unused*/, T* target, T value) {
  return __atomic_fetch_xor(target, value, __ATOMIC_RELAXED);
}
template <Integer T>
T fetch(Exchange /*unused*/, T* target, T value) {
  return __atomic_exchange_n(target, value, __ATOMIC_RELAXED);
}

inline void fence() {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer does not model fences. Updates of one shared word order threads at least as strictly.
  static unsigned sync_word = 0;
  __atomic_fetch_add(&sync_word, 1, __ATOMIC_SEQ_CST);
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/// Enough to hand data over through an atomic update, and free on x86.
inline void acquire_release_fence() {
#ifdef __SANITIZE_THREAD__
  fence();
#else
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
#endif
}

/// Holds the lock that guards an address.
class AddressLock {
 public:
  explicit AddressLock(const void* address);
  AddressLock(const AddressLock&) = delete;
  AddressLock& operator=(const AddressLock&) = delete;
  ~AddressLock();

 private:
  std::size_t slot_;
};

/// Replaces the object by `change(object)` under its lock, and returns what it was.
template <class T, class Change>
T update_locked(T* target, const Change& change) {
  const AddressLock lock(target);
  const T before = *target;
  *target = change(before);
  return before;
}

}  // namespace heddle::atomics::host
