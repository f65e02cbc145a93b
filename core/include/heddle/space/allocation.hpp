// The reference-counted handle behind every view.
#pragma once
#include <heddle/base/error.hpp>

namespace heddle::detail {

struct AddressRange {
  std::uintptr_t first = 0;
  std::size_t size = 0;

  bool holds(const void* address) const { return reinterpret_cast<std::uintptr_t>(address) - first < size; }
};

/// The kernel that this thread is launching, or running on the CPU. Both ranges are empty outside any.
struct RunningKernel {
  AddressRange closure;
  AddressRange stack;  // Where its local variables lie.
  bool has_begun = false;
  bool is_on_device = false;  // It stands for a GPU's thread, whose handles never count.
};
extern thread_local constinit RunningKernel running_kernel;

/// A kernel's local copy of one of its captures only borrows: the closure outlives it, and counting would make every
/// thread that takes a subview fight for one cache line. A copy anywhere else might outlive the kernel, and counts.
class Allocation {
 public:
  using Cleanup = void (*)(void* data, std::size_t bytes);

  Allocation() = default;
  /// Takes ownership of `data`, even if it throws. Tools hear of memory whose `space` is named.
  Allocation(std::string_view label, void* data, std::size_t bytes, Cleanup deallocate, const char* space = nullptr);

  HEDDLE_FUNCTION Allocation(const Allocation& other) noexcept : bits_(other.bits_ & ~counted) {
    HEDDLE_ON_HOST(if (bits_ != 0 && !((!other.counts() || other.is_captured()) && is_local())) [[unlikely]] bits_ =
                       retain(bits_);)
  }
  HEDDLE_FUNCTION Allocation(Allocation&& other) noexcept : bits_(other.bits_) {
    other.bits_ = 0;
    HEDDLE_ON_HOST(if (bits_ != 0 && !counts() && !is_local()) [[unlikely]] bits_ = retain(bits_);)
  }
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
  /// Whether the compiler knows this for a variable of the calling function whose address nothing else has. That spares
  /// a test of its address, which would keep its view out of registers. Other compilers also prove it of heap memory.
  [[gnu::always_inline]] bool is_provably_local() const {  // NOLINT(readability-convert-member-functions-to-static)
#if !defined(__clang__) && __GNUC__ < 15
    return __builtin_constant_p(this == any_other_handle) != 0;
#else
    return false;
#endif
  }
  void* data() const;
  std::size_t bytes() const;
  // Each of these runs before the memory is freed. The watcher is for a back end that has done something to the pages.
  void set_destructor(Cleanup destroy) const;
  void set_watcher(Cleanup forget) const;

 private:
  // These take the bits, not `this`, so that no call sees a view's address and its members can stay in registers.
  static std::uintptr_t retain(std::uintptr_t bits) noexcept;
  static void release(std::uintptr_t bits) noexcept;
  static const char* label(std::uintptr_t bits);

  struct Record;
  static Record* record(std::uintptr_t bits);

  bool counts() const { return (bits_ & counted) != 0; }
  bool is_captured() const { return running_kernel.closure.holds(this); }
  [[gnu::always_inline]] bool is_local() const { return is_provably_local() || running_kernel.stack.holds(this); }

  static const Allocation* any_other_handle;  // Never read.
  static constexpr std::uintptr_t counted = 1;
  std::uintptr_t bits_ = 0;  // The record's address, plus `counted`.
};

}  // namespace heddle::detail
