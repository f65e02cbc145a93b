// What code built with -fsanitize=thread calls. ThreadSanitizer's own library is not linked: these take its place.
#include <cstring>

#include "accesses.hpp"
#include "timeline.hpp"

using heddle::check::Access;

namespace {

void note(const volatile void* address, std::size_t bytes, Access::Kind kind) {
  heddle::check::check_access({static_cast<const char*>(const_cast<const void*>(address)), bytes, kind});
}

void note_range(const void* address, std::size_t bytes, Access::Kind kind) {
  if (bytes != 0) note(address, bytes, kind);
}

constexpr int strongest = __ATOMIC_SEQ_CST;

/// Puts what this thread has written before whatever another does after an atomic.
void publish() {
  if (const heddle::check::Thread* thread = heddle::check::checked_thread()) {
    const heddle::check::Busy busy;
    heddle::check::Launch& launch = heddle::check::Timeline::get().current();
    launch.publishers.insert(launch.party_of(thread->actor));
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chose these.
extern "C" {

#define HEDDLE_PLAIN_ACCESSES(bytes)                                                       \
  void __tsan_read##bytes(void* address) { note(address, bytes, Access::read); }           \
  void __tsan_write##bytes(void* address) { note(address, bytes, Access::write); }         \
  void __tsan_unaligned_read##bytes(void* address) { note(address, bytes, Access::read); } \
  void __tsan_unaligned_write##bytes(void* address) { note(address, bytes, Access::write); }

HEDDLE_PLAIN_ACCESSES(1)
HEDDLE_PLAIN_ACCESSES(2)
HEDDLE_PLAIN_ACCESSES(4)
HEDDLE_PLAIN_ACCESSES(8)
HEDDLE_PLAIN_ACCESSES(16)

#define HEDDLE_ATOMIC_UPDATE(bits, T, name, builtin)                 \
  T __tsan_atomic##bits##_##name(volatile T* target, T value, int) { \
    note(target, sizeof(T), Access::atomic_write);                   \
    return builtin(target, value, strongest);                        \
  }

#define HEDDLE_ATOMIC_ACCESSES(bits, T)                                                                      \
  HEDDLE_ATOMIC_UPDATE(bits, T, exchange, __atomic_exchange_n)                                               \
  HEDDLE_ATOMIC_UPDATE(bits, T, fetch_add, __atomic_fetch_add)                                               \
  HEDDLE_ATOMIC_UPDATE(bits, T, fetch_sub, __atomic_fetch_sub)                                               \
  HEDDLE_ATOMIC_UPDATE(bits, T, fetch_and, __atomic_fetch_and)                                               \
  HEDDLE_ATOMIC_UPDATE(bits, T, fetch_or, __atomic_fetch_or)                                                 \
  HEDDLE_ATOMIC_UPDATE(bits, T, fetch_xor, __atomic_fetch_xor)                                               \
  T __tsan_atomic##bits##_load(const volatile T* source, int) {                                              \
    note(source, sizeof(T), Access::atomic_read);                                                            \
    return __atomic_load_n(source, strongest);                                                               \
  }                                                                                                          \
  void __tsan_atomic##bits##_store(volatile T* target, T value, int order) {                                 \
    if (order == __ATOMIC_RELEASE) publish();                                                                \
    __tsan_atomic##bits##_exchange(target, value, order);                                                    \
  }                                                                                                          \
  bool __tsan_atomic##bits##_compare_exchange_strong(volatile T* target, T* expected, T desired, int, int) { \
    note(target, sizeof(T), Access::atomic_write);                                                           \
    return __atomic_compare_exchange_n(target, expected, desired, false, strongest, strongest);              \
  }                                                                                                          \
  bool __tsan_atomic##bits##_compare_exchange_weak(volatile T* target, T* expected, T desired, int, int) {   \
    return __tsan_atomic##bits##_compare_exchange_strong(target, expected, desired, 0, 0);                   \
  }                                                                                                          \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* target, T expected, T desired, int, int) {        \
    __tsan_atomic##bits##_compare_exchange_strong(target, &expected, desired, 0, 0);                         \
    return expected;                                                                                         \
  }

HEDDLE_ATOMIC_ACCESSES(8, std::uint8_t)
HEDDLE_ATOMIC_ACCESSES(16, std::uint16_t)
HEDDLE_ATOMIC_ACCESSES(32, std::uint32_t)
HEDDLE_ATOMIC_ACCESSES(64, std::uint64_t)

void __tsan_atomic_thread_fence(int /*order*/) {
  __atomic_thread_fence(strongest);
  publish();
}

void __tsan_read_range(void* address, std::size_t bytes) { note_range(address, bytes, Access::read); }
void __tsan_write_range(void* address, std::size_t bytes) { note_range(address, bytes, Access::write); }
void __tsan_vptr_read(void* address) { note(address, sizeof(void*), Access::read); }
void __tsan_vptr_update(void* address, void* /*value*/) { note(address, sizeof(void*), Access::write); }

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  note_range(from, bytes, Access::read);
  note_range(to, bytes, Access::write);
  return std::memmove(to, from, bytes);
}
void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) { return __tsan_memmove(to, from, bytes); }
void* __tsan_memset(void* to, int value, std::size_t bytes) {
  note_range(to, bytes, Access::write);
  return std::memset(to, value, bytes);
}

void __tsan_init() {}
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
