#pragma once
#include <heddle/space/allocation.hpp>

namespace heddle::detail {

/// While a launch holds one, its own copies of the body borrow the body's views. That spares two atomics a view, and
/// never touches a view that the body does not use, which in a functor that was filled by `memcpy` may be stale.
class Lending {
 public:
  template <class Body>
  [[gnu::always_inline]] explicit Lending(const Body& body)
      : Lending(__builtin_addressof(body), sizeof(Body), __builtin_dwarf_cfa()) {}
  Lending(const Lending&) = delete;
  Lending& operator=(const Lending&) = delete;
  ~Lending() { running_kernel = outer_; }

 private:
  /// `frame` is the top of the launch's own stack frame.
  Lending(const void* body, std::size_t bytes, const void* frame);

  RunningKernel outer_;
};

}  // namespace heddle::detail
