// Sorts a View's template arguments, which may come in any order, into the types that describe it.
#pragma once
#include <heddle/atomic/reference.hpp>
#include <heddle/space/memory_space.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle {

/// The flags of MemoryTraits, which combine with `|`.
enum MemoryTraitsFlags : unsigned {
  Unmanaged = 1,     ///< The view holds no reference count, and cannot allocate.
  RandomAccess = 2,  ///< A hint that has no effect.
  Atomic = 4,        ///< Every access to an element is atomic, through an AtomicReference.
  Restrict = 8,      ///< A hint that has no effect.
  Aligned = 16       ///< A hint that has no effect.
};

/// A set of MemoryTraitsFlags, as a property of a View.
///
/// ```cpp
/// heddle::View<int*> counts("counts", n);
/// heddle::View<int*, heddle::MemoryTraits<heddle::Atomic>> atomic_counts = counts;
/// ```
template <unsigned Flags = 0>
struct MemoryTraits {
  /// This type.
  using memory_traits = MemoryTraits;
  /// Whether the flag of that name is set.
  ///@{
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
  ///@}
  static constexpr unsigned impl_value = Flags;
};

/// No flags, which is the default.
using MemoryManaged = MemoryTraits<>;
/// For a view that holds no reference count.
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
/// The `RandomAccess` hint, which has no effect.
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

/// The types and constants that follow from a View's template arguments. A view inherits them all.
template <class DataType, class... Properties>
struct ViewTraits {
  static_assert(((LayoutKind<Properties> || detail::IsSpace<Properties>::value ||
                  detail::IsMemoryTraits<Properties>::value || std::is_void_v<Properties>) &&
                 ...),
                "After its data type, a View takes only a layout, a space and MemoryTraits.");

  /// The first template argument, such as `double**[3]`.
  using data_type = DataType;
  /// The type of an element, which may be const.
  using value_type = typename detail::ParseDataType<DataType>::value_type;
  /// The Extents that hold the shape.
  using extents_type = typename detail::ParseDataType<DataType>::extents_type;
  static_assert(extents_type::rank <= max_rank, "A View has at most 8 dimensions.");

  /// The number of dimensions. Both `rank` and `rank()` give it.
  static constexpr std::integral_constant<std::size_t, extents_type::rank> rank{};
  /// The number of extents given at run time. Both `rank_dynamic` and `rank_dynamic()` give it.
  static constexpr std::integral_constant<std::size_t, extents_type::rank_dynamic> rank_dynamic{};

  /// `value_type` with and without `const`.
  ///@{
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  ///@}
  /// `data_type` with and without const elements.
  ///@{
  using const_data_type = detail::data_type_of<const_value_type, extents_type>;
  using non_const_data_type = detail::data_type_of<non_const_value_type, extents_type>;
  ///@}

  /// The Device that pairs `execution_space` with `memory_space`.
  using device_type = typename detail::find_first<detail::IsSpace, typename detail::DefaultSpace<DataType>::type,
                                                  Properties...>::device_type;
  /// The back end that initialises the elements. With no space among the properties, it is `DefaultExecutionSpace`.
  using execution_space = typename device_type::execution_space;
  /// Where the elements are.
  using memory_space = typename device_type::memory_space;
  /// Where a host mirror is: `memory_space` if the host reaches it, and otherwise HostSpace.
  using host_mirror_space = std::conditional_t<memory_space::host_accessible, memory_space, HostSpace>;
  /// The layout. By default it is the execution space's.
  using array_layout = detail::find_first<detail::IsLayout, typename execution_space::array_layout, Properties...>;
  /// The MemoryTraits. By default no flag is set.
  using memory_traits = detail::find_first<detail::IsMemoryTraits, MemoryTraits<>, Properties...>;
  /// The layout's LayoutMapping for this shape.
  using mapping_type = typename detail::MappingsOf<array_layout>::type::template mapping<extents_type>;
  static_assert(LayoutMapping<mapping_type>,
                "A layout's mapping needs a default constructor, a constructor from its extents, extents() and "
                "required_span_size().");

  /// The type of extents, strides and sizes that a view returns.
  using size_type = std::size_t;
  /// What `data()` returns.
  using pointer_type = value_type*;
  /// What indexing returns: a reference, or an AtomicReference in an `Atomic` view.
  using reference_type = std::conditional_t<memory_traits::is_atomic, AtomicReference<value_type>, value_type&>;

  /// The member types under the names of `std::mdspan`.
  ///@{
  using element_type = value_type;
  using index_type = size_type;
  using rank_type = std::size_t;
  using data_handle_type = pointer_type;
  using reference = reference_type;
  ///@}

  /// @cond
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
  /// @endcond
};

}  // namespace heddle
