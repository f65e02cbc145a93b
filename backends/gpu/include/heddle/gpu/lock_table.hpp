// The locks behind atomics on objects wider than a word. Device variables are private to a translation unit, so each
// has a pointer, which the runtime aims at the one table before any kernel runs.
#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::gpu {

inline constexpr unsigned lock_count = 65521;  // A prime, so that any regular stride spreads over all of them.

/// Registers a translation unit's pointer, given by its address on the host, for as long as its code is loaded.
class LockTableUser {
 public:
  explicit LockTableUser(const void* symbol);
  LockTableUser(const LockTableUser&) = delete;
  LockTableUser& operator=(const LockTableUser&) = delete;
  ~LockTableUser();

 private:
  const void* symbol_;
};

#if defined(__CUDACC__) || defined(__HIPCC__)
static HEDDLE_DEVICE unsigned* lock_table;
static const LockTableUser lock_table_user(static_cast<const void*>(&lock_table));
#endif

}  // namespace heddle::gpu
