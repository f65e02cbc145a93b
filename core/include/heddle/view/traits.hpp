// Sorts a View's template arguments, which may come in any order, into the types that describe it.
#pragma once
#include <heddle/atomic/reference.hpp>
#include <heddle/space/memory_space.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle {

/// Unmanaged and Atomic change what a view does. The others are accepted hints.
enum MemoryTraitsFlags : unsigned { Unmanaged = 1, RandomAccess = 2, Atomic = 4, Restrict = 8, Aligned = 16 };

template <unsigned Flags = 0>
struct MemoryTraits {
  using memory_traits = MemoryTraits;
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
  static constexpr unsigned impl_value = Flags;
};

using MemoryManaged = MemoryTraits<>;
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<RandomAccess>;

namespace detail {

template <class T>
using IsLayout = std::bool_constant<LayoutKind<T>>;
template <class T>
using IsSpace = std::bool_constant<requires { typename T::device_type; }>;
template <class T>
using IsMemoryTraits = std::bool_constant<requires { typename T::memory_traits; }>;

/// The extents as members with Kokkos's names, which its headers define.
template <class Shape>
struct NamedExtents;

}  // namespace detail

template <class DataType, class... Properties>
struct ViewTraits {
  static_assert(((LayoutKind<Properties> || detail::IsSpace<Properties>::value ||
                  detail::IsMemoryTraits<Properties>::value || std::is_void_v<Properties>) &&
                 ...),
                "After its data type, a View takes only a layout, a space and MemoryTraits.");

  using data_type = DataType;
  using value_type = typename detail::ParseDataType<DataType>::value_type;
  using extents_type = typename detail::ParseDataType<DataType>::extents_type;
  static_assert(extents_type::rank <= max_rank, "A View has at most 8 dimensions.");

  /// Both `rank` and `rank()` give the number.
  static constexpr std::integral_constant<std::size_t, extents_type::rank> rank{};
  static constexpr std::integral_constant<std::size_t, extents_type::rank_dynamic> rank_dynamic{};

  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using const_data_type = detail::data_type_of<const_value_type, extents_type>;
  using non_const_data_type = detail::data_type_of<non_const_value_type, extents_type>;

  using device_type = typename detail::find_first<detail::IsSpace, typename detail::DefaultSpace<DataType>::type,
                                                  Properties...>::device_type;
  using execution_space = typename device_type::execution_space;
  using memory_space = typename device_type::memory_space;
  using host_mirror_space = std::conditional_t<memory_space::host_accessible, memory_space, HostSpace>;
  using array_layout = detail::find_first<detail::IsLayout, typename execution_space::array_layout, Properties...>;
  using memory_traits = detail::find_first<detail::IsMemoryTraits, MemoryTraits<>, Properties...>;
  using mapping_type = typename detail::MappingsOf<array_layout>::type::template mapping<extents_type>;
  static_assert(LayoutMapping<mapping_type>,
                "A layout's mapping needs a default constructor, a constructor from its extents, extents() and "
                "required_span_size().");

  using size_type = std::size_t;
  using pointer_type = value_type*;
  using reference_type = std::conditional_t<memory_traits::is_atomic, AtomicReference<value_type>, value_type&>;

  // The same under the names of std::mdspan.
  using element_type = value_type;
  using index_type = size_type;
  using rank_type = std::size_t;
  using data_handle_type = pointer_type;
  using reference = reference_type;

  // What generic code that was written for Kokkos asks of a view.
  using scalar_array_type = DataType;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;
  using specialize = void;
  using dimension = detail::NamedExtents<extents_type>;
  static constexpr bool reference_type_is_lvalue_reference = !memory_traits::is_atomic;
  static constexpr bool is_hostspace = std::is_same_v<memory_space, HostSpace>;
  static constexpr bool is_managed = !memory_traits::is_unmanaged;
  static constexpr bool is_random_access = memory_traits::is_random_access;
};

}  // namespace heddle
