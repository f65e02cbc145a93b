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
HEDDLE_INLINE_FUNCTION void load_fence() { memory_fence(); }
HEDDLE_INLINE_FUNCTION void store_fence() { memory_fence(); }

}  // namespace heddle
