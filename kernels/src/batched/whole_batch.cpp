// The batched routines' messages.
#include <heddle/batched/whole_batch.hpp>

namespace heddle::batched::detail {
namespace {

std::string describe(const Shape& shape) {
  return shape.role + (" (view \"" + std::string(shape.label) + "\", ") + std::to_string(shape.count) +
         " problems of " + std::to_string(shape.rows) + " x " + std::to_string(shape.columns) + ")";
}

}  // namespace

void fail_shapes(const char* routine, const Shape& a, const Shape& b) {
  if (&a == &b) heddle::detail::fail("batched::%s: %s must be square.", routine, describe(a).c_str());
  heddle::detail::fail("batched::%s: the shapes of %s and %s do not fit.", routine, describe(a).c_str(),
                       describe(b).c_str());
}

}  // namespace heddle::batched::detail
