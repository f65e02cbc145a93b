// Refuses, inside a kernel, an output that overlaps itself or another operand.
#pragma once
#include <heddle/operands/footprint.hpp>

namespace heddle::batched::detail {

template <class A, class B>
bool spans_overlap(const A& a, const B& b) {
  const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  return address(a.data()) < address(b.data() + b.span()) && address(b.data()) < address(a.data() + a.span());
}

/// Whether each row of a vector or matrix ends before the next starts, or each column does.
template <class V>
bool is_plainly_distinct([[maybe_unused]] const V& view) {
  if constexpr (!std::is_same_v<typename V::array_layout, LayoutStride>) {
    return true;
  } else if constexpr (V::rank == 1) {
    return view.stride(0) != 0;
  } else {
    const auto nests = [&](int r) {
      return view.stride(r) != 0 && view.stride(r) * view.extent(r) <= view.stride(1 - r);
    };
    return nests(0) || nests(1);
  }
}

template <class Output, class... Others>
[[gnu::cold, gnu::noinline]] void search_for_overlap(const char* routine, Output output, Others... others) {
  try {
    HEDDLE_OBSERVE(Unobserved unobserved);
    operands::require_distinct("batched::one", routine, {"operand", output});
    (operands::require_disjoint("batched::one", routine, {"operand", output}, {"another", others}), ...);
  } catch (const Error&) {
    HEDDLE_OBSERVE(end_body());
    throw;
  }
}

/// For a call inside a kernel. Operands that are not views come from a whole batch, which has been checked.
template <class Output, class... Others>
HEDDLE_FORCEINLINE_FUNCTION void expect_disjoint([[maybe_unused]] const char* routine,
                                                 [[maybe_unused]] const Output& output,
                                                 [[maybe_unused]] const Others&... others) {
  if constexpr (AnyView<Output> && (AnyView<Others> && ...)) {
    HEDDLE_ON_HOST(if (!detail::is_plainly_distinct(output) || (detail::spans_overlap(output, others) || ...))
                       detail::search_for_overlap(routine, output, others...);)
    HEDDLE_ON_DEVICE(
        HEDDLE_EXPECT(output.size() == 0 ||
                          ((others.size() == 0 || static_cast<const void*>(output.data()) != others.data()) && ...),
                      "the output of a batched routine overlaps another operand.", void());)
  }
}

}  // namespace heddle::batched::detail
