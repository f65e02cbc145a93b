// Another language's array, and the views that can stand for it.
#pragma once
#include <heddle/foreign/element_type.hpp>
#include <heddle/view/view.hpp>

namespace heddle::foreign {

/// An array is not of the type, rank, layout or memory that was asked for. Python sees a TypeError.
class Mismatch : public Error {
 public:
  using Error::Error;
};

enum class Memory { host, pinned, device, shared };

template <class Space>
constexpr Memory memory_of() {
  using Own = typename Space::memory_space;
  if (std::is_same_v<Own, HostSpace>) return Memory::host;
  if (!Own::host_accessible) return Memory::device;
  return operands::runs_on_host<typename Own::execution_space> ? Memory::pinned : Memory::shared;
}

struct Descriptor {
  void* data = nullptr;
  ElementType type = {};
  int rank = 0;
  Index extents[max_rank] = {};
  Index strides[max_rank] = {};  // In elements.
  Memory memory = Memory::host;
  bool is_read_only = false;
  heddle::detail::Allocation owner = {};  // Which the views will share.

  bool is_on_device() const { return memory == Memory::device || memory == Memory::shared; }
  Index size() const {
    Index count = 1;
    for (int r = 0; r < rank; ++r) count *= extents[r];
    return count;
  }
};

/// What a view's type asks of an array.
struct Wanted {
  ElementType type;
  int alignment;
  int rank;
  Index static_extents[max_rank];
  Memory memory;
  bool is_written;
};

/// Throws a Mismatch that names the array by its `role`, unless all but its strides fit.
void require(const char* role, const Descriptor& array, const Wanted& wanted);
[[noreturn]] void fail_layout(const char* role, const Descriptor& array, const char* layout);
[[noreturn]] void fail_blas_type(const char* role, ElementType type);
[[noreturn]] void fail_complex_coefficient(const char* role);
/// Such as "(3, 4)".
std::string tuple_of(const Index* numbers, int count);

template <class Mapping>
bool has_strides_of(const Mapping& mapping, const Descriptor& array) {
  for (int r = 0; r < array.rank; ++r)
    if (array.extents[r] > 1 && array.strides[r] != mapping.stride(r)) return array.size() == 0;
  return true;
}

/// Shares the array's memory, or throws a Mismatch.
template <AnyView V>
V view_of(const char* role, const Descriptor& array) {
  using T = typename V::value_type;
  using Layout = typename V::array_layout;
  using Mapping = typename V::mapping_type;
  constexpr int rank = V::extents_type::rank;
  static_assert(heddle::detail::BuiltInLayout<Layout>,
                "Another language's array is LayoutLeft, LayoutRight or LayoutStride.");

  Wanted wanted{foreign::element_type_of<T>(), alignof(T), rank, {}, foreign::memory_of<V>(), !std::is_const_v<T>};
  for (int r = 0; r < rank; ++r) wanted.static_extents[r] = V::extents_type::static_extent(r);
  foreign::require(role, array, wanted);

  const typename V::extents_type extents(array.extents);
  Mapping mapping(extents);
  if (!foreign::has_strides_of(mapping, array)) {
    Index strides[max_rank] = {};
    for (int r = 0; r < rank; ++r) strides[r] = array.extents[r] > 1 ? array.strides[r] : mapping.stride(r);
    mapping = Mapping(extents, strides);
    constexpr bool is_strided = std::is_same_v<Layout, LayoutStride>, is_left = std::is_same_v<Layout, LayoutLeft>;
    if (!foreign::has_strides_of(mapping, array) || (!is_strided && mapping.required_span_size() < extents.size()))
      foreign::fail_layout(role, array, is_left ? "LayoutLeft (Fortran's order)" : "LayoutRight (C's order)");
  }
  return V(array.owner, static_cast<T*>(array.data), mapping);
}

template <AnyView V>
Descriptor descriptor_of(const V& view) {
  using T = typename V::value_type;
  static_assert(StridedMapping<typename V::mapping_type>, "Only a view with strides can leave C++.");
  Descriptor array{.data = const_cast<std::remove_const_t<T>*>(view.data()),
                   .type = foreign::element_type_of<T>(),
                   .rank = V::extents_type::rank,
                   .memory = foreign::memory_of<V>(),
                   .is_read_only = std::is_const_v<T>,
                   .owner = view.allocation()};
  for (int r = 0; r < array.rank; ++r) {
    array.extents[r] = view.extents().extent(r);
    array.strides[r] = view.mapping().stride(r);
  }
  return array;
}

}  // namespace heddle::foreign
