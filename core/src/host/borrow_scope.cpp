#include <heddle/host/borrow_scope.hpp>

#include "stacks.hpp"

namespace heddle::detail {

BorrowScope::BorrowScope(const void* body, std::size_t bytes, const void* frame) : outer_(running_kernel) {
  running_kernel.closure = {reinterpret_cast<std::uintptr_t>(body), bytes};
  running_kernel.stack = host::stack_below(frame);
}

}  // namespace heddle::detail
