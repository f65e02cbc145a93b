// Refuses an output that shares an element with another operand, or in which two indices name one element.
#pragma once
#include <heddle/view/view.hpp>

namespace heddle::operands {

/// Where the elements of a view of up to three dimensions lie. A layout without strides is taken to fill its span.
struct Footprint {
  const char* role;
  const char* label;
  const char* data;
  Index element_bytes;
  Index counts[3] = {1, 1, 1};
  Index strides[3] = {1, 0, 0};

  template <AnyView V>
  Footprint(const char* name, const V& view)
      : role(name),
        label(view.allocation().label()),
        data(reinterpret_cast<const char*>(view.data())),
        element_bytes(sizeof(typename V::value_type)) {
    if constexpr (StridedMapping<typename V::mapping_type>) {
      for (int r = 0; r < int{V::rank}; ++r) {
        counts[r] = view.extents().extent(r);
        strides[r] = view.mapping().stride(r);
      }
    } else {
      counts[0] = static_cast<Index>(view.span());
    }
  }
};

void require_disjoint(const char* module, const char* routine, const Footprint& output, const Footprint& other);
void require_distinct(const char* module, const char* routine, const Footprint& output);

/// An output shares no element with any of a sparse matrix's arrays.
template <class M>
void require_disjoint_from_sparse(const char* module, const char* routine, const Footprint& output, const M& a) {
  operands::require_disjoint(module, routine, output, {"the matrix's values", a.values()});
  operands::require_disjoint(module, routine, output, {"the matrix's indices", a.indices()});
  operands::require_disjoint(module, routine, output, {"the matrix's offsets", a.offsets()});
}

}  // namespace heddle::operands
