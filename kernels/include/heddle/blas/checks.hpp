// The checks on a BLAS call's operands, compiled once.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle::blas::detail {

/// What the checks need to know of an operand.
struct Operand {
  const char* role;
  std::string label;
  const void* data;
  std::size_t element_bytes;
  Index span;
  Index extents[2];
  Index strides[2] = {};  // Zero where the layout has none.

  template <class V>
  Operand(const char* name, const V& view)
      : role(name),
        label(view.label()),
        data(view.data()),
        element_bytes(sizeof(typename V::value_type)),
        span(static_cast<Index>(view.span())),
        extents{view.extents().extent(0), view.extents().extent(1)} {
    if constexpr (StridedMapping<typename V::mapping_type>)
      for (int r = 0; r < int{V::rank}; ++r) strides[r] = view.mapping().stride(r);
  }
};

/// Refuses a `vector` whose length is not `other`'s extent in that dimension.
void require_length(const char* routine, const Operand& vector, const Operand& other, int dimension);
/// Refuses an output vector that shares an element with an input, unless it `may_be_same` and is that input.
void require_apart(const char* routine, const Operand& output, const Operand& input, bool may_be_same);

}  // namespace heddle::blas::detail
