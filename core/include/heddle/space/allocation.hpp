// The reference-counted handle behind every view.
#pragma once
#include <heddle/base/error.hpp>

namespace heddle::detail {

/// The bytes of the closure that this thread is running.
struct ClosureBytes {
  std::uintptr_t first = 0;
  std::size_t size = 0;
};
extern thread_local constinit ClosureBytes running_closure;

/// The runs of neighbouring elements in a view of several dimensions.
struct Rows {
  bool host_reaches = false;
  bool device_reaches = false;
  bool first_is_fastest = false;
  Index length = 0;
  Index elements = 0;  // In all of them.
};

/// A copy made from a kernel's own captures only borrows: the closure outlives it, and counting would make every
/// thread that takes a subview fight for one cache line. Assignment counts again, so that a view can be stored.
class Allocation {
 public:
  using Cleanup = void (*)(void* data, std::size_t bytes);

  Allocation() = default;
  /// Takes ownership of `data`, even if it throws. Tools hear of memory whose `space` is named.
  Allocation(std::string_view label, void* data, std::size_t bytes, Cleanup deallocate, const char* space = nullptr);

  HEDDLE_FUNCTION Allocation(const Allocation& other) noexcept : bits_(other.bits_ & ~counted) {
    HEDDLE_ON_HOST(if (other.counts() && !other.is_captured()) bits_ = retain(bits_);)
  }
  HEDDLE_FUNCTION Allocation(Allocation&& other) noexcept : bits_(other.bits_) { other.bits_ = 0; }
  HEDDLE_FUNCTION Allocation& operator=(Allocation other) noexcept {
    HEDDLE_ON_HOST(if (other.bits_ != 0 && !other.counts()) other.bits_ = retain(other.bits_);)
    const std::uintptr_t previous = bits_;
    bits_ = other.bits_;
    other.bits_ = previous;
    return *this;
  }
  HEDDLE_FUNCTION ~Allocation() { HEDDLE_ON_HOST(if (counts()) release(bits_);) }

  HEDDLE_FUNCTION explicit operator bool() const { return bits_ != 0; }
  /// Empty when nothing is owned.
  const char* label() const { return label(bits_); }
  int use_count() const;
  void* data() const;
  std::size_t bytes() const;
  void set_rows(Rows rows) const;
  // Each of these runs before the memory is freed. The watcher is for a back end that has done something to the pages.
  void set_destructor(Cleanup destroy) const;
  void set_watcher(Cleanup forget) const;

 private:
  // These take the bits, not `this`, so that a view's address never escapes and it can stay in registers.
  static std::uintptr_t retain(std::uintptr_t bits) noexcept;
  static void release(std::uintptr_t bits) noexcept;
  static const char* label(std::uintptr_t bits);

  struct Record;
  static Record* record(std::uintptr_t bits);

  bool counts() const { return (bits_ & counted) != 0; }
  bool is_captured() const {
    return reinterpret_cast<std::uintptr_t>(this) - running_closure.first < running_closure.size;
  }

  static constexpr std::uintptr_t counted = 1;
  std::uintptr_t bits_ = 0;  // The record's address, plus `counted`.
};

}  // namespace heddle::detail
