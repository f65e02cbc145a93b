#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::detail {

/// While a launch holds one, its own copies of the body borrow the body's views. That spares two atomics a view, and
/// never touches a view that the body does not use, which in a functor that was filled by `memcpy` may be stale.
class BorrowScope {
 public:
  template <class Body>
  [[gnu::always_inline]] explicit BorrowScope(const Body& body)
      : BorrowScope(__builtin_addressof(body), sizeof(Body), __builtin_dwarf_cfa()) {}
  BorrowScope(const BorrowScope&) = delete;
  BorrowScope& operator=(const BorrowScope&) = delete;
  ~BorrowScope() { running_kernel = outer_; }

 private:
  /// `frame` is the top of the launch's own stack frame.
  BorrowScope(const void* body, std::size_t bytes, const void* frame);

  RunningKernel outer_;
};

}  // namespace heddle::detail
